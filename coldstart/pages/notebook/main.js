// Reads the fragment, and shows the list and the note that it names.

function viewOf(notebook, params) {
  const query = params.get("q") ?? "";
  return {
    query,
    terms: termsOf(query),
    types: params.getAll("type").filter((type) => Object.hasOwn(TYPE_NAMES, type)),
    states: params.getAll("state").filter((state) => Object.hasOwn(STATE_NAMES, state)),
    note: notebook.named.get(params.get("note")),
  };
}

const filtersOf = ({ query, types, states }) => JSON.stringify([query, types, states]);

function showSide(notebook, view) {
  const found = searchNotes(notebook.notes, view.terms);
  keepingFocus(() => fill(byId("filters"), filterRows(notebook, found, view)));
  fill(byId("list"), noteList(notebook, found, view)).scrollTop = 0;
  if (byId("search").value !== view.query) byId("search").value = view.query;
}

function showReader(notebook, { note }, isAnotherNote) {
  const reader = byId("reader");
  const hadFocus = reader.contains(document.activeElement);
  fill(reader, note ? notePage(notebook, note) : overview(notebook));
  byId("main").classList.toggle("reading", Boolean(note));
  for (const entry of byId("list").querySelectorAll("[data-note]")) {
    entry.ariaCurrent = entry.dataset.note === note?.id ? "true" : null;
  }
  if (!isAnotherNote) return;
  reader.scrollTop = byId("main").scrollTop = 0;
  byId("list").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  if (hadFocus || !byId("list").offsetParent) reader.focus({ preventScroll: true });
}

function listenToKeys() {
  const search = byId("search");
  const firstEntry = () => byId("list").querySelector("[data-item]");
  addEventListener("keydown", (event) => {
    if (hasModifier(event) || event.isComposing) return;
    const inList = byId("list").contains(event.target);
    if (event.key === "Escape" && search.value) route.go({ q: null });
    else if (event.key === "Escape") route.go({ note: null });
    else if (event.key === "Enter" && event.target === search) firstEntry()?.click();
    else if (event.key === "ArrowDown" && event.target === search) firstEntry()?.focus();
    else if (event.key === "ArrowRight" && inList) byId("reader").focus();
    else if (event.key === "ArrowLeft" && !inList && !isTyping(event))
      (byId("list").querySelector("[aria-current]") ?? firstEntry())?.focus();
    else return;
    event.preventDefault();
  });
}

function startNotebook(notebook) {
  let previous = null;
  startShell(notebook.name);
  listenToKeys();
  byId("main").classList.toggle("blank", !notebook.notes.length);
  byId("search").disabled = !notebook.notes.length;
  byId("search").addEventListener("input", (event) => {
    // In a narrow window an open note would hide the matches.
    route.replace({ q: event.target.value, ...(byId("list").offsetParent ? {} : { note: null }) });
  });
  route.follow((params) => {
    const view = viewOf(notebook, params);
    if (!previous || filtersOf(view) !== filtersOf(previous)) showSide(notebook, view);
    showReader(notebook, view, view.note !== previous?.note);
    previous = view;
  });
}

startNotebook(buildNotebook(await loadData()));
document.body.dataset.ready = "";
