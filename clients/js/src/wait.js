// Waits for an execution, of any type, to reach a phase.
"use strict";

// Taken at load time, so that a test's fake timers do not stop the wait.
const { clearTimeout, setTimeout } = require("node:timers");
const { failure } = require("./report.js");

/** The first row that matches a word of a phase's name gives its state, as in the Go library. */
const states = /** @type {const} */ ([
  ["pending", /\b(not|non|no|never|un|retrying)\b/],
  ["failed", /\b(fail(ed|ure)?|error(s|ed)?|cancell?ed|aborted|terminated|killed|crashed)\b/],
  ["failed", /\b(expired|timeout|timed(out)?|rejected|incomplete|unsuccessful)\b/],
  ["pending", /\b(partial(ly)?|pending|a?waiting|running)\b/],
  ["completed", /\b(completed?|succeeded|success(ful)?|done|finished)\b/],
]);

const expired = Symbol("expired");

/** @param {unknown} phase */
function stateOf(phase) {
  const words = String(phase).replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[^a-z]+/gi, " ").toLowerCase();
  return states.find(([, pattern]) => pattern.test(words))?.[0] ?? "pending";
}

/**
 * @template Execution
 * @param {() => PromiseLike<Execution> | Execution} poll
 * @param {unknown} want
 * @param {import("./index.js").WaitOptions<Execution>} [options]
 * @returns {Promise<Execution>}
 */
async function waitForPhase(poll, want, options = {}) {
  const { phase = (execution) => execution, failed = [], interval = 500, timeout = 60_000 } = options;
  if (!(interval > 0 && timeout > 0)) {
    throw new RangeError(`the interval is ${interval} and the timeout ${timeout}; both must be above zero`);
  }
  const goal = `waiting for phase "${String(want)}"`;
  const deadline = timer(timeout);
  let where = "no poll was answered";
  try {
    for (;;) {
      const execution = await Promise.race([poll(), deadline.done]);
      if (execution === expired) break;
      const current = phase(execution);
      if (current === want) return execution;
      const state = failed.includes(current) ? "failed" : stateOf(current);
      if (state !== "pending") {
        const kind = state === "failed" ? "server" : "assertion";
        throw failure(kind, "wait", `${goal}: the execution ended in phase "${String(current)}"`);
      }
      where = `stuck in phase "${String(current)}"`;
      const pause = timer(interval);
      const outOfTime = await Promise.race([pause.done.then(() => false), deadline.done]);
      pause.cancel();
      if (outOfTime) break;
    }
  } finally {
    deadline.cancel();
  }
  throw failure("timeout", "wait", `${goal}: gave up after ${timeout} ms, ${where}`);
}

/** @param {number} milliseconds */
function timer(milliseconds) {
  /** @type {NodeJS.Timeout | undefined} */
  let handle;
  /** @type {Promise<typeof expired>} */
  // A longer delay would overflow, and fire at once.
  const done = new Promise((resolve) => (handle = setTimeout(resolve, Math.min(milliseconds, 2 ** 31 - 1), expired)));
  return { done, cancel: () => clearTimeout(handle) };
}

module.exports = { waitForPhase };
