// The notes, the links between them, and which of them a search or a filter leaves.
// The format of the data is given in notebook_data.py.

const TYPE_NAMES = { flow: "Flows", lesson: "Lessons", file: "Files" };

function buildNotebook(data) {
  const notes = data.notes.map((note) => ({
    ...note,
    state: note.status === "active" ? note.state : "retired",
    name:
      note.path && note.title === (note.claims[0]?.movedFrom ?? note.path) ? baseName(note.path) : note.title,
    text: (note.type === "lesson" ? note.body || note.summary : note.summary || note.body) ?? "",
    paths: [...new Set(note.claims.map((claim) => claim.path))],
    linkedFrom: [],
  }));
  notes.sort((one, other) => one.name.localeCompare(other.name, "en"));
  const named = new Map(notes.map((note) => [note.id, note]));
  for (const note of notes) {
    note.linksTo = [...new Set(linkedIds(note))]
      .map((id) => named.get(id))
      .filter((other) => other && other !== note);
    for (const other of note.linksTo) other.linkedFrom.push(note);
  }
  const active = notes.filter((note) => note.state !== "retired");
  const fileNotes = new Map(active.filter((note) => note.path).map((note) => [note.path, note]));
  return { ...data, notes, active, named, fileNotes };
}

/** All that a note says in sentences. */
const passagesOf = (note) =>
  [note.text, ...note.claims.map((claim) => claim.text), ...note.invariants].filter(Boolean);

function linkedIds(note) {
  return [
    ...passagesOf(note).flatMap((text) => [...text.matchAll(NOTE_LINK)].map((match) => match[1])),
    ...note.facets.flatMap((facet) => facet.flows ?? []),
    ...note.features.map((feature) => feature.concept_id),
    note.supersededBy,
  ];
}

/** The notes that have every term, those that have them in a name first. */
function searchNotes(notes, terms) {
  if (!terms.length) return notes;
  const scored = notes.map((note) => {
    note.search ??= [
      [note.title, ...note.identityAliases, ...note.incidentAliases],
      [...note.paths, ...note.claims.flatMap((claim) => claim.symbols), ...(note.scope?.terms ?? [])],
      [note.id, ...passagesOf(note)],
    ].map((texts) => searchable(texts.join("\n")));
    return { note, places: terms.map((term) => note.search.findIndex((text) => text.includes(term))) };
  });
  const distance = ({ places }) => places.reduce((sum, place) => sum + place, 0);
  const found = scored.filter(({ places }) => !places.includes(-1));
  return found.sort((one, other) => distance(one) - distance(other)).map(({ note }) => note);
}

const isOfType = (types) => (note) => !types.length || types.includes(note.type);
/** Retired notes show only when they are asked for. */
const isInState = (states) => (note) =>
  states.length ? states.includes(note.state) : note.state !== "retired";
