// One note in full: what it says, what it rests on, its links and its history.

function notePage(notebook, note) {
  const isSummaryAClaim = note.claims.some((claim) => claim.kind === "summary");
  const aliases = [...new Set([...note.identityAliases, ...note.incidentAliases])];
  const links = linksOf(notebook, note);
  return el(
    "article",
    el("a.back.link", { href: route.href({ note: null }) }, "‹ All notes"),
    noteHeader(note),
    retirement(notebook, note),
    note.text && !isSummaryAClaim && el("div.lead", prose(notebook, note.text)),
    mendSection(notebook, note),
    note.absence && absenceSection(note),
    claimSections(notebook, note),
    // With no file to rest on, an invariant is no claim.
    !note.paths.length &&
      part("Always true", note.invariants, () =>
        bullets(note.invariants.map((text) => prose(notebook, text))),
      ),
    part("Linked notes", links, () =>
      el(
        "div.cards",
        { "data-list": "" },
        links.map((link) => noteCard(...link)),
      ),
    ),
    part(
      "Also known as",
      aliases,
      () =>
        el(
          "div.tags",
          aliases.map((alias) => el("span.tag", alias)),
        ),
      false,
    ),
    part("History", note.history, () =>
      el(
        "ol.history",
        paged(`history ${note.id}`, historyOf(note), (entry) => historyEntry(notebook, entry), 8),
      ),
    ),
  );
}

function noteHeader(note) {
  const kind = [note.type, note.kind, note.character === "hub" && "hub"].filter(Boolean).join(" · ");
  return el(
    "header",
    el("div.claim-top", heading(kind), badge(note.state)),
    el("h1", note.name),
    el("p.count", note.path && [el("code", wrappingPath(note.path)), " · "], "updated ", day(note.updated)),
  );
}

function retirement(notebook, note) {
  if (note.status === "active") return null;
  const successor = notebook.named.get(note.supersededBy);
  const fate =
    note.status === "retracted"
      ? "retracted"
      : ["superseded by ", successor ? noteLink(successor) : note.supersededBy];
  return el("p.notice", "This note was ", fate, ".");
}

/** What `kb review` says of this note, each with its commands. */
function mendSection(notebook, note) {
  const stale = note.claims.filter(isStale).length;
  const title = stale
    ? `${stale} of ${plural(note.claims.length, "claim")} ${stale === 1 ? "is" : "are"} stale`
    : "To do";
  const block = ({ claim, state, label, text, commands }) =>
    el(
      "li.mend",
      el("div.claim-top", el("b", claim || "The note"), badge(state)),
      claim && prose(notebook, text),
      el("p.evidence", label),
      commands.map((command) => commandLine(...command)),
    );
  const advice = `Run these in the repository, then \`coldstart kb view\`. To reword the note, give \`coldstart kb write\` its id, \`${note.id}\`.`;
  const content = () => [el("ul.claims", note.mends.map(block)), el("p.evidence.advice", withCode(advice))];
  return part(title, note.mends, content, false);
}

function absenceSection({ absence, scope }) {
  const verdict = {
    fresh: "Still absent",
    changed: `Now in ${plural(absence.count, "file")}`,
    unverified: "Its scope is empty, or could not all be searched",
  };
  const rest = absence.count - absence.paths.length;
  const claim = el(
    "li.claim",
    el(
      "div.claim-top",
      symbolTags({ symbols: scope?.terms ?? [] }),
      badge(absence.state, verdict[absence.state]),
    ),
    scope?.globs?.length && el("p.evidence", `Searched in ${scope.globs.join(", ")}`),
    absence.count &&
      bullets([
        ...absence.paths.map((path) => el("code", wrappingPath(path))),
        ...(rest ? [`and ${formatCount(rest)} more`] : []),
      ]),
  );
  return el("section", heading("Said to be absent"), el("ul.claims", claim));
}

/** `[note, how it is linked]`: by name in either direction, or else by resting on the same file. */
function linksOf(notebook, note) {
  const links = new Map([[note, ""]]);
  const add = (others, how) => others.forEach((other) => links.has(other) || links.set(other, how));
  add(note.linksTo, "named here");
  add(note.linkedFrom, "names this note");
  add(
    notebook.active.filter((other) => other.paths.some((path) => note.paths.includes(path))),
    "same file",
  );
  return [...links].slice(1);
}

/** Newest first. The wording that still stands is not repeated. */
const historyOf = (note) =>
  note.history.map((entry) => ({ ...entry, text: entry.text === note.text ? "" : entry.text })).reverse();

function historyEntry(notebook, { ts, head, what, text }) {
  const earlier = text && el("details", el("summary", "Wording then"), prose(notebook, text));
  return el(
    "li",
    { tabindex: -1 },
    el("span.count", day(ts)),
    el("div", what, earlier),
    el("code.count", head.slice(0, 7)),
  );
}
