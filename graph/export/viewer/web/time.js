// Reads dates, and the times of facts. An instant is a number of milliseconds, and an open end is infinite.

export const DAY = 86_400_000;

export const iso = (instant) => new Date(instant).toISOString();
export const day = (instant) => iso(instant).split("T")[0];
export const startOf = (fact) => (fact.valid_from ? Date.parse(fact.valid_from) : -Infinity);
export const endOf = (fact) => (fact.valid_until ? Date.parse(fact.valid_until) : Infinity);
export const holds = (fact, instant) => startOf(fact) <= instant && instant < endOf(fact);

/** Moves an instant to where the reader's clock has it. A plain date, at midnight in UTC, stays as it is. */
export function onTheClock(instant) {
  const plain = instant % 1000 === 0 && instant - DAY * Math.floor(instant / DAY) < 60_000;
  return plain ? instant : instant - 60_000 * new Date(instant).getTimezoneOffset();
}

const minute = (instant) => iso(onTheClock(instant)).slice(0, 16).replace("T", " ");
export const localDay = (instant) => day(onTheClock(instant));
export const minuteOf = (text) => minute(Date.parse(text));
export const dayOf = (text) => localDay(Date.parse(text));

/** Writes the last microsecond of an instant, since the store counts more finely than a browser. */
export const through = (instant) => iso(instant).replace("Z", "999Z");

const between = (first, next) => ({ first, last: next - 1 });

function months(year, month, count) {
  if (month < 1 || month > 12) return undefined;
  const begins = (index) => new Date(0).setUTCFullYear(year, index, 1);
  return between(begins(month - 1), begins(month - 1 + count));
}

function oneDay(year, month, date) {
  const within = months(year, month, 1);
  const first = within?.first + (date - 1) * DAY;
  return date >= 1 && first < within?.last ? between(first, first + DAY) : undefined;
}

const PERIODS = [
  [/^(\d{4})$/, (year) => months(year, 1, 12)],
  [/^(\d{4})-Q([1-4])$/, (year, quarter) => months(year, 3 * quarter - 2, 3)],
  [/^(\d{4})-(\d\d)$/, (year, month) => months(year, month, 1)],
  [/^(\d{4})-(\d\d)-(\d\d)$/, oneDay],
];

/** Returns the first and last instants of a date in numbers, or undefined. A time with no offset is in UTC. */
export function parseDate(text) {
  const [, date, time, offset = "Z"] = /^(.{10})[T ](\d\d:\d\d[:.\d]*)(Z|[+-]\d\d:\d\d)?$/.exec(text) ?? [];
  if (time) {
    const instant = Date.parse(`${date}T${time}${offset}`);
    return parseDate(date) && !Number.isNaN(instant) ? { first: instant, last: instant } : undefined;
  }
  const [pattern, read] = PERIODS.find(([candidate]) => candidate.test(text)) ?? [];
  return read?.(...pattern.exec(text).slice(1).map(Number));
}

export function statusAt(fact, instant) {
  if (holds(fact, instant)) return fact.status === "disputed" ? "disputed" : "current";
  return instant < startOf(fact) && startOf(fact) < endOf(fact) ? "upcoming" : "deprecated";
}

export function period(fact, instant) {
  const [start, end] = [startOf(fact), endOf(fact)];
  if (start >= end) return "never held";
  if (end === Infinity)
    return start === -Infinity ? "always" : `${instant < start ? "from" : "since"} ${localDay(start)}`;
  if (start === -Infinity) return `until ${localDay(end)}`;
  if (localDay(start) === localDay(end)) return `${minute(start)} to ${minute(end).slice(11)}`;
  return `${localDay(start)} to ${localDay(end)}`;
}

export const boundsOf = (facts) => facts.flatMap((fact) => [startOf(fact), endOf(fact)]).filter(Number.isFinite);

/** Returns a span that holds some instants with a little room on each side, but reaches the future only if they do. */
export function spanOf(instants) {
  const now = Date.now();
  const min = instants.reduce((a, b) => Math.min(a, b), now);
  const last = instants.reduce((a, b) => Math.max(a, b), min);
  const room = Math.max((last - min) / 25, 1000);
  return { min: min - room, max: last > now ? last + room : Math.min(now, last + 2 * room) };
}

/** Says how far through a span an instant lies, from 0 to 1. */
export const fraction = ({ min, max }, instant) => Math.min(1, Math.max(0, (instant - min) / (max - min)));

/** Orders things by a number that may be infinite, the highest first. */
export const latestFirst = (instantOf) => (a, b) => (instantOf(b) > instantOf(a)) - (instantOf(b) < instantOf(a));
