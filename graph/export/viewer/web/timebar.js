// Runs the two controls of time: when things were true, and when they were known. Each can be dragged or typed.
import { byId, el, hush, notify } from "./dom.js";
import { readDate } from "./source.js";
import { adjust, announce, chosen, state, validTime } from "./state.js";
import { boundsOf, DAY, day, fraction, iso, parseDate, spanOf } from "./time.js";

const STEPS = 200;
const BARS = 80;
const FRAME_MILLISECONDS = 70;

const seen = { at: new Set(), known: new Set() };
const spans = { at: spanOf([]), known: spanOf([]) };
let player;

/** Fits the sliders to some facts and sessions. They never shrink, so that going back in time keeps the scale. */
export function calibrate(facts, entries = []) {
  for (const instant of [...boundsOf(facts), ...entries.map(({ at }) => Date.parse(at))]) seen.at.add(instant);
  for (const fact of facts) seen.known.add(Date.parse(fact.recorded_at));
  for (const key of Object.keys(spans)) spans[key] = spanOf([...seen[key]]);
  const counts = new Array(BARS).fill(0);
  for (const instant of seen.at) counts[Math.round(fraction(spans.at, instant) * (BARS - 1))]++;
  const most = Math.max(1, ...counts);
  byId("activity").replaceChildren(...counts.map((n) => el("i", { style: `height: ${100 * Math.sqrt(n / most)}%` })));
}

/** Reads the dates in the address. As on the command line, a period stands for its last instant. */
export async function readTimes() {
  for (const key of Object.keys(spans)) {
    const text = state[key];
    byId(`${key}-text`).ariaInvalid = "true";
    const date = await readDate(text);
    if (text === state[key]) chosen[key] = date?.last;
    byId(`${key}-text`).ariaInvalid = "false";
  }
}

export function showTimes() {
  for (const [key, instant] of [
    ["at", validTime()],
    ["known", chosen.known ?? Infinity],
  ]) {
    const text = state[key].replace(/T(\d\d:\d\d).*Z$/, " $1");
    byId(key).ariaValueText = text || "now";
    if (document.activeElement !== byId(key) && !player) byId(key).value = fraction(spans[key], instant) * STEPS;
    if (document.activeElement !== byId(`${key}-text`)) byId(`${key}-text`).value = text;
  }
  byId("time").classList.toggle("past", Boolean(state.at || state.known));
  if (state.known) showKnown(true);
}

function showKnown(shown) {
  byId("known-clock").hidden = !shown;
  byId("more-time").ariaExpanded = `${shown}`;
}

function slide(key, step) {
  const { min, max } = spans[key];
  const isNow = step >= STEPS && max <= Date.now() && (key === "known" || !state.known);
  const write = key === "at" && max - min > 30 * DAY ? day : iso;
  const text = isNow ? "" : write(min + ((max - min) * step) / STEPS);
  chosen[key] = parseDate(text)?.last;
  byId(key).value = step;
  adjust({ [key]: text });
  announce("time");
}

export function pause() {
  clearInterval(player);
  player = undefined;
  byId("play").ariaPressed = "false";
}

export function togglePlay() {
  if (player) return pause();
  let step = byId("at").valueAsNumber % STEPS;
  byId("play").ariaPressed = "true";
  player = setInterval(() => {
    slide("at", ++step);
    if (step >= STEPS) pause();
  }, FRAME_MILLISECONDS);
}

async function type(key) {
  const field = byId(`${key}-text`);
  const text = field.value.trim().replace(/^now$/i, "");
  try {
    await readDate(text);
    hush();
    adjust({ [key]: text });
  } catch (error) {
    field.ariaInvalid = "true";
    notify(error.message);
  }
}

for (const key of Object.keys(spans)) {
  const oninput = () => {
    pause();
    slide(key, byId(key).valueAsNumber);
  };
  Object.assign(byId(key), { min: 0, max: STEPS, step: 1, oninput });
  Object.assign(byId(`${key}-text`), { onfocus: pause, onchange: () => type(key) });
}
byId("play").onclick = togglePlay;
byId("more-time").onclick = () => showKnown(byId("known-clock").hidden);
