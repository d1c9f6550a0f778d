// Reads the times of facts. An instant is a number of milliseconds, and an open end is infinite.

export const DAY = 86_400_000;

export const iso = (instant) => new Date(instant).toISOString();
export const day = (instant) => iso(instant).split("T")[0];
export const startOf = (fact) => (fact.valid_from ? Date.parse(fact.valid_from) : -Infinity);
export const endOf = (fact) => (fact.valid_until ? Date.parse(fact.valid_until) : Infinity);
export const recordedAt = (fact) => Date.parse(fact.recorded_at);
export const holds = (fact, instant) => startOf(fact) <= instant && instant < endOf(fact);

/** Reads a date, or returns undefined. As on the command line, a day stands for its last instant. */
export function parseInstant(text) {
  const instant = Date.parse(/^\d{4}-\d\d-\d\d$/.test(text) ? `${text}T23:59:59.999Z` : text);
  return Number.isNaN(instant) ? undefined : instant;
}

export function statusAt(fact, instant) {
  if (holds(fact, instant)) return fact.status === "disputed" ? "disputed" : "current";
  return instant < startOf(fact) ? "upcoming" : "deprecated";
}

export function period(fact) {
  const [start, end] = [startOf(fact), endOf(fact)];
  if (start >= end) return "never held";
  if (end === Infinity) return start === -Infinity ? "always" : `since ${day(start)}`;
  return start === -Infinity ? `until ${day(end)}` : `${day(start)} to ${day(end)}`;
}

export const boundsOf = (facts) => facts.flatMap((fact) => [startOf(fact), endOf(fact)]).filter(Number.isFinite);

/** Returns a span that holds some instants and the present, with a little room before the first. */
export function spanOf(instants) {
  const min = instants.reduce((a, b) => Math.min(a, b), Date.now());
  const max = instants.reduce((a, b) => Math.max(a, b), Date.now());
  return { min: min - Math.max((max - min) / 50, 1000), max };
}

/** Says how far through a span an instant lies, from 0 to 1. */
export const fraction = ({ min, max }, instant) => Math.min(1, Math.max(0, (instant - min) / (max - min)));
