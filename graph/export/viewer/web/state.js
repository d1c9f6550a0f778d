// Keeps what the page shows in the URL's fragment, so that a link or the Back button restores it.
import { parseInstant } from "./time.js";

const SETTINGS = ["at", "known", "scope", "around", "theme"];
const SUBJECTS = ["entity", "fact", "q", "from", "to", "panel"];

export const state = {};

export const validTime = () => parseInstant(state.at) ?? parseInstant(state.known) ?? Date.now();

function readFragment() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  for (const key of [...SETTINGS, ...SUBJECTS]) state[key] = fragment.get(key) ?? "";
}

const link = () => `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;

export const announce = (kind) => dispatchEvent(new Event(`yore:${kind}`));
export const on = (kind, listener) => addEventListener(`yore:${kind}`, listener);

let linkTimer;

/** Changes settings. The URL follows a moment later, since browsers limit how often it may change. */
export function adjust(settings) {
  Object.assign(state, settings);
  clearTimeout(linkTimer);
  linkTimer = setTimeout(() => {
    history.replaceState(null, "", link());
    announce("navigate");
  }, 150);
  announce("adjust");
}

/** Shows something else in the panel, as a step in the browser's history. */
export function go(subject) {
  for (const key of SUBJECTS) state[key] = "";
  Object.assign(state, subject);
  history.pushState(null, "", link());
  announce("navigate");
}

readFragment();
addEventListener("popstate", () => {
  readFragment();
  announce("navigate");
});
