// Builds elements. Strings become text nodes, so what a user wrote is never read as markup.

export const byId = (id) => document.getElementById(id);

/** Makes an element from "tag.class", its properties and its children, of which empty ones are left out. */
export function el(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const muted = (...text) => el("p.muted", {}, text);
export const callout = (...text) => el("div.callout", {}, text);
export const badge = (text, status = text) => el(`span.badge.${status}`, {}, text);
export const row = (...controls) => el("div.row", {}, controls);
export const counted = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

/** Makes a line of small notes. */
export const meta = (...notes) =>
  el(
    "p.meta",
    {},
    notes
      .flat()
      .filter(Boolean)
      .map((note) => el("span", {}, note)),
  );

export const list = (items) => items.length > 0 && el("ul.list", {}, items);
export const chips = (items) => items.length > 0 && el("div.chips", {}, items);

/** Makes a titled section, or nothing if it has no content. */
export function section(title, content, aside) {
  const filled = [content].flat(Infinity).some(Boolean);
  return filled && el("section", {}, el("h2", {}, title, aside), content);
}

/** Makes a button. It ignores the second click of a double click, which may fall on another row's button. */
export function button(text, act, style = "") {
  return el(`button${style}`, { type: "button", onclick: (event) => event.detail < 2 && act() }, text);
}

/** Makes a form of one field and one button. */
export function prompt(label, verb, submit, properties) {
  const input = el("input", { type: "text", required: true, placeholder: label, ariaLabel: label, ...properties });
  const onsubmit = (event) => {
    event.preventDefault();
    submit(input.value.trim());
  };
  return el("form.row", { onsubmit }, input, el("button", {}, verb));
}

export const hush = () => byId("notice").replaceChildren();

/** Says something until it is closed, or the reader moves on. */
export function notify(text, ...controls) {
  const close = Object.assign(button("×", hush), { ariaLabel: "Close" });
  byId("notice").replaceChildren(el("span", {}, text), ...controls.filter(Boolean), close);
}
