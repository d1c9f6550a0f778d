// Paints a scene as it stands at one instant. Dots and labels keep their size at any zoom.
import { predicateOf } from "../labels.js";
import { statusAt } from "../time.js";

const COMMUNITY_COLOURS = 8;
const MOST_LABELS = 120;
const MOST_ARROWS = 600;
const LABEL_CHARACTERS = 26;
const LINE_HEIGHT = 15;

const LINE_STYLES = {
  mention: { alpha: 0.22, width: 1, dash: [] },
  deprecated: { alpha: 0.45, width: 1.2, dash: [5, 4] },
  disputed: { alpha: 0.9, width: 2, dash: [2, 3] },
  current: { alpha: 0.8, width: 1.6, dash: [] },
};

const colourOf = ({ community }) => (community === undefined ? "--muted" : `--c${community % COMMUNITY_COLOURS}`);
const shorten = (text) => (text.length > LABEL_CHARACTERS ? `${[...text].slice(0, LABEL_CHARACTERS - 1).join("")}…` : text);

/** Works out the dots and strokes that are in the frame. A node stands as the liveliest of its lines. */
export function compose(scene, { instant, transform, width, height, focus, lit }) {
  const dots = new Map();
  const scale = Math.min(1, Math.max(0.3, 1.3 * transform.k));
  const dotOf = (node) => {
    if (!dots.has(node)) {
      const r = scale * Math.min(15, 3 + 2.2 * Math.sqrt(node.lines.length));
      const [x, y] = [transform.applyX(node.x), transform.applyY(node.y)];
      dots.set(node, { node, x, y, r, faded: true, lit: node.key === focus, focus: node.key === focus });
    }
    return dots.get(node);
  };
  const strokes = [];
  for (const line of scene.lines()) {
    const status = line.fact ? statusAt(line.fact, instant) : line.since > instant ? "upcoming" : "mention";
    if (status === "upcoming") continue;
    const [from, to] = [dotOf(line.source), dotOf(line.target)];
    const stroke = { fact: line.fact, status, from, to, lit: from.focus || to.focus || lit.has(line.fact?.id) };
    if (status !== "deprecated") from.faded = to.faded = false;
    if (stroke.lit) from.lit = to.lit = true;
    const outside = Math.max(from.x, to.x) < 0 || Math.min(from.x, to.x) > width ||
      Math.max(from.y, to.y) < 0 || Math.min(from.y, to.y) > height;
    if (!outside) strokes.push(stroke);
  }
  if (scene.nodes.has(focus)) dotOf(scene.nodes.get(focus)).faded = false;
  const inside = ({ x, y, r }) => x > -r && x < width + r && y > -r && y < height + r;
  const dimmed = scene.nodes.has(focus) || strokes.some((stroke) => stroke.lit);
  return { dots: [...dots.values()].filter(inside), strokes, dimmed, width, height };
}

/** Paints what compose gave. Things that look alike go into one path, which is what keeps thousands quick. */
export function paint(context, picture, hovered) {
  const theme = getComputedStyle(document.documentElement);
  const colour = (name) => theme.getPropertyValue(name);
  const dimming = (thing) => (picture.dimmed && !thing.lit ? 0.35 : 1);
  const crowded = picture.strokes.length > MOST_ARROWS;
  context.clearRect(0, 0, picture.width, picture.height);

  const inkOf = ({ fact, from }) => (fact ? colourOf(from.node) : "--muted");
  for (const alike of Map.groupBy(picture.strokes, (s) => `${s.status} ${inkOf(s)} ${s.lit}`).values()) {
    const { alpha, width, dash } = LINE_STYLES[alike[0].status];
    const thin = crowded && !alike[0].lit;
    Object.assign(context, { strokeStyle: colour(inkOf(alike[0])), globalAlpha: alpha * dimming(alike[0]) });
    context.lineWidth = thin ? 0.5 : width;
    context.setLineDash(thin ? [] : dash);
    context.beginPath();
    for (const stroke of alike) trace(context, stroke, stroke.fact && !thin);
    context.stroke();
  }
  for (const alike of Map.groupBy(picture.dots, (dot) => `${colourOf(dot.node)} ${dot.faded} ${dot.lit}`).values()) {
    const [first] = alike;
    Object.assign(context, { fillStyle: colour(colourOf(first.node)), globalAlpha: (first.faded ? 0.4 : 1) * dimming(first) });
    context.beginPath();
    for (const { x, y, r } of alike) {
      if (r < 2.5) context.fillRect(x - r, y - r, 2 * r, 2 * r);
      else context.roundRect(x - r, y - r, 2 * r, 2 * r, r);
    }
    context.fill();
  }
  context.setLineDash([]);
  for (const { x, y, r } of picture.dots.filter((dot) => dot.focus)) {
    Object.assign(context, { strokeStyle: colour("--accent"), globalAlpha: 1, lineWidth: 2 });
    context.beginPath();
    context.arc(x, y, r + 3, 0, 2 * Math.PI);
    context.stroke();
  }
  Object.assign(context, { strokeStyle: colour("--page"), globalAlpha: 1, lineWidth: 4, lineJoin: "round", textBaseline: "top" });
  picture.labels = label(context, picture, hovered, theme.fontFamily);
  for (const { text, font, quiet, x, y } of picture.labels) {
    Object.assign(context, { font, fillStyle: colour(quiet ? "--muted" : "--text") });
    context.strokeText(text, x, y + 1);
    context.fillText(text, x, y + 1);
  }
}

