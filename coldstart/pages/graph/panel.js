// The side panel: the repository, one folder, or one file with its notes and symbols.

const LIST_ITEM = { "data-item": "" };

function overviewPanel(graph) {
  const { files, groups, counts, ranked } = graph;
  const figure = (count, name) => el("div", el("b", formatCount(count)), el("span.count", name));
  const hubs = ranked.slice(0, 8).filter((file) => file.degree);
  return [
    el("div.figures", figure(files.length, "files"), figure(counts.edges, "connections"), figure(counts.notes, "notes")),
    hubs.length && el("section", heading("Most connected"), hubs.map(fileRow)),
    el("section", heading("Folders", groups.length), groups.map(groupRow)),
  ];
}

function groupPanel(group) {
  const files = group.files.slice().sort(byDegree);
  return [
    panelTitle(group, group.label, group.folder || "The top folder, and small folders in it", plural(files.length, "file")),
    el("section", heading("Files, most connected first"), paged(files, fileRow, 30)),
  ];
}

function filePanel(graph, { trail, symbol }) {
  const file = trail.at(-1);
  const facts = [plural(file.lines, "line"), file.commits && plural(file.commits, "commit"), plural(file.degree, "neighbour")];
  const chosen = file.symbols.findIndex(([name]) => name === symbol);
  const symbolRow = ([name, kind, line], parents) => {
    const parent = name.slice(0, Math.max(name.lastIndexOf("."), 0));
    const isMember = parents.has(parent);
    const attributes = { href: trailHref(trail, name === symbol ? null : name), title: name, "aria-current": name === symbol || undefined };
    const label = el("code.clip", isMember ? shortName(name) : name);
    return el(isMember ? "a.row.member" : "a.row", { ...attributes, ...LIST_ITEM }, label, el("span.count", graph.kinds[kind]), el("span.count.end", `${line}`));
  };
  const names = new Set(file.symbols.map(([name]) => name));
  const rows = paged(file.symbols, (row) => symbolRow(row, names), Math.max(chosen + 10, 60));
  return [
    panelTitle(file.group, file.name, file.path, facts.filter(Boolean).join(" · ")),
    file.notes.length && el("section", heading("Notes", file.notes.length), file.notes.map((note) => noteCard(note, file))),
    el("section", heading("Symbols", file.symbols.length), rows.length ? rows : el("p.nothing", "None were found in this file.")),
  ];
}

function panelTitle(group, title, path, facts) {
  return el("header", el("h2.title", dot(group.tone), el("span", title)), el("p.path", path), el("p.count", facts));
}

function fileRow(file) {
  const attributes = { href: trailHref([file]), title: file.path, ...LIST_ITEM };
  const label = [el("span.clip.name", file.name), pathTail(folderOf(file.path))];
  return el("a.row", attributes, dot(file.group.tone), label, el("span.count.end", formatCount(file.degree)));
}

function groupRow(group) {
  const attributes = { href: route.href({ folder: group.folder || "." }), title: group.folder, ...LIST_ITEM };
  return el("a.row", attributes, dot(group.tone), el("span.clip", group.label), el("span.count.end", formatCount(group.files.length)));
}

function noteCard(note, file) {
  return el(
    "article.note",
    el("div.title", el("span.count", `${note.type} note`), badge(note.state)),
    note.title !== file.path && el("b", note.title),
    note.text && el("p.prose", withCode(note.text)),
  );
}
