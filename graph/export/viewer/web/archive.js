// Answers the page's questions from the facts inside an exported file.
import { Model, sentence } from "./model.js";
import { state, validTime } from "./state.js";
import { holds, parseInstant, recordedAt } from "./time.js";

const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const knownBy = () => parseInstant(state.known) ?? Infinity;

export class Archive {
  writable = false;
  #all;

  constructor(data) {
    this.#all = new Model().add(data);
  }

  #known(facts = this.#all.facts) {
    const limit = knownBy();
    return [...facts.values()].filter((fact) => limit === Infinity || recordedAt(fact) <= limit);
  }

  /** Walks outwards, taking a share of each entity's facts so that no hub fills the picture. */
  overview(around, limit) {
    const facts = new Set();
    const reached = new Set();
    const centre = around && this.#all.entity(around);
    for (const origin of around ? [centre].filter(Boolean) : this.#all.hubs()) {
      const queue = new Set([origin]);
      for (const entity of queue) {
        if (facts.size >= limit || reached.has(entity)) continue;
        reached.add(entity);
        for (const fact of this.#known(entity.facts).slice(0, entity === centre ? limit : limit / 5)) {
          if (facts.size < limit) facts.add(fact);
          for (const end of this.#all.ends(fact)) queue.add(end);
        }
      }
    }
    const entities = [...new Set([...facts].flatMap((fact) => this.#all.ends(fact)))];
    return { facts: [...facts], entities, partial: facts.size < this.#known().length };
  }

  why(id) {
    const fact = this.#all.facts.get(id);
    if (!fact) throw new Error(`This file holds no fact with the id ${id}.`);
    return { fact, evidence: fact.sources };
  }

  passages() {
    return [];
  }

  diff(from, to) {
    const gained = (before, after) => this.#known().filter((fact) => !holds(fact, before) && holds(fact, after));
    return { added: gained(from, to), retired: gained(to, from) };
  }

  /** Ranks facts by the words that they share with the query, and then by whether they hold. */
  search(query) {
    const wanted = wordsOf(query);
    const instant = validTime();
    const scored = this.#known().map((fact) => {
      const words = wordsOf(sentence(fact));
      const matches = (want) => words.some((word) => (want.length > 2 ? word.startsWith(want) : word === want));
      return { fact, score: wanted.filter(matches).length };
    });
    return scored
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score || holds(b.fact, instant) - holds(a.fact, instant))
      .slice(0, 12);
  }
}
