// Connects OpenClaw to yore. The plugin is installed alone, so it imports nothing from the other plugins.
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import type { OpenClawPluginApi } from "openclaw/plugin-sdk/plugin-entry";

type HookEvent = { session_id: string; cwd: string } & (
  | { hook_event_name: "SessionStart"; source: "startup" | "compact" }
  | { hook_event_name: "UserPromptSubmit"; prompt: string }
  | { hook_event_name: "Stop"; messages: unknown[] }
);

const timeoutMs = 10_000;

/** The binary that `yore setup` recorded beside this file, or else the one on PATH. */
async function command(): Promise<string[]> {
  try {
    const settings = await readFile(new URL("yore.json", import.meta.url), "utf8");
    return (JSON.parse(settings) as { command?: string[] }).command ?? [];
  } catch {
    return [];
  }
}

/** Sends an event to yore and returns the context to add. Any failure gives "": memory must not break a turn. */
async function hook(event: HookEvent): Promise<string> {
  try {
    const [file = "yore", ...args] = await command();
    const input = JSON.stringify(event);
    const run = promisify(execFile)(file, [...args, "hook", "openclaw"], {
      timeout: timeoutMs,
      killSignal: "SIGKILL",
      windowsHide: true,
    });
    run.child.stdin?.on("error", () => undefined).end(input); // yore may exit before it has read all
    const output = JSON.parse((await run).stdout) as { hookSpecificOutput?: { additionalContext?: string } };
    return output.hookSpecificOutput?.additionalContext ?? "";
  } catch {
    return "";
  }
}

interface Run {
  sessionId?: string;
  workspaceDir?: string;
  trigger?: string;
}

/** Names the session of a run, unless a timer started it: those prompts are not the user's. */
function sessionOf({ sessionId, workspaceDir, trigger }: Run): { session_id: string; cwd: string } | undefined {
  if (!sessionId || (trigger && ["heartbeat", "cron", "memory"].includes(trigger))) return undefined;
  return { session_id: sessionId, cwd: workspaceDir ?? process.cwd() };
}

/**
 * Dates each prompt by its reply. yore knows an exchange by its prompt's time, which OpenClaw changes after the turn,
 * so the exchange would be saved twice. A prompt with no reply yet is left for a later turn.
 */
function withSteadyTimes(messages: unknown[]): unknown[] {
  const steady: unknown[] = [];
  let timestamp: unknown;
  for (const message of (messages as { role?: string; timestamp?: unknown }[]).toReversed()) {
    if (message.role === "assistant") timestamp = message.timestamp;
    if (message.role !== "user") steady.push(message);
    else if (timestamp) steady.push({ ...message, timestamp });
  }
  return steady.reverse();
}

function register(api: OpenClawPluginApi): void {
  const briefings = new Map<string, string>(); // by session; kept, so that the system prompt stays cacheable

  async function brief(run: Run, source: "startup" | "compact"): Promise<void> {
    const session = sessionOf(run);
    if (session) briefings.set(session.session_id, await hook({ hook_event_name: "SessionStart", ...session, source }));
  }

  api.on("before_prompt_build", async (event, run) => {
    const session = sessionOf(run);
    if (!session) return undefined;
    if (!briefings.has(session.session_id)) await brief(run, "startup");
    const prompt = event.currentUserMessage ?? event.prompt;
    return {
      appendSystemContext: briefings.get(session.session_id),
      prependContext: await hook({ hook_event_name: "UserPromptSubmit", ...session, prompt }),
    };
  });

  api.on("agent_end", async ({ messages }, run) => {
    const session = sessionOf(run);
    if (session) await hook({ hook_event_name: "Stop", ...session, messages: withSteadyTimes(messages) });
  });

  api.on("after_compaction", (_, run) => brief(run, "compact"));

  api.on("session_end", ({ sessionId }) => {
    briefings.delete(sessionId);
  });
}

export default { id: "yore", name: "yore", register };
