// The graph by itself, with its names in words beside it.
import { button, chips, el, muted, row, section } from "../dom.js";
import { drawnHubs } from "../graph/canvas.js";
import { entityChip, factList } from "../rows.js";
import { source } from "../source.js";
import { adjust, link, state } from "../state.js";
import { FIRST_RESULTS } from "./search.js";

const MOST_LINES = 10_000;
const NAMES_LISTED = 40;

const firstSize = () => (innerWidth < 600 ? 20 : 40);
const size = () => Math.min(MOST_LINES, Math.max(0, Math.trunc(Number(state.size))) || firstSize());

/** Returns the part of the graph from which the drawing starts. */
export const opening = () => source.overview(state.around, size());

export async function graphView() {
  const [{ partial }, results] = await Promise.all([opening(), state.q ? source.search(state.q, FIRST_RESULTS) : []]);
  const facts = results.map(({ fact }) => fact).filter(Boolean);
  const more = () => adjust({ size: `${Math.min(MOST_LINES, 3 * size())}` });
  const content = () => [
    el("h1", {}, state.q || "Graph"),
    muted(
      drawnHubs().length === 0
        ? "Nothing to draw here yet."
        : "Choose a name to see its facts and draw its neighbours. An arrow is a fact, and is dashed once it has ended. " +
            "A faint line joins names that are mentioned together.",
    ),
    row(
      partial && size() < MOST_LINES && button("Draw more", more),
      (state.size || state.around) && link("a.button", { panel: "graph", size: "", around: "" }, "Start again"),
    ),
    section("Found", factList(facts)),
    section(
      "Best connected",
      chips(
        drawnHubs()
          .slice(0, NAMES_LISTED)
          .map(({ name }) => entityChip(name)),
      ),
    ),
  ];
  return { title: "Graph", content, graph: { facts, lit: facts } };
}
