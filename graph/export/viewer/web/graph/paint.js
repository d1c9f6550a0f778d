// Paints a scene as it stands at one instant. Dots and labels keep their size at any zoom.
import { predicateOf } from "../labels.js";

const COMMUNITY_COLOURS = 8;
const MOST_LABELS = 80;
const MOST_ARROWS = 600;
const LABEL_CHARACTERS = 26;
const SMALLEST_CIRCLE = 2.5; // a smaller dot is a square
const LINE_HEIGHT = 15;

const LINE_STYLES = {
  mention: { alpha: 0.22, width: 1, dash: [] },
  deprecated: { alpha: 0.45, width: 1.2, dash: [5, 4] },
  disputed: { alpha: 0.9, width: 2, dash: [2, 3] },
  current: { alpha: 0.8, width: 1.6, dash: [] },
};

const COLOURS = Array.from({ length: COMMUNITY_COLOURS }, (_, i) => `--c${i}`);

const colourOf = ({ community }) => COLOURS[community % COMMUNITY_COLOURS] ?? "--muted";

/** Cuts a long name at its end, or a path at its start. */
function shorten(text) {
  if (text.length <= LABEL_CHARACTERS) return text;
  const file = /^\S+(\/[^\s/]+)$/.exec(text)?.[1];
  const letters = [...(file ? `…${file}` : text)];
  return letters.length > LABEL_CHARACTERS ? `${letters.slice(0, LABEL_CHARACTERS - 1).join("")}…` : letters.join("");
}

function statusOf({ fact, since, until }, instant) {
  if (until <= Math.max(since, instant)) return "deprecated";
  if (instant < since) return "upcoming";
  if (!fact) return "mention";
  return fact.status === "disputed" ? "disputed" : "current";
}

/** Works out the dots and strokes that are in the frame. A node stands as the liveliest of its lines. */
export function compose(scene, { instant, transform, width, height, focus, lit }) {
  const dots = new Map();
  const scale = Math.min(1, Math.max(0.3, 1.3 * transform.k));
  const dotOf = (node) => {
    let dot = dots.get(node);
    if (dot) return dot;
    const r = scale * Math.min(15, 3 + 2.2 * Math.sqrt(node.lines.length));
    const x = transform.applyX(node.x);
    const y = transform.applyY(node.y);
    const inside = x > -r && x < width + r && y > -r && y < height + r;
    dot = { node, x, y, r, inside, faded: true, lit: node.key === focus, focus: node.key === focus };
    dots.set(node, dot);
    return dot;
  };
  const strokes = [];
  for (const line of scene.lines()) {
    const status = statusOf(line, instant);
    if (status === "upcoming") continue;
    const from = dotOf(line.source);
    const to = dotOf(line.target);
    const stroke = { fact: line.fact, status, from, to, lit: from.focus || to.focus || lit.has(line.fact?.id) };
    if (status !== "deprecated") from.faded = to.faded = false;
    if (stroke.lit) from.lit = to.lit = true;
    if (from.inside || to.inside || stroke.lit) strokes.push(stroke);
  }
  if (scene.nodes.has(focus)) dotOf(scene.nodes.get(focus)).faded = false;
  const dimmed = scene.nodes.has(focus) || strokes.some((stroke) => stroke.lit);
  return { dots: [...dots.values()].filter((dot) => dot.inside), strokes, dimmed, width, height };
}

/** Paints what compose gave. */
export function paint(context, picture, hovered) {
  const theme = getComputedStyle(document.documentElement);
  const colour = (name) => theme.getPropertyValue(name);
  const dimming = (thing) => (picture.dimmed && !thing.lit ? 0.35 : 1);
  context.clearRect(0, 0, picture.width, picture.height);
  paintStrokes(context, picture.strokes, colour, dimming);
  paintDots(context, picture.dots, colour, dimming);

  picture.labels = label(context, picture, hovered, theme.fontFamily);
  Object.assign(context, { strokeStyle: colour("--page"), lineWidth: 4, lineJoin: "round", textBaseline: "top" });
  for (const { text, font, quiet, x, y } of picture.labels) {
    Object.assign(context, { font, fillStyle: colour(quiet ? "--muted" : "--text") });
    context.strokeText(text, x, y + 1);
    context.fillText(text, x, y + 1);
  }
}

/** Gathers the things that look alike, so that each look is set once. That is what keeps thousands quick. */
const alikeIn = (things, colourName, look) =>
  [...Map.groupBy(things, colourName).values()].flatMap((some) => [...Map.groupBy(some, look).values()]);

