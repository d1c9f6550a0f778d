// One name: what holds of it at the time chosen, its past, and what is said of it.
import { changesSection, changesTo } from "../actions.js";
import { chips, counted, el, list, meta, muted, section } from "../dom.js";
import { joinsNames } from "../labels.js";
import { entityChip, factRow, limitOr, passageRow, showMore } from "../rows.js";
import { source } from "../source.js";
import { link, state, validTime } from "../state.js";
import { boundsOf, endOf, fraction, holds, latestFirst, spanOf, startOf } from "../time.js";
import { finder } from "../words.js";
import { mergeSection, suggestions } from "./merge.js";

const FACTS_LISTED = 30;
const PAST_DRAWN = 6;
const COMPANIONS = 12;
const PASSAGES = 4;

export async function entityView() {
  const asked = state.entity;
  const [facts, near, changes] = await Promise.all([
    source.history(asked),
    source.overview(asked, 1),
    changesTo(asked),
  ]);
  const name = near.entities.find(({ key }) => key === near.centre)?.names[0] ?? asked;
  const passages = await source.search(name, PASSAGES, "passage");
  const mentions = near.mentions
    .filter(({ between, since }) => between.includes(near.centre) && Date.parse(since) <= validTime())
    .slice(0, COMPANIONS);
  const instant = validTime();
  const limit = limitOr(FACTS_LISTED);
  const holding = facts.filter((fact) => holds(fact, instant)).sort(latestFirst(startOf));
  const others = facts.filter((fact) => !holds(fact, instant)).sort(latestFirst((fact) => -distance(fact, instant)));
  const bars = timeline(facts, instant);
  const unknown = facts.length + mentions.length + passages.length === 0;
  const companion = ({ between, passages: n }) =>
    entityChip(near.entities.find(({ key }) => key !== near.centre && between.includes(key)).names[0], n);
  const content = [
    el("h1", {}, name),
    near.alias && name !== asked && muted(`“${asked}” is another name for it.`),
    unknown
      ? [muted("Nothing is known of this name."), await suggestions(asked)]
      : meta(
          facts.length > 0 && counted(facts.length, "fact"),
          link("a", { around: name, entity: name }, "Centre the graph here"),
        ),
    facts.length > 0 &&
      section(`True at this time · ${holding.length}`, bars(holding.slice(0, limit)) || muted("Nothing.")),
    showMore(holding.length > limit, limit),
    section(`At other times · ${others.length}`, bars(others.slice(0, limit).sort(latestFirst(startOf)))),
    showMore(others.length > limit, limit),
    section("Mentioned with", chips(mentions.map(companion))),
    section(
      "Said of it",
      list(passages.map((passage) => passageRow(passage, finder(name), name))),
      link("a", { q: name }, "Search"),
    ),
    changesSection(changes),
    !unknown && source.writable && mergeSection(name, facts[0]?.scope),
  ];
  const drawn = [...holding.filter(joinsNames).slice(0, limit), ...others.filter(joinsNames).slice(0, PAST_DRAWN)];
  return { title: name, content, graph: { focus: near.centre, facts: drawn, mentions, entities: near.entities } };
}

/** Says how long before or after an instant a fact holds. */
const distance = (fact, instant) => Math.max(startOf(fact) - instant, instant - endOf(fact));

/** Returns the function that shows some of the facts as bars on the scale of all, with a needle at an instant. */
function timeline(all, instant) {
  const span = spanOf(boundsOf(all));
  const percent = (at) => 100 * fraction(span, at);
  const track = (fact) => {
    const [left, right] = [percent(startOf(fact)), percent(endOf(fact))];
    return el(
      "div.track",
      {},
      el("i.bar", { style: `left: ${left}%; width: ${Math.max(0, right - left)}%` }),
      el("i.needle", { style: `left: ${percent(instant)}%` }),
    );
  };
  return (facts) => list(facts.map((fact) => factRow(fact, joinsNames(fact) && track(fact))));
}
