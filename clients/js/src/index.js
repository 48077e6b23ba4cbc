// index.d.ts documents each export. They are assigned one by one so that ES modules can import them by name.
"use strict";

const { prefer, requireChecks } = require("./checks.js");
const { report } = require("./report.js");
const { Requester } = require("./requester.js");
const { waitForPhase } = require("./wait.js");

const mostAttempts = 20;

/** @param {number} count */
function attempts(count) {
  if (!Number.isInteger(count) || count < 1 || count > mostAttempts) {
    throw new RangeError(`attempts is ${count}; use a whole number from 1 to ${mostAttempts}`);
  }
  if (report({ attempts: count }) === false) {
    throw new Error("attempts was called outside a test; call it in the test or in beforeEach");
  }
}

/**
 * @param {number} input
 * @param {number} output
 */
function tokens(input, output) {
  if (![input, output].every((count) => Number.isSafeInteger(count) && count >= 0)) {
    throw new RangeError(`the token counts are ${input} and ${output}; use whole numbers from 0`);
  }
  report({ tokens: { input, output } });
}

exports.attempts = attempts;
exports.prefer = prefer;
exports.require = requireChecks;
exports.Requester = Requester;
exports.tokens = tokens;
exports.waitForPhase = waitForPhase;
