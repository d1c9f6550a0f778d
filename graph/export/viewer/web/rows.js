// Shows entities and facts as rows that lead to their panels.
import { colourOf } from "./canvas.js";
import { el } from "./dom.js";
import { sentence } from "./model.js";
import { go, validTime } from "./state.js";
import { boundsOf, day, endOf, fraction, period, spanOf, startOf, statusAt } from "./time.js";

const percent = (part) => `${100 * part}%`;

export function entityChip(name, entity = {}) {
  const dot = el("i", { style: `background: var(${colourOf(entity)})` });
  return el("button.chip", { onclick: () => go({ entity: name }) }, dot, name);
}

export function factRow(fact, ...more) {
  const properties = { onclick: () => go({ fact: fact.id }) };
  const text = [el("span", {}, sentence(fact)), el("small", {}, period(fact))];
  return el(`button.fact.${statusAt(fact, validTime())}`, properties, text, more);
}

/** Shows facts as bars on one scale, with a mark at the time chosen. */
export function timeline(facts) {
  const span = spanOf(boundsOf(facts));
  const mark = `left: ${percent(fraction(span, validTime()))}`;
  const rows = facts
    .toSorted((a, b) => a.predicate.localeCompare(b.predicate) || startOf(a) - startOf(b))
    .map((fact) => {
      const [left, right] = [fraction(span, startOf(fact)), fraction(span, endOf(fact))];
      const bar = el("i.bar", { style: `left: ${percent(left)}; width: ${percent(Math.max(0, right - left))}` });
      return factRow(fact, el("span.track", {}, bar, el("i.mark", { style: mark })));
    });
  return [el("div.axis", {}, el("small", {}, day(span.min)), el("small", {}, day(span.max))), rows];
}
