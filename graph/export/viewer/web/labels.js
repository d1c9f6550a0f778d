// Gives things the names that a person would use for them.

export const predicateOf = (fact) => fact.predicate.replaceAll("_", " ");

export function triple(fact) {
  const qualifiers = (fact.role ? ` as ${fact.role}` : "") + (fact.context ? ` (${fact.context})` : "");
  return `${subjectOf(fact)} ${predicateOf(fact)} ${fact.object}${qualifiers}`;
}

/** Says whether a fact joins two names. The object of a sentence that was kept word for word is no name. */
export const joinsNames = (fact) => fact.object_type !== "remark";

export const isProject = (scope) => /^(project:|user\/)/.test(scope);

/** Returns the name of a fact's subject. "project" stands for the project of its scope. */
export const subjectOf = ({ subject, scope }) =>
  subject === "project" && isProject(scope) ? scopeName(scope) : subject;

/** Returns "shop" for project:example.com/acme/shop. */
export function scopeName(scope) {
  if (isProject(scope)) return scope.split(/[:/]/).at(-1);
  return { user: "Personal", org: "Organisation" }[scope] ?? scope;
}

const FILE_ID = /(?:[^\s"“]*[/\\])?([^\s"“/\\]+)~[0-9a-f]{8}(?:#[^\s,)"”]*[^\s,.:)"”])?/g;
const DIGEST = /^(e|correction|review)-[0-9a-z]{12,13}$|[0-9a-f]{12}/;
const ORIGINS = { correction: "a correction", review: "a decision in Review" };

/** Says where an episode came from: its file, or the id that a person gave it. Nothing, if the id is a digest. */
export function placeOf(episode) {
  const file = /([^/\\]+)~[0-9a-f]{8}(#|$)/.exec(episode)?.[1];
  return file ?? (DIGEST.test(episode) ? ORIGINS[episode.split("-")[0]] : episode);
}

const wordsOf = (text) => text.toLowerCase().match(/\p{L}+/gu) ?? [];

/** Returns an episode's title without its date and the name of its file, which are shown beside it. */
export function shortTitle(title, episode) {
  const file = wordsOf(placeOf(episode)?.replace(/\.\w+$/, "") ?? "");
  const namesFile = (aside) => file.length > 0 && file.every((word) => wordsOf(aside).includes(word));
  return title
    .replace(/ \([^()]*\)$/, (aside) => (namesFile(aside) ? "" : aside))
    .replace(/(?<=^|[—–|-] )\d{4}-\d\d-\d\d(?:\s*[—–:|-]+\s+|\s+(?!\()|$)/, "")
    .replace(/\s+[—–|-]+\s*$/, "");
}

/** Rewrites a sentence of yore's own, which names episodes and facts by their ids. What it quotes is left alone. */
export function withoutIds(text) {
  const rewrite = (own) =>
    own
      .replace(/ \([0-9a-z]{13}\)| If that is wrong: yore retract \w+/g, "")
      .replace(/Its episode /g, "Its source, ")
      .replace(/(?<=Its source, \S+) was/g, ", was")
      .replace(/episode /g, "")
      .replace(FILE_ID, "$1")
      .replace(/[\w-]+/g, (word) => placeOf(word) ?? "a note");
  return text.replace(/"(?:[^"\\]|\\.)*"|[^"]+/g, (part) => (part[0] === '"' ? `“${unquote(part)}”` : rewrite(part)));
}

const unquote = (quoted) =>
  quoted.slice(1, -1).replace(/\\(["\\nt])/g, (_, escaped) => ("nt".includes(escaped) ? " " : escaped));
