// Finds the words of a question in a text, in any of their forms.

const SMALL_WORDS = new Set(
  `a about an and any are as at be been by can did do does for from had has have how i if in is it its me my not of on
  or our so than that the their then there these they this to us was we were what when where which who whom whose why will
  with would you your`.split(/\s+/),
);

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const fold = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
const stem = (word) => word.replace(/(?<=.{3})(ations?|ions?|ings?|at(e|ed|es|ing)|ies|ied|ed|es|ly|s|e|y)$/, "");

/** Cuts a text into words and the parts of identifiers, each with its place. */
function* wordsIn(text) {
  for (const { 0: run, index } of text.matchAll(
    /\p{Lu}?[\p{Ll}\p{M}]+|\p{Lu}+(?!\p{Ll})|\p{N}+|[\p{Lo}\p{Lm}\p{M}]+/gu,
  )) {
    const parts = /\p{Lo}/u.test(run) ? segmenter.segment(run) : [{ segment: run, index: 0 }];
    for (const part of parts)
      yield { word: fold(part.segment), start: index + part.index, length: part.segment.length };
  }
}

function termsOf(question) {
  const words = [...wordsIn(question)].map(({ word }) => word);
  const telling = words.filter((word) => !SMALL_WORDS.has(word));
  return new Set((telling.length > 0 ? telling : words).map(stem));
}

/** Lists where some terms stand in a text. One may span the parts of a name, as postgresql does in PostgreSQL. */
function matchesIn(text, terms) {
  const words = [...wordsIn(text)];
  const found = [];
  for (let i = 0; i < words.length; i++) {
    const { start } = words[i];
    for (let j = i, joined = "", end = start; j < i + 4 && words[j]?.start === end; j++) {
      [joined, end] = [joined + words[j].word, end + words[j].length];
      if (!terms.has(stem(joined))) continue;
      found.push({ start, end, term: stem(joined) });
      i = j;
      break;
    }
  }
  return found;
}

/** Finds a quote, whatever its line breaks and its Markdown. */
export function quoteIn(text, quote) {
  const words = quote.replace(/\]\([^)]*\)|^\s*\d+[.)] /g, " ").match(/[\p{L}\p{N}]+/gu);
  const found = words && new RegExp(words.join("[^\\p{L}\\p{N}]*"), "u").exec(text);
  return found ? [{ start: found.index, end: found.index + found[0].length, term: quote }] : [];
}

/** Returns the function that finds a question's words in a text. */
export function finder(question) {
  const terms = termsOf(question);
  return (text) => matchesIn(text, terms);
}
