// Finds places for new nodes. Those that have one stay there, unless they are the fewer.
import { otherEnd } from "./scene.js";

const SPACING = 80;
const REACH = 6 * SPACING; // in a small graph, nodes further apart do not push each other
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Sets each new node beside a neighbour, and each new part of the graph further out on a spiral. */
function seed(scene, fresh) {
  let placed = scene.nodes.size - fresh.length;
  const put = (node, centre, radius) => {
    const angle = GOLDEN_ANGLE * placed++;
    Object.assign(node, { x: centre.x + radius * Math.cos(angle), y: centre.y + radius * Math.sin(angle) });
  };
  const spread = (queue) => {
    for (const node of queue) {
      const unplaced = new Set(node.lines.map((line) => otherEnd(line, node)).filter(({ x }) => x === undefined));
      const away = SPACING / 2 / (Math.hypot(node.x, node.y) || 1);
      for (const [i, other] of [...unplaced].entries()) {
        put(other, { x: node.x * (1 + away), y: node.y * (1 + away) }, (SPACING / 2) * Math.sqrt(i + 2));
        queue.push(other);
      }
    }
  };
  spread([...scene.nodes.values()].filter(({ x }) => x !== undefined));
  for (const node of fresh.toSorted((a, b) => b.lines.length - a.lines.length)) {
    if (node.x !== undefined) continue;
    put(node, { x: 0, y: 0 }, 0.6 * SPACING * Math.sqrt(placed));
    spread([node]);
  }
}

/** Returns the nodes that push some others, and so all that a small addition to a large graph has to reckon with. */
function near(scene, some) {
  const cell = ({ x, y }, dx = 0, dy = 0) => `${Math.floor(x / REACH) + dx} ${Math.floor(y / REACH) + dy}`;
  const cells = new Set(some.flatMap((node) => [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dy) => cell(node, dx, dy)))));
  return [...scene.nodes.values()].filter((node) => cells.has(cell(node)));
}

/** Starts to arrange a scene for a frame of some proportions. It returns a step, which says whether more are needed. */
export function arrange(scene, fresh, aspect) {
  seed(scene, fresh);
  const moving = new Set(fresh.length > scene.nodes.size / 2 ? scene.nodes.values() : fresh);
  const lines = scene.lines().filter((line) => moving.has(line.source) || moving.has(line.target));
  const nodes = [...new Set([...near(scene, [...moving]), ...lines.flatMap((line) => [line.source, line.target])])];
  for (const node of nodes) Object.assign(node, moving.has(node) ? { fx: null, fy: null } : { fx: node.x, fy: node.y });

  const large = moving.size > 500;
  const gravity = moving.size === scene.nodes.size ? 0.07 : 0.005;
  const crowd = ({ source, target }) => Math.sqrt(Math.max(source.lines.length, target.lines.length));
  const simulation = d3
    .forceSimulation(nodes)
    .stop()
    .alphaDecay(large ? 0.1 : 0.025)
    .force(
      "lines",
      d3.forceLink(lines).distance((line) => 0.7 * SPACING + 12 * crowd(line)),
    )
    .force(
      "apart",
      d3
        .forceManyBody()
        .strength(-420)
        .distanceMax(large ? Infinity : REACH)
        .theta(large ? 1.4 : 0.9),
    )
    .force("labels", large ? null : d3.forceCollide(0.45 * SPACING))
    .force("x", d3.forceX().strength(gravity / aspect))
    .force("y", d3.forceY().strength(gravity * aspect));
  return () => simulation.tick().alpha() > 0.01;
}
