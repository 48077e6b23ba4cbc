// Tells what a failed check was about, from its real values and the source of its statement.
"use strict";

const { readFileSync } = require("node:fs");
const { fileURLToPath } = require("node:url");
const { currentAttempt } = require("./attempt.cjs");
const { plain } = require("./text.cjs");
const { isError, search, stored } = require("./values.cjs");

/** @typedef {import("./exception.cjs").Exception} Exception */
/** @typedef {{subject?: string, compared?: Exception[], nearby?: Exception[]}} Check */

const mostMatchers = 100;
const longestStatement = 2000;
const longestSubject = 200;
const checkCall = /\b(?:expect(?:\.soft)?|assert(?:\.\w+)?)\(/g;
// A test that looks at the fields of an error with one of these matchers has expected an error.
const errorMatcher = /^(?:expected .* to (?:match|have|throw)|.*\.to(?:Match|Have|Throw))/;
const token = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`|[()[\]{},]/g;

/**
 * Notes what a matcher was given, which its error keeps only in part. It is called as the matcher fails.
 * @param {any} error
 * @param {unknown} received
 * @param {unknown[]} wanted the matcher's arguments
 * @param {boolean} negated
 */
function noteFailedMatcher(error, received, wanted, negated) {
  try {
    const matchers = currentAttempt()?.failedMatchers;
    if (!matchers || matchers.size >= mostMatchers) return;
    // vitest keeps only a copy of a soft failure, so the message is the key.
    const check = inspect(error, received, wanted, negated);
    const earlier = matchers.get(error.message);
    if (!earlier?.compared?.length || check.compared?.length) matchers.set(error.message, check);
  } catch {
    // The error's own fields are read later.
  }
}

/**
 * @param {any} error from a failed check
 * @returns {Check}
 */
function describeCheck(error) {
  try {
    const attempt = currentAttempt();
    const operands = error.matcherResult ?? error;
    const negated = /^not|^!=/.test(stored(error, "operator") ?? "");
    const check = attempt?.failedMatchers.get(error.message) ??
      inspect(error, stored(operands, "actual"), [stored(operands, "expected")], negated);
    return { ...check, nearby: [...(check.nearby ?? []), ...(attempt?.rejections ?? [])] };
  } catch {
    return {};
  }
}

/**
 * @param {any} error
 * @param {unknown} received
 * @param {unknown[]} wanted
 * @param {boolean} negated
 * @returns {Check}
 */
function inspect(error, received, wanted, negated) {
  const { subject, argument } = sourceOf(error);
  // `expect([200, 201]).toContain(response.status)` has its operands the other way round.
  if (/^\[?[\d\s,]+\]?$/.test(subject)) return { subject: argument, compared: search(wanted[0], lastName(argument)) };

  const name = lastName(subject);
  const isRecord = typeof received === "object" && !negated;
  const asked = new Set(isRecord ? wanted.flatMap((each) => search(stored(each, "sample") ?? each, name)).map(key) : []);
  const found = search(received, name).filter((each) => !asked.has(key(each)));
  const expectsError = isError(received) && !negated && errorMatcher.test(plain(error.message));
  const status = currentAttempt()?.lastStatus;
  const readsStatus = typeof received === "boolean" && /\.(?:ok|status|statusCode)\b/.test(subject);
  const nearby = readsStatus && status ? [{ classes: [], message: "", status }] : [];
  return expectsError ? { subject, nearby: found } : { subject, compared: found, nearby };
}

/** @param {Exception} finding */
const key = (finding) => JSON.stringify(finding);

/** The last name in an expression: "status" in `all.map((r) => r.status)`, and "error" in `run.error?.message`. */
const lastName = (/** @type {string} */ source) => /(\w+)(?:\??\.message)?\W*$/.exec(source)?.[1] ?? "";

/**
 * Reads the first argument of the `expect` or `assert` call that failed, and that of its matcher.
 * @param {any} error
 */
function sourceOf(error) {
  const none = { subject: "", argument: "" };
  const frames = plain(String(error.stack)).split("\n").filter((line) => line.length < longestStatement);
  const [, place, line, column] = frames
    .map((frame) => /^\s+at (?:.*? \(|async )?(.*):(\d+):(\d+)\)?$/.exec(frame))
    .find((match) => match && !/^node:|[\\/]node_modules[\\/]/.test(match[1])) ?? [];
  if (!place || !/\.[cm]?[jt]sx?$/.test(place)) return none;
  let lines;
  try {
    lines = readFileSync(place.startsWith("file:") ? fileURLToPath(place) : place, "utf8").split("\n");
  } catch {
    return none;
  }
  const before = lines.slice(0, Number(line) - 1).join("\n").slice(-longestStatement);
  const text = `${before}\n${lines.slice(Number(line) - 1).join("\n").slice(0, longestStatement)}`;
  const position = before.length + Number(column);
  const call = [...text.matchAll(checkCall)].findLast(({ index }) => index <= position);
  if (!call) return none;
  const { first, rest } = firstArgument(text.slice(call.index + call[0].length));
  const matcher = /^[\s.\w]*\(/.exec(rest)?.[0] ?? "";
  // The frame points at the call or its matcher. A call that ends before that belongs to another statement.
  if (text.length - rest.length + matcher.length < position) return none;
  return { subject: first, argument: matcher && firstArgument(rest.slice(matcher.length)).first };
}

/** @param {string} text what follows a call's opening bracket */
function firstArgument(text) {
  let depth = 0;
  let end;
  for (const { 0: mark, index } of text.matchAll(token)) {
    if ("([{".includes(mark)) depth++;
    if (")]}".includes(mark)) depth--;
    if (depth < 0 || (depth === 0 && mark === ",")) end ??= index;
    if (depth < 0) return { first: text.slice(0, end).trim().slice(-longestSubject), rest: text.slice(index + 1) };
  }
  return { first: "", rest: "" };
}

module.exports = { describeCheck, noteFailedMatcher };
