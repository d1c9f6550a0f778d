// Merges one name into another, after showing what that would do.
import { change } from "../actions.js";
import { button, chips, counted, el, muted, prompt, row, section } from "../dom.js";
import { entityChip, factList } from "../rows.js";
import { source } from "../source.js";
import { go, state } from "../state.js";

const didYouMean = (names, chip) => names.length > 0 && [muted("Did you mean:"), chips(names.map(chip))];

export async function suggestions(like) {
  return didYouMean(source.writable ? await source.names(like) : [], ({ name }) => entityChip(name));
}

export function mergeSection(alias, scope) {
  const outcome = el("div", { id: "preview", role: "status" });
  const scopes = state.scope && scope ? { scopes: [scope] } : {};

  async function preview(into) {
    const [names, effect] = await Promise.all([
      source.names(into),
      source.write("merge", { alias, into, dry_run: true, ...scopes }),
    ]);
    const known = names.some(({ exact }) => exact);
    const merge = () =>
      change("merge", { alias, into, ...scopes }, known ? "Merged." : "Renamed.", () => go({ entity: into }));
    const others = names.filter(({ name }) => name !== alias);
    return [
      el("h3", {}, known ? `“${alias}” becomes another name for “${into}”` : `No fact names “${into}”`),
      !known && didYouMean(others, ({ name }) => button(name, () => show(name), ".chip")),
      muted(
        effect.retired.length > 0
          ? `This would retire ${counted(effect.retired.length, "fact")}:`
          : "No fact would be retired.",
      ),
      factList(effect.retired),
      section("It would bring back", factList(effect.added)),
      row(
        button(known ? "Merge" : `Rename to “${into}”`, merge, known ? ".primary" : ""),
        button("Cancel", () => outcome.replaceChildren()),
      ),
    ];
  }

  async function show(into) {
    outcome.replaceChildren(el("div.card", {}, await preview(into).catch((error) => error.message)));
    outcome.scrollIntoView({ block: "nearest" });
  }

  return section("Same as another?", [prompt("The name to keep", "Preview", show), outcome]);
}
