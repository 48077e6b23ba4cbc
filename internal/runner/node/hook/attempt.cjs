// One execution of a test, and the channel over which a client reports on it.
"use strict";

const { AsyncLocalStorage } = require("node:async_hooks");

// Fake timers replace the property, not this function.
const clock = process.hrtime.bigint;

/** @type {AsyncLocalStorage<Attempt>} */
const current = new AsyncLocalStorage();

/**
 * What a client may say. Clients are released apart from the hook, so fields are only ever added.
 * @typedef {object} Report
 * @property {number} [attempts]
 * @property {{name: string, passed: boolean, required: boolean, reason?: string}[]} [checks]
 * @property {string} [answer]
 * @property {{input: number, output: number}} [tokens]
 * @property {{successful: number, failed: number, seconds: number}} [request]
 */

class Attempt {
  #start = clock();
  /** Set when the attempt has ended. @type {number | undefined} */
  seconds;
  /** @type {number | undefined} */
  wishedAttempts;
  /** Undoes its effects on the framework's snapshots, in order. @type {(() => void)[]} */
  undo = [];
  observed = {
    /** @type {NonNullable<Report["checks"]>} */
    checks: [],
    /** @type {string[]} */
    answers: [],
    tokens: { input: 0, output: 0 },
    requests: { successful: 0, failed: 0, timed: 0, seconds: 0, min_seconds: 0, max_seconds: 0 },
  };

  /**
   * @param {object} test the framework's own record of it
   * @param {number} number from 1
   */
  constructor(test, number) {
    this.test = test;
    this.number = number;
  }

  /**
   * Calls action so that all it starts belongs to this attempt, whatever runs beside it.
   * @template T
   * @param {() => T} action
   */
  run(action) {
    return current.run(this, action);
  }

  end() {
    this.seconds ??= Number(clock() - this.#start) / 1e9;
  }

  /** @param {Report} report */
  take({ attempts, checks = [], answer, tokens, request }) {
    const { observed } = this;
    this.wishedAttempts = attempts ?? this.wishedAttempts;
    observed.checks.push(...checks);
    if (answer !== undefined && answer !== observed.answers.at(-1)) observed.answers.push(answer);
    observed.tokens.input += tokens?.input ?? 0;
    observed.tokens.output += tokens?.output ?? 0;
    if (!request) return;
    const { requests } = observed;
    requests.successful += request.successful;
    requests.failed += request.failed;
    requests.seconds += request.seconds;
    requests.min_seconds = requests.timed++ === 0 ? request.seconds : Math.min(requests.min_seconds, request.seconds);
    requests.max_seconds = Math.max(requests.max_seconds, request.seconds);
  }
}

/** The attempt that the calling code belongs to. */
const currentAttempt = () => current.getStore();

/**
 * Opens the clients' channel: a function that says whether a test took the report.
 * @param {object} testProcess `process`, as the tests see it
 */
function listenToClients(testProcess) {
  const value = (/** @type {Report} */ report) => {
    currentAttempt()?.take(report);
    return currentAttempt() !== undefined;
  };
  Object.defineProperty(testProcess, Symbol.for("llm-e2e.report"), { value, configurable: true });
}

exports.Attempt = Attempt;
exports.currentAttempt = currentAttempt;
exports.listenToClients = listenToClients;
