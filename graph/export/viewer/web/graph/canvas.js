// Shows the graph, and lets a pointer, a finger or the keyboard move it.
import { byId, counted } from "../dom.js";
import { go, validTime } from "../state.js";
import { arrange } from "./layout.js";
import { compose, paint } from "./paint.js";
import { otherEnd, Scene } from "./scene.js";

const SEEN_WHOLE = 80; // nodes; in a larger graph, the frame closes in on what was chosen
const FRAME_BUDGET_MILLISECONDS = 30;
const MOVES = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const canvas = byId("graph");
const surface = d3.select(canvas);
const zoom = d3.zoom().scaleExtent([0.02, 4]).clickDistance(5);

let scene = new Scene();
let opening;
let emphasis = { lit: new Set() };
let step; // of the layout, while it is unfinished
let following = true; // the frame fits itself until the reader moves it
let hovered;
let frame;

/** Draws an overview, with whatever was added since it was last another, and then what one view adds. */
export function draw(overview, { focus, lit = [], ...more }) {
  let fresh = [];
  if (overview.key !== opening) {
    [scene, opening] = [new Scene(scene), overview.key];
    fresh = scene.add(overview);
  }
  fresh = fresh.concat(scene.add(more));
  if (fresh.length > 0) {
    const next = arrange(scene, fresh, Math.min(2, canvas.clientWidth / canvas.clientHeight));
    const unfinished = step;
    step = () => [unfinished?.(), next()].some(Boolean);
  }
  following ||= fresh.length > 0 || focus !== emphasis.focus;
  emphasis = { focus, lit: new Set(lit.map((fact) => fact.id)) };
  showMoment();
}

export const drawnHubs = () => scene.hubs();

export function showMoment() {
  const instant = validTime();
  const holding = [...scene.facts.values()].filter(({ since, until }) => since <= instant && instant < until).length;
  const facts = `${counted(scene.facts.size, "fact")} drawn, ${holding.toLocaleString("en")} true at this time`;
  byId("count").textContent = `${counted(scene.nodes.size, "name")} · ${facts}`;
  repaint();
}

export function repaint() {
  frame ??= requestAnimationFrame(() => {
    const deadline = performance.now() + FRAME_BUDGET_MILLISECONDS;
    while (step && performance.now() < deadline) if (!step()) step = undefined;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (width > 0) {
      if (following) frameNodes(chosenNodes(), width, height);
      const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
      if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
      const context = canvas.getContext("2d");
      context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
      canvas.picture = compose(scene, {
        ...emphasis,
        instant: validTime(),
        transform: d3.zoomTransform(canvas),
        width,
        height,
      });
      paint(context, canvas.picture, hovered);
    }
    frame = undefined;
    canvas.ariaBusy = `${Boolean(step)}`;
    if (step) repaint();
  });
}

function chosenNodes() {
  const centre = scene.nodes.get(emphasis.focus);
  const lines = [...emphasis.lit].map((id) => scene.facts.get(id)).filter(Boolean);
  const chosen = centre
    ? [centre, ...centre.lines.map((line) => otherEnd(line, centre))]
    : lines.flatMap((line) => [line.source, line.target]);
  const roomy = scene.nodes.size <= SEEN_WHOLE && canvas.clientWidth > 600;
  return roomy || chosen.length === 0 ? [...scene.nodes.values()] : chosen;
}

function frameNodes(nodes, width, height) {
  if (nodes.length === 0) return;
  const [[left, right], [top, bottom]] = ["x", "y"].map((axis) =>
    nodes.reduce(([min, max], node) => [Math.min(min, node[axis]), Math.max(max, node[axis])], [Infinity, -Infinity]),
  );
  const margin = Math.min(160, width / 5);
  const k = Math.min(1.5, (width - margin) / (right - left + 1), (height - 90) / (bottom - top + 1));
  const centred = d3.zoomIdentity.translate(width / 2, height / 2).scale(k);
  surface.call(zoom.transform, centred.translate(-(left + right) / 2, -(top + bottom) / 2));
}

function move(how, ...by) {
  following = false;
  surface.call(how, ...by);
}

export const zoomBy = (factor) => move(zoom.scaleBy, factor);

export function fit() {
  following = false;
  frameNodes([...scene.nodes.values()], canvas.clientWidth, canvas.clientHeight);
}

function distanceToStroke(x, y, { from, to }) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const along = Math.min(1, Math.max(0, ((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy)));
  return Math.hypot(x - from.x - along * dx, y - from.y - along * dy);
}

/** Returns the node or the fact under the pointer. */
function pointedAt({ offsetX: x, offsetY: y }) {
  const nearest = (things, reach, distance) =>
    things.reduce((best, thing) => (distance(thing) < (best ? distance(best) : reach) ? thing : best), undefined);
  const { dots = [], strokes = [] } = canvas.picture ?? {};
  return (
    nearest(dots, 10, (dot) => Math.hypot(dot.x - x, dot.y - y) - dot.r)?.node ??
    nearest(
      strokes.filter(({ fact }) => fact),
      5,
      (stroke) => distanceToStroke(x, y, stroke),
    )?.fact
  );
}

surface.call(
  zoom.on("zoom", ({ sourceEvent }) => {
    if (sourceEvent) following = false;
    repaint();
  }),
);
canvas.onclick = (event) => {
  const thing = pointedAt(event);
  if (thing) go(thing.lines ? { entity: thing.name } : { fact: thing.id });
};
canvas.onpointermove = (event) => {
  const thing = event.buttons === 0 ? pointedAt(event) : undefined;
  if (thing === hovered) return;
  hovered = thing;
  canvas.style.cursor = thing ? "pointer" : "";
  repaint();
};
canvas.onkeydown = (event) => {
  if (!Object.hasOwn(MOVES, event.key)) return;
  event.preventDefault();
  move(zoom.translateBy, ...MOVES[event.key].map((direction) => (60 * direction) / d3.zoomTransform(canvas).k));
};
byId("zoom-in").onclick = () => zoomBy(1.5);
byId("zoom-out").onclick = () => zoomBy(1 / 1.5);
byId("fit").onclick = fit;
new ResizeObserver(repaint).observe(canvas);
