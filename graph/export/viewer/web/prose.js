// Renders Markdown as elements, never by way of HTML: tags in a text stay text, and nothing that it names is loaded.
import { el } from "./dom.js";
import { quoteIn } from "./words.js";

const SNIPPET_CHARACTERS = 380;
const LEAD_CHARACTERS = 110;

const parser = markdownit({ html: false });
const lineParser = markdownit("zero").enable(["backticks", "emphasis", "link"]);
const TAGS = { h1: "h3", h2: "h3", h3: "h4", h5: "h4", h6: "h4" }; // under the page's own headings

function open(token) {
  if (token.hidden) return el("span");
  if (token.tag === "ol") return el("ol", { start: token.attrGet("start") ?? 1 });
  if (token.tag !== "a") return el(TAGS[token.tag] ?? token.tag);
  const href = token.attrGet("href");
  return /^https?:\/\//i.test(href)
    ? el("a", { href, rel: "noreferrer", target: "_blank" })
    : el("span", { title: href });
}

function leaf(token) {
  if (token.children) return build(token.children);
  if (token.type === "softbreak") return "\n";
  if (token.type === "code_inline") return el("code", {}, token.content);
  if (token.tag === "code") return el("pre", {}, token.content);
  return token.tag ? el(token.tag) : token.content;
}

/** Says whether a token is the underscores of a name such as __init__.py, which few mean as emphasis. */
const isUnderscores = (token) => token.nesting !== 0 && token.markup.startsWith("_");

function build(tokens) {
  const stack = [document.createDocumentFragment()];
  for (const token of tokens) {
    if (isUnderscores(token)) {
      stack.at(-1).append(token.markup);
      continue;
    }
    const node = token.nesting < 0 ? stack.pop() : token.nesting > 0 ? open(token) : leaf(token);
    if (token.nesting > 0) stack.push(node);
    else stack.at(-1).append(node, token.block ? "\n" : "");
  }
  return stack[0];
}

export const prose = (text) => el("div.prose", {}, build(parser.parse(text, {})));

/** Renders one line, for a place that may itself be a link. */
export function inline(text) {
  const content = build(lineParser.parseInline(text, {}));
  for (const anchor of content.querySelectorAll("a")) anchor.replaceWith(...anchor.childNodes);
  return content;
}

/** Lists the text nodes under an element, each with its place in the element's text. */
function textsOf(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  for (let start = 0; walker.nextNode(); start += walker.currentNode.length) {
    texts.push({ node: walker.currentNode, start, end: start + walker.currentNode.length });
  }
  return texts;
}

/** Marks what find finds in an element's text, and returns the element. */
export function marked(root, find) {
  const spans = find(root.textContent).reverse(); // from the end, so that each cut leaves the places before it
  for (const { node, start, end } of textsOf(root)) {
    for (const span of spans.filter((candidate) => candidate.start < end && start < candidate.end)) {
      const range = document.createRange();
      range.setStart(node, Math.max(span.start, start) - start);
      range.setEnd(node, Math.min(span.end, end) - start);
      if (range.toString().trim()) range.surroundContents(el("mark"));
    }
  }
  return root;
}

/** Chooses the stretch of a text that has the most different matches. It starts at a sentence if one is near. */
function bestStretch(text, spans) {
  const reach = SNIPPET_CHARACTERS - LEAD_CHARACTERS;
  const worth = ({ start }) =>
    new Set(spans.filter((s) => s.start >= start && s.start < start + reach).map((s) => s.term)).size;
  const best = spans.reduce((a, b) => (worth(b) > worth(a) ? b : a), spans[0] ?? { start: 0, end: 0 });
  const earliest = Math.max(
    0,
    Math.min(best.start - (best.opens ? 0 : LEAD_CHARACTERS), text.length - SNIPPET_CHARACTERS),
  );
  const lead = text.slice(earliest, best.start);
  const pause = /[.!?:]\s+/.exec(lead) ?? /\n\s*/.exec(lead) ?? /\s/.exec(lead);
  const from =
    earliest > 0 && pause ? earliest + pause.index + pause[0].length : text.slice(0, earliest).search(/\S*$/);
  const least = Math.max(from + SNIPPET_CHARACTERS, best.end);
  return [from, Math.min(text.length, least + Math.max(0, text.slice(least, least + 30).search(/\s/)))];
}

/** Finds the piece of an excerpt that has the most matches. */
function startOfExcerpt(text, find, excerpt = "") {
  const pieces = excerpt.split(/…|\n/).filter((part) => /^\s*[^#\s]/.test(part));
  const [best = ""] = pieces.sort((a, b) => find(b).length - find(a).length);
  const [found] = quoteIn(text, best);
  return found && [{ start: found.start, end: found.start, opens: true }];
}

/** Renders the part of a text that matches best, or that holds its excerpt, with the matches marked. */
export function snippet(text, find, excerpt) {
  const root = prose(text);
  const whole = root.textContent.trimEnd();
  const [from, to] = bestStretch(whole, startOfExcerpt(whole, find, excerpt) ?? find(whole));
  const texts = textsOf(root);
  for (const list of root.querySelectorAll("ol")) {
    for (const [i, item] of [...list.children].entries()) item.value = list.start + i; // it keeps its number when cut
  }
  const cut = (place, remove) => {
    const { node, start } = texts.find(({ end }) => place < end);
    const range = document.createRange();
    range.selectNodeContents(root);
    remove(range, node, place - start);
    range.deleteContents();
    return node;
  };
  if (to < whole.length) cut(to - 1, (range, node, offset) => range.setStart(node, offset + 1)).appendData(" …");
  if (from > 0) cut(from, (range, node, offset) => range.setEnd(node, offset)).insertData(0, "… ");
  root.classList.add("snippet");
  return marked(root, find);
}
