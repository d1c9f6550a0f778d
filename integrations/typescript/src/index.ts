import { type Params, Transport } from "./transport.ts";
import type * as api from "./types.ts";

export { type Options, type Params, YoreError } from "./transport.ts";
export type * from "./types.ts";

const pageSize = 1000;

/** A client of a running `yore serve`. */
export class Yore extends Transport {
  /** Saves text, an episode, or many episodes in one request. */
  remember(said: string | api.Episode | readonly api.Episode[]): Promise<api.Receipt> {
    return this.post("/v1/episodes", typeof said === "string" ? { text: said } : said);
  }

  /** Finds the facts and passages that answer a query, the best first. */
  async recall(query: string, options?: api.Question): Promise<api.Result[]> {
    return (await this.post<{ results: api.Result[] }>("/v1/recall", { query, ...options })).results;
  }

  /** Gives the briefing for the start of a session. */
  async context(options?: api.View & { budget?: number }): Promise<string> {
    return (await this.get<{ text: string }>("/v1/context", { ...options })).text;
  }

  /** Lists what holds; with `all`, past and upcoming facts too. */
  facts(entity?: string, options?: api.View & { predicate?: string; all?: boolean }): AsyncGenerator<api.Fact> {
    return this.#pages("/v1/facts", { entity, ...options });
  }

  /** Lists an entity's timeline, the oldest first. */
  history(entity: string, options?: api.View & { predicate?: string }): AsyncGenerator<api.Fact> {
    return this.#pages("/v1/history", { entity, ...options });
  }

  /** Lists the facts within `depth` steps of an entity. */
  neighbors(entity: string, options?: api.View & { depth?: number }): AsyncGenerator<api.Fact> {
    return this.#pages("/v1/neighbors", { entity, ...options });
  }

  /** Gives the facts that link two entities, in order. */
  async path(from: string, to: string, view?: api.View): Promise<api.Fact[]> {
    return (await this.get<{ facts: api.Fact[] }>("/v1/path", { from, to, ...view })).facts;
  }

  /** Tells what changed between two times; `to` is now by default. */
  diff(from: api.Time, to?: api.Time, options?: api.Scoped): Promise<api.Difference> {
    return this.get("/v1/diff", { from, to, ...options });
  }

  /** Gives the evidence for a fact, and what ended it. */
  why(id: string, view?: api.View): Promise<api.Explanation> {
    return this.get("/v1/why", { id, ...view });
  }

  /** Gives a result in its surroundings, or with `full` its whole episode. */
  show(id: string, options?: api.View & { full?: boolean }): Promise<api.Excerpt> {
    return this.get("/v1/show", { id, ...options });
  }

  /** Counts what is in view. */
  stats(view?: api.View): Promise<api.Stats> {
    return this.get("/v1/stats", { ...view });
  }

  /** Says that a fact or an episode was wrong. */
  retract(id: string, options?: api.Scoped): Promise<api.Correction> {
    return this.post("/v1/retract", { id, ...options });
  }

  /** Undoes a retraction. */
  restore(id: string, options?: api.Scoped): Promise<api.Correction> {
    return this.post("/v1/restore", { id, ...options });
  }

  /** Replaces the object of a fact that was wrong. */
  correct(id: string, value: string, options?: api.Scoped): Promise<api.Correction> {
    return this.post("/v1/correct", { id, value, ...options });
  }

  async *#pages(path: string, params: Params): AsyncGenerator<api.Fact> {
    let cursor: string | undefined;
    do {
      const page = await this.get<{ facts: api.Fact[]; next?: string }>(path, { ...params, limit: pageSize, cursor });
      yield* page.facts;
      cursor = page.next;
    } while (cursor);
  }
}
