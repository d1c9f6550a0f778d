// The results of a search, in the order in which recall ranks them.
import { el, list, meta, muted } from "../dom.js";
import { marked } from "../prose.js";
import { factRow, limitOr, passageRow, showMore, withoutPassages } from "../rows.js";
import { source } from "../source.js";
import { link, state } from "../state.js";
import { finder } from "../words.js";

export const FIRST_RESULTS = 12;
const MOST_RESULTS = 1000;

export async function searchView() {
  const { q } = state;
  const limit = Math.min(MOST_RESULTS, limitOr(FIRST_RESULTS));
  const results = await source.search(q, limit);
  const find = finder(q);
  const factResult = ({ fact, explain }) => {
    const steps = explain?.path?.slice(0, -1) ?? [];
    const shown = factRow(fact, steps.length > 0 && meta(`by way of: ${steps.join(" → ")}`));
    marked(shown.firstChild, find);
    return shown;
  };
  const content = [
    el("h1.sentence", {}, q),
    withoutPassages(),
    results.length === 0 && muted("Nothing found. Try other words, or another time."),
    results.some(({ fact }) => fact) && meta(link("a", { panel: "graph", q }, "Show these facts in the graph")),
    el("section", {}, list(results.map((result) => (result.fact ? factResult(result) : passageRow(result, find, q))))),
    showMore(results.length >= limit && limit < MOST_RESULTS, limit),
  ];
  return { title: q, content };
}
