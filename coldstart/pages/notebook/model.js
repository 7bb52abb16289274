// The notes, the links between them, and which of them a filter leaves.
// The format of the data is given in notebook_data.py.

const TYPE_NAMES = { flow: "Flows", lesson: "Lessons", file: "Files" };

function buildNotebook(data) {
  const numbered = data.notes.map((note) => ({
    ...note,
    state: note.status === "active" ? note.state : "retired",
    name:
      note.path && note.title === (note.claims[0]?.movedFrom ?? note.path) ? baseName(note.path) : note.title,
    text: (note.type === "lesson" ? note.body || note.summary : note.summary || note.body) ?? "",
    paths: [...new Set(note.claims.map((claim) => claim.path))],
    linkedFrom: [],
  }));
  const notes = numbered.toSorted((one, other) => one.name.localeCompare(other.name, "en"));
  const named = new Map(notes.map((note) => [note.id, note]));
  for (const note of notes) {
    note.linksTo = [...new Set(linkedIds(note))]
      .map((id) => named.get(id))
      .filter((other) => other && other !== note);
    for (const other of note.linksTo) other.linkedFrom.push(note);
  }
  const active = notes.filter((note) => note.state !== "retired");
  const fileNotes = new Map(active.filter((note) => note.path).map((note) => [note.path, note]));
  const review = data.review.map(([number, at]) => ({
    note: numbered[number],
    mend: numbered[number].mends[at],
  }));
  return { ...data, notes, numbered, review, active, named, fileNotes };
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

const isOfType = (types) => (note) => !types.length || types.includes(note.type);
/** Retired notes show only when they are asked for. */
const isInState = (states) => (note) =>
  states.length ? states.includes(note.state) : note.state !== "retired";