function paintStrokes(context, strokes, colour, dimming) {
  const inkOf = ({ fact, from }) => (fact ? colourOf(from.node) : "--muted");
  for (const alike of alikeIn(strokes, inkOf, ({ status, lit }) => (lit ? `lit ${status}` : status))) {
    const [first] = alike;
    const { alpha, width, dash } = LINE_STYLES[first.status];
    const thin = strokes.length > MOST_ARROWS && !first.lit;
    Object.assign(context, { strokeStyle: colour(inkOf(first)), globalAlpha: alpha * dimming(first) });
    context.lineWidth = thin ? 0.4 : width;
    context.setLineDash(thin ? [] : dash);
    context.beginPath();
    for (const { from, to } of alike) {
      if (first.fact && !thin) traceArrow(context, from, to);
      else traceLine(context, from, to);
    }
    context.stroke();
  }
  context.setLineDash([]);
}

function paintDots(context, dots, colour, dimming) {
  const circle = (x, y, r) => {
    context.beginPath();
    context.arc(x, y, r, 0, 2 * Math.PI);
  };
  for (const alike of alikeIn(
    dots,
    ({ node }) => colourOf(node),
    ({ lit, faded }) => 2 * lit + faded,
  )) {
    const [first] = alike;
    context.fillStyle = colour(colourOf(first.node));
    context.globalAlpha = (first.faded ? 0.4 : 1) * dimming(first);
    for (const { x, y, r } of alike) {
      if (r < SMALLEST_CIRCLE) {
        context.fillRect(x - r, y - r, 2 * r, 2 * r);
      } else {
        circle(x, y, r);
        context.fill();
      }
    }
  }
  Object.assign(context, { strokeStyle: colour("--accent"), globalAlpha: 1, lineWidth: 2 });
  for (const { x, y, r } of dots.filter((dot) => dot.focus)) {
    circle(x, y, r + 3);
    context.stroke();
  }
}

function traceLine(context, from, to) {
  context.moveTo(from.x, from.y);
  context.lineTo(to.x, to.y);
}

function traceArrow(context, from, to) {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const toward = (dot, distance, turn = 0) => [
    dot.x + distance * Math.cos(angle + turn),
    dot.y + distance * Math.sin(angle + turn),
  ];
  const [x, y] = toward(to, -to.r - 1);
  context.moveTo(...toward(from, from.r));
  context.lineTo(x, y);
  context.moveTo(...toward({ x, y }, -6, 0.45));
  context.lineTo(x, y);
  context.lineTo(...toward({ x, y }, -6, -0.45));
}

/** Gives labels to the things that matter most, wherever one fits in the frame and covers no other. */
function label(context, { dots, strokes, dimmed, width, height }, hovered, family) {
  const labels = [];
  const rank = ({ node, focus, lit, faded }) =>
    1e8 * (node === hovered) + 1e7 * focus + 1e6 * lit + 1e5 * !faded + node.lines.length;
  const least = Float64Array.from(dots, rank).sort().at(-MOST_LABELS) ?? 0; // quicker than to sort the dots
  const named = dots
    .filter((dot) => rank(dot) >= least)
    .sort((a, b) => rank(b) - rank(a))
    .slice(0, MOST_LABELS);
  const taken = named.map(({ x, y, r }) => ({ x: x - r, y: y - r, w: 2 * r, h: 2 * r }));
  const place = (text, font, quiet, spots) => {
    context.font = `${font} ${family}`;
    const [w, h] = [context.measureText(text).width, LINE_HEIGHT];
    const free = ([x, y]) =>
      x >= 2 &&
      x + w <= width - 2 &&
      y >= 0 &&
      y + h <= height &&
      !taken.some((box) => x < box.x + box.w + 2 && box.x < x + w + 2 && y < box.y + box.h && box.y < y + h);
    const spot = spots(w, h).find(free);
    if (!spot) return;
    labels.push({ text, font: context.font, quiet, x: spot[0], y: spot[1], w, h });
    taken.push(labels.at(-1));
  };
  const name = ({ node, x, y, r, faded, lit, focus }) => {
    const text = node === hovered ? node.name.slice(0, 80) : shorten(node.name);
    const gap = r + (focus ? 6 : 3);
    place(
      text,
      focus || (node.lines.length > 5 && !dimmed) ? "600 13px" : "12px",
      faded || (dimmed && !lit),
      (w, h) => {
        const centred = Math.max(2, Math.min(x - w / 2, width - w - 3));
        return [
          [centred, y + gap],
          [centred, y - gap - h],
          [x + gap, y - h / 2],
          [x - gap - w, y - h / 2],
        ];
      },
    );
  };
  named.filter((dot) => dot.lit || dot.node === hovered).forEach(name);
  const told = strokes.filter(
    ({ fact, lit, status }) => fact && (fact === hovered || (lit && status !== "deprecated")),
  );
  for (const { fact, from, to } of told.slice(0, MOST_LABELS)) {
    const [x, y] = [(from.x + to.x) / 2, (from.y + to.y) / 2];
    place(shorten(predicateOf(fact)), "italic 11px", true, (w, h) => [[x - w / 2, y - h / 2]]);
  }
  named.filter((dot) => !dot.lit && dot.node !== hovered).forEach(name);
  return labels;
}
