export interface Options {
  /** By default the one in the address, or for a server on this machine the one that `yore serve` keeps. */
  token?: string;
  /** Milliseconds for one request. The default, 90 seconds, outlasts the server's own limit. */
  timeout?: number;
  fetch?: typeof fetch;
}

type Value = string | number | boolean | Date;
export type Params = Record<string, Value | readonly Value[] | null | undefined>;

/** A failed call. `code` is the server's, or else "unreachable", "timeout" or "bad_response". */
export class YoreError extends Error {
  override name = "YoreError";
  readonly code: string;
  readonly status: number | undefined;

  constructor(message: string, code: string, details: ErrorOptions & { status?: number }) {
    super(message, details);
    this.code = code;
    this.status = details.status;
  }
}

/** JSON over HTTP. It follows no redirect, so text goes only to the address given. */
export class Transport {
  readonly #url: string;
  readonly #options: Options;

  constructor(url: string, options: Options = {}) {
    if (!/^https?:\/\//.test(url)) {
      throw new TypeError(`"${url}" is not a server's address: give the http:// URL that \`yore serve\` prints`);
    }
    const [address = "", printed] = url.split("#token=");
    this.#url = address.replace(/\/$/, "");
    this.#options = { ...options, token: options.token ?? printed ?? ownToken(address) };
  }

  /** Reads any JSON route of /openapi.json. */
  async get<T>(path: string, params: Params = {}): Promise<T> {
    const query = new URLSearchParams();
    for (const [name, values] of Object.entries(params)) {
      for (const value of [values ?? []].flat()) {
        query.append(name === "scopes" ? "scope" : name, value instanceof Date ? value.toISOString() : String(value));
      }
    }
    return (await this.#send(`${path}?${query.toString()}`, { method: "GET" })) as T;
  }

  /** Posts to any route of /openapi.json. */
  async post<T>(path: string, body: unknown): Promise<T> {
    return (await this.#send(path, { method: "POST", body: JSON.stringify(body) })) as T;
  }

  async #send(target: string, request: RequestInit): Promise<unknown> {
    const { token, timeout = 90_000, fetch = globalThis.fetch } = this.#options;
    const headers = new Headers({ "Content-Type": "application/json" });
    if (token) headers.set("Authorization", `Bearer ${token}`);
    const signal = AbortSignal.timeout(timeout);
    try {
      const response = await fetch(this.#url + target, { ...request, headers, signal, redirect: "manual" });
      return decode(response, await response.text());
    } catch (cause) {
      if (cause instanceof YoreError) throw cause;
      throw signal.aborted
        ? new YoreError(`${this.#url} did not answer in ${String(timeout)} ms: raise timeout`, "timeout", { cause })
        : new YoreError(`cannot reach ${this.#url}: is \`yore serve\` running?`, "unreachable", { cause });
    }
  }
}

/** What Node, Deno and Bun have, and a browser lacks. */
interface Runtime {
  platform: string;
  env: Record<string, string | undefined>;
  getBuiltinModule(name: "node:fs"): { readFileSync(path: string, encoding: "utf8"): string };
}

function ownToken(address: string): string {
  try {
    if (!["localhost", "127.0.0.1", "[::1]"].includes(new URL(address).hostname)) return "";
    const { process } = globalThis as unknown as { process: Runtime };
    const { XDG_DATA_HOME = "", LOCALAPPDATA, HOME = "" } = process.env;
    const usual = { win32: LOCALAPPDATA, darwin: `${HOME}/Library/Application Support` }[process.platform];
    const data = /^([a-z]:)?[/\\]/i.test(XDG_DATA_HOME) ? XDG_DATA_HOME : (usual ?? `${HOME}/.local/share`);
    return process.getBuiltinModule("node:fs").readFileSync(`${data}/yore/server-token`, "utf8").trim();
  } catch {
    return ""; // the server then says what it needs
  }
}

function decode({ ok, status }: Response, body: string): unknown {
  const answer = parse(body);
  if (ok && answer) return answer;
  if (answer?.error?.code) throw new YoreError(answer.error.message, answer.error.code, { status });
  throw new YoreError(`HTTP ${String(status)}, and not yore's JSON: ${body.slice(0, 200)}`, "bad_response", { status });
}

type Answer = { error?: { code?: string; message: string } } | null;

function parse(body: string): Answer {
  try {
    return JSON.parse(body) as Answer;
  } catch {
    return null;
  }
}
