// Answers the page's questions from what is inside an exported file, in the forms in which the server answers them.
import { joinsNames, triple } from "./labels.js";
import { knownTime, validTime } from "./state.js";
import { endOf, holds, latestFirst, startOf } from "./time.js";
import { finder } from "./words.js";

const SURROUNDINGS = 2;

const keysOf = (fact) => [fact.subject_key, fact.object_key];
const isKnown = (fact) => knownTime() === Infinity || Date.parse(fact.recorded_at) <= knownTime();
const wasSaid = ({ at }) => Date.parse(at) <= validTime();

function indexBy(items, keys) {
  const pairs = items.flatMap((item) => [...new Set(keys(item))].map((key) => ({ key, item })));
  const index = Map.groupBy(pairs, ({ key }) => key);
  return (key) => index.get(key)?.map(({ item }) => item) ?? [];
}

export class Archive {
  writable = false;
  #data;
  #facts;
  #receipts;
  #entities;
  #named;
  #factsOf;
  #mentionsOf;

  constructor(data) {
    this.#data = data;
    this.#facts = data.receipts.map(({ fact }) => fact);
    this.#receipts = new Map(data.receipts.map((receipt) => [receipt.fact.id, receipt]));
    this.#entities = new Map(data.entities.map((entity) => [entity.key, entity]));
    this.#named = indexBy(data.entities, ({ key, names }) =>
      [...names, ...(data.aliases[key] ?? [])].map((name) => name.toLowerCase()),
    );
    this.#factsOf = indexBy(this.#facts, keysOf);
    this.#mentionsOf = indexBy(data.mentions, ({ between }) => between);
    this.hasPassages = data.has_passages;
  }

  refresh() {}

  date(text) {
    throw new Error(`“${text}” is not a date that this file can read: write it as 2025, 2025-03 or 2025-03-09.`);
  }

  scopes = () => this.#data.scopes;
  log = (limit) => this.#data.log.filter(wasSaid).slice(0, limit);
  wholeLog = (limit) => this.#data.log.slice(0, limit);
  history = (name) => this.#factsOf(this.#keyOf(name)).filter(isKnown);
  #keyOf = (name) => this.#named(name.toLowerCase())[0]?.key;

  latest({ kind, ended }, limit) {
    if (ended) return this.between(ended, -Infinity, validTime(), limit);
    return this.#latest((fact) => holds(fact, validTime()) && (!kind || fact.kind === kind), startOf, limit);
  }

  between(ended, from, to, limit) {
    const when = ended ? endOf : startOf;
    return this.#latest((fact) => startOf(fact) < endOf(fact) && from <= when(fact) && when(fact) <= to, when, limit);
  }

  #latest(chosen, when, limit) {
    const facts = this.#facts.filter((fact) => isKnown(fact) && chosen(fact)).sort((a, b) => (a.id < b.id ? -1 : 1));
    return { facts: facts.sort(latestFirst(when)).slice(0, limit), total: facts.length };
  }

  overview(around, limit) {
    const centre = around && this.#keyOf(around);
    const part = around ? this.#around(centre, limit) : this.#opening(limit);
    const keys = new Set([centre, ...part.facts.flatMap(keysOf), ...part.mentions.flatMap(({ between }) => between)]);
    const entities = [...keys].map((key) => this.#entities.get(key)).filter(Boolean);
    const alias = this.#data.aliases[centre]?.some((name) => name.toLowerCase() === around.toLowerCase());
    return { ...part, entities, centre, alias };
  }

  /** Starts from what the server would draw first, and goes on with the rest in the order of the file. */
  #opening(limit) {
    const { opening, mentions: every } = this.#data;
    const lines = [...new Set([...this.#factsBy(opening.facts), ...this.#facts])].filter(joinsNames).filter(isKnown);
    const facts = lines.slice(0, limit);
    const mentions =
      limit > opening.limit
        ? [...opening.mentions, ...every].slice(0, 3 * limit)
        : opening.mentions.slice(0, 2 * limit);
    return { facts, mentions, partial: facts.length < lines.length || mentions.length < every.length };
  }

  #around(centre, limit) {
    const [reached, facts] = [new Set([centre]), new Set()];
    for (const key of reached) {
      if (facts.size > limit) break;
      for (const fact of this.#factsOf(key).filter(joinsNames).filter(isKnown)) {
        facts.add(fact);
        for (const end of keysOf(fact)) reached.add(end);
      }
    }
    return {
      facts: [...facts].slice(0, limit),
      mentions: this.#mentionsOf(centre).sort((a, b) => b.passages - a.passages),
      partial: facts.size > limit,
    };
  }

  why(id) {
    if (!this.#receipts.has(id)) throw new Error("This file does not hold that fact.");
    return this.#receipts.get(id);
  }

  session(id, whole) {
    const named = (passage) => passage.id === id || passage.episode === id;
    const session = this.#data.sessions.find(({ passages }) => passages.some(named));
    if (!session) throw new Error("This file does not hold that session.");
    const all = session.passages.map((passage) => ({ ...passage, focus: named(passage) }));
    const [first, last] = [all.findIndex(named), all.findLastIndex(named)];
    const passages = whole ? all : all.slice(Math.max(0, first - SURROUNDINGS), last + 1 + SURROUNDINGS);
    const quoted = ({ episode, quote = "" }) => passages.some((p) => p.episode === episode && p.text.includes(quote));
    const gave = (fact) => isKnown(fact) && (whole || fact.sources.some(quoted));
    const kind = all[first].id === id ? "passage" : "episode";
    return {
      ...session,
      kind,
      episode: all[first].episode,
      passages,
      facts: this.#factsBy(session.facts).filter(gave),
    };
  }

  #factsBy = (ids) => ids.map((id) => this.#receipts.get(id)?.fact).filter(Boolean);

  episode(id) {
    return { passages: this.session(id, true).passages.filter(({ episode }) => episode === id) };
  }

  /** Ranks what is there at the time chosen by the words that it shares with the query. The rarer ones count more. */
  search(query, limit, kind) {
    const find = finder(query);
    const facts = kind === "passage" ? [] : this.#facts.filter((fact) => isKnown(fact) && holds(fact, validTime()));
    const passages = this.#data.sessions.flatMap((session) => session.passages).filter(wasSaid);
    const found = [
      ...facts.map((fact) => ({ fact, text: fact.statement ?? triple(fact) })),
      ...passages.map((passage) => ({ ...passage, sources: [passage] })),
    ]
      .map((result) => ({ result, terms: new Set(find(result.text).map(({ term }) => term)) }))
      .filter(({ terms }) => terms.size > 0);
    const having = Map.groupBy(
      found.flatMap(({ terms }) => [...terms]),
      (term) => term,
    );
    const score = ({ terms }) =>
      [...terms].reduce((sum, term) => sum + Math.log(1 + found.length / having.get(term).length), 0);
    return found
      .sort(latestFirst(score))
      .slice(0, limit)
      .map(({ result }) => result);
  }
}
