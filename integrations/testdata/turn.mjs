// Takes both TypeScript plugins through one turn, as their hosts would, and prints the context that each added.
import { argv, stdout } from "node:process";

const [, , openCodePath, openClawPath, prompt] = argv;
const messages = [{ role: "assistant", content: "x".repeat(1 << 20) }]; // more than a pipe holds

const { Yore } = await import(openCodePath);
const session = { get: () => Promise.reject(new Error("gone")), messages: async () => ({ data: messages }) };
const hooks = await Yore({ client: { session }, directory: "." });
const parts = [{ type: "text", text: prompt }];
await hooks["chat.message"]({ sessionID: "s" }, { message: { id: "msg_1" }, parts });
await hooks.event({ event: { type: "session.idle", properties: { sessionID: "s" } } });
await hooks.dispose();

const { default: plugin } = await import(openClawPath);
const handlers = {};
plugin.register({ on: (name, handler) => (handlers[name] = handler) });
const { prependContext } = await handlers.before_prompt_build({ prompt }, { sessionId: "s" });
await handlers.agent_end({ messages }, { sessionId: "s" });

stdout.write(JSON.stringify([parts[1]?.text ?? "", prependContext]));
