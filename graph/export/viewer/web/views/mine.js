// The user's own changes, each with its undo.
import { changeList } from "../actions.js";
import { el, muted } from "../dom.js";
import { limitOr, showMore } from "../rows.js";
import { source } from "../source.js";

export async function mineView() {
  const limit = limitOr(50);
  const changes = await source.changes("", limit + 1);
  const content = [
    el("h1", {}, "My changes"),
    muted(
      changes.length > 0
        ? "What you changed by hand, here or with a command. An undo is a change too."
        : "You have changed nothing by hand. What you retract, correct, merge or decide will be listed here.",
    ),
    el("section", {}, changeList(changes.slice(0, limit))),
    showMore(changes.length > limit, limit),
  ];
  return { title: "My changes", content, timeless: true };
}
