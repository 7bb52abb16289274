// Searching the notes. The ranking follows notebook/read/search.py, whose tables come with the data.

/** What `kb search` finds, in its order; then what has all that was typed, if only as parts of words. */
function searchNotes(notebook, { query, terms }) {
  if (!terms.length) return notebook.notes;
  const hasTerms = (note) => {
    const names = [note.id, note.title, ...note.identityAliases, ...note.incidentAliases];
    const code = [
      ...note.paths,
      ...note.claims.flatMap((claim) => claim.symbols),
      ...(note.scope?.terms ?? []),
    ];
    return hasAll((note.searched ??= searchable([...names, ...code, ...passagesOf(note)].join("\n"))), terms);
  };
  return [...new Set([...rankedNotes(notebook, query), ...notebook.notes.filter(hasTerms)])];
}

function rankedNotes({ search, numbered, active }, query) {
  const files = query
    .toLowerCase()
    .split(/\s+/)
    .map((piece) => piece.replace(/^[`'"(),:;?]+|[`'"(),:;?]+$/g, "").replace(/^\.\/|\.+$/g, ""))
    .filter((piece) => /[./]/.test(piece));
  const isNamed = (path) => files.some((file) => `/${path.toLowerCase()}`.endsWith(`/${file}`));
  const formerNames = search.renames.filter(([, now]) => isNamed(now)).map(([was]) => was);
  const scores = new Map();
  for (const word of searchWords([query, ...formerNames].join(" "), search)) {
    const whole = new Map(search.postings.find(([other]) => other === word)?.[1]);
    const found = new Map([...completionsOf(word, search), ...whole]);
    const rarity = Math.log(1 + (active.length - found.size + 0.5) / (found.size + 0.5));
    for (const [number, strength] of found) {
      const weight = whole.has(number) || !whole.size ? 1 : search.prefixWeight;
      scores.set(number, (scores.get(number) ?? 0) + rarity * weight * strength);
    }
  }
  const hits = [...scores].map(([number, score]) => {
    const note = numbered[number];
    return {
      note,
      number,
      score: score * (note.paths.some(isNamed) ? search.namedFileFactor[note.type] : 1),
    };
  });
  hits.sort((a, b) => a.note.inactive - b.note.inactive || b.score - a.score || a.number - b.number);
  return hits.map(({ note }) => note);
}

/** The postings of longer words that start with this one. A lone kanji may also end a pair. */
function completionsOf(word, { postings, shortestPrefix, mostCompletions }) {
  if ([...word].length === 1 && UNSPACED.test(word))
    return postings.flatMap(([other, found]) => (other.includes(word) ? found : []));
  const longer = word.length < shortestPrefix ? [] : postings.filter(([other]) => other.startsWith(word));
  return longer.slice(0, mostCompletions).flatMap(([, found]) => found);
}

/** Tells whether a text has any of what was searched for. */
function matcherOf({ search }, { query, terms }) {
  const sought = searchWords(query, search);
  const typed = terms.filter((term) => searchWords(term, search).length);
  const fits = (word) =>
    sought.some((it) => word === it || (it.length >= search.shortestPrefix && word.startsWith(it)));
  return (text) =>
    sought.length > 0 &&
    (typed.some((term) => searchable(text).includes(term)) || searchWords(text, search).some(fits));
}
