import * as llm from "llm-e2e";
import { describe, expect, test } from "vitest";
import * as assistant from "../src/assistant.js";

// Asks again when a reply is blank, within one attempt of a test.
const requester = new llm.Requester();
const ask = (question) => requester.send(() => assistant.ask(question));

test("greeting", async () => {
  const answer = await ask("Hello!");
  llm.require(answer, "basic", { matches: /\b(hello|hi|welcome|help)\b/i });
  llm.prefer(answer, "sentence_structure", { max_length: 200 });
});

// A plain expectation is retried too: the client is optional.
test("arithmetic", async () => {
  expect(await ask("I ordered mugs twice. What is 2 + 2?")).toMatch(/\b(4|four)\b/i);
});

test("code sample", async () => {
  llm.require(await ask("Write a Python function that adds two prices."), "basic", { code: "python" });
});

test("order status", async () => {
  const answer = await assistant.track({ number: 1042, status: "shipped" });
  llm.require(answer, "basic", "not_refusal", { contains_any: "shipped" });
  llm.prefer(answer, { matches: /\b1042\b/ });
});

describe("policy", () => {
  test.each([
    ["returns", "How many days do I have to return a mug?", { contains_any: ["30 days", "thirty days"] }],
    ["shipping", "How much does shipping cost?", { matches: /\b(5|five)\b/i }],
    ["warranty", "How long does the warranty last?", { matches: /\b(2|two) years\b/i }],
    ["contact", "What is the support email address?", { contains_all: "help@example.com" }],
  ])("%s", async (_, question, want) => {
    llm.require(await ask(question), "basic", want);
  });
});

describe("translation", () => {
  test.each([
    ["French", "merci"],
    ["Spanish", "gracias"],
  ])("%s", async (language, want) => {
    llm.require(await assistant.translate("thank you", language), "basic", { contains_any: want });
  });
});
