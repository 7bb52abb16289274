// The flat view: a file, its neighbours, and the neighbours of the one that was chosen among them.
// The trail is every file opened on the way. Its last two are the levels on show.

const ROWS_AT_FIRST = 14; // of a hub, shared among its sections so that each is within reach
const HUB_FROM = 18; // neighbours
const SECTIONS = [
  [OUT | IN, "Both ways"],
  [OUT, "Depends on"],
  [IN, "Needed by"],
  [0, "Goes with"],
];
const REACHING = [REQUESTS, CALLS, EXTENDS, USES]; // the sections of a chosen symbol
const ARROWS = { [OUT]: "→", [IN]: "←" };

class Trail {
  #stage = byId("trail");
  #levels = new Map(); // by what they show: a level that stays keeps its scroll position and its filter
  #length = 0;

  constructor(graph) {
    this.graph = graph;
    const redraw = () => requestAnimationFrame(() => this.#drawWires());
    new ResizeObserver(redraw).observe(this.#stage);
    for (const type of ["scroll", "input", "click", "pointerover", "focusin"]) {
      this.#stage.addEventListener(type, redraw, true);
    }
    this.#stage.addEventListener("keydown", (event) => this.#crossLevels(event));
  }

  show({ trail, relations, symbol }, takesFocus) {
    const focused = document.activeElement;
    const start = Math.max(trail.length - 2, 0);
    const earlier = this.#levels;
    const scrolled = [...earlier.values()].map(({ rows }) => [rows, rows.scrollTop]);
    const positions = new Map([...earlier.values()].map(({ node }) => [node, node.offsetLeft]));
    const hadFocus = this.#stage.contains(document.activeElement);
    this.#levels = new Map();
    for (let at = start; at < trail.length; at++) {
      const way = trail.slice(0, at + 1);
      const sought = at === trail.length - 1 ? symbol : null;
      const key = JSON.stringify([way.map((file) => file.id), relations, sought]);
      this.#levels.set(key, earlier.get(key) ?? new Level(this.graph, way, relations, sought));
    }
    const levels = [...this.#levels.values()];
    for (const level of levels) level.readFilter();
    // Typing in a filter changes the fragment too, and must keep its box.
    if (isFiltering(focused) && [...earlier.keys()].join() === [...this.#levels.keys()].join())
      return this.#drawWires();
    fill(
      this.#stage,
      originCard(trail.slice(0, start + 1)),
      levels.map((level) => level.node),
    );
    for (const [rows, top] of scrolled) rows.scrollTop = top;
    const left = levels.at(-1).chosen;
    levels.forEach((level, at) => level.choose(trail[start + at + 1]));
    if (hadFocus || takesFocus) levels.at(-1).focus(left);
    this.#slide(positions, trail.length - this.#length);
    this.#length = trail.length;
    this.#drawWires();
  }

  /** A level that stays glides from where it was, and the rest come in from the side that we walk to. */
  #slide(positions, steps) {
    if (prefersStillness.matches || !steps) return;
    for (const node of this.#stage.children) {
      const stays = positions.has(node);
      const offset = stays ? positions.get(node) - node.offsetLeft : Math.sign(steps) * 80;
      const from = { translate: `${offset}px`, opacity: stays ? 1 : 0, offset: 0 };
      node.animate([from], { duration: 280, easing: "cubic-bezier(0.2, 0.7, 0.2, 1)" });
    }
  }

  #drawWires() {
    let source = this.#stage.querySelector(".origin");
    for (const { node } of this.#levels.values()) {
      drawWires(node, source);
      source = node.querySelector("[aria-current]") ?? node.querySelector("header");
    }
  }

  /** Right opens the neighbour in focus, and Left steps back. */
  #crossLevels(event) {
    if (isTyping(event) || hasModifier(event)) return;
    const last = [...this.#levels.values()].at(-1);
    if (event.key === "ArrowLeft") goTo(last.way.slice(0, -1));
    else if (event.key !== "ArrowRight") return;
    else if (event.target.matches("[aria-current]")) last.focus();
    else if (event.target.matches(".neighbour")) event.target.click();
    event.preventDefault();
  }
}

const isFiltering = (node) => node.matches(".level input");
const filterKey = (depth) => `filter${depth}`;

/** The filter of a level lasts as long as the way to it does. */
function trailHref(way, symbol = null, changes = {}) {
  const before = route.read().getAll("file");
  const kept = before.findIndex((path, at) => path !== way[at]?.path);
  const dropped = before.map((_, at) => [filterKey(at + 1), null]).slice(kept < 0 ? before.length : kept);
  return route.href({
    ...Object.fromEntries(dropped),
    file: way.map((file) => file.path),
    symbol,
    ...changes,
  });
}

function goTo(way) {
  savePlace();
  location.hash = trailHref(way);
}

function originCard(way) {
  const file = way.at(-1);
  const title = el("span.title", dot(file.group.tone), el("b", file.name));
  return el("a.origin", { href: trailHref(way), title: file.path }, title, pathTail(folderOf(file.path)));
}

/** The neighbours of the last file of `way`, in sections, with a filter of their own if they are many. */
class Level {
  chosen;

  constructor(graph, way, relations, symbol) {
    Object.assign(this, { graph, way, relations, symbol, file: way.at(-1) });
    this.neighbours = neighboursOf(this.file, relations);
    this.isHub = this.neighbours.length >= HUB_FROM;
    this.rows = el("div.rows", { tabindex: -1, "data-scrolls": `level ${way.length}` });
    this.filter = el("input", {
      placeholder: "Filter",
      "aria-label": "Filter these",
      oninput: () => route.replace({ [filterKey(way.length)]: this.filter.value }),
    });
    const title = el("h2.clip", this.file.name);
    const header = el(
      "header",
      title,
      el("span.count", plural(this.neighbours.length, "neighbour")),
      (this.isHub || route.read().has(filterKey(way.length))) && this.filter,
    );
    const attributes = { "aria-label": `Connections of ${this.file.path}`, "data-list": "" };
    this.node = el("section.level", attributes, el("div.wires"), el("div.column", header, this.rows));
  }

  /** Lists the neighbours, unless the fragment has the filter by which they are listed already. */
  readFilter() {
    const query = route.read().get(filterKey(this.way.length)) ?? "";
    if (query === this.query) return;
    this.query = this.filter.value = query;
    this.#list();
  }

  choose(file) {
    this.chosen = file;
    if (file && !this.#rowOf(file)) this.#list();
    this.rows.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.#rowOf(file)?.setAttribute("aria-current", "true");
    this.#rowOf(file)?.scrollIntoView({ block: "nearest" });
  }

  focus(file) {
    (this.#rowOf(file) ?? this.rows.querySelector(".neighbour") ?? this.rows).focus({ preventScroll: true });
  }

  #rowOf(file) {
    return file && this.rows.querySelector(`[data-file="${file.id}"]`);
  }

  #ties(neighbour) {
    return describeTies(this.file, neighbour.edges, this.relations, this.symbol);
  }

  #list() {
    const terms = termsOf(this.query);
    const textOf = (neighbour) =>
      (neighbour.text ??= searchable(
        [neighbour.file.path, ...this.#ties(neighbour).map((tie) => tie.full)].join(" "),
      ));
    const shown = this.neighbours.filter((neighbour) => !terms.length || hasAll(textOf(neighbour), terms));
    const sections = groupBy(
      shown,
      ({ edges, direction }) => this.#reaching(edges, this.relations) ?? direction,
    );
    const first = this.isHub ? Math.ceil(ROWS_AT_FIRST / sections.size) + 1 : Infinity;
    const parts = (titles) =>
      titles.map(([key, title]) => sections.has(key) && this.#section(key, title, sections.get(key), first));
    const reaching = parts(
      REACHING.map((relation) => [relation, [`${relation.name} `, el("code", this.symbol)]]),
    );
    const hidden = this.symbol && this.#reachers() - REACHING.flatMap((it) => sections.get(it) ?? []).length;
    const content = [
      reaching,
      this.symbol && symbolRemarks(this.graph, this.file, this.symbol, reaching.some(Boolean), hidden),
      parts(SECTIONS),
      !shown.length && el("p.nothing", this.#whyEmpty()),
    ];
    fill(this.rows, el("div.sections", content));
  }

  /** The first of the relations by which these edges reach the chosen symbol. */
  #reaching(edges, relations) {
    const found = edges.map((edge) => this.symbol && edge.to === this.file && relationTo(edge, this.symbol));
    return REACHING.find((relation) => relation.bit & relations && found.includes(relation));
  }

  #reachers() {
    return neighboursOf(this.file, ALL_RELATIONS).filter(({ edges }) => this.#reaching(edges, ALL_RELATIONS))
      .length;
  }

  #section(key, title, neighbours, first) {
    const name = `${this.file.id} ${key.key ?? key}`;
    // The chosen neighbour must be on show however far down it ranks.
    const at = neighbours.findIndex((neighbour) => neighbour.file === this.chosen);
    if (at >= first) neighbours.unshift(...neighbours.splice(at, 1));
    return [
      heading(title, neighbours.length),
      paged(name, neighbours, (neighbour) => this.#row(neighbour), first, 50),
    ];
  }

  #row(neighbour) {
    const { file } = neighbour;
    const ties = this.#ties(neighbour);
    const attributes = {
      href: trailHref([...this.way, file]),
      title: [file.path, ...ties.map((tie) => tie.full)].join("\n"),
      "aria-current": file === this.chosen || undefined,
      "data-file": file.id,
      "data-item": "",
      "--wire": (ties.findLast((tie) => tie.direction) ?? ties[0]).relation.tone,
    };
    const title = el(
      "span.title",
      dot(file.group.tone),
      el("b.clip", file.name),
      sparePath(folderOf(file.path)),
    );
    return el("a.neighbour", attributes, title, tieLines(ties));
  }

  #whyEmpty() {
    if (this.neighbours.length) return "No neighbour matches this filter.";
    if (this.file.degree)
      return "No connection of the chosen kinds. Switch off the filters above to see the others.";
    return "No import, resolved call, request, shared history or note ties this file to another.";
  }
}

/** One line for each direction, and one for each tie that has none. */
function tieLines(ties) {
  const label = ({ relation, verb, detail }) => [
    el("span.verb", { "--tone": relation.tone }, verb),
    detail && ` ${detail}`,
  ];
  return [...groupBy(ties, (tie) => tie.direction || tie).values()].map((line) => {
    const labels = line.map((tie, at) => [at && " · ", label(tie)]);
    return el("span.ties", { "data-arrow": ARROWS[line[0].direction] }, labels);
  });
}
