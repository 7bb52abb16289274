// The side of the page: the filters, and the notes that they leave, by folder.

const ENTRIES_AT_FIRST = 40; // per folder, or of a search

/** A chip counts what choosing it would show, given the search and the other row of chips. */
function filterRows(notebook, found, { types, states }) {
  const row = (key, label, names, among) => {
    const present = Object.keys(names).filter((value) => notebook.notes.some((note) => note[key] === value));
    const chips = present.map((value) => {
      const count = among.filter((note) => note[key] === value).length;
      return filterChip(
        key,
        value,
        names[value],
        count,
        key === "state" ? { "data-state": value } : undefined,
      );
    });
    return el("div.chips", { role: "group", "aria-label": label }, chips);
  };
  return [
    row("type", "Show only these types", TYPE_NAMES, found.filter(isInState(states))),
    row("state", "Show only this freshness", STATE_NAMES, found.filter(isOfType(types))),
  ];
}

function noteList(notebook, found, view) {
  const { types, states, terms } = view;
  const matches = matcherOf(notebook, view);
  const notes = found.filter(isOfType(types)).filter(isInState(states));
  const entries = (name, some) =>
    paged(`list ${name}`, some, (note) => listEntry(notebook, note, matches), ENTRIES_AT_FIRST);
  if (!notes.length) {
    const everything = route.href({ q: null, type: null, state: null });
    return el("p.nothing", "No note matches. ", el("a.link", { href: everything }, "Show all notes"));
  }
  if (terms.length) return [heading("Matches", notes.length), entries(view.query, notes)];
  const byFolder = groupBy(
    notes.filter((note) => note.type === "file"),
    (note) => folderOf(note.path ?? ""),
  );
  return [
    ["flow", "lesson"].map((type) => {
      const some = notes.filter((note) => note.type === type);
      return some.length && [heading(TYPE_NAMES[type], some.length), entries(type, some)];
    }),
    [...byFolder.keys()].sort().map((folder) => {
      const some = byFolder.get(folder);
      return [
        el(
          "h3.folder",
          { title: folder },
          pathTail(folder ? `${folder}/` : "top level"),
          counter(some.length),
        ),
        entries(`${folder}/`, some),
      ];
    }),
  ];
}

function listEntry(notebook, note, matches) {
  const attributes = { href: noteHref(note), "data-item": "", "data-note": note.id };
  const title = el(
    "span.name",
    el("b.clip", marked(note.name, matches)),
    note.state !== "fresh" && badge(note.state),
  );
  return el(
    "a.entry",
    attributes,
    title,
    el("span.clip.muted", marked(gistOf(notebook, note, matches), matches)),
  );
}
