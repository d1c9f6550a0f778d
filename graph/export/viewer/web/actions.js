// Makes the changes that a served page can make, and offers to undo each.
import { badge, button, el, list, meta, notify, section } from "./dom.js";
import { source } from "./source.js";
import { announce, link } from "./state.js";
import { minuteOf } from "./time.js";

let saving = false;

/** Makes one change at a time, goes on if there is somewhere to go, and says what was done. */
export async function change(path, body, done, onward) {
  if (saving) return;
  saving = true;
  try {
    await source.write(path, body);
    source.refresh();
    const [made] = path === "undo" ? [] : await source.changes("", 1).catch(() => []);
    onward?.();
    notify(done, made && undoButton(made));
    announce("change");
  } catch (error) {
    notify(error.unexplained ? `${error.message} The change may not have been saved.` : `Not saved: ${error.message}`);
  } finally {
    saving = false;
  }
}

const undoButton = ({ id, scope }) => button("Undo", () => change("undo", { id, scopes: [scope] }, "Undone."));

function changeRow(made) {
  const subject = made.fact ? { fact: made.fact } : made.name && { entity: made.name };
  return el(
    "li.split.change",
    {},
    el(
      made.stands ? "div" : "div.spent",
      {},
      subject ? link("a.plain", subject, made.text) : made.text,
      meta(!made.stands && badge("no longer in force", "deprecated"), minuteOf(made.at), !made.mine && made.author),
    ),
    made.stands && undoButton(made),
  );
}

export const changeList = (changes) => list(changes.map(changeRow));

/** Lists the changes made to a fact, a session or a name. */
export const changesTo = (about) => (source.writable ? source.changes(about) : []);
export const changesSection = (changes) => section("Changed by hand", changeList(changes));
