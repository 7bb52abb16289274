// A query's words as `kb search` sees them. This follows text/terms.py, whose tables come with the data.

const UNSPACED = /([\u0e00-\u0eff\u3005-\u30ff\u3400-\u9fff\uac00-\ud7af\u{20000}-\u{323af}])/u;
const UNDOUBLING = ["ing", "ings", "ed", "er", "ers"];

const folded = (text) => text.toUpperCase().toLowerCase().replaceAll("ς", "σ");
const isUpper = (text) => /\p{Uppercase}/u.test(text) && !/\p{Lowercase}/u.test(text);

/** `parseHTTPHeaders` has parse, http and headers. */
function partsOfWord(word) {
  const parts = [];
  let inAcronym = false;
  for (const piece of isUpper(word) ? [word] : word.split(/(?=\p{Uppercase})/u)) {
    if (inAcronym && (isUpper(piece) || piece.slice(1) === "s")) parts.push(parts.pop() + piece);
    else parts.push(piece);
    inAcronym = isUpper(piece) && /^\p{L}+$/u.test(piece);
  }
  return parts.map(folded);
}

function stemOf(word, suffixes) {
  for (const [suffix, replacement, shortest] of suffixes) {
    if (!word.endsWith(suffix) || word.length - suffix.length < shortest) continue;
    const base = word.slice(0, -suffix.length) + replacement;
    if (!UNDOUBLING.includes(suffix)) return base;
    if (/[aeiouy]/.test(base)) return base.length > 3 && /([^lsfz])\1$/.test(base) ? base.slice(0, -1) : base;
  }
  return word;
}

/** Stemmed parts, and pairs of the characters of scripts that have no spaces. */
function searchWords(text, { suffixes, stopWords }) {
  const words = (text.normalize("NFKC").match(/[-\w\P{ASCII}]+/gu) ?? []).flatMap((token) => {
    const runs = (token.match(/[\p{L}\p{N}\p{M}]+/gu) ?? []).flatMap((run) => run.split(UNSPACED));
    const parts = runs.filter(Boolean).flatMap(partsOfWord);
    const isUnspaced = (at) => UNSPACED.test(parts[at] ?? "");
    return parts.flatMap((part, at) => {
      if (!isUnspaced(at)) return stemOf(part, suffixes);
      return isUnspaced(at + 1) ? part + parts[at + 1] : isUnspaced(at - 1) ? [] : part;
    });
  });
  return [...new Set(words)].filter((word) => !stopWords.includes(word));
}
