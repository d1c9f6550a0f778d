// What began and what ended from the start of one date to the end of another.
import { el, muted, section } from "../dom.js";
import { factList, limitOr, showMore } from "../rows.js";
import { readDate, source } from "../source.js";
import { go, state, validTime } from "../state.js";
import { boundsOf, DAY, day, endOf, latestFirst, localDay, onTheClock, startOf } from "../time.js";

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
  const { added, retired } = await difference(first, last);
  const limit = limitOr(50);
  const listed = (title, facts, dateOf) => [
    section(`${title} · ${facts.length}`, factList(facts.toSorted(latestFirst(dateOf)).slice(0, limit))),
    showMore(facts.length > limit, limit),
  ];
  return added.length + retired.length > 0
    ? [listed("Ended", retired, endOf), listed("Began", added, startOf)]
    : muted("Nothing changed.");
}

/** Compares the two ends of some days. Rows are dated by the reader's clock, so these are the reader's days. */
async function difference(first, last) {
  const inDays = first % DAY === 0 && (last + 1) % DAY === 0;
  if (!inDays) return source.diff(first - 1, last);
  const inUtc = (instant) => 2 * instant - onTheClock(instant);
  const { added, retired } = await source.diff(Math.min(first - 1, inUtc(first - 1)), Math.max(last, inUtc(last)));
  const within = (dateOf) => (fact) => first <= onTheClock(dateOf(fact)) && onTheClock(dateOf(fact)) <= last;
  return { added: added.filter(within(startOf)), retired: retired.filter(within(endOf)) };
}
