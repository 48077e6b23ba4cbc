// Describes what a test threw as classify.Exception. Errors may come from
// another realm or be copies of one, so nothing here relies on instanceof.
"use strict";

const { fileURLToPath } = require("node:url");
const { inspect } = require("node:util");
const { describeCheck } = require("./check.cjs");
const { bounded, plain } = require("./text.cjs");
const { classesOf } = require("./values.cjs");

/**
 * @typedef {object} Exception
 * @property {string[]} classes
 * @property {string} message
 * @property {boolean} [assertion]
 * @property {string} [kind]
 * @property {string} [rule]
 * @property {number} [status]
 * @property {string} [code]
 * @property {string} [expected]
 * @property {string} [actual]
 * @property {string} [subject]
 * @property {Exception[]} [compared]
 * @property {Exception[]} [nearby]
 * @property {boolean} [is_text]
 * @property {Exception[]} [causes]
 */

/** @typedef {{exception: Exception, stack: string}} Failure */

const deepestCause = 8;
const mostMembers = 20;
const longestOperand = 200;
const assertionClasses = ["AssertionError", "JestAssertionError", "JestExtendError"];

// Messages of matchers that quote an error which they caught. The groups are its name and its message.
const jestRejected =
  /^expect\(received\)\.resolves\..*\n\nReceived promise rejected instead of resolved\nRejected to value: (?:\[(\w+): )?([^]*?)\]?$/;
const jestThrew =
  /^expect\(received\)\.(?:resolves\.)?not\.toThrow\w*\(\)\n\nError name: +"(\w+)"\nError message: +"(.*)"/;
const vitestThrew = /^expected .* to not throw an error but '(\w+): (.*)' was thrown$/;

/**
 * @param {any} thrown
 * @param {number} [depth]
 * @returns {Failure[]} one for each member of a group, and never none
 */
function failures(thrown, depth = 0) {
  try {
    const members = depth < deepestCause ? membersOf(thrown) : [];
    if (members.length > 0) return members.flatMap((member) => failures(member, depth + 1));
    const exception = describe(thrown, depth);
    const stack = typeof thrown?.stack === "string" ? plain(thrown.stack) : "";
    return [{ exception, stack: stack.includes(exception.message) ? stack : `${exception.message}\n${stack}` }];
  } catch {
    return [failureOf("unknown", "exception", "the test threw a value that cannot be read")];
  }
}

/**
 * Makes a failure that has no exception behind it, from a cause (kind and rule) that the hook already knows.
 * @param {string} kind
 * @param {string} rule
 * @param {string} message
 * @returns {Failure}
 */
function failureOf(kind, rule, message) {
  return { exception: { classes: [], message, kind, rule }, stack: message };
}

/**
 * Gives a failure the cause that follows from where it happened, such as a hook. A declared system error keeps its own.
 * @param {Failure} failure
 * @param {string} kind
 * @param {string} rule
 * @returns {Failure}
 */
function withCause(failure, kind, rule) {
  const known = failure.exception.kind && failure.exception.kind !== "assertion";
  return known ? failure : { ...failure, exception: { ...failure.exception, kind, rule } };
}

/**
 * @param {any} thrown
 * @returns {unknown[]}
 */
function membersOf(thrown) {
  const members = classesOf(thrown).includes("AggregateError") ? thrown.errors : undefined;
  if (!Array.isArray(members)) return [];
  // Past the limit, keep only errors that are not assertions, because they can forbid a retry.
  const rest = members.slice(mostMembers).filter((member) => !isAssertion(member));
  return [...members.slice(0, mostMembers), ...rest.slice(0, mostMembers)];
}

/**
 * @param {any} thrown
 * @param {number} depth
 * @returns {Exception}
 */
