// Runs the two controls of time: when things were true, and when they were known.
import { byId, el } from "./dom.js";
import { adjust, state, validTime } from "./state.js";
import { boundsOf, day, fraction, iso, parseInstant, recordedAt, spanOf } from "./time.js";

const STEPS = 200;
const BARS = 80;
const FRAME_MILLISECONDS = 60;

const spans = { at: spanOf([]), known: spanOf([]) };
let player;

/** Fits the sliders to some facts. They never shrink, so that going back in knowledge keeps the scale. */
export function calibrate(facts) {
  const bounds = boundsOf(facts);
  const widen = (old, { min, max }) => ({ min: Math.min(old.min, min), max: Math.max(old.max, max) });
  spans.at = widen(spans.at, spanOf(bounds));
  spans.known = widen(spans.known, spanOf(facts.map(recordedAt).filter(Number.isFinite)));
  const counts = new Array(BARS).fill(0);
  for (const bound of bounds) counts[Math.round(fraction(spans.at, bound) * (BARS - 1))]++;
  const most = Math.max(1, ...counts);
  byId("activity").replaceChildren(...counts.map((n) => el("i", { style: `height: ${100 * Math.sqrt(n / most)}%` })));
}

export function showSliders() {
  const known = parseInstant(state.known);
  place("at", validTime(), state.at || known ? day(validTime()) : "now");
  place("known", known ?? Infinity, known ? iso(known).slice(0, 16).replace("T", " ") : "now");
}

function place(key, instant, text) {
  Object.assign(byId(key), { value: fraction(spans[key], instant) * STEPS, ariaValueText: text });
  byId(`${key}-text`).textContent = text;
}

function slide(key, step) {
  const { min, max } = spans[key];
  const isNow = step >= STEPS && max <= Date.now() && (key === "known" || !state.known);
  adjust({ [key]: isNow ? "" : iso(min + ((max - min) * step) / STEPS) });
}

function pause() {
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

for (const key of Object.keys(spans)) {
  const oninput = () => {
    pause();
    slide(key, byId(key).valueAsNumber);
  };
  Object.assign(byId(key), { min: 0, max: STEPS, step: 1, oninput });
}
byId("play").onclick = togglePlay;
