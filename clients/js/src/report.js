// All that the client and `llm-e2e run` know of each other: one function on
// `process`, and one property on an error. They are released apart, so neither may change.
"use strict";

/**
 * Adds to the running attempt's record.
 * @param {object} facts
 * @returns {boolean | undefined} whether a test took them; nothing without `llm-e2e run`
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
