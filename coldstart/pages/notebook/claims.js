// A claim is one statement that rests on one file. Each is shown with its own freshness.

const CLAIM_STATE_NAMES = {
  ...STATE_NAMES,
  changed: "Code changed",
  missing: "File gone",
};
const SYMBOL_STATES = {
  unchanged: "fresh",
  moved: "moved",
  changed: "changed",
  gone: "missing",
  unknown: "unverified",
};

/** The file that a claim rests on, as a link if that file has a note of its own. */
function place(notebook, note, path) {
  const label = [el("b", baseName(path)), sparePath(folderOf(path))];
  const fileNote = notebook.fileNotes.get(path);
  return fileNote && fileNote !== note
    ? el("a.place", { href: noteHref(fileNote), title: path }, label)
    : el("span.place", { title: path }, label);
}

function symbolTags({ symbols, symbolStates = {} }) {
  const tags = symbols.map((name) => {
    const verdict = Object.hasOwn(symbolStates, name) ? symbolStates[name] : undefined;
    return el("span.tag", el("code", name), verdict && badge(SYMBOL_STATES[verdict], verdict));
  });
  return tags.length && el("div.tags", tags);
}

/** Of a claim that is not fresh: why, and when it last was. */
function evidence({ state, label, verifiedAt, head }) {
  const verified = verifiedAt && [" · last verified on ", day(verifiedAt), head && ` at ${head.slice(0, 7)}`];
  return state !== "fresh" && el("p.evidence", label, verified);
}

function claimBlock(notebook, note, claim, title, ...more) {
  // An anchor's text is the note's own, which stands above.
  const text = claim.kind !== "anchor" && claim.text && prose(notebook, claim.text);
  const top = el("div.claim-top", title, badge(claim.state, CLAIM_STATE_NAMES[claim.state]));
  const rivals = (claim.rivals ?? []).map((rival) => [
    el("p.evidence", "Also written:"),
    prose(notebook, rival),
  ]);
  return el("li.claim", { "data-state": claim.state }, top, text, rivals, more, evidence(claim));
}

function placedClaim(notebook, note, claim) {
  return claimBlock(notebook, note, claim, place(notebook, note, claim.path), symbolTags(claim));
}

function facetClaim(notebook, note, claim) {
  const ids =
    note.facets.find((facet) => claim.kind === "facet" && facet.symbol === claim.symbols[0])?.flows ?? [];
  const flows = ids.map((id) => notebook.named.get(id)).filter(Boolean);
  const partOf =
    flows.length &&
    el(
      "p.evidence",
      "Part of ",
      flows.map((flow, at) => [at && ", ", noteLink(flow)]),
    );
  return claimBlock(notebook, note, claim, symbolTags(claim) || el("b", "Behaviour"), partOf);
}

function claimSections(notebook, note) {
  const section = (title, kinds, list, render) => {
    const claims = note.claims.filter((claim) => kinds.includes(claim.kind));
    return part(title, claims, () =>
      el(
        list,
        claims.map((claim) => render(notebook, note, claim)),
      ),
    );
  };
  return [
    note.claims
      .filter((claim) => claim.kind === "summary")
      .map((claim) =>
        el("ul.claims.lead", claimBlock(notebook, note, claim, heading("Summary"), symbolTags(claim))),
      ),
    section("Symbols", ["facet", "behavior"], "ul.claims", facetClaim),
    section("Steps", ["step"], "ol.steps", placedClaim),
    section("Always true", ["invariant"], "ul.claims", (...claim) =>
      claimBlock(...claim, el("b", "Invariant")),
    ),
    section("Rests on", ["anchor"], "ul.claims", placedClaim),
  ];
}
