// The timeline of sessions and notes.
import { el, muted } from "../dom.js";
import { limitOr, sessionDays, showMore, withoutPassages } from "../rows.js";
import { source } from "../source.js";

export async function sessionsView() {
  const limit = limitOr(50);
  const entries = await source.log(limit + 1);
  const content = [
    el("h1", {}, "Sessions"),
    withoutPassages(),
    muted(entries.length > 0 ? "What was worked on and noted, the latest first." : "No session or note by this time."),
    el("section", {}, sessionDays(entries.slice(0, limit))),
    showMore(entries.length > limit, limit),
  ];
  return { title: "Sessions", content };
}
