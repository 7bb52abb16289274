// One file's neighbours, with every connection put into words.

const OUT = 1;
const IN = 2;
const NAMES_SHOWN = 3; // the rest are counted, and listed in the tooltip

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
const symbolsAt = (edge, numbers) => numbers.map((at) => edge.to.symbols[at][0]);

/** By which relation an edge reaches a symbol or route of its target, if it does. */
function relationTo(edge, name) {
  if (!isLink(edge)) return null;
  if (edge.relations === REQUESTS.bit)
    return edge.about.some((request) => asksFor(request, name)) && REQUESTS;
  const [, , , called, bases, used] = edge.about;
  if (symbolsAt(edge, called).includes(name)) return CALLS;
  return bases.includes(name) ? EXTENDS : symbolsAt(edge, used).includes(name) && USES;
}

const asksFor = ({ served }, name) => served.name === name || served.handler === name;

function weightOf(edge) {
  if (edge.relations === SAME_NOTE.bit) return 6;
  if (edge.relations === TOGETHER.bit) return Math.log2(1 + edge.about);
  if (edge.relations === REQUESTS.bit) return 1 + Math.log2(1 + edge.about.length) * 2;
  const [, , convention, called, bases, used] = edge.about;
  return (
    1 + Math.log2(1 + called.length + used.length / 4) * 2 + (bases.length ? 3 : 0) + (convention ? 1 : 0)
  );
}

/** `[{relation, direction, verb, detail, full}]` for the edges between a file and one neighbour.
 * The chosen symbol is named first. */
function describeTies(file, edges, relations, chosen) {
  const ties = edges.flatMap((edge) => {
    const direction = directionOf(edge, file);
    return phrasesFor(file, edge, edge.to === file && chosen).map(
      ([relation, verb, detail = "", whole = detail]) => ({
        relation,
        direction,
        verb,
        detail,
        full: `${verb} ${whole}`.trim(),
      }),
    );
  });
  return ties
    .filter((tie) => tie.relation.bit & relations)
    .sort((a, b) => (a.direction || 3) - (b.direction || 3));
}

function phrasesFor(file, edge, chosen) {
  if (edge.relations === SAME_NOTE.bit) return [[SAME_NOTE, "same note", `· ${edge.about.title}`]];
  if (edge.relations === TOGETHER.bit) {
    return [[TOGETHER, "edited together", `· ${edge.about} of ${plural(file.commits, "commit")}`]];
  }
  const listing = (relation, verb, items, isChosen, nameOf) => {
    const names = [...new Set(items.toSorted((a, b) => isChosen(b) - isChosen(a)).map(nameOf))];
    const rest = names.length > NAMES_SHOWN ? ` +${names.length - NAMES_SHOWN}` : "";
    return names.length && [relation, verb, names.slice(0, NAMES_SHOWN).join(", ") + rest, names.join(", ")];
  };
  if (edge.relations === REQUESTS.bit) {
    const asking = (verb, isCertain) => {
      const requests = edge.about.filter((request) => request.isCertain === isCertain);
      return listing(
        REQUESTS,
        verb,
        requests,
        (it) => asksFor(it, chosen),
        ({ served }) => served.name,
      );
    };
    return [asking("requests", true), asking("may request", false)].filter(Boolean);
  }
  const [, imported, convention, called, bases, used] = edge.about;
  const isChosen = (name) => name === chosen;
  return [
    imported && [IMPORTS, imported],
    convention && [CONVENTIONS, convention],
    bases.length && [EXTENDS, "extends", bases.join(", ")],
    listing(CALLS, "calls", symbolsAt(edge, called), isChosen, (name) => `${shortName(name)}()`),
    listing(USES, "uses", symbolsAt(edge, used), isChosen, shortName),
  ].filter(Boolean);
}

const shortName = (name) => name.slice(name.lastIndexOf(".") + 1);
