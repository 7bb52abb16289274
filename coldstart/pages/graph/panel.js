// The side panel: the repository, one folder, or one file with its notes and symbols.

const CALLABLE_KINDS = new Set(["function", "method", "constructor", "macro"]);
const SMALL_FOLDERS = "/"; // as in groups.py
const LIST_ITEM = { "data-item": "" };

function overviewPanel(graph) {
  const { files, groups, counts, ranked, routes } = graph;
  const figure = (count, noun) =>
    el("div", el("b", formatCount(count)), el("span.count", count === 1 ? noun : `${noun}s`));
  const order = ({ folder }) => (folder === SMALL_FOLDERS ? "\uffff" : folder.replaceAll("/", "\0"));
  const byName = groups.toSorted((one, other) => (order(one) < order(other) ? -1 : 1));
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
    el("section", heading("Files by folder"), byName.map(groupRow)),
    routes.length &&
      el(
        "section",
        heading("Routes", routes.length),
        paged("routes", routes, (served) => routeRow(served, [served.home]), 8),
      ),
  ];
}

function groupPanel(group) {
  const { folder, below, total } = group;
  const files = group.files.slice().sort(byDegree);
  const path = { "": "The files that are in no folder", [SMALL_FOLDERS]: "Folders too small for a name" };
  const facts =
    plural(total, "file") +
    (below.length ? `, of which ${formatCount(files.length)} are in this region` : "");
  const isFolder = !Object.hasOwn(path, folder);
  return [
    panelTitle(group, group.label, isFolder ? folder : path[folder], facts),
    below.length && el("section", heading("The rest are in"), below.map(groupRow)),
    el(
      "section",
      heading("Files, most connected first", files.length),
      paged(`folder ${folder}`, files, (file) => fileRow(file, isFolder ? folder : ""), 30),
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
    file.routes.length && el("section", heading("Routes", file.routes.length), routeRows(view)),
    el("section", heading("Symbols", file.symbols.length), symbols),
  ];
}

/** Choosing a route brings its clients to the top, at the file of its handler. */
function routeRows({ trail, symbol }) {
  const file = trail.at(-1);
  const row = (served) =>
    routeRow(served, served.home === file ? trail : [served.home], served.name === symbol);
  return paged(
    `routes ${file.id}`,
    file.routes,
    row,
    file.routes.findIndex(({ name }) => name === symbol) + 12,
  );
}

function routeRow({ name, file, line, handler }, way, isChosen) {
  const attributes = {
    href: trailHref(way, isChosen ? null : name),
    title: [name, handler, `${file.path}:${line}`].filter(Boolean).join("\n"),
    "aria-current": isChosen || undefined,
    ...LIST_ITEM,
  };
  const [, method, path] = name.match(/(\S*) ([^]*)/);
  return el("a.row.route", attributes, el("code.muted", method), el("code", wrappingPath(path)));
}

/** `[symbol, depth]`, each member after its owner: in Go, Rust or C++ it may be written anywhere in the file. */
function byOwner(symbols) {
  const named = groupBy(symbols, ([name]) => name);
  const ownerOf = ([name, , line]) => {
    const owners = name.includes(".") ? named.get(name.slice(0, name.lastIndexOf("."))) : null;
    return owners?.findLast(([, , start]) => start <= line) ?? owners?.[0];
  };
  const members = groupBy(symbols, ownerOf);
  const within = (owner, depth) =>
    (members.get(owner) ?? []).flatMap((symbol) => [[symbol, depth], ...within(symbol, depth + 1)]);
  return within(undefined, 0);
}

/** Choosing a symbol brings its callers to the top of the last level. */
function symbolRows(graph, { trail, symbol }) {
  const file = trail.at(-1);
  const symbols = byOwner(file.symbols);
  const row = ([[name, kindNumber, line], depth]) => {
    const kind = graph.kinds[kindNumber];
    const isMember = depth > 0;
    const isCallable = CALLABLE_KINDS.has(kind);
    const isChosen = name === symbol;
    return el(
      isMember ? "a.row.member" : "a.row",
      {
        href: trailHref(trail, isChosen ? null : name),
        title: name,
        "--depth": Math.min(depth, 4),
        "aria-current": isChosen || undefined,
        ...LIST_ITEM,
      },
      el("code.clip", isMember ? shortName(name) : name, isCallable && el("span.muted", "()")),
      !isCallable && el("span.clip.spare.count", el("span", kind)),
      el("span.count.end", `${line}`),
    );
  };
  const chosenAt = symbols.findIndex(([[name]]) => name === symbol);
  return paged(`symbols ${file.id}`, symbols, row, Math.max(chosenAt + 10, 60));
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
  const attributes = {
    href: route.href({ folder: group.key }),
    title: group.below.length ? `${group.folder}: the rest are in folders of their own` : group.folder,
    ...LIST_ITEM,
  };
  return el(
    "a.row",
    attributes,
    dot(group.tone),
    el("span.clip", group.label),
    el(
      "span.count.end",
      formatCount(group.files.length),
      group.below.length && ` of ${formatCount(group.total)}`,
    ),
  );
}

function noteCard(graph, note, file) {
  const prose = (text) => richText(withTitles(text, graph.notes));
  const claims = note.claims.filter(([id]) => id === file.id);
  return el(
    "article.note",
    el("div.title", el("span.count", `${note.type} note`), badge(note.state)),
    note.title !== file.path && el("b", note.title),
    note.text && prose(note.text),
    claims.map(([, name, text]) => [el("span.count", name), prose(text)]),
    note.state !== "fresh" && el("p.evidence", note.label),
  );
}
