// What hooks put into an agent's context, prompt by prompt.
import { change } from "../actions.js";
import { badge, button, el, list, meta, muted } from "../dom.js";
import { inline } from "../prose.js";
import { limitOr, showMore } from "../rows.js";
import { source } from "../source.js";
import { link } from "../state.js";
import { minuteOf } from "../time.js";

export async function toldView() {
  const limit = limitOr(20);
  const injections = await source.told(limit + 1);
  const content = [
    el("h1", {}, "What the agent was told"),
    muted(
      injections.length > 0
        ? "What yore added to your agents’ context on this machine, the latest first."
        : ["Nothing yet. To give an agent this memory, run ", el("code", {}, "yore setup"), "."],
    ),
    injections.slice(0, limit).map(card),
    showMore(injections.length > limit, limit),
  ];
  return { title: "What the agent was told", content, timeless: true };
}

function card({ host, at, start, prompt, items }) {
  return el(
    "div.card",
    {},
    el(
      "h3.clamp",
      {},
      start ? "At the start of a session" : prompt ? `“${prompt}”` : "With a prompt that was not saved",
    ),
    meta(minuteOf(at), host),
    list(items.map(line)),
  );
}

// A line that quotes a text goes with all of that text, so its button says as much.
const LINES = {
  fact: { subject: "fact", path: "retract", verb: "Forget" },
  passage: { subject: "passage", path: "retract", verb: "Forget its source" },
  episode: { subject: "session", path: "session/retract", verb: "Forget the session" },
};

function line({ id, scope, kind, text, reason, forgotten }) {
  const notes = meta(forgotten && badge("forgotten", "withdrawn"), reason);
  if (!text) return el("li.spent", {}, notes);
  const { subject, path, verb } = LINES[kind];
  const forget = () => change(path, { id, scopes: [scope] }, "Forgotten.");
  return el(
    "li.split",
    {},
    el(forgotten ? "div.spent" : "div", {}, link("a.plain", { [subject]: id }, inline(text)), notes),
    !forgotten && button(verb, forget),
  );
}
