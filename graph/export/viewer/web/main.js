// Keeps the page in step with its state.
import { keepToken } from "./api.js";
import { draw, fit, light, paint, showTime } from "./canvas.js";
import { byId, counted, el, muted, prompt } from "./dom.js";
import { Model } from "./model.js";
import { buildPanel } from "./panels.js";
import { calibrate, showSliders, togglePlay } from "./sliders.js";
import { source } from "./source.js";
import { adjust, announce, go, on, state, validTime } from "./state.js";
import { holds } from "./time.js";

const OPENING_FACTS = 100;
const MOST_FACTS = 400; // past this, the graph starts again from what was last asked for

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
let scene = { model: new Model() };
let latestRender = 0;

async function loadScene() {
  const key = JSON.stringify([state.known, state.scope, state.around]);
  if (key === scene.key) return scene;
  const overview = await source.overview(state.around, OPENING_FACTS);
  return { key, model: new Model().add(overview), partial: overview.partial };
}

async function render() {
  const turn = ++latestRender;
  showTheme();
  byId("panel").ariaBusy = "true";
  let next = scene;
  let panel;
  try {
    next = await loadScene();
    panel = await buildPanel(next.model);
  } catch (error) {
    panel = failurePanel(error);
  }
  if (turn !== latestRender) return;
  showScene(next, panel);
  showPanel(panel.content);
}

function showScene(next, { facts = [], walked = [], entities }) {
  const wanted = [...facts, ...walked];
  const grows = wanted.some((fact) => !next.model.facts.has(fact.id));
  if (grows && next.model.facts.size > MOST_FACTS) Object.assign(next, { model: new Model(), partial: true });
  if (grows) next.model.add({ facts: wanted, entities });
  if (grows || next !== scene) {
    draw(next.model);
    calibrate([...next.model.facts.values()]);
  }
  scene = next;
  light(facts, walked);
  showMoment();
}

function showPanel(content) {
  const panel = byId("panel");
  const hadFocus = panel.contains(document.activeElement);
  const title = panel.querySelector("h2")?.textContent;
  panel.replaceChildren(el("div", {}, content));
  panel.ariaBusy = "false";
  if (title !== panel.querySelector("h2").textContent) panel.scrollTop = 0;
  if (hadFocus) panel.focus();
  if (document.activeElement !== byId("query")) byId("query").value = state.q;
}

function failurePanel(error) {
  const signIn = (token) => {
    keepToken(token);
    announce("change");
  };
  const content = error.status === 401
    ? [el("h2", {}, "This server needs a token"), prompt("Token", "Open", signIn, "password")]
    : [el("h2", {}, "That did not work"), muted(error.message)];
  return { content };
}

function showMoment() {
  const instant = validTime();
  const facts = [...scene.model.facts.values()];
  const holding = facts.filter((fact) => holds(fact, instant)).length;
  const more = scene.partial ? " · choose an entity to see more" : "";
  byId("count").textContent = `${counted(facts.length, "fact")} drawn, ${holding} true at this time${more}`;
  showTime(instant);
  showSliders();
}

function showTheme() {
  const theme = (state.theme ? state.theme === "dark" : systemIsDark.matches) ? "dark" : "light";
  if (document.documentElement.dataset.theme === theme) return;
  document.documentElement.dataset.theme = theme;
  paint();
}

const shortcuts = new Map([
  ["/", () => byId("query").select()],
  ["p", togglePlay],
  ["f", fit],
  ["c", () => byId("changes").click()],
  ["t", () => byId("theme").click()],
  ["Escape", () => go({})],
]);

addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=range])");
  if (typing && event.key === "Escape") event.target.blur();
  if (typing || event.ctrlKey || event.metaKey || event.altKey || !shortcuts.has(event.key)) return;
  event.preventDefault();
  shortcuts.get(event.key)();
});

byId("search").onsubmit = (event) => {
  event.preventDefault();
  go({ q: byId("query").value.trim() });
};
byId("home").onclick = () => go({ around: "" });
byId("changes").onclick = () => go({ panel: "changes" });
byId("review").onclick = () => go({ panel: "review" });
byId("review").hidden = !source.writable;
byId("theme").onclick = () => adjust({ theme: document.documentElement.dataset.theme === "dark" ? "light" : "dark" });
systemIsDark.onchange = showTheme;

on("adjust", showMoment);
on("navigate", render);
on("change", () => {
  scene.key = undefined;
  render();
});
render();
