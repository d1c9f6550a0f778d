// Run by integrations/clients_test.go, which puts yore on PATH in a temporary home. All data is made up.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { env } from "node:process";
import { createInterface } from "node:readline";
import { after, test } from "node:test";

import { Yore } from "../src/index.ts";

const token = "a-made-up-token-for-the-tests";
const server = spawn("yore", ["serve", "--addr", "127.0.0.1:0", "--no-open"], {
  env: { ...env, YORE_TOKEN: token },
  stdio: ["ignore", "pipe", "inherit"],
});
after(async () => server.kill() && (await once(server, "exit")));
const [url] = await once(createInterface(server.stdout), "line");
const memory = new Yore(url, { token });

const home = (object) => [{ subject: "Ines", predicate: "lives_in", object, exclusive: true }];
const objects = (facts) => Array.fromAsync(facts, (fact) => fact.object);

test("text", async () => {
  const { episode } = await memory.remember("Milo lives in Turku.");
  assert.match((await memory.recall("Where does Milo live?", { limit: 1 }))[0].text, /Turku/);
  assert.equal((await memory.show(episode, { full: true })).passages[0].text, "Milo lives in Turku.");
  assert.match(await memory.context({ budget: 500 }), /Turku/);
});

test("time", async () => {
  const [scope, scopes] = ["agent:time", ["agent:time"]];
  await memory.remember([
    { scope, facts: home("Porto"), at: "2021-03-01" },
    { scope, facts: home("Graz"), at: new Date("2024-05-01") },
  ]);
  assert.deepEqual(await objects(memory.facts("Ines", { scopes })), ["Graz"]);
  assert.deepEqual(await objects(memory.facts("Ines", { scopes, as_of: new Date("2022") })), ["Porto"]);
  assert.deepEqual(await objects((await memory.diff("2022", undefined, { scopes })).added), ["Graz"]);
  const [old] = await Array.fromAsync(memory.history("Ines", { scopes }));
  assert.match((await memory.why(old.id, { scopes })).reason, /Graz/);
});

test("corrections", async () => {
  const scopes = ["agent:guide", "org"];
  await memory.remember({ scope: scopes[0], facts: home("São Tomé & co") });
  const [{ id }] = await memory.path("Ines", "São Tomé & co", { scopes });
  await memory.retract(id, { scopes });
  assert.equal((await memory.stats({ scopes })).facts, 0);
  await memory.restore(id, { scopes });
  await memory.correct(id, "Graz", { scopes });
  assert.deepEqual(await objects(memory.neighbors("Ines", { scopes })), ["Graz"]);
});

test("pages", async () => {
  const crates = Array.from({ length: 1001 }, (_, n) => `crate ${n}`);
  const facts = crates.map((object) => ({ subject: "depot", predicate: "stores", object }));
  await memory.remember({ scope: "agent:depot", facts });
  assert.deepEqual((await objects(memory.facts("depot", { scopes: ["agent:depot"] }))).sort(), crates.sort());
});

test("refusals", async () => {
  const badTime = { name: "YoreError", status: 400, message: /whenever/ };
  await assert.rejects(memory.recall("Ines", { as_of: "whenever" }), badTime);
  await assert.rejects(memory.why("nothing"), { status: 404 });
  await assert.rejects(new Yore(url).stats(), { status: 401 });
  await assert.rejects(memory.get("/"), { code: "bad_response" });
  assert.throws(() => new Yore("localhost"), TypeError);
});

test("a server that is silent, then gone", async () => {
  const silent = createServer().listen(0, "127.0.0.1").unref();
  await once(silent, "listening");
  const address = `http://127.0.0.1:${silent.address().port}`;
  await assert.rejects(new Yore(address, { timeout: 50 }).stats(), { code: "timeout" });
  silent.close().closeAllConnections();
  await assert.rejects(new Yore(address).stats(), { code: "unreachable" });
});

test("the token that the server keeps", async (t) => {
  const own = spawn("yore", ["serve", "--addr", "127.0.0.1:0", "--no-open"], { stdio: ["ignore", "pipe", "ignore"] });
  t.after(async () => own.kill() && (await once(own, "exit")));
  const lines = createInterface(own.stdout)[Symbol.asyncIterator]();
  const [address, viewer] = [(await lines.next()).value, (await lines.next()).value];
  await new Yore(address).stats();
  await new Yore(viewer).stats();
  await assert.rejects(new Yore(address, { token: "" }).stats(), { code: "unauthorized" });
});
