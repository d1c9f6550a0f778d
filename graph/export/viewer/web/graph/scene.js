// Holds the part of the graph that is drawn.
import { joinsNames, subjectOf } from "../labels.js";
import { endOf, startOf } from "../time.js";

export class Scene {
  nodes = new Map(); // by key
  facts = new Map(); // lines, by the fact's id
  mentions = new Map(); // lines between names that passages have together
  #places;

  /** Starts a scene in which the nodes of an earlier one keep their places. */
  constructor(earlier) {
    this.#places = earlier?.nodes ?? new Map();
  }

  /** Takes in more of the graph, and returns the nodes that have no place yet. */
  add({ facts = [], mentions = [], entities = [] }) {
    const known = new Map(entities.map((entity) => [entity.key, entity]));
    const fresh = [];
    const node = (key, name) => {
      if (!this.nodes.has(key)) {
        const { x, y } = this.#places.get(key) ?? {};
        const { names: [shown] = [name], community } = known.get(key) ?? {};
        this.nodes.set(key, { key, name: shown, community, x, y, lines: [] });
        if (x === undefined) fresh.push(this.nodes.get(key));
      }
      return this.nodes.get(key);
    };
    const join = (lines, id, line) => {
      if (lines.has(id) || line.source === line.target) return;
      lines.set(id, line);
      for (const end of [line.source, line.target]) end.lines.push(line);
      const community = line.source.community ?? line.target.community;
      for (const end of [line.source, line.target]) end.community ??= community;
    };
    for (const fact of facts.filter(joinsNames)) {
      const [source, target] = [node(fact.subject_key, subjectOf(fact)), node(fact.object_key, fact.object)];
      join(this.facts, fact.id, { source, target, fact, since: startOf(fact), until: endOf(fact) });
    }
    for (const {
      between: [a, b],
      since,
    } of mentions) {
      join(this.mentions, [a, b].sort().join(), {
        source: node(a),
        target: node(b),
        since: Date.parse(since),
        until: Infinity,
      });
    }
    return fresh;
  }

  lines() {
    return [...this.mentions.values(), ...this.facts.values()];
  }

  hubs() {
    return [...this.nodes.values()].sort((a, b) => b.lines.length - a.lines.length);
  }
}

export const otherEnd = (line, node) => (line.source === node ? line.target : line.source);
