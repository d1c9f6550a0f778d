// What is in force, by kind.
import { chips, counted, el, muted } from "../dom.js";
import { factList, limitOr, showMore } from "../rows.js";
import { source } from "../source.js";
import { link, state } from "../state.js";

const KINDS = new Map([
  ["decision", "Decisions"],
  ["feedback", "Standing orders"],
  ["preference", "Preferences"],
  ["lesson", "Lessons"],
  ["procedure", "Procedures"],
  ["any", "All facts"],
]);

export async function decisionsView() {
  const kind = KINDS.has(state.kind) ? state.kind : "decision";
  const limit = limitOr(50);
  const { facts, total } = await source.latest({ kind: kind === "any" ? "" : kind }, limit);
  const choice = ([key, name]) =>
    Object.assign(link("a.chip", { panel: "decisions", kind: key }, name), {
      ariaCurrent: key === kind ? "true" : null,
    });
  const content = [
    el("h1", {}, `${KINDS.get(kind)} in force`),
    chips([...KINDS].map(choice)),
    muted(total > 0 ? `${counted(total, "is", "are")} in force, the latest first.` : "None at this time."),
    factList(facts),
    showMore(total > facts.length, limit),
  ];
  return { title: KINDS.get(kind), content };
}