function trace(context, { from, to }, arrow) {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const toward = (dot, distance, turn = 0) =>
    [dot.x + distance * Math.cos(angle + turn), dot.y + distance * Math.sin(angle + turn)];
  const [x, y] = toward(to, -to.r - 1);
  context.moveTo(...toward(from, from.r));
  context.lineTo(x, y);
  if (!arrow) return;
  context.moveTo(...toward({ x, y }, -6, 0.45));
  context.lineTo(x, y);
  context.lineTo(...toward({ x, y }, -6, -0.45));
}

/** Gives labels to the things that matter most, wherever one fits in the frame and covers no other. */
function label(context, { dots, strokes, dimmed, width, height }, hovered, family) {
  const labels = [];
  const rank = (dot) => 1e8 * (dot.node === hovered) + 1e7 * dot.focus + 1e6 * dot.lit + 1e5 * !dot.faded + dot.node.lines.length;
  const named = dots.toSorted((a, b) => rank(b) - rank(a)).slice(0, MOST_LABELS);
  const taken = named.map(({ x, y, r }) => ({ x: x - r, y: y - r, w: 2 * r, h: 2 * r }));
  const place = (text, font, quiet, spots) => {
    context.font = `${font} ${family}`;
    const [w, h] = [context.measureText(text).width, LINE_HEIGHT];
    const free = ([x, y]) => x >= 2 && x + w <= width - 2 && y >= 0 && y + h <= height &&
      !taken.some((box) => x < box.x + box.w + 2 && box.x < x + w + 2 && y < box.y + box.h && box.y < y + h);
    const spot = spots(w, h).find(free);
    if (!spot) return;
    labels.push({ text, font: context.font, quiet, x: spot[0], y: spot[1], w, h });
    taken.push(labels.at(-1));
  };
  const name = ({ node, x, y, r, faded, lit, focus }) => {
    const text = node === hovered ? node.name.slice(0, 80) : shorten(node.name);
    const gap = r + (focus ? 6 : 3);
    place(text, focus || node.lines.length > 5 ? "600 13px" : "12px", faded || (dimmed && !lit), (w, h) => {
      const centred = Math.max(2, Math.min(x - w / 2, width - w - 3));
      return [[centred, y + gap], [centred, y - gap - h], [x + gap, y - h / 2], [x - gap - w, y - h / 2]];
    });
  };
  named.filter((dot) => dot.lit || dot.node === hovered).forEach(name);
  const told = strokes.filter(({ fact, lit, status }) => fact && (fact === hovered || (lit && status !== "deprecated")));
  for (const { fact, from, to } of told.slice(0, MOST_LABELS)) {
    const [x, y] = [(from.x + to.x) / 2, (from.y + to.y) / 2];
    place(shorten(predicateOf(fact)), "italic 11px", true, (w, h) => [[x - w / 2, y - h / 2]]);
  }
  named.filter((dot) => !dot.lit && dot.node !== hovered).forEach(name);
  return labels;
}
