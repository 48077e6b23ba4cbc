// The whole interface between this client and the hook of `llm-e2e run`: one function on
// `process`, and one property on an error. The two are released separately and any two
// versions must work together, so these names and the keys of the facts never change.
"use strict";

/**
 * Adds facts to the running attempt.
 * @param {object} facts
 * @returns {boolean | undefined} false outside a test, and undefined without `llm-e2e run`
 */
function report(facts) {
  return Reflect.get(process, Symbol.for("llm-e2e.report"))?.(facts);
}

/**
 * Makes an error that says what kind of failure it is.
 * @param {string} kind
 * @param {string} rule
 * @param {string} message
 */
function failure(kind, rule, message) {
  const error = new Error(message);
  error.name = kind === "assertion" ? "AssertionError" : "SystemFailure";
  return Object.defineProperty(error, "llmE2E", { value: { kind, rule } });
}

module.exports = { failure, report };
