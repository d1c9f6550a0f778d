// Builds the side panel. Each panel is its content, the facts to light up and, among them, those that were walked.
import { entityActions, factActions, reviewActions } from "./actions.js";
import { button, counted, el, muted, section } from "./dom.js";
import { Model, sentence } from "./model.js";
import { entityChip, factRow, timeline } from "./rows.js";
import { source } from "./source.js";
import { go, state, validTime } from "./state.js";
import { DAY, day, parseInstant, period, startOf, statusAt } from "./time.js";

const ENTITY_FACTS = 60;
const CHANGES_LISTED = 50;

const heading = (text) => el("h2", {}, text);

export function buildPanel(model) {
  if (state.fact) return receiptPanel(state.fact, model);
  if (state.entity) return entityPanel(state.entity);
  if (state.q) return searchPanel(state.q, model);
  if (state.panel === "changes") return changesPanel();
  if (state.panel === "review" && source.writable) return reviewPanel();
  return model.facts.size > 0 ? overviewPanel(model) : emptyPanel();
}

function emptyPanel() {
  if (state.known || state.around) {
    return { content: [heading("Nothing known here"), muted("Move “Known by” to the right, or choose Overview.")] };
  }
  const content = [
    heading("Nothing remembered yet"),
    muted("Tell yore something, then ", source.writable ? "reload this page:" : "export again:"),
    el("pre", {}, 'yore remember "Billing runs on Java 21."'),
    muted("Facts may also be in another scope. To list the scopes:"),
    el("pre", {}, "yore scopes"),
  ];
  return { content };
}

function overviewPanel(model) {
  const begun = [...model.facts.values()].filter((fact) => startOf(fact) <= validTime());
  const latest = begun.sort((a, b) => startOf(b) - startOf(a)).slice(0, 8);
  const content = [
    heading("Overview"),
    muted("Choose an entity for its timeline, or a line for its receipt. Dashed lines have ended."),
    section("Best connected", model.hubs().slice(0, 12).map((entity) => entityChip(entity.name, entity))),
    section("Latest here", latest.map((fact) => factRow(fact))),
  ];
  return { content };
}

async function entityPanel(name) {
  const found = await source.overview(name, ENTITY_FACTS);
  const near = new Model().add(found);
  const facts = near.factsOf(name);
  if (facts.length === 0) return { content: [heading(name), muted("Nothing is known of this name.")] };
  const content = [
    heading(name),
    muted(facts.length === ENTITY_FACTS && "The first ", counted(facts.length, "fact")),
    button("Centre the graph here", () => go({ around: name, entity: name })),
    section("Timeline", timeline(facts)),
    entityActions(name),
  ];
  return { content, facts, entities: facts.flatMap((fact) => near.ends(fact)) };
}

async function receiptPanel(id, model) {
  const [{ fact, reason, evidence, ended_by: ending }, passages] = await Promise.all([
    source.why(id),
    source.passages(id),
  ]);
  const successors = await successorsOf(fact);
  const status = statusAt(fact, validTime());
  const content = [
    heading(sentence(fact)),
    muted(el(`span.badge.${status}`, {}, status), `${period(fact)} · ${fact.scope}`),
    [fact.subject, fact.object].map((name) => entityChip(name, model.entity(name))),
    reason && muted(reason),
    section("Said", (evidence ?? []).map((said) => quotation(said, passages))),
    section("Ended by", ending ? [quotation(ending, passages)] : []),
    section("Replaced by", successors.map((successor) => factRow(successor))),
    section("Took the place of", fact.replaced ? [entityChip(fact.replaced, model.entity(fact.replaced))] : []),
    factActions(fact),
  ];
  return { content, facts: successors, walked: [fact] };
}

/** Lists the fact that took another's place, unless it is out of view. */
async function successorsOf({ superseded_by: id }) {
  try {
    return id ? [(await source.why(id)).fact] : [];
  } catch {
    return [];
  }
}

/** Shows a quote, inside its passage if that is at hand. */
function quotation({ episode, quote, statement, said_at: said }, passages) {
  const passage = quote && passages.find((p) => p.episode === episode && p.text.includes(quote));
  const [before, ...after] = passage ? passage.text.split(quote) : [];
  const words = quote ? [before, el("mark", {}, quote), after.join(quote)] : (statement ?? "Given as a fact.");
  return el("blockquote", {}, words, el("small", {}, episode, said && ` · ${day(Date.parse(said))}`));
}

const passageQuotation = ({ text, sources }) => quotation({ episode: sources?.[0]?.episode, statement: text });

/** Finds the facts of the path to a result. Recall gives them as sentences, so each is sought beside the next. */
async function pathTo({ fact, explain }, atHand) {
  const path = [fact];
  for (const step of explain.path.slice(0, -1).reverse()) {
    const among = (facts) => facts.find((candidate) => sentence(candidate) === step);
    const beside = async (name) => among((await source.overview(name, ENTITY_FACTS)).facts);
    const found = among(atHand) ?? (await beside(path[0].subject)) ?? (await beside(path[0].object));
    if (!found) break;
    path.unshift(found);
  }
  return path;
}

async function searchPanel(query, model) {
  const results = await source.search(query);
  const facts = results.map((result) => result.fact).filter(Boolean);
  const farther = results.find(({ fact, explain }) => fact && explain?.path?.length > 1);
  const walked = farther ? await pathTo(farther, [...facts, ...model.facts.values()]) : facts.slice(0, 1);
  const passages = results.filter((result) => !result.fact);
  const content = [
    heading(query),
    results.length === 0 && muted("Nothing found. Try other words, or another time."),
    section("Path walked", walked.length > 1 ? walked.map((fact) => factRow(fact)) : []),
    section("Facts", facts.map((fact) => factRow(fact))),
    section("Passages", passages.map(passageQuotation)),
  ];
  return { content, facts, walked };
}

async function changesPanel() {
  const to = parseInstant(state.to) ?? validTime();
  const from = parseInstant(state.from) ?? to - 90 * DAY;
  const dates = { from: day(from), to: day(to) };
  const field = (key, label) => el("input", { type: "date", name: key, value: dates[key], ariaLabel: label });
  const onsubmit = (event) => {
    event.preventDefault();
    go({ panel: "changes", ...Object.fromEntries(new FormData(event.target)) });
  };
  const form = el("form.row", { onsubmit }, field("from", "From"), field("to", "To"), el("button", {}, "Show"));
  if (from > to) return { content: [heading("Changes"), form, muted("Put the earlier date first.")] };
  const { added, retired } = await source.diff(from, to);
  const listed = (facts) => (facts ?? []).slice(0, CHANGES_LISTED);
  const list = (title, facts) => [
    section(`${title} · ${facts?.length}`, listed(facts).map((fact) => factRow(fact))),
    facts?.length > CHANGES_LISTED && muted("Narrow the dates to see the rest."),
  ];
  const facts = [...listed(added), ...listed(retired)];
  const lists = facts.length > 0 ? [list("Began", added), list("Ended", retired)] : muted("Nothing changed.");
  return { content: [heading("Changes"), form, lists], facts };
}

async function reviewPanel() {
  const { items, total } = await source.review();
  const card = (item) => el("div.card", {}, el("b", {}, item.proposal), muted(item.reason), reviewActions(item));
  const summary = total > 0 ? `${counted(total, "proposal")} to decide` : "Nothing needs review.";
  return { content: [heading("Review"), muted(summary), (items ?? []).map(card)] };
}
