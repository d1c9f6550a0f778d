// A model's word that one fact replaces or repeats another, and a later text's doubt of a fact.
import { change } from "../actions.js";
import { button, el, meta, row } from "../dom.js";
import { inline } from "../prose.js";
import { source } from "../source.js";
import { link } from "../state.js";

const FINDINGS = { replaces: "replaces", repeats: "says the same as", same: "is another name for" };

/** Offers to confirm or undo a verdict that is in force. */
function verdictButtons({ id, scope, confirmed }) {
  const target = { id, scopes: [scope] };
  return (
    source.writable &&
    row(
      !confirmed && button("Confirm", () => change("verdicts/confirm", target, "Confirmed.")),
      button("Wrong: undo it", () => change("retract", target, "The verdict is undone."), ".danger"),
    )
  );
}

export function verdictCard(verdict) {
  const {
    sides: [later, earlier],
    confirmed,
  } = verdict;
  const side = ({ text, fact }) => el("p", {}, fact ? link("a.plain", { fact }, inline(text)) : inline(text));
  return el(
    "div.card.verdict",
    {},
    side(later),
    meta(el("b", {}, FINDINGS[verdict.finding])),
    side(earlier),
    verdict.quote && el("blockquote.muted", {}, inline(verdict.quote)),
    meta(verdict.by ? `found by ${verdict.by}` : "given with it", confirmed && "confirmed"),
    verdictButtons(verdict),
  );
}

/** Offers the two answers to a doubt, which are those to its item in the review queue. */
export function doubtButtons({ id, scope }) {
  const target = { id, scopes: [scope] };
  return row(
    button("It has ended", () => change("review/accept", target, "Ended.")),
    button("Still true", () => change("review/dismiss", target, "Kept.")),
  );
}
