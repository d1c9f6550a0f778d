// Offers the corrections that a served page can make.
import { button, el, notify, prompt } from "./dom.js";
import { source } from "./source.js";
import { announce, go } from "./state.js";

/** Makes a change and says so. It returns whether the change was made. */
async function change(path, body, done, undo) {
  try {
    await source.write(path, body);
  } catch (error) {
    notify(error.message);
    return false;
  }
  notify(done, undo ? button("Undo", () => change(undo.path, undo.body, "Undone.")) : "");
  announce("change");
  return true;
}

export function factActions({ id, subject }) {
  const correct = async (value) => (await change("correct", { id, value }, "Corrected.")) && go({ entity: subject });
  const retract = async () =>
    (await change("retract", { id }, "Retracted.", { path: "restore", body: { id } })) && go({ entity: subject });
  return source.writable && [
    el("h3", {}, "Wrong?"),
    prompt("The right value", "Correct", correct),
    el("button.danger", { id: "retract", onclick: retract }, "Retract: it was never true"),
  ];
}

export function entityActions(alias) {
  const merge = async (into) =>
    (await change("merge", { alias, into }, "Merged.", { path: "split", body: { alias } })) && go({ entity: into });
  return source.writable && [el("h3", {}, "Same as another?"), prompt("The name to keep", "Merge", merge)];
}

export function reviewActions({ id }) {
  const accept = button("Accept", () => change("review/accept", { id }, "Accepted."));
  const dismiss = button("Dismiss", () => change("review/dismiss", { id }, "Dismissed."));
  return el("div.row", {}, accept, dismiss);
}
