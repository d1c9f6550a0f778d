// Holds a set of facts and the entities that they join.

export const predicateOf = (fact) => fact.predicate.replaceAll("_", " ");

export function sentence(fact) {
  const qualifiers = (fact.role ? ` as ${fact.role}` : "") + (fact.context ? ` (${fact.context})` : "");
  return `${fact.subject} ${predicateOf(fact)} ${fact.object}${qualifiers}`;
}

export class Model {
  facts = new Map();
  entities = [];
  #spellings = new Map();

  /** Takes in more of the graph. An entity that is already here keeps its community, and so its colour. */
  add({ facts, entities = [] }) {
    for (const { names, community } of entities) this.#declare(names, community);
    for (const fact of facts) {
      this.facts.set(fact.id, fact);
      for (const name of [fact.subject, fact.object]) this.#declare([name]).facts.set(fact.id, fact);
    }
    return this;
  }

  #declare(names, community) {
    let entity = names.map((name) => this.entity(name)).find(Boolean);
    if (!entity) {
      entity = { id: `entity ${this.entities.length}`, name: names[0], names, facts: new Map() };
      this.entities.push(entity);
    }
    entity.community ??= community;
    for (const name of names) this.#spellings.set(name.toLowerCase(), entity);
    return entity;
  }

  entity(name) {
    return this.#spellings.get(name.toLowerCase());
  }

  ends(fact) {
    return [this.entity(fact.subject), this.entity(fact.object)];
  }

  factsOf(name) {
    return [...(this.entity(name)?.facts.values() ?? [])];
  }

  hubs() {
    return this.entities.toSorted((a, b) => b.facts.size - a.facts.size);
  }
}
