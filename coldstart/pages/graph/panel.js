// The side panel: the repository, one folder, or one file with its notes and symbols.

const CALLABLE_KINDS = new Set(["function", "method", "constructor", "macro"]);
const LIST_ITEM = { "data-item": "" };

function overviewPanel(graph) {
  const { files, groups, counts, ranked } = graph;
  const figure = (count, noun) =>
    el("div", el("b", formatCount(count)), el("span.count", count === 1 ? noun : `${noun}s`));
  const byName = groups
    .slice()
    .sort((one, other) => !one.folder - !other.folder || (one.folder < other.folder ? -1 : 1));
  const hubs = ranked.slice(0, 8).filter((file) => file.degree);
  return [
    el(
      "div.figures",
      figure(files.length, "file"),
      figure(counts.edges, "connection"),
      figure(counts.notes, "note"),
    ),
    hubs.length &&
      el(
        "section",
        heading("Most connected"),
        hubs.map((file) => fileRow(file)),
      ),
    el("section", heading("Folders", groups.length), byName.map(groupRow)),
  ];
}

function groupPanel(group) {
  const files = group.files.slice().sort(byDegree);
  return [
    panelTitle(
      group,
      group.label,
      group.folder || "Files at the top, and folders too small for a name",
      plural(files.length, "file"),
    ),
    el(
      "section",
      heading("Files, most connected first"),
      paged(files, (file) => fileRow(file, group.folder), 30),
    ),
  ];
}

function filePanel(graph, view) {
  const file = view.trail.at(-1);
  const facts = [plural(file.lines, "line"), file.commits && plural(file.commits, "commit")];
  const symbols = file.symbols.length
    ? symbolRows(graph, view)
    : el("p.nothing", "None were found in this file.");
  return [
    panelTitle(file.group, file.name, file.path, facts.filter(Boolean).join(" · ")),
    file.notes.length &&
      el(
        "section",
        heading("Notes", file.notes.length),
        file.notes.map((note) => noteCard(graph, note, file)),
      ),
    el("section", heading("Symbols", file.symbols.length), symbols),
  ];
}

/** Choosing a symbol brings its callers to the top of the last level. */
function symbolRows(graph, { trail, symbol }) {
  const { symbols } = trail.at(-1);
  const names = symbols.map(([name]) => name);
  const known = new Set(names);
  const row = ([name, kindNumber, line]) => {
    const kind = graph.kinds[kindNumber];
    const isMember = known.has(name.slice(0, -shortName(name).length - 1));
    const isCallable = CALLABLE_KINDS.has(kind);
    const isChosen = name === symbol;
    return el(
      isMember ? "a.row.member" : "a.row",
      {
        href: trailHref(trail, isChosen ? null : name),
        title: name,
        "aria-current": isChosen || undefined,
        ...LIST_ITEM,
      },
      el("code.clip", isMember ? shortName(name) : name, isCallable && el("span.muted", "()")),
      !isCallable && el("span.clip.spare.count", el("span", kind)),
      el("span.count.end", `${line}`),
    );
  };
  return paged(symbols, row, Math.max(names.indexOf(symbol) + 10, 60));
}

function panelTitle(group, title, path, facts) {
  return el(
    "header",
    el("h2.title", dot(group.tone), el("span", title)),
    el("p.path", wrappingPath(path)),
    el("p.count", facts),
  );
}

function fileRow(file, within = "") {
  const attributes = { href: trailHref([file]), title: file.path, ...LIST_ITEM };
  const label = [
    el("span.clip.name", file.name),
    sparePath(folderOf(file.path).slice(within && within.length + 1)),
  ];
  return el("a.row", attributes, dot(file.group.tone), label, el("span.count.end", formatCount(file.degree)));
}

function groupRow(group) {
  const attributes = { href: route.href({ folder: group.key }), title: group.folder, ...LIST_ITEM };
  return el(
    "a.row",
    attributes,
    dot(group.tone),
    el("span.clip", group.label),
    el("span.count.end", formatCount(group.files.length)),
  );
}

function noteCard(graph, note, file) {
  return el(
    "article.note",
    el("div.title", el("span.count", `${note.type} note`), badge(note.state)),
    note.title !== file.path && el("b", note.title),
    note.text && el("p.prose", withCode(withTitles(note.text, graph.notes))),
  );
}
