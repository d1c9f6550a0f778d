// Keeps what the page shows in the URL's fragment, so that a link or the Back button restores it.
import { el } from "./dom.js";

const SETTINGS = ["at", "known", "scope", "around", "size", "theme"];
const SUBJECTS = ["panel", "entity", "fact", "passage", "session", "q", "kind", "from", "to", "limit"];

export const state = {};

/** The instants that state.at and state.known stand for, where they are set. */
export const chosen = {};

export const validTime = () => chosen.at ?? chosen.known ?? Date.now();
export const knownTime = () => chosen.known ?? Infinity;

export const announce = (kind) => dispatchEvent(new Event(`yore:${kind}`));
export const on = (kind, listener) => addEventListener(`yore:${kind}`, listener);

export const fragment = () => new URLSearchParams(location.hash.slice(1));
const address = (values) => `#${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`;

/** Returns the address of another subject, under the same settings unless it names others. */
export const href = (subject) =>
  address({ ...Object.fromEntries(SETTINGS.map((key) => [key, state[key]])), ...subject });

export const link = (selector, subject, ...content) => el(selector, { href: href(subject) }, content);

/** Shows something else, as a step in the browser's history. */
export function go(subject) {
  history.pushState(null, "", href(subject));
  announce("go");
}

/** Names what is shown, whatever the settings, and however much of it. */
export const subjectKey = () => JSON.stringify(SUBJECTS.filter((key) => key !== "limit").map((key) => state[key]));

/** Writes the state into the present step of the browser's history. */
export const keepAddress = () => history.replaceState(history.state, "", address(state));

let addressTimer;

/** Changes settings. The rest follows a moment later, since browsers limit how often the URL may change. */
export function adjust(settings) {
  Object.assign(state, settings);
  addressTimer ??= setTimeout(() => {
    addressTimer = undefined;
    keepAddress();
    announce("navigate");
  }, 200);
}

export function readAddress() {
  const values = fragment();
  for (const key of [...SUBJECTS, ...SETTINGS]) state[key] = values.get(key) ?? "";
}
