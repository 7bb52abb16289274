// The repository as files, groups and edges. The format of the data is given in graph_data.py.

// In the order in which they are named. A relation's bit is its place here.
const RELATIONS = [
  { key: "imports", name: "Imports", tone: "var(--accent)" },
  { key: "calls", name: "Calls", tone: "var(--green)" },
  { key: "uses", name: "Uses", tone: "var(--olive)" },
  { key: "requests", name: "Requests", tone: "var(--red)" },
  { key: "extends", name: "Extends", tone: "var(--teal)" },
  { key: "conventions", name: "Conventions", tone: "var(--rose)" },
  { key: "together", name: "Edited together", tone: "var(--amber)" },
  { key: "notes", name: "Same note", tone: "var(--violet)" },
].map((relation, at) => ({ ...relation, bit: 1 << at }));
const [IMPORTS, CALLS, USES, REQUESTS, EXTENDS, CONVENTIONS, TOGETHER, SAME_NOTE] = RELATIONS;
const ALL_RELATIONS = (1 << RELATIONS.length) - 1;

// Hues in an order that tells neighbouring groups apart.
const HUES = [262, 165, 55, 335, 215, 125, 22, 298, 88, 190, 358, 240];

function buildGraph(data) {
  const groups = data.groups.map(([folder, label]) => ({ folder, label, key: folder || ".", files: [] }));
  const files = data.files.map(([path, group, lines, commits, symbols, innerCalls, namespaces], id) => ({
    id,
    path,
    lines,
    commits,
    symbols,
    innerCalls,
    namespaces,
    name: baseName(path),
    group: groups[group],
    notes: [],
    routes: [],
    edges: [],
    relations: 0,
    degree: 0,
  }));
  for (const file of files) file.group.files.push(file);
  for (const group of groups) {
    group.below = groups.filter((other) => group.folder && other.folder.startsWith(`${group.folder}/`));
    group.total = group.below.reduce((sum, other) => sum + other.files.length, group.files.length);
  }
  // A route's home is where its requests end: the file of its handler, if that is known.
  const routes = data.routes.map(([name, file, line, home, handler, certain, possible]) => ({
    name,
    line,
    handler,
    certain,
    possible,
    file: files[file],
    home: files[home],
  }));
  for (const it of routes) for (const file of new Set([it.file, it.home])) file.routes.push(it);
  const edges = [...edgesOf(data, files), ...requestEdges(files)];
  for (const edge of edges) {
    for (const file of [edge.from, edge.to]) {
      file.edges.push(edge);
      file.relations |= edge.relations;
    }
  }
  countNeighbours(files);
  groups.sort((one, other) => centrality(other) - centrality(one));
  groups.forEach((group, at) => (group.tone = groupTone(at)));
  // A name that is not UTF-8 comes back from a URL with its odd bytes replaced.
  const byPath = new Map(files.map((file) => [file.path.toWellFormed(), file]));
  const ranked = files.slice().sort(byDegree);
  const notes = new Map(data.notes.map((note) => [note.id, note]));
  return {
    name: data.name,
    kinds: data.kinds,
    counts: data.counts,
    hasClients: data.hasClients,
    routes,
    groups,
    files,
    ranked,
    byPath,
    edges,
    notes,
  };
}

const byDegree = (one, other) => other.degree - one.degree || one.id - other.id;
const otherEnd = (edge, file) => (edge.from === file ? edge.to : edge.from);

/** The heart of a repository is small and much used. It goes first, and so faces the viewer. */
const centrality = ({ files }) => files.reduce((sum, file) => sum + file.degree, 0) / (files.length + 5);

function groupTone(at) {
  const lap = Math.floor(at / HUES.length);
  const hue = HUES[at % HUES.length] + lap * 13;
  const chroma = lap % 2 ? 0.085 : 0.13;
  return `light-dark(oklch(0.62 ${chroma + 0.015} ${hue}), oklch(0.77 ${chroma} ${hue}))`;
}

function edgesOf(data, files) {
  const edges = [];
  const add = (from, to, relations, about) =>
    edges.push({ from: files[from], to: files[to], relations, about });
  data.links.forEach((links, from) => {
    for (const link of links) add(from, link[0], relationsOfLink(link), link);
  });
  for (const [one, other, shared] of data.together) add(one, other, TOGETHER.bit, shared);
  for (const note of data.notes) {
    note.files.forEach((one, at) => {
      files[one].notes.push(note);
      for (const other of note.files.slice(at + 1)) add(one, other, SAME_NOTE.bit, note);
    });
  }
  return edges;
}

/** One from each client's file to each home, about the routes there that it asks for. */
function requestEdges(files) {
  return files.flatMap((to) => {
    const requests = to.routes
      .filter((served) => served.home === to)
      .flatMap((served) =>
        [...served.certain, ...served.possible].map((id, at) => ({
          served,
          from: files[id],
          isCertain: at < served.certain.length,
        })),
      );
    return [...groupBy(requests, ({ from }) => from)]
      .filter(([from]) => from !== to)
      .map(([from, about]) => ({ from, to, relations: REQUESTS.bit, about }));
  });
}

function relationsOfLink([, imported, convention, called, bases, used]) {
  const bit = (present, relation) => (present ? relation.bit : 0);
  return (
    bit(imported, IMPORTS) |
    bit(convention, CONVENTIONS) |
    bit(called.length, CALLS) |
    bit(used.length, USES) |
    bit(bases.length, EXTENDS)
  );
}

function countNeighbours(files) {
  const lastSeenBy = new Int32Array(files.length).fill(-1);
  for (const file of files) {
    for (const edge of file.edges) {
      const { id } = otherEnd(edge, file);
      if (lastSeenBy[id] !== file.id) file.degree++;
      lastSeenBy[id] = file.id;
    }
  }
}
