// Keeps the page in step with its state.
import { hasToken, keepToken } from "./api.js";
import { byId, el, hush, muted, prompt, row } from "./dom.js";
import { draw, fit, repaint, showMoment, zoomBy } from "./graph/canvas.js";
import { showProjects, showTabs, showTheme } from "./header.js";
import { source } from "./source.js";
import { announce, fragment, go, keepAddress, link, on, readAddress, state, subjectKey } from "./state.js";
import { calibrate, pause, readTimes, showTimes, togglePlay } from "./timebar.js";
import { changesView } from "./views/changes.js";
import { decisionsView } from "./views/decisions.js";
import { entityView } from "./views/entity.js";
import { factView } from "./views/fact.js";
import { graphView, opening } from "./views/graph.js";
import { mineView } from "./views/mine.js";
import { projectView } from "./views/project.js";
import { reviewView } from "./views/review.js";
import { searchView } from "./views/search.js";
import { sessionView } from "./views/session.js";
import { sessionsView } from "./views/sessions.js";
import { toldView } from "./views/told.js";

const SCALE_SESSIONS = 1000;
const SCALE_FACTS = 200;

// A view returns its title and content. It may be wide, have a graph beside it, or be the same at any time.
const PAGES = [
  { panel: "", name: "Project", view: projectView },
  { panel: "sessions", name: "Sessions", view: sessionsView },
  { panel: "decisions", name: "Decisions", view: decisionsView },
  { panel: "graph", name: "Graph", view: graphView },
  { panel: "changes", name: "Changes", view: changesView },
  { panel: "review", name: "Review", view: reviewView, served: true },
  { panel: "told", name: "Agent", view: toldView, served: true },
  { panel: "mine", name: "My changes", view: mineView, served: true },
].filter(({ served }) => source.writable || !served);

function choosePage() {
  if (state.fact) return { view: factView };
  if (state.entity) return { view: entityView };
  if (state.passage || state.session) return { panel: "sessions", view: sessionView };
  if (state.q && state.panel !== "graph") return { view: searchView };
  return PAGES.find(({ panel }) => panel === state.panel) ?? PAGES[0];
}

let changes = 0; // each starts the drawing afresh
let shownSubject;
let framed; // the scopes for which the header and the sliders were set

async function build() {
  try {
    await readTimes();
    const view = await choosePage().view();
    const key = JSON.stringify([state.known, state.scope, state.around, state.size, changes]);
    return { ...view, overview: view.graph && { ...(await opening()), key } };
  } catch (error) {
    return error.status === 401 ? tokenView() : failureView(error);
  }
}

function tokenView() {
  const signIn = (token) => {
    keepToken(token);
    source.refresh();
    announce("change");
  };
  const content = [
    el("h1", {}, "This server needs a token"),
    hasToken()
      ? el("p.callout", { role: "alert" }, "That token was not accepted. Check it, and try again.")
      : muted("Open the address that yore serve printed, or give the token here."),
    prompt("Token", "Open", signIn, { type: "password" }),
  ];
  return { title: "Token", content, timeless: true, failed: true };
}

function failureView(error) {
  source.refresh();
  const back = link("a.button", { at: "", known: "" }, "Back to the project, now");
  const content = [el("h1", {}, "That did not work"), el("p", { role: "alert" }, error.message), row(back)];
  return { title: "That did not work", content, failed: true };
}

async function setFrame() {
  const [scopes, entries, { facts }] = await Promise.all([
    source.scopes(),
    source.wholeLog(SCALE_SESSIONS),
    source.overview("", SCALE_FACTS),
  ]);
  showProjects(scopes);
  calibrate(facts, entries);
  showTimes();
}

function show({ title, content, wide, graph, overview, timeless, failed }) {
  const view = byId("view");
  const moved = shownSubject !== subjectKey();
  const focused = [...view.querySelectorAll("a, button")].indexOf(document.activeElement);
  document.title = `${title} · yore`;
  byId("figure").hidden = !graph;
  byId("time").hidden = Boolean(timeless);
  view.className = wide ? "wide" : "";
  if (graph) {
    draw(overview, graph);
    calibrate(graph.facts ?? []);
  }
  view.replaceChildren(el("div", {}, typeof content === "function" ? content() : content));
  showTabs(PAGES, graph ? "graph" : choosePage().panel);
  if (moved && shownSubject) view.focus({ preventScroll: true });
  else if (focused >= 0) (view.querySelectorAll("a, button")[focused] ?? view).focus({ preventScroll: true });
  if (moved) arrive(view);
  if (!failed) showTimes();
  if (!failed && framed !== state.scope) {
    framed = state.scope;
    setFrame().catch(() => void (framed = undefined)); // the view reports what is wrong
  }
  shownSubject = subjectKey();
}

/** Scrolls to where the reader left this page, or else to what they came for. */
function arrive(view) {
  byId("query").value = state.q;
  scrollTo(0, history.state?.scroll ?? 0);
  if (!history.state) view.querySelector(".focus")?.scrollIntoView({ block: "nearest" });
}

let rendering = false;
let outdated = false;

/** Builds one view at a time. While time runs on, each is shown; one that the reader has left is not. */
async function render() {
  outdated = true;
  if (rendering) return;
  showTheme();
  [rendering, byId("view").ariaBusy] = [true, "true"];
  try {
    while (outdated) {
      outdated = false;
      const subject = subjectKey();
      const view = await build();
      if (subject === subjectKey()) show(view);
    }
  } finally {
    [rendering, byId("view").ariaBusy] = [false, "false"];
  }
}

function follow() {
  const token = fragment().get("token");
  pause();
  hush();
  readAddress();
  if (token) {
    keepToken(token);
    keepAddress(); // without the token
  }
  source.refresh();
  render();
}

const SHORTCUTS = new Map([
  ["/", () => byId("query").select()],
  ["d", () => byId("at-text").select()],
  ["p", togglePlay],
  ["f", fit],
  ["+", () => zoomBy(1.5)],
  ["-", () => zoomBy(1 / 1.5)],
  ["g", () => go({ panel: "graph" })],
  ["c", () => go({ panel: "changes" })],
  ["t", () => byId("theme").click()],
  ["Escape", () => go({})],
]);

addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=range]), select");
  if (typing && event.key === "Escape") event.target.blur();
  if (typing || event.ctrlKey || event.metaKey || event.altKey || !SHORTCUTS.has(event.key)) return;
  event.preventDefault();
  SHORTCUTS.get(event.key)();
});

byId("search").onsubmit = (event) => {
  event.preventDefault();
  go({ q: byId("query").value.trim() });
  byId("view").focus({ preventScroll: true });
};
byId("skip").onclick = () => byId("view").focus();

history.scrollRestoration = "manual"; // the browser's comes before the view is there
addEventListener("click", ({ target }) => target.closest("a") && history.replaceState({ scroll: scrollY }, ""));
addEventListener("popstate", follow);
on("go", follow);
on("navigate", render);
on("theme", repaint);
on("time", () => {
  showMoment();
  showTimes();
});
on("change", () => {
  changes++;
  render();
});
follow();
