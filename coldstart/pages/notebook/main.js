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
  const found = searchNotes(notebook, view);
  keepingFocus(() => fill(byId("filters"), filterRows(notebook, found, view)));
  fill(byId("list"), noteList(notebook, found, view)).scrollTop = 0;
  byId("main").scrollTop = 0;
  byId("main").classList.toggle("narrowed", view.terms.length + view.types.length + view.states.length > 0);
  if (byId("search").value !== view.query) byId("search").value = view.query;
}

function showReader(notebook, { note }, previous) {
  const reader = byId("reader");
  const hadFocus = reader.contains(document.activeElement);
  fill(reader, note ? notePage(notebook, note) : overview(notebook));
  byId("main").classList.toggle("reading", Boolean(note));
  for (const entry of byId("list").querySelectorAll("[data-note]")) {
    entry.ariaCurrent = entry.dataset.note === note?.id ? "true" : null;
  }
  if (note !== previous?.note) {
    reader.scrollTop = byId("main").scrollTop = 0;
    entryOf(note)?.scrollIntoView({ block: "nearest" });
  }
  // In a narrow window the list and the note take turns, and the focus must not stay on the hidden one.
  if (hadFocus && !note) (entryOf(previous.note) ?? firstEntry() ?? reader).focus({ preventScroll: true });
  else if (note && (hadFocus || !byId("list").offsetParent)) reader.focus({ preventScroll: true });
}

const firstEntry = () => byId("list").querySelector("[data-item]");
const entryOf = (note) => note && byId("list").querySelector(`[data-note="${CSS.escape(note.id)}"]`);

function listenToKeys() {
  const search = byId("search");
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
    showReader(notebook, view, previous);
    previous = view;
  });
}

startNotebook(buildNotebook(await loadData()));
document.body.dataset.ready = "";
