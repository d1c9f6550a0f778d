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

export const button = (text, onclick) => el("button", { type: "button", onclick }, text);
export const muted = (...text) => el("p.muted", {}, text);
export const section = (title, items) => items.length > 0 && [el("h3", {}, title), items];
export const counted = (n, one, many = `${one}s`) => `${n.toLocaleString()} ${n === 1 ? one : many}`;

/** Makes a form of one field and one button. */
export function prompt(label, verb, submit, type = "text") {
  const input = el("input", { type, required: true, placeholder: label, ariaLabel: label });
  const onsubmit = (event) => {
    event.preventDefault();
    submit(input.value.trim());
  };
  return el("form.row", { onsubmit }, input, el("button", {}, verb));
}

let noticeTimer;

export function notify(...content) {
  byId("notice").replaceChildren(...content.filter(Boolean));
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => byId("notice").replaceChildren(), 12_000);
}
