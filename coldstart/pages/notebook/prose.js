// A note's words on the page. Only `code`, fences and [[links]] to notes that exist mean anything.

const dayFormat = new Intl.DateTimeFormat("en", { dateStyle: "medium" });

const noteHref = (note) => route.href({ note: note.id });
const noteLink = (note, label = note.name) => el("a.link", { href: noteHref(note) }, label);

function prose(notebook, text) {
  const withLinks = (plain) =>
    plain.split(NOTE_LINK).map((piece, at) => {
      if (at % 2 === 0) return piece;
      return notebook.named.has(piece) ? noteLink(notebook.named.get(piece)) : `[[${piece}]]`;
    });
  return richText(text, withLinks);
}

/** One line of a note, for a list: the first that matches, if any does. */
function gistOf(notebook, note, matches) {
  const lines = passagesOf(note)
    .flatMap((text) => text.trim().split(/\n+|(?<=\.) /))
    .filter((line) => !/^\s*(```[^`]*|~~~.*)$/.test(line));
  return withTitles(lines.find(matches) ?? lines[0] ?? "", notebook.named).replaceAll("`", "");
}

/** The text with the words that match marked. */
const marked = (text, matches) =>
  text.split(/([\p{L}\p{N}_-]+)/u).map((piece, at) => (at % 2 && matches(piece) ? el("mark", piece) : piece));

function day(timestamp) {
  const date = new Date(timestamp);
  return el("time", { title: timestamp }, Number.isNaN(date.getTime()) ? timestamp : dayFormat.format(date));
}
