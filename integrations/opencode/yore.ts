// Connects OpenCode to yore. The plugin is installed alone, so it imports nothing from the other plugins.
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import type { Plugin } from "@opencode-ai/plugin";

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
    const run = promisify(execFile)(file, [...args, "hook", "opencode"], {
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

export const Yore: Plugin = ({ client, directory: cwd }) => {
  const briefings = new Map<string, string>(); // by session; kept, so that the system prompt stays cacheable
  const captures = new Set<Promise<unknown>>();

  /** A subagent's prompts are not the user's. */
  async function isSubagent(id: string): Promise<boolean> {
    const session = await client.session.get({ path: { id } }).catch(() => undefined);
    return Boolean(session?.data?.parentID);
  }

  async function brief(id: string, source: "startup" | "compact"): Promise<void> {
    briefings.set(id, await hook({ hook_event_name: "SessionStart", session_id: id, cwd, source }));
  }

  async function capture(id: string): Promise<void> {
    if (!briefings.has(id)) return;
    const reply = await client.session.messages({ path: { id } }).catch(() => undefined);
    if (reply?.data) await hook({ hook_event_name: "Stop", session_id: id, cwd, messages: reply.data });
  }

  return Promise.resolve({
    async "chat.message"({ sessionID }, { message, parts }) {
      if (await isSubagent(sessionID)) return;
      if (!briefings.has(sessionID)) await brief(sessionID, "startup");
      const prompt = parts.flatMap((p) => (p.type === "text" && !p.synthetic && !p.ignored ? [p.text] : [])).join("\n");
      const text = await hook({ hook_event_name: "UserPromptSubmit", session_id: sessionID, cwd, prompt });
      if (!text) return;
      const id = message.id.replace(/^msg/, "prt");
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    "experimental.chat.system.transform"({ sessionID }, { system }) {
      const briefing = briefings.get(sessionID ?? "");
      if (briefing) system.push(briefing);
      return Promise.resolve();
    },

    async event({ event }) {
      if (event.type === "session.idle") {
        const saving = capture(event.properties.sessionID).finally(() => captures.delete(saving));
        captures.add(saving);
      } else if (event.type === "session.compacted" && briefings.has(event.properties.sessionID)) {
        await brief(event.properties.sessionID, "compact");
      } else if (event.type === "session.deleted") {
        briefings.delete(event.properties.info.id);
      }
    },

    // OpenCode does not wait for event handlers, and `opencode run` exits as soon as the turn ends.
    async dispose() {
      await Promise.allSettled(captures);
    },
  });
};
