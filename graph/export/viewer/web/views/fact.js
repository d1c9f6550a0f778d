// The receipt of a fact: how it stands, the words that it came from, and what ended it.
import { change, changesSection, changesTo } from "../actions.js";
import { button, chips, el, meta, muted, prompt, row, section } from "../dom.js";
import { joinsNames, placeOf, scopeName, subjectOf, triple, withoutIds } from "../labels.js";
import { inline, snippet } from "../prose.js";
import { entityChip, factList, headed, isDoubted, sentence, statusBadge } from "../rows.js";
import { source } from "../source.js";
import { go, knownTime, link, state, validTime } from "../state.js";
import { dayOf, period, statusAt } from "../time.js";
import { quoteIn } from "../words.js";
import { doubtButtons, verdictCard } from "./verdicts.js";

const QUOTES = 8;
const MOST_ITEMS = 10_000;

export async function factView() {
  const id = state.fact;
  const [explanation, changes] = await Promise.all([source.why(id), changesTo(id)]);
  const { fact, reason, evidence, ended_by: ending, verdicts = [] } = explanation;
  const believed = !(Date.parse(fact.expired_at) <= knownTime());
  const retracted = changes.some(({ stands, type }) => stands && type === "retract");
  const status = believed ? statusAt(fact, validTime()) : retracted ? "retracted" : "withdrawn";
  const said = (evidence ?? []).slice(0, QUOTES);
  const [quotes, endings, successors] = await Promise.all([
    Promise.all(said.map(quotation)),
    ending ? quotation(ending) : [],
    believed ? successorsOf(fact) : [],
  ]);
  const doubt = believed && isDoubted(fact) && (await doubtOf(fact));
  const heading = el("h1.sentence", {}, sentence(fact));
  const content = [
    heading,
    meta(
      statusBadge(status),
      doubt && statusBadge("doubted"),
      fact.kind,
      believed && period(fact, validTime()),
      scopeName(fact.scope),
    ),
    el("p", {}, inline(withoutIds(reason))),
    doubt,
    fact.statement && joinsNames(fact) && muted(triple(fact)),
    chips([entityChip(subjectOf(fact)), joinsNames(fact) && entityChip(fact.object)]),
    section("Said", [quotes, evidence?.length > QUOTES && muted(`And ${evidence.length - QUOTES} more times.`)]),
    section("Ended by", endings),
    section("Replaced by", factList(successors)),
    section("Took the place of", fact.replaced && el("p", {}, fact.replaced)),
    section("Verdicts", verdicts.filter((verdict) => verdict.in_force).map(verdictCard)),
    changesSection(changes),
    believed && source.writable && corrections(fact),
  ];
  const drawn = believed ? [fact] : [];
  const graph = joinsNames(fact) && { facts: [...drawn, ...successors], lit: drawn };
  return { title: heading.textContent, content, graph };
}

/** Shows the later words that call a fact into question. */
async function doubtOf(fact) {
  const { items } = source.writable ? await source.review(MOST_ITEMS) : { items: [] };
  const item = items.find(({ kind, facts }) => kind === "doubted" && facts[0] === fact.id);
  return section("Is this still true?", [await quotation(fact.doubted_by), item && doubtButtons(item)]);
}

/** Lists the fact that took another's place, unless it is out of view. */
async function successorsOf({ superseded_by: id }) {
  try {
    return id ? [(await source.why(id)).fact] : [];
  } catch {
    return [];
  }
}

/** Finds the passage that holds a quote, unless it is out of view. */
async function passageWith({ episode, quote }) {
  try {
    const { passages } = await source.episode(episode);
    return passages.find(({ text }) => text.includes(quote));
  } catch {
    return undefined;
  }
}

/** Shows a quote, inside its passage if that is at hand. */
async function quotation(evidence) {
  const { episode, quote, statement, said_at: at, extractor } = evidence;
  const passage = quote && source.hasPassages && (await passageWith(evidence));
  const inPassage =
    passage && snippet(headed(passage.text, episode).body || passage.text, (text) => quoteIn(text, quote));
  return el(
    "blockquote",
    {},
    inPassage || (quote ? el("mark", {}, inline(quote)) : statement),
    meta(
      dayOf(at),
      placeOf(episode),
      extractor === "given" ? "given as a fact" : extractor && `read by ${extractor}`,
      passage && link("a", { passage: passage.id }, "Open"),
    ),
  );
}

function corrections(fact) {
  const target = { id: fact.id, scopes: [fact.scope] };
  const correct = (value) =>
    change("correct", { ...target, value }, "Corrected.", () => go({ entity: subjectOf(fact) }));
  const retract = () => change("retract", target, "Retracted.");
  return section("Wrong?", [
    joinsNames(fact) && prompt("The right value", "Correct", correct),
    row(button("Retract: it was never true", retract, ".danger")),
  ]);
}
