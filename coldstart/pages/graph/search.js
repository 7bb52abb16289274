// Finding a file, a symbol or a route. The words may come in any order, and may name where it is.

const RESULTS_AT_FIRST = 10;
const RESULTS_STEP = 50;

/** A qualifier is a word like any other: `http.Server.Serve`, `Server::serve`, `(*Server).Serve`. */
const piecesOf = (query) => termsOf(query.replace(/->|[.:#/\\*,{}]/g, " "));

/** How far a name is from what was typed: 0 if the words spell it, up to 1 if it has none of them. */
function distanceOf(name, terms) {
  const covered = terms.reduce((sum, term) => sum + (name.includes(term) ? term.length : 0), 0);
  const isStarted = terms.some((term) => name.startsWith(term));
  return covered ? Math.max(1 - covered / name.length, 0) * (isStarted ? 0.7 : 0.9) : 1;
}

/** Every match as `{file, name?, kind, rank}`, the best first. */
function findInGraph(graph, query) {
  const terms = piecesOf(query);
  if (!terms.length) return [];
  const whole = searchable(query.trim()).replaceAll("\\", "/").replace(/^\.\//, "");
  const found = findRoutes(graph, query, terms);
  for (const file of graph.ranked) {
    file.search ??= {
      path: searchable(`/${file.path}`),
      place: searchable(`${file.path} ${file.namespaces}`),
      symbols: searchable(file.symbols.map(([name]) => name.replaceAll("\0", "")).join("\0")),
    };
    const { path, place, symbols } = file.search;
    const isNamed = whole.includes(".") && path.endsWith(`/${whole}`);
    if (hasAll(path, terms))
      found.push({
        file,
        kind: "file",
        rank: isNamed ? -1 : distanceOf(baseName(path).replace(/(?<=.)\..*/, ""), terms),
      });
    const unplaced = terms.filter((term) => !place.includes(term));
    if (isNamed || !hasAll(symbols, unplaced) || !terms.some((term) => symbols.includes(term))) continue;
    symbols.split("\0").forEach((name, at, names) => {
      if (name === names[at - 1] || !hasAll(name, unplaced)) return; // the first is an overload
      const distance = distanceOf(shortName(name), terms);
      // A word that only the path has says less than one in the name.
      const rank = distance + 0.01 + 0.2 * terms.filter((term) => !name.includes(term)).length;
      if (distance < 1)
        found.push({ file, name: file.symbols[at][0], kind: graph.kinds[file.symbols[at][1]], rank });
    });
  }
  return found.sort((one, other) => one.rank - other.rank);
}

/** By their words, or by a URL that they would serve: `/api/orders/42`. */
function findRoutes(graph, query, terms) {
  const [, method, url] = query.trim().match(/^(?:(\w+)\s+)?(\/[^\s?]*)/) ?? [];
  const segmentsOf = (path) => path.split("/").filter(Boolean);
  const asked = url && segmentsOf(url);
  return graph.routes.flatMap(({ name, home }) => {
    const [verb, ...own] = segmentsOf(name);
    const holes = own.filter((segment, at) => segment !== asked?.[at]);
    const serves =
      own.length === asked?.length &&
      holes.every((segment) => segment.includes("{")) &&
      ["ANY", (method ?? verb).trim().toUpperCase()].includes(verb.trim());
    const words = piecesOf(name).join("");
    if (!serves && !hasAll(words, terms)) return [];
    const rank = serves ? -1 / (1 + holes.length) : distanceOf(words, terms) + (url ? -1 : 0.1) / 2;
    return { file: home, name, kind: "route", rank: serves ? rank - 1 : rank };
  });
}

/** Runs the search box. `onMatches` gets the set of files that match, or null when nothing is sought. */
function startSearch(graph, onMatches) {
  const input = byId("search");
  const list = el("div", { id: "results", role: "listbox", "aria-label": "Matches", hidden: "" });
  input.after(list);
  Object.assign(input, { role: "combobox", ariaExpanded: false }).setAttribute("aria-controls", list.id);
  let active = 0;
  let found = [];
  const options = () => [...list.querySelectorAll("[role=option]")];

  function activate(at) {
    const all = options();
    active = (at + all.length) % all.length;
    all.forEach((option, place) => option.setAttribute("aria-selected", place === active));
    input.setAttribute("aria-activedescendant", all[active]?.id ?? "");
    all[active]?.scrollIntoView({ block: "nearest" });
  }

  /** Lists so many matches, and then an option that brings more. */
  function show(count) {
    const rest = found.length - count;
    const showMore = () => {
      show(count + RESULTS_STEP);
      activate(count);
    };
    const more = { id: "result-more", role: "option", tabindex: -1, onclick: showMore };
    fill(
      list,
      found.slice(0, count).map(resultRow),
      rest > 0 && el("button.row.more", more, `Show more of the other ${formatCount(rest)}`),
      !found.length && el("p.nothing", "No file, symbol or route matches."),
    );
  }

  function update() {
    const isOpen = document.activeElement === input && input.value.trim() !== "";
    found = isOpen ? findInGraph(graph, input.value) : [];
    show(RESULTS_AT_FIRST);
    list.hidden = !isOpen;
    input.setAttribute("aria-expanded", isOpen);
    activate(0);
    onMatches(isOpen ? new Set(found.map((match) => match.file)) : null);
  }

  function close() {
    input.value = "";
    input.blur();
    update();
  }

  for (const type of ["input", "focus", "blur"]) input.addEventListener(type, update);
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "ArrowDown") activate(active + 1);
    else if (event.key === "ArrowUp") activate(active - 1);
    else if (event.key === "Enter") options()[active]?.click();
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });
  // Losing the focus would take the list away before the click lands.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", (event) => event.target.closest("a") && setTimeout(close));
}

function resultRow({ file, name, kind }, at) {
  const attributes = { id: `result-${at}`, role: "option", tabindex: -1, href: trailHref([file], name) };
  const label = name
    ? [el("code.clip.name", name), sparePath(file.path)]
    : [el("span.clip.name", file.name), sparePath(folderOf(file.path))];
  return el("a.row", attributes, dot(file.group.tone), label, el("span.count.end", kind));
}
