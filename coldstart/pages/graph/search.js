// Finding a file by its path or by a symbol in it.

const RESULTS_SHOWN = 10;

/** Every match as `{file, symbol?, rank}`, the best first. */
function findInGraph(graph, query) {
  const terms = termsOf(query);
  const last = terms.at(-1);
  const closeness = (name) => (name === last ? 0 : name.startsWith(last) ? 2 : name.includes(last) ? 4 : 6);
  const found = [];
  for (const file of terms.length ? graph.ranked : []) {
    file.search ??= {
      path: searchable(file.path),
      symbols: searchable(file.symbols.map(([name]) => name.replaceAll("\0", "")).join("\0")),
    };
    const { path, symbols } = file.search;
    if (hasAll(path, terms)) {
      const name = baseName(path);
      found.push({
        file,
        rank: path === last ? 0 : Math.min(closeness(name), closeness(name.split(".")[0])),
      });
    }
    // Words may name the file and the symbol, as in "tile save", but the last one is of the symbol.
    if (!symbols.includes(last)) continue;
    const missing = terms.filter((term) => term === last || !path.includes(term));
    symbols.split("\0").forEach((name, at, names) => {
      if (name === names[at - 1]) return; // an overload
      const own = last.includes(".") ? name : shortName(name);
      if (own.includes(last) && hasAll(name, missing))
        found.push({ file, symbol: file.symbols[at], rank: closeness(own) + 1 });
    });
  }
  return found.sort((one, other) => one.rank - other.rank);
}

/** Runs the search box. `onMatches` gets the set of files that match, or null when nothing is sought. */
function startSearch(graph, onMatches) {
  const input = byId("search");
  const list = el("div", { id: "results", role: "listbox", "aria-label": "Matches", hidden: "" });
  input.after(list);
  Object.assign(input, { role: "combobox", ariaExpanded: false }).setAttribute("aria-controls", list.id);
  let active = 0;
  const options = () => [...list.querySelectorAll("[role=option]")];

  function activate(at) {
    const all = options();
    active = (at + all.length) % all.length;
    all.forEach((option, place) => option.setAttribute("aria-selected", place === active));
    input.setAttribute("aria-activedescendant", all[active]?.id ?? "");
    all[active]?.scrollIntoView({ block: "nearest" });
  }

  function update() {
    const isOpen = document.activeElement === input && termsOf(input.value).length > 0;
    const found = isOpen ? findInGraph(graph, input.value) : [];
    const rest = found.length - RESULTS_SHOWN;
    const footer = found.length
      ? rest > 0 && `${formatCount(rest)} more. Add a word to narrow them.`
      : "No file or symbol matches.";
    fill(
      list,
      found.slice(0, RESULTS_SHOWN).map((match, at) => resultRow(graph, match, at)),
      footer && el("p.nothing", footer),
    );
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

function resultRow(graph, { file, symbol }, at) {
  const attributes = {
    id: `result-${at}`,
    role: "option",
    tabindex: -1,
    href: trailHref([file], symbol?.[0]),
  };
  const label = symbol
    ? [el("code.clip.name", symbol[0]), sparePath(file.path), el("span.count.end", graph.kinds[symbol[1]])]
    : [el("span.clip.name", file.name), sparePath(folderOf(file.path)), el("span.count.end", "file")];
  return el("a.row", attributes, dot(file.group.tone), label);
}
