// Wording and matching.

const countFormat = new Intl.NumberFormat("en");
const formatCount = (count) => countFormat.format(count);
const plural = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);
const folderOf = (path) => path.slice(0, Math.max(path.lastIndexOf("/"), 0));

const NOTE_LINK = /\[\[([^\][\n]+)\]\]/g;
/** A note's text with each [[id]] that is known replaced by that note's title. */
const withTitles = (text, notesById) =>
  text.replace(NOTE_LINK, (link, id) => notesById.get(id)?.title ?? link);

/** Case, width and word separators do not matter: `spatial_view` finds `SpatialView`. */
const searchable = (text) => text.normalize("NFKC").toLowerCase().replace(/[-_]/g, "");
const termsOf = (query) =>
  searchable(query)
    .split(/[\s()]+/)
    .filter(Boolean);
const hasAll = (text, terms) => terms.every((term) => text.includes(term));
