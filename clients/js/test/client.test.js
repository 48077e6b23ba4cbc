// Needs llm-e2e on PATH or in LLM_E2E_BIN.
"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const llm = require("../src/index.js");

const ofKind = (kind, pattern) => (error) => error.llmE2E.kind === kind && pattern.test(error.message);
const inTurn = (...values) => async () => {
  const value = values.length > 1 ? values.shift() : values[0];
  if (value instanceof Error) throw value;
  return value;
};

function requester(options) {
  const logged = [];
  const made = new llm.Requester({ log: (line) => logged.push(line), ...options });
  const counts = () => [made.stats().successful, made.stats().failed, logged.length];
  return { send: (call) => made.send(call), stats: () => made.stats(), counts };
}

test("checks take lists, lone phrases, patterns and schemas", () => {
  llm.require("Yes, of course.", { contains_all: ["yes", "course"], matches: /^YES/i }, "min_length=3");
  llm.require('{"a": 1}', { json: true, json_schema: { required: ["a"] } });
  assert.throws(() => llm.require("Yes, of course.", { contains_any: "no, yes" }), ofKind("assertion", /^contains_any: /));
  assert.throws(() => llm.require(null), ofKind("assertion", /^not_empty: /));
});

test("misuse is never a pass or an assertion", () => {
  assert.throws(() => llm.require(Promise.resolve("Hello.")), /await it/);
  assert.throws(() => llm.require("Hello.", {}), /not a check/);
  assert.throws(() => llm.require("Hello.", { contains_any: undefined }), /contains_any is undefined/);
  assert.throws(() => llm.prefer("Hello.", "basik"), ofKind("setup", /basik/));
  assert.throws(() => llm.attempts(0), RangeError);
  assert.throws(() => llm.tokens(1.5, 0), RangeError);
});

test("an empty reply is asked for again", async () => {
  const { send, counts, stats } = requester();
  assert.equal(await send(inTurn("", "Hello!")), "Hello!");
  assert.deepEqual(counts(), [1, 1, 1]);
  assert.deepEqual([stats().successRate, stats().recent], [0.5, 1]);
});

test("a poor reply is a successful call, and an error is not retried", async () => {
  const { send, counts } = requester();
  assert.equal(await send(inTurn("aaaaaaa", "Hello!")), "aaaaaaa");
  await assert.rejects(send(inTurn(new Error("down"), "Hello!")), /down/);
  assert.deepEqual(counts(), [1, 1, 0]);
});

test("blank replies run out", async () => {
  const { send, counts } = requester();
  await assert.rejects(send(inTurn("", null, " \n", "Hello!")), ofKind("server", /no response after 3 calls/));
  assert.deepEqual(counts(), [0, 3, 2]);
});

test("the number of calls comes from the option, then the environment", async (t) => {
  t.after(() => delete process.env.LLM_RETRY_ATTEMPTS);
  process.env.LLM_RETRY_ATTEMPTS = "2";
  await assert.rejects(requester().send(inTurn("")), /after 2 calls/);
  await assert.rejects(requester({ maxCalls: 1 }).send(inTurn("")), /after 1 call:/);
  process.env.LLM_RETRY_ATTEMPTS = "many";
  await assert.rejects(requester().send(inTurn("Hello!")), ofKind("setup", /LLM_RETRY_ATTEMPTS is "many"/));
});

test("times cover the latest hundred requests", async () => {
  const { send, stats } = requester();
  await Promise.all(Array.from({ length: 101 }, () => send(inTurn("Hello!"))));
  assert.deepEqual([stats().successful, stats().recent], [101, 100]);
});

test("a wait ends at its phase, at a last phase, or in time", async () => {
  const wait = (poll, options) => llm.waitForPhase(poll, "READY", { interval: 1, ...options });
  assert.deepEqual(await wait(inTurn({ at: "NOT_DONE" }, { at: "READY" }), { phase: ({ at }) => at }), { at: "READY" });
  await assert.rejects(wait(inTurn("PENDING", "executionFailed")), ofKind("server", /ended in phase "executionFailed"/));
  await assert.rejects(wait(inTurn(7), { failed: [7] }), ofKind("server", /ended in phase "7"/));
  await assert.rejects(wait(inTurn("DONE")), ofKind("assertion", /ended in phase "DONE"/));
  await assert.rejects(wait(inTurn("PENDING"), { timeout: 20 }), ofKind("timeout", /stuck in phase "PENDING"/));
  await assert.rejects(wait(() => new Promise(() => {}), { timeout: 20 }), ofKind("timeout", /no poll was answered/));
});
