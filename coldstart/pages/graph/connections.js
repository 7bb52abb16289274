// One file's neighbours, with every connection put into words.

const OUT = 1;
const IN = 2;
const CALLS_NAMED = 3; // the rest are counted, and listed in the tooltip

/** `[{file, edges, direction, weight}]`, the closest tie first. */
function neighboursOf(file, relations) {
  const wanted = file.edges.filter((edge) => edge.relations & relations);
  const neighbours = [...groupBy(wanted, (edge) => otherEnd(edge, file))].map(([other, edges]) => ({
    file: other,
    edges,
    direction: edges.reduce((all, edge) => all | directionOf(edge, file), 0),
    weight: edges.reduce((sum, edge) => sum + weightOf(edge), 0),
  }));
  return neighbours.sort((one, other) => other.weight - one.weight || byDegree(one.file, other.file));
}

const isLink = (edge) => !(edge.relations & (TOGETHER.bit | SAME_NOTE.bit));
const directionOf = (edge, file) => (isLink(edge) ? (edge.from === file ? OUT : IN) : 0);
const calledBy = (edge) => (isLink(edge) ? edge.about[3].map((at) => edge.to.symbols[at]) : []);

function weightOf(edge) {
  if (edge.relations === SAME_NOTE.bit) return 6;
  if (edge.relations === TOGETHER.bit) return Math.log2(1 + edge.about);
  const [, , convention, called, bases] = edge.about;
  return 1 + Math.log2(1 + called.length) * 2 + (bases.length ? 3 : 0) + (convention ? 1 : 0);
}

/** `[{relation, direction, verb, detail, full}]` for the edges between a file and one neighbour. */
function describeTies(file, edges, relations) {
  const ties = edges.flatMap((edge) => {
    const direction = directionOf(edge, file);
    return phrasesFor(file, edge).map(([relation, verb, detail = "", whole = detail]) => ({
      relation,
      direction,
      verb,
      detail,
      full: `${verb} ${whole}`.trim(),
    }));
  });
  return ties
    .filter((tie) => tie.relation.bit & relations)
    .sort((a, b) => (a.direction || 3) - (b.direction || 3));
}

function phrasesFor(file, edge) {
  if (edge.relations === SAME_NOTE.bit) return [[SAME_NOTE, "same note", `· ${edge.about.title}`]];
  if (edge.relations === TOGETHER.bit) {
    return [[TOGETHER, "edited together", `· ${edge.about} of ${plural(file.commits, "commit")}`]];
  }
  const [, imported, convention, , bases] = edge.about;
  const names = [...new Set(calledBy(edge).map(callName))];
  const rest = names.length > CALLS_NAMED ? ` +${names.length - CALLS_NAMED}` : "";
  return [
    imported && [IMPORTS, imported],
    convention && [CONVENTIONS, convention],
    bases.length && [EXTENDS, "extends", bases.join(", ")],
    names.length && [CALLS, "calls", names.slice(0, CALLS_NAMED).join(", ") + rest, names.join(", ")],
  ].filter(Boolean);
}

const shortName = (name) => name.slice(name.lastIndexOf(".") + 1);
const callName = ([name]) => `${shortName(name)}()`;
