// A note's words on the page. Only `code` and [[links]] to notes that exist mean anything; the rest is text.

const dayFormat = new Intl.DateTimeFormat("en", { dateStyle: "medium" });

const noteHref = (note) => route.href({ note: note.id });
const noteLink = (note, label = note.name) => el("a.link", { href: noteHref(note) }, label);

function prose(notebook, text) {
  const withLinks = (plain) =>
    plain.split(NOTE_LINK).map((piece, at) => {
      if (at % 2 === 0) return piece;
      return notebook.named.has(piece) ? noteLink(notebook.named.get(piece)) : `[[${piece}]]`;
    });
  return el("p.prose", withCode(text.trim(), withLinks));
}

/** One line of a note, for a list: the first with a term in it, if any has. */
function gistOf(notebook, note, terms = []) {
  const lines = passagesOf(note).flatMap((text) => text.trim().split(/\n+|(?<=\.) /));
  const line = lines.find((text) => terms.some((term) => searchable(text).includes(term))) ?? lines[0] ?? "";
  return withTitles(line, notebook.named).replaceAll("`", "");
}

/** The text with the words that were searched for marked. */
function marked(text, terms) {
  const hasTerm = (word) => terms.some((term) => searchable(word).includes(term));
  return text
    .split(/([\p{L}\p{N}_-]+)/u)
    .map((piece, at) => (at % 2 && hasTerm(piece) ? el("mark", piece) : piece));
}

function day(timestamp) {
  const date = new Date(timestamp);
  return el("time", { title: timestamp }, Number.isNaN(date.getTime()) ? timestamp : dayFormat.format(date));
}
