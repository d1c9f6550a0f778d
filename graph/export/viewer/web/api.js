// Answers the page's questions from the HTTP API.
import { chosen, state } from "./state.js";
import { iso, through } from "./time.js";

const TOKEN_KEY = "yore-token";

export const hasToken = () => sessionStorage.getItem(TOKEN_KEY) !== null;

// A header cannot carry every character. A token has no odd ones, so the server refuses this one as any wrong one.
export const keepToken = (token) => sessionStorage.setItem(TOKEN_KEY, token.replace(/[^!-~]/g, "?"));

async function request(path, options) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`v1/${path}`, { ...options, headers }).catch(() => {
    throw new Error("The server does not answer. Is yore serve still running?");
  });
  const answer = await response.json().catch(() => undefined); // a proxy may answer in the server's place
  if (response.ok && answer) return answer;
  const message = answer?.error?.message ?? `The server could not be reached properly (status ${response.status}).`;
  throw Object.assign(new Error(message), { status: response.status, unexplained: !answer?.error });
}

const scopes = () => state.scope.split(",").filter(Boolean);
const timeOf = (instant) => (instant === undefined ? undefined : through(instant));
const times = () => ({ as_of: timeOf(chosen.at), known_at: timeOf(chosen.known) });
const anyTime = { as_of: undefined };
const present = { as_of: undefined, known_at: undefined };

function post(path, body) {
  const named = scopes().length > 0 ? scopes() : undefined;
  return request(path, { method: "POST", body: JSON.stringify({ scopes: named, ...body }) });
}

export class Api {
  writable = true;
  hasPassages = true;
  write = post;
  #answers = new Map();

  /** Lets go of the answers that were kept, so that moving through time asks nothing twice. */
  refresh() {
    this.#answers.clear();
  }

  #get(path, parameters) {
    const pairs = [...Object.entries({ ...times(), ...parameters }), ...scopes().map((scope) => ["scope", scope])];
    const url = `${path}?${new URLSearchParams(pairs.filter(([, value]) => value))}`;
    if (!this.#answers.has(url)) this.#answers.set(url, request(url));
    return this.#answers.get(url);
  }

  async date(text) {
    const { first, last } = await request(`date?${new URLSearchParams({ text })}`);
    return { first: Date.parse(first), last: Date.parse(last) };
  }

  async history(entity) {
    let facts = [];
    for (let page = { next: "" }; page.next !== undefined; facts = facts.concat(page.facts)) {
      page = await this.#get("history", { ...anyTime, entity, cursor: page.next });
    }
    return facts;
  }

  /** Reads a text as it stood at the time chosen or, if it is later than that, as it stands. */
  session(id, whole) {
    return this.#get("session", { id, whole }).catch(() => this.#get("session", { ...anyTime, id, whole }));
  }

  scopes = async () => (await this.#get("scopes", present)).scopes;
  log = async (limit) => (await this.#get("log", { limit })).entries;
  wholeLog = async (limit) => (await this.#get("log", { ...present, limit })).entries;
  latest = (choice, limit) => this.#get("latest", { ...choice, limit });
  overview = (around, limit) => this.#get("graph", { ...anyTime, around, limit });
  why = (id) => this.#get("why", { ...anyTime, id });
  episode = (id) => this.#get("session", { ...anyTime, id });
  between = (ended, from, to, limit) => this.#get("latest", { ended, since: iso(from), as_of: through(to), limit });
  search = async (query, limit, kind) =>
    (await post("recall", { query, limit, kind, explain: true, ...times() })).results;

  names = async (like) => (await this.#get("names", { ...present, like })).names;
  review = (limit) => this.#get("review", { ...present, limit });
  verdicts = (limit) => this.#get("verdicts", { ...present, limit });
  changes = async (about, limit) => (await this.#get("changes", { ...present, about, limit })).changes;
  told = async (limit) => (await this.#get("told", { ...present, limit })).injections;
}
