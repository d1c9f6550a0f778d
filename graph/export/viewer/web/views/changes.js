// What began and what ended from the start of one date to the end of another.
import { el, muted, section } from "../dom.js";
import { factList, limitOr, showMore } from "../rows.js";
import { readDate, source } from "../source.js";
import { go, state, validTime } from "../state.js";
import { boundsOf, DAY, day, endOf, localDay, onTheClock, startOf } from "../time.js";

const USUAL_DAYS = 30;

/** Returns when something last began or ended, so that the page does not open on a quiet month. */
async function lastChange() {
  const lists = await Promise.all([source.latest({}, 1), source.latest({ ended: true }, 1)]);
  const past = boundsOf(lists.flatMap(({ facts }) => facts)).filter((instant) => instant <= validTime());
  return past.length > 0 ? Math.max(...past) : validTime();
}

/** Returns the day from which changes are shown unless the reader chooses another. */
async function usualStart() {
  const end = state.to ? await readDate(state.to).then(({ last }) => last, validTime) : await lastChange();
  return day(end - USUAL_DAYS * DAY);
}

export async function changesView() {
  const to = state.to || localDay(validTime());
  const from = state.from || (await usualStart());
  const field = (name, label, value) => el("label.muted", {}, label, el("input", { type: "text", name, value }));
  const onsubmit = (event) => {
    event.preventDefault();
    go({
      panel: "changes",
      ...Object.fromEntries([...new FormData(event.target)].map(([key, text]) => [key, text.trim()])),
    });
  };
  const form = el(
    "form.row",
    { onsubmit },
    field("from", "From", from),
    field("to", "to", to),
    el("button", {}, "Show"),
  );
  const lists = await listsBetween(from, to).catch((error) => el("p.callout", { role: "alert" }, error.message));
  return { title: "Changes", content: [el("h1", {}, "Changes"), form, lists] };
}

async function listsBetween(from, to) {
  const [{ first }, { last }] = await Promise.all([readDate(from), readDate(to)]);
  if (first > last) return muted("Put the earlier date first.");
  const limit = limitOr(30);
  const [ended, begun] = await Promise.all([true, false].map((ends) => eventsIn(ends, first, last, limit)));
  const listed = (title, { facts, total }) => [
    section(`${title} · ${total}`, factList(facts)),
    showMore(total > facts.length, limit),
  ];
  return ended.total + begun.total > 0 ? [listed("Ended", ended), listed("Began", begun)] : muted("Nothing changed.");
}

/** Finds what ended or began in a span. Rows are dated by the reader's clock, so whole days are the reader's days. */
async function eventsIn(ended, first, last, limit) {
  if (first % DAY !== 0 || (last + 1) % DAY !== 0) return source.between(ended, first, last, limit);
  const inUtc = (instant) => instant + 60_000 * new Date(instant).getTimezoneOffset();
  const found = await source.between(ended, Math.min(first, inUtc(first)), Math.max(last, inUtc(last)), limit);
  const when = (fact) => onTheClock(ended ? endOf(fact) : startOf(fact));
  const facts = found.facts.filter((fact) => first <= when(fact) && when(fact) <= last);
  return { facts, total: found.total - (found.facts.length - facts.length) };
}
