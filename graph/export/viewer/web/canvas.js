// Draws the graph.
import { byId } from "./dom.js";
import { predicateOf } from "./model.js";
import { go } from "./state.js";
import { statusAt } from "./time.js";

const COMMUNITY_COLOURS = 8;

const cy = cytoscape({ container: byId("graph"), minZoom: 0.15, maxZoom: 1.8, autounselectify: true });

export function colourOf({ community }) {
  return community === undefined ? "--muted" : `--c${community % COMMUNITY_COLOURS}`;
}

export function paint() {
  const theme = getComputedStyle(document.documentElement);
  const colour = (name) => theme.getPropertyValue(name);
  const own = (element) => colour(element.data("colour"));
  const accent = colour("--accent");
  const text = {
    "font-family": theme.fontFamily, "color": colour("--text"), "min-zoomed-font-size": 5,
    "text-outline-color": colour("--page"), "text-outline-width": 2.5,
  };
  const rules = {
    "node": {
      ...text, "label": "data(name)", "font-size": 17, "text-valign": "bottom", "text-margin-y": 4,
      "text-wrap": "ellipsis", "text-max-width": 190, "width": "data(size)", "height": "data(size)",
      "background-color": own, "border-width": 2, "border-color": colour("--page"),
    },
    "node[size > 32]": { "font-size": 19, "font-weight": "bold" },
    "edge": {
      ...text, "font-size": 13, "text-rotation": "autorotate", "width": 2, "opacity": 0.7, "curve-style": "bezier",
      "line-color": own, "target-arrow-color": own, "target-arrow-shape": "triangle", "arrow-scale": 0.8,
    },
    "edge.lit, edge.hovered": { "label": "data(name)", "width": 2.6, "opacity": 1 },
    "edge.walked": { "line-color": accent, "target-arrow-color": accent, "width": 4 },
    "node.walked": { "border-color": accent, "border-width": 4 },
    "edge[status = 'disputed']": { "line-style": "dotted" },
    "edge[status = 'deprecated']": { "line-style": "dashed" },
    "[status = 'deprecated']": { "opacity": 0.45 },
    ".dimmed": { "opacity": 0.5 },
    ".dimmed[status = 'deprecated']": { "opacity": 0.22 },
    "[status = 'upcoming']": { "visibility": "hidden" },
    ".walked[status = 'upcoming']": { "visibility": "visible", "opacity": 0.35 },
  };
  cy.style(Object.entries(rules).map(([selector, style]) => ({ selector, style })));
}

/** Makes the drawing match a model. What was drawn before stays in its place. */
export function draw(model) {
  const placed = new Map(cy.nodes().map((node) => [node.data("name"), { ...node.position() }]));
  const nodes = model.entities.map((entity, i) => {
    const size = Math.min(56, 9 + 11 * Math.sqrt(entity.facts.size));
    const data = { id: entity.id, name: entity.name, colour: colourOf(entity), size };
    const spiral = { x: 50 * Math.sqrt(i) * Math.cos(i / 3), y: 50 * Math.sqrt(i) * Math.sin(i / 3) };
    return { data, position: placed.get(entity.name) ?? spiral };
  });
  const edges = [...model.facts.values()].map((fact) => {
    const [from, to] = model.ends(fact);
    const ends = { source: from.id, target: to.id };
    return { data: { id: fact.id, ...ends, name: predicateOf(fact), colour: colourOf(from), fact } };
  });
  cy.elements().remove();
  cy.add([...nodes, ...edges]);
  const settled = cy.nodes().filter((node) => placed.has(node.data("name")));
  if (settled.length < nodes.length) arrange(settled.length > nodes.length / 2 ? settled : cy.collection());
}

function arrange(settled) {
  settled.lock();
  const springs = cy.edges().filter((edge) => edge.same(edge.parallelEdges().first()));
  cy.nodes().union(springs).layout({
    name: "cose", animate: false, fit: false, numIter: 600,
    nodeRepulsion: () => 60_000, idealEdgeLength: () => 65, edgeElasticity: () => 45, gravity: 1,
  }).run();
  settled.unlock();
  if (settled.empty()) pack();
  fit();
}

/** Sets the unconnected parts of the graph in rows that have the proportions of the frame. */
function pack() {
  const gap = 30;
  cy.nodes().positions((node) => ({ x: 1.3 * node.position("x"), y: node.position("y") })); // labels are wide
  const parts = cy.elements().components().map((part) => ({ nodes: part.nodes(), box: part.nodes().boundingBox() }));
  const area = parts.reduce((sum, { box }) => sum + (box.w + gap) * (box.h + gap), 0);
  const width = 1.25 * Math.sqrt((area * cy.width()) / cy.height());
  let [x, y, bottom] = [0, 0, 0];
  for (const { nodes, box } of parts.sort((a, b) => b.box.h - a.box.h)) {
    if (x > 0 && x + box.w > width) [x, y] = [0, bottom + gap];
    nodes.shift({ x: x - box.x1, y: y - box.y1 });
    [x, bottom] = [x + box.w + gap, Math.max(bottom, y + box.h)];
  }
}

export const fit = () => cy.fit(undefined, 36);

/** Shows each fact as it stands at an instant. An entity stands as the liveliest of its facts. */
export function showTime(instant) {
  cy.batch(() => {
    cy.edges().forEach((edge) => void edge.data("status", statusAt(edge.data("fact"), instant)));
    cy.nodes().forEach((node) => {
      const statuses = node.connectedEdges().map((edge) => edge.data("status"));
      const status = ["current", "disputed", "deprecated"].find((candidate) => statuses.includes(candidate));
      node.data("status", status ?? "upcoming");
    });
  });
}

/** Brings some facts forward, and marks those that were walked. Given none, it shows all alike. */
export function light(facts, walked) {
  const withEnds = (some) => {
    const edges = cy.collection(some.flatMap((fact) => cy.getElementById(fact.id).toArray()));
    return edges.union(edges.connectedNodes());
  };
  cy.batch(() => {
    cy.elements().removeClass("lit walked dimmed");
    const lit = withEnds([...facts, ...walked]).addClass("lit");
    withEnds(walked).addClass("walked");
    if (lit.nonempty()) cy.elements().difference(lit).addClass("dimmed");
  });
}

cy.on("resize", fit);
cy.on("tap", "node", ({ target }) => go({ entity: target.data("name") }));
cy.on("tap", "edge", ({ target }) => go({ fact: target.id() }));
cy.on("tap", ({ target }) => target === cy && go({}));
cy.on("mouseover mouseout", "edge", ({ target, type }) => target.toggleClass("hovered", type === "mouseover"));
