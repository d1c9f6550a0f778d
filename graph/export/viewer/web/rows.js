// Shows names, facts, passages and sessions as rows that lead to their own pages.
import { badge, button, callout, el, list, meta, row } from "./dom.js";
import { placeOf, shortTitle, triple } from "./labels.js";
import { inline, snippet } from "./prose.js";
import { source } from "./source.js";
import { adjust, link, state, validTime } from "./state.js";
import { dayOf, holds, period, statusAt } from "./time.js";

const MOST_ROWS = 5000;
const NAMED_KINDS = new Set(["lesson", "feedback", "preference", "procedure"]);
const STATUS_NAMES = { deprecated: "ended" };

export const statusBadge = (status) => badge(STATUS_NAMES[status] ?? status, status);

export const entityChip = (name, count) => link("a.chip", { entity: name }, name, count && el("small", {}, `${count}`));

/** Returns a fact as a reader sees it. A statement may be a sentence of Markdown; names are plain. */
export const sentence = (fact) => (fact.statement ? inline(fact.statement) : triple(fact));

export const isDoubted = (fact) => holds(fact, validTime()) && Date.parse(fact.doubted_by?.said_at) <= validTime();

export function factRow(fact, ...more) {
  const status = statusAt(fact, validTime());
  return el(
    `li.fact.${status}`,
    {},
    link("a.plain", { fact: fact.id }, sentence(fact)),
    meta(
      status !== "current" && statusBadge(status),
      isDoubted(fact) && badge("doubted"),
      NAMED_KINDS.has(fact.kind) && fact.kind,
      period(fact, validTime()),
      fact.replaced && `replaced ${fact.replaced}`,
    ),
    more,
  );
}

export const factList = (facts) => list(facts.map((fact) => factRow(fact)));

const isDate = (title) => /^[\d\s\-/.:]*(UTC)?$/.test(title);

/** Parts a text from the heading that it starts with, which may say more than its episode's title. */
export function headed(text, episode, title = "") {
  const [opening] = /^(?:#{1,6} .*(?:\n+|$))*/.exec(text);
  const headings = opening
    .split("\n")
    .filter(Boolean)
    .map((line) => line.replace(/^#+ /, ""));
  const titles = [...new Set([title, ...headings].map((name) => shortTitle(name, episode)))].filter(
    (name) => !isDate(name),
  );
  return { title: titles.slice(-2).join(" › "), body: text.slice(opening.length) };
}

export function passageRow(
  { id, text, excerpt, title, at, speaker, sources: [{ episode }], outdated, successor },
  find,
  q,
) {
  const parts = headed(text, episode, title);
  const heading = parts.title ? inline(parts.title) : (placeOf(episode) ?? (speaker ? "A conversation" : "A note"));
  return el(
    "li.passage",
    {},
    el("h3", {}, link("a", { passage: id, q }, heading)),
    meta(outdated && badge("outdated", "doubted"), dayOf(at), parts.title && placeOf(episode), speaker),
    snippet(parts.body || text, find, excerpt),
    successor && meta("Now:", link("a", { fact: successor.id }, sentence(successor))),
  );
}

/** Leads to a session, unless the page has none to show. */
export const sessionLink = (selector, subject, text) => (source.hasPassages ? link(selector, subject, text) : text);

/** Drops the headings that a text starts with, as far as they say no more than a title. */
export function withoutTitle(text, episode, title) {
  const [heading, name] = /^#{1,6} (.*)(?:\n+|$)/.exec(text) ?? [];
  const repeats = heading && (isDate(name) || shortTitle(name, episode) === shortTitle(title, episode));
  return repeats ? withoutTitle(text.slice(heading.length), episode, title) : text;
}

export function titleOf({ id, title }) {
  const short = shortTitle(title, id);
  return isDate(short) ? [short, placeOf(id) ?? "A note"].filter(Boolean).join(" · ") : inline(short);
}

export function summaryOf(parts) {
  const lines = [
    ["Done", parts.done],
    ["Open", parts.open],
    ["Next", parts.next],
  ].filter(([, text]) => text);
  return (
    lines.length > 0 &&
    el(
      "dl.summary",
      {},
      lines.map(([name, text]) => [el("dt", {}, name), el("dd", {}, inline(text))]),
    )
  );
}

/** Shows entries of the log under their days. */
export function sessionDays(entries) {
  const entryOf = (entry) =>
    el(
      "article",
      {},
      el("h3", {}, sessionLink("a.plain", { session: entry.id }, titleOf(entry))),
      entry.summary && el("p.muted.clamp", {}, inline(entry.done || entry.summary)),
    );
  const days = [...Map.groupBy(entries, ({ at }) => dayOf(at))];
  return (
    days.length > 0 &&
    el(
      "div.days",
      {},
      days.map(([date, some]) => [el("time", {}, date), el("div", {}, some.map(entryOf))]),
    )
  );
}

/** Says how many rows the reader has asked for. */
export const limitOr = (first) => Math.min(MOST_ROWS, Math.max(first, Math.trunc(Number(state.limit)) || 0));

export function showMore(wanted, limit) {
  return wanted && limit < MOST_ROWS && row(button("Show more", () => adjust({ limit: `${3 * limit}` })));
}

/** Says so, in a file that was exported without the text of its sessions. */
export const withoutPassages = () =>
  !source.hasPassages &&
  callout(
    "This file holds facts and summaries, but not the text that they came from. To include that, export again with ",
    el("code", {}, "--passages"),
    ".",
  );
