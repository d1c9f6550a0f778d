// What awaits the user's decision, and what a model decided in their place.
import { change } from "../actions.js";
import { button, counted, el, meta, muted, row, section } from "../dom.js";
import { withoutIds } from "../labels.js";
import { inline } from "../prose.js";
import { limitOr, showMore } from "../rows.js";
import { source } from "../source.js";
import { link } from "../state.js";
import { doubtButtons, verdictCard } from "./verdicts.js";

export async function reviewView() {
  const limit = limitOr(20);
  const [queue, checklist] = await Promise.all([source.review(limit), source.verdicts(limit)]);
  const content = [
    el("h1", {}, "Review"),
    muted(
      queue.total > 0
        ? `${counted(queue.total, "proposal")} to decide. Each choice can be undone.`
        : "Nothing needs review.",
    ),
    queue.items.map(card),
    showMore(queue.total > queue.items.length, limit),
    section(
      `A model’s verdicts · ${checklist.total}`,
      checklist.total > 0 && [
        muted("These are in force. They need no answer, but a wrong one hides a true fact."),
        checklist.verdicts.map(verdictCard),
      ],
    ),
    showMore(checklist.total > checklist.verdicts.length, limit),
  ];
  return { title: "Review", content, timeless: true };
}

function card(item) {
  const { id, scope, kind, proposal, reason, facts = [], names = [], predicates = [] } = item;
  const decide = (path, done) => () => change(path, { id, scopes: [scope] }, done);
  const [, verb, object] = /^(\w+): (.*)/s.exec(proposal) ?? [undefined, "", proposal];
  const pair = [...names, ...predicates].map((name) => `“${name}”`).join(" into ");
  return el(
    "div.card.item",
    {},
    meta(el("b", {}, kind === "doubted" ? "Is this still true?" : `Proposed: ${verb}`)),
    el("p", {}, facts.length > 0 ? link("a.plain", { fact: facts[0] }, inline(object)) : pair || object),
    muted(inline(withoutIds(reason))),
    names.length > 0 && meta(names.map((entity) => link("a", { entity }, entity))),
    kind === "doubted"
      ? doubtButtons(item)
      : row(
          button("Accept", decide("review/accept", "Accepted.")),
          button("Dismiss", decide("review/dismiss", "Dismissed.")),
        ),
  );
}