function describe(thrown, depth) {
  if (typeof thrown?.message !== "string") {
    const message = bounded(typeof thrown === "string" ? thrown : inspect(thrown));
    return { classes: [], message, ...frameworkKind(message) };
  }
  const message = bounded(plain(thrown.message));
  const comparison = thrown.matcherResult ?? thrown;
  const status = [thrown.status, thrown.statusCode, thrown.response?.status, thrown.$metadata?.httpStatusCode];
  const cause = thrown.cause ?? thrown.lastError ?? quotedCause(thrown, message);
  /** @type {Exception} */
  const exception = {
    classes: classesOf(thrown),
    message,
    assertion: isAssertion(thrown),
    status: status.find((value) => Number.isInteger(value) && value >= 100 && value < 600),
    code: [thrown.code, thrown.error?.error?.type, thrown.error?.type].find((value) => typeof value === "string"),
    expected: operand(comparison.expected),
    actual: operand(comparison.actual),
    causes: cause && depth < deepestCause ? failures(cause, depth + 1).map((failure) => failure.exception) : undefined,
    ...frameworkKind(message),
    ...declaredKind(thrown.llmE2E),
  };
  if (exception.assertion && depth < deepestCause) Object.assign(exception, describeCheck(thrown));
  const [first] = exception.causes ?? [];
  // The promise of `expect(promise).resolves` threw before anything was compared.
  if (first && exception.assertion && /^promise rejected |^expect\(received\)\.resolves\./.test(message)) return first;
  // When expect.poll times out, vitest 4 says so only in the error's `cause`.
  return first?.rule === "poll" ? { ...exception, kind: first.kind, rule: first.rule } : exception;
}

/** @param {any} thrown */
function isAssertion(thrown) {
  if (classesOf(thrown).some((name) => assertionClasses.includes(name)) || thrown?.matcherResult) return true;
  if (isComparison(thrown)) return true;
  // vitest throws plain errors for snapshots and for counted assertions.
  return /^(Snapshot `.*` mismatched$|expected (any )?number of assertions?\b)/s.test(thrown?.message ?? "");
}

/**
 * Recognises the plain errors of libraries such as supertest, which follow mocha's convention for a diff.
 * @param {any} thrown
 */
function isComparison(thrown) {
  if (Object(thrown) !== thrown) return false;
  if (/^expected \d{3} "[^"]*", got \d{3} "/.test(thrown.message)) return true;
  // vitest 3 gives its copy of any error both properties, as the text "undefined".
  const compares = "actual" in thrown && "expected" in thrown && ![undefined, "undefined"].includes(thrown.expected);
  return compares && (thrown.showDiff === true || (classesOf(thrown)[0] === "Error" && !thrown.code));
}

/**
 * Recovers the error that a matcher caught, where the matcher kept only its text.
 * @param {any} thrown
 * @param {string} message
 */
function quotedCause(thrown, message) {
  if (!isAssertion(thrown)) return undefined;
  const [, name, text] = jestRejected.exec(message) ?? jestThrew.exec(message) ?? vitestThrew.exec(message) ?? [];
  return text === undefined ? undefined : { name, message: text };
}

/** @param {string} message */
function frameworkKind(message) {
  if (/^((Test|Hook) timed out in \d+ms|Exceeded timeout of .* for a (test|hook))/.test(message)) {
    return { kind: "timeout", rule: "test_timeout" };
  }
  if (/^Matcher did not succeed in (time|\d+ms)/.test(message)) return { kind: "timeout", rule: "poll" };
  if (/^process\.exit unexpectedly called with /.test(message)) return { kind: "crash", rule: "process_exit" };
  return {};
}

/** @param {any} declared an error's `llmE2E` property. Released clients set it, so its name never changes. */
function declaredKind(declared) {
  if (typeof declared?.kind !== "string") return {};
  return { kind: declared.kind, rule: String(declared.rule), assertion: declared.kind === "assertion" };
}

/** @param {unknown} value */
function operand(value) {
  const simple = ["string", "number", "boolean"].includes(typeof value);
  return simple && String(value).length <= longestOperand ? String(value) : undefined;
}

/**
 * Finds where in the test file a failure happened.
 * @param {Failure} failure
 * @param {string} file
 */
function lineOf(failure, file) {
  const slashed = (/** @type {string} */ path) => path.replaceAll("\\", "/");
  for (const frame of failure.stack.split("\n").filter((line) => /^\s+at /.test(line) && line.length < 2000)) {
    const [, place = "", line] = /^\s+at (?:.*? \(|async )?(.*):(\d+):\d+\)?$/.exec(frame) ?? [];
    if (slashed(place.startsWith("file:///") ? fileURLToPath(place) : place) === slashed(file)) return Number(line);
  }
  return undefined;
}

module.exports = { withCause, failures, lineOf, failureOf };
