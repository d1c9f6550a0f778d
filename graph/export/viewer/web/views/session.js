// A passage in its surroundings, or a whole session, with the facts that it gave.
import { change, changesSection, changesTo } from "../actions.js";
import { button, el, meta, muted, row, section } from "../dom.js";
import { placeOf, scopeName } from "../labels.js";
import { marked, prose } from "../prose.js";
import { factList, summaryOf, titleOf, withoutPassages, withoutTitle } from "../rows.js";
import { source } from "../source.js";
import { go, link, state } from "../state.js";
import { dayOf } from "../time.js";
import { finder } from "../words.js";

const SPEAKERS = { user: "You", assistant: "Agent", tool: "Tool" };

export async function sessionView() {
  if (!source.hasPassages) return { title: "Session", content: [el("h1", {}, "Not in this file"), withoutPassages()] };
  const whole = Boolean(state.session);
  const id = state.session || state.passage;
  const changes = await changesTo(id);
  if (changes.some(({ stands, type }) => stands && type === "retract")) {
    return { title: "Forgotten", content: [el("h1", {}, "Forgotten"), changesSection(changes)] };
  }
  const session = await source.session(id, whole);
  const { passages, facts, episode } = session;
  const first = passages.find((passage) => passage.episode === episode);
  const heading = el("h1", {}, titleOf({ id: episode, title: session.title }));
  const openWhole = !whole && row(link("a.button", { session: id, q: state.q }, "Open the whole session"));
  const aside = [
    section(whole ? "Facts that it gave" : "Facts from these passages", factList(facts) || muted("None.")),
    changesSection(changes),
    whole && source.writable && forgetting(session),
  ];
  const content = [
    heading,
    meta(first && dayOf(first.at), placeOf(episode), scopeName(session.scope)),
    whole && summaryOf(session.summary ?? {}) && el("div.card", {}, summaryOf(session.summary)),
    el(
      "div.columns",
      {},
      el("section", {}, pieces(passages, session.kind === "passage", session.title), openWhole),
      el("div", {}, aside),
    ),
  ];
  return { title: heading.textContent, content, wide: true };
}

function pieces(passages, showFocus, title) {
  const find = finder(state.q);
  let fence = ""; // of a block of code that the last passage left open
  return passages.map(({ text, speaker, turn, episode, focus }, i) => {
    const goesOn = i > 0 && passages[i - 1].episode === episode && passages[i - 1].turn === turn;
    const full = (goesOn ? fence : "") + (i === 0 ? withoutTitle(text, episode, title) : text);
    const fences = full.match(/^\s*(```+|~~~+)/gm) ?? [];
    fence = fences.length % 2 === 1 ? `${fences.at(-1).trim()}\n` : "";
    return el(
      `div.piece${focus && showFocus ? ".focus" : ""}${speaker === "tool" ? ".tool" : ""}`,
      {},
      speaker && !goesOn && meta(el("b", {}, Object.hasOwn(SPEAKERS, speaker) ? SPEAKERS[speaker] : speaker)),
      marked(speaker === "tool" ? el("pre", {}, text) : prose(full), find),
    );
  });
}

function forgetting({ episode, scope }) {
  const target = { id: episode, scopes: [scope] };
  const forget = () => change("session/retract", target, "Forgotten, with its facts.", () => go({ panel: "mine" }));
  return section("Wrong?", row(button("Forget this and its facts", forget, ".danger")));
}
