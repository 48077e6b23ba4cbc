// Starts a simulated model unless LLM_BASE_URL names a real one. ../../standin/README.md gives its rules.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { afterAll } from "vitest";

const { seed, topics } = JSON.parse(readFileSync(new URL("../../standin/answers.json", import.meta.url), "utf8"));

function draw(prompt) {
  const topic = topics.find(({ keywords }) => keywords.every((keyword) => prompt.toLowerCase().includes(keyword)));
  if (!topic) return undefined;
  const tickets = [...topic.good, ...topic.bad].flatMap(({ weight, text }) => Array(weight).fill(text));
  const key = [process.env.STANDIN_SEED || seed, prompt, process.env.LLM_E2E_ATTEMPT || "1"].join("\n");
  return tickets[createHash("sha256").update(key).digest().readUInt32BE() % tickets.length];
}

async function answer(request, response) {
  const prompt = (await json(request)).messages.at(-1).content;
  const content = draw(prompt);
  if (content === undefined) response.writeHead(400).end(`answers.json has no topic for ${JSON.stringify(prompt)}`);
  else response.end(JSON.stringify({ choices: [{ message: { role: "assistant", content } }] }));
}

if (!process.env.LLM_BASE_URL) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  afterAll(() => void server.close());
  process.env.LLM_BASE_URL = `http://127.0.0.1:${server.address().port}/v1`;
  process.env.LLM_MODEL = "simulated-model";
  console.log("LLM_BASE_URL is not set, so the model is SIMULATED: its answers come from ../standin/answers.json");
}
