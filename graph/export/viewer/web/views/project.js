// The opening page: where work stopped, the sessions, the decisions in force, and what changed lately.
import { chips, counted, el, meta, muted, section } from "../dom.js";
import { projectsIn } from "../header.js";
import { isProject, scopeName } from "../labels.js";
import { inline } from "../prose.js";
import { factList, sessionDays, sessionLink, summaryOf, titleOf, withoutPassages } from "../rows.js";
import { source } from "../source.js";
import { link, state } from "../state.js";
import { dayOf, endOf, latestFirst, startOf } from "../time.js";

const SESSIONS = 10;
const DECISIONS = 6;
const CHANGES = 6;

export async function projectView() {
  const [scopes, entries, decisions, ended, begun] = await Promise.all([
    source.scopes(),
    source.log(SESSIONS),
    source.latest({ kind: "decision" }, DECISIONS),
    source.latest({ ended: true }, CHANGES),
    source.latest({}, DECISIONS + CHANGES),
  ]);
  const title = nameOf(scopes);
  if (entries.length + ended.total + begun.total === 0) return { title, content: nothing(scopes) };
  const changed = latelyChanged(
    ended.facts,
    begun.facts.filter(({ id }) => !decisions.facts.some((decision) => decision.id === id)),
  );
  const [last, before] = workIn(entries);
  const all = (panel, text) => link("a", { panel }, text);
  const columns = [
    [section("Sessions", sessionDays(entries.filter((entry) => entry !== last)), all("sessions", "All sessions"))],
    [
      section("Decisions in force", factList(decisions.facts), all("decisions", `All ${decisions.total}`)),
      section("Changed lately", factList(changed), all("changes", "All changes")),
    ],
  ].filter((column) => column.some(Boolean));
  const content = [
    el("h1", {}, title),
    meta(begun.total > 0 && `${counted(begun.total, "fact")} in force`, pending(scopes)),
    withoutPassages(),
    last && section("Where work stopped", handoff(last, before)),
    el(
      columns.length > 1 ? "div.columns" : "div",
      {},
      columns.map((column) => el("div", {}, column)),
    ),
  ];
  return { title, content, wide: columns.length > 1 };
}

/** Orders ends and beginnings together. A fact that names what it replaced stands for both. */
function latelyChanged(ended, begun) {
  const listed = ({ superseded_by: next }) => begun.some(({ id, replaced }) => id === next && replaced);
  const when = (fact) => (ended.includes(fact) ? endOf(fact) : startOf(fact));
  return [...ended.filter((fact) => !listed(fact)), ...begun].sort(latestFirst(when)).slice(0, CHANGES);
}

function nameOf(scopes) {
  const projects = projectsIn(scopes)
    .filter(({ read }) => read)
    .map(({ name }) => name);
  const other = scopes.findLast(({ read, episodes }) => read && episodes > 0);
  return projects.join(", ") || (other ? scopeName(other.scope) : "Memory");
}

function pending(scopes) {
  const waiting = scopes.reduce((sum, scope) => sum + (scope.read ? (scope.pending ?? 0) : 0), 0);
  return waiting > 0 && `${counted(waiting, "text")} waiting to be read`;
}

/** Lists the sessions of the project, rather than personal notes or remarks that were saved between them. */
function workIn(entries) {
  const prefer = (some, test) => (some.some(test) ? some.filter(test) : some);
  const ofProject = prefer(entries, ({ scope }) => isProject(scope));
  return prefer(ofProject, ({ done, open, next }) => done || open || next);
}

const looksAhead = (entry) => entry?.open || entry?.next;

/** Shows the last session. If it says nothing of what is to come, the one just before it that day may. */
function handoff(last, before) {
  const plans = !looksAhead(last) && looksAhead(before) && dayOf(before.at) === dayOf(last.at);
  return el(
    "div.card.lead",
    {},
    el("h3", {}, sessionLink("a.plain", { session: last.id }, titleOf(last))),
    meta(dayOf(last.at)),
    summaryOf(last) || el("p", {}, inline(last.summary)),
    plans && section("Just before that", summaryOf({ open: before.open, next: before.next })),
  );
}

function nothing(scopes) {
  if (state.at || state.known) {
    return [el("h1", {}, "Nothing known here"), muted("Nothing had been said by then. Choose a later date.")];
  }
  const others = projectsIn(scopes).filter(({ read }) => !read);
  if (others.length > 0) {
    return [el("h1", {}, "Choose a project"), chips(others.map(({ name, scope }) => link("a.chip", { scope }, name)))];
  }
  return [
    el("h1", {}, "Nothing remembered yet"),
    muted("Tell yore something, then ", source.writable ? "reload this page:" : "export again:"),
    el("pre", {}, 'yore remember "Billing runs on Java 21."\nyore ingest docs/'),
  ];
}
