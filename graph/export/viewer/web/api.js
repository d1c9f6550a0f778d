// Answers the page's questions from the HTTP API.
import { state, validTime } from "./state.js";
import { iso } from "./time.js";

const TOKEN_KEY = "yore-token";

export const keepToken = (token) => sessionStorage.setItem(TOKEN_KEY, token);

async function request(path, options = {}) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`v1/${path}`, { ...options, headers }).catch(() => {
    throw new Error("The server does not answer. Is yore serve still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error.message), { status: response.status });
  return answer;
}

const scopes = () => state.scope.split(",").filter(Boolean);

function get(path, parameters) {
  const pairs = [...Object.entries({ known_at: state.known, ...parameters }), ...scopes().map((s) => ["scope", s])];
  return request(`${path}?${new URLSearchParams(pairs.filter(([, value]) => value))}`);
}

const post = (path, body) =>
  request(path, { method: "POST", body: JSON.stringify({ scopes: scopes().length ? scopes() : undefined, ...body }) });

export class Api {
  writable = true;
  write = post;

  overview = (around, limit) => get("graph", { around, limit });
  why = (id) => get("why", { id });
  passages = async (id) => (await get("show", { id })).passages ?? [];
  diff = (from, to) => get("diff", { from: iso(from), to: iso(to) });
  review = () => get("review", { known_at: "" });

  async search(query) {
    const times = { as_of: state.at ? iso(validTime()) : undefined, known_at: state.known || undefined };
    return (await post("recall", { query, explain: true, limit: 12, ...times })).results ?? [];
  }
}
