// The first screen: how fresh the notebook is, what needs a look, and where a note is missing.

const CARDS_AT_FIRST = 5;
const UNNOTED_AT_FIRST = 8;

function overview(notebook) {
  const { active, review, unnoted, warnings } = notebook;
  const recent = active
    .slice()
    .sort((one, other) => (one.updated < other.updated) - (one.updated > other.updated));
  const cards = (items) => el("div.cards", { "data-list": "" }, items);
  const advice =
    "Agents write notes as they work, once `coldstart init` has wired them in. To write one yourself, run `coldstart kb write` for a guide; then run `coldstart kb view` again.";
  return el(
    "article",
    active.length ? tally(notebook) : emptyState("No notes yet", advice),
    part("Damaged logs", warnings, () => [
      prose(notebook, "These lines were skipped. `coldstart kb lint` says more."),
      bullets(warnings),
    ]),
    part("To check again, likeliest false first", review, () =>
      cards(paged("review", review, staleCard, CARDS_AT_FIRST)),
    ),
    part("Much used, and no note yet", unnoted, () => unnotedTable(unnoted), false),
    part(
      "Last written",
      recent,
      () => cards(recent.slice(0, CARDS_AT_FIRST).map((note) => noteCard(note, day(note.updated)))),
      false,
    ),
  );
}

/** A titled section, or nothing when it has no items. */
function part(title, items, content, isCounted = true) {
  return items.length && el("section", heading(title, isCounted ? items.length : undefined), content());
}

const bullets = (items) =>
  el(
    "ul.bullets",
    items.map((item) => el("li", item)),
  );

/** In a narrow window the list comes after this screen. */
function goToList() {
  byId("filters").scrollIntoView();
  byId("filters").querySelector("button").focus();
}

function tally({ active }) {
  const claims = active.flatMap((note) => note.claims);
  const byState = groupBy(active, (note) => note.state);
  const states = Object.keys(STATE_NAMES).filter((state) => byState.has(state));
  const files = new Set(active.flatMap((note) => note.paths));
  const fresh = claims.filter((claim) => ["fresh", "usable", "moved"].includes(claim.state)).length;
  return el(
    "header",
    el("h1", `${plural(active.length, "note")} on ${plural(files.size, "file")}`),
    claims.length &&
      el(
        "p.muted",
        `${formatCount(fresh)} of ${plural(claims.length, "claim")} matched the code when this page was written.`,
      ),
    el(
      "div.meter",
      states.map((state) => el("span", { "data-state": state, "--share": byState.get(state).length })),
    ),
    el(
      "div.legend",
      states.map((state) => {
        const label = `${formatCount(byState.get(state).length)} ${STATE_NAMES[state].toLowerCase()}`;
        return el("a", { href: route.href({ state }) }, badge(state, label));
      }),
    ),
    el("button.more.skip", { onclick: goToList }, "Go to the list ↓"),
  );
}

function staleCard({ note, mend }) {
  return el(
    "a.card.stale",
    { href: noteHref(note), "data-item": "" },
    el("b.clip", note.name, mend.claim && el("span.muted", ` · ${mend.claim}`)),
    badge(mend.state),
    el("span.evidence", mend.label),
  );
}

function noteCard(note, remark) {
  const where = sparePath(note.path ? folderOf(note.path) : note.type);
  const attributes = { href: noteHref(note), "data-item": "" };
  return el(
    "a.card",
    attributes,
    el("b.clip", note.name),
    where,
    el("span.count", remark),
    badge(note.state),
  );
}

function unnotedTable(unnoted) {
  const most = Math.max(...unnoted.map(([, users]) => users));
  const row = ([path, users, commits]) =>
    el(
      "div.card",
      { title: path, tabindex: -1 },
      el("b.clip", baseName(path)),
      sparePath(folderOf(path)),
      el(
        "span.count",
        `used by ${formatCount(users)}`,
        commits && el("span.commits", ` · ${plural(commits, "commit")}`),
      ),
      el("span.gauge", { "--share": users / most }),
    );
  return el("div.cards", paged("unnoted", unnoted, row, UNNOTED_AT_FIRST));
}
