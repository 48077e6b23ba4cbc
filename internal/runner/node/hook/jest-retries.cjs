// Turns jest.retryTimes off, so that its retries do not multiply ours.
"use strict";

/**
 * @typedef {object} OwnRetries
 * @property {() => boolean} mayRetry is false if the test file itself has called jest.retryTimes(0)
 * @property {(state: any) => void} takeOverDescribes turns off the retries of whole describe blocks
 */

/**
 * Call this before the test file loads.
 * @param {import("./session.cjs").Session} session
 * @param {string} path the test file's
 * @param {any} sandbox the tests' global object
 * @returns {OwnRetries}
 */
function takeOverRetries(session, path, sandbox) {
  const key = Symbol.for("RETRY_TIMES");
  let optedOut = false;
  const refuse = (/** @type {unknown} */ times) => {
    if (times) session.turnedOff("jest.retryTimes");
  };
  const set = (/** @type {unknown} */ times) => {
    refuse(times);
    // In a setup file, 0 only repeats jest's default for the whole suite, and says nothing about these tests.
    optedOut = times === 0 && Boolean(new Error().stack?.includes(path));
  };
  refuse(sandbox[key]);
  Object.defineProperty(sandbox, key, { get: () => 0, set, configurable: true });
  return {
    mayRetry: () => !optedOut,
    takeOverDescribes(state) {
      const options = state.describeRetryOptions;
      state.describeRetryOptions &&= { get: (/** @type {object} */ block) => refuse(options.get(block)) };
    },
  };
}

module.exports = { takeOverRetries };
