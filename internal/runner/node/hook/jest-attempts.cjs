// Runs one jest test as often as the ledger asks, and tells where each of its errors came from.
"use strict";

const { currentAttempt } = require("./attempt.cjs");
const { withCause, failures, failureOf } = require("./exception.cjs");
const { recordSnapshots } = require("./jest-snapshots.cjs");
const journal = require("./journal.cjs");
const { isPassing, isFailing } = require("./plan.cjs");
const { saveSuiteRows } = require("./rows.cjs");

/** @typedef {import("./attempt.cjs").Attempt} Attempt */
/** @typedef {import("./exception.cjs").Failure} Failure */

/**
 * What the hook is handed from inside jest-circus.
 * @typedef {object} Inner
 * @property {(test: any, parentSkipped: boolean) => Promise<void>} runTest
 * @property {any} circus its state and events
 * @property {any} expect
 * @property {boolean} startsEarly whether concurrent bodies start before their turn, as in jest 29
 */

class Attempts {
  #plan;
  #inner;
  /**
   * Concurrent tests that jest starts before their turn, and their original bodies.
   * @type {Map<object, {attempt?: Attempt, body: Function}>}
   */
  #early = new Map();
  /** For each uncaught error, the attempt whose code threw it. @type {Map<unknown, Attempt | undefined>} */
  #uncaught = new Map();
  /** For each of expect's suppressedErrors, the attempt that caused it. @type {Map<unknown, Attempt | undefined>} */
  #suppressed = new Map();
  /** @type {any[]} */
  #passed = [];
  /** Whether a body that started early may have run since the last test ended. */
  #mayOverlap = false;

  /**
   * @param {import("./plan.cjs").Plan} plan
   * @param {Inner} inner
   * @param {any[]} tests
   */
  constructor(plan, inner, tests) {
    this.#plan = plan;
    this.#inner = inner;
    recordSnapshots(inner.expect.getState().snapshotState, () => this.#watchSuppressed());
    inner.circus.addEventHandler((/** @type {any} */ event) => {
      if (event.name === "error") this.#uncaught.set(event.error, currentAttempt());
    });
    for (const test of tests) {
      if (inner.startsEarly && test.concurrent && plan.isDue(test)) this.#followEarlyStart(test);
    }
  }

  /**
   * @param {any} test
   * @param {boolean} parentSkipped
   * @param {() => boolean} mayRetry
   */
  async runWithRetries(test, parentSkipped, mayRetry) {
    const { runTest, circus } = this.#inner;
    const early = this.#early.get(test);
    const first = early ? this.#beginEarly(test, early) : this.#plan.begin(test);
    // These errors come from a failed beforeAll. A retry would not run that again, so the test gets one attempt.
    const inherited = [...test.errors];
    if (inherited.length > 0) first.maxAttempts = 1;
    let last = first;
    let lastErrors = inherited;

    const status = await this.#plan.runWithRetries(first, async (attempt) => {
      if (attempt !== first) {
        undoSnapshots(last);
        if (early) test.fn = early.body;
        await circus.dispatch({ name: "test_retry", test });
      }
      last = attempt;
      if (attempt !== early?.attempt) journal.startAttempt(test);
      saveSuiteRows(test, suitesOf(test));
      // jest swaps this list for a formatted one as the test ends, and then adds expect's suppressedErrors.
      const thrown = (test.errors = [...inherited]);
      await runTest(test, parentSkipped);
      if (test.errors.length > 0) lastErrors = test.errors;
      const unthrown = test.errors.slice(thrown.length);
      const found = [
        ...thrown.flatMap((entry) => this.#thrownFailures(entry, attempt)),
        ...unthrown.flatMap((/** @type {any} */ error) => this.#unthrownFailures(error, attempt)),
      ];
      if (found.length > 0 && !mayRetry()) attempt.maxAttempts = attempt.number;
      this.#mayOverlap = [...this.#early.values()].some((each) => each.attempt?.seconds === undefined);
      return { failures: found, skipped: test.status !== "done" };
    });
    journal.endTest(test);

    if (isPassing(status) || status === "quarantined") {
      // jest fails the whole run if its snapshot state still counts a mismatch.
      if (test.errors.length > 0) undoSnapshots(last);
      test.errors = [];
      if (status === "quarantined") test.status = "skip";
      this.#passed.push(test);
    } else if (isFailing(status) && test.errors.length === 0) {
      test.errors = lastErrors.length > 0 ? lastErrors : [new Error("llm-e2e: the test did not pass often enough")];
    }
  }

  /** Reports errors that reached a test after it had been recorded as passed. */
  reportLateFailures() {
    for (const { name, errors } of this.#passed.filter((test) => test.errors.length > 0)) {
      const [{ exception, stack }] = failures([errors[0]].flat()[0]);
      const { session, file } = this.#plan;
      session.problem("unknown", `${name} threw after it had ended: ${exception.message}`, file.path, stack);
    }
  }

  /** @param {any} test */
  #followEarlyStart(test) {
    /** @type {{attempt?: Attempt, body: Function}} */
    const early = { body: test.fn };
    this.#early.set(test, early);
    this.#mayOverlap = true;
    test.fn = async () => {
      const own = currentAttempt();
      const attempt = own && own.test === test ? own : this.#beginEarly(test, early);
      try {
        return await attempt.run(() => early.body());
      } finally {
        attempt.end();
      }
    };
  }

  /**
   * Begins the first attempt once, whether the test's turn or its early body comes first.
   * @param {object} test
   * @param {{attempt?: Attempt}} early
   */
  #beginEarly(test, early) {
    if (!early.attempt) journal.startAttempt(test);
    return (early.attempt ??= this.#plan.begin(test));
  }

  /**
   * Notes which attempt causes each snapshot failure. Snapshot matchers do not throw: they add
   * to one shared list, and jest blames whichever test ends next.
   */
  #watchSuppressed() {
    const list = this.#inner.expect.getState().suppressedErrors;
    const value = (/** @type {unknown} */ error) => {
      this.#suppressed.set(error, currentAttempt());
      return Array.prototype.push.call(list, error);
    };
    Object.defineProperty(list, "push", { value, configurable: true });
  }

  /**
   * @param {any} entry an error, or a pair of it and the place of the test or hook that it came from
   * @param {Attempt} attempt
   * @returns {Failure[]}
   */
  #thrownFailures(entry, attempt) {
    const { asyncError } = /** @type {any} */ (attempt.test);
    const [error, origin = asyncError] = Array.isArray(entry) ? entry : [entry];
    if (origin !== asyncError) return failures(error).map((failure) => withCause(failure, "setup", "hook"));
    if (error === asyncError && /^Failing test passed/.test(error.message)) {
      return [failureOf("unknown", "unexpected_pass", "the test is marked test.failing, but did not fail")];
    }
    const own = !this.#uncaught.has(error) || this.#uncaught.get(error) === attempt;
    return own ? failures(error) : stray(error);
  }

  /**
   * @param {any} error from a snapshot matcher, expect.assertions or expect.hasAssertions
   * @param {Attempt} attempt
   * @returns {Failure[]}
   */
  #unthrownFailures(error, attempt) {
    const alone = !(/** @type {any} */ (attempt.test).concurrent) && !this.#mayOverlap;
    const own = this.#suppressed.has(error) ? this.#suppressed.get(error) === attempt : alone;
    if (!own) return stray(error);
    return failures(error).map((failure) => ({ ...failure, exception: { ...failure.exception, assertion: true } }));
  }
}

/**
 * Describes an error that jest blamed on a test which may not have caused it. It counts as a
 * setup error, because a retry would clear it without running the code that threw it.
 * @param {unknown} error
 */
function stray(error) {
  return failures(error).map(({ exception, stack }) => {
    const message = `an error that may come from a hook or another test: ${exception.message}`;
    return { ...failureOf("setup", "stray_error", message), stack };
  });
}

/** @param {Attempt} attempt */
function undoSnapshots(attempt) {
  for (const undo of attempt.undo.splice(0).reverse()) undo();
}

/** @type {(node: any) => object[]} */
const suitesOf = ({ parent }) => (parent ? [parent, ...suitesOf(parent)] : []);

module.exports = { Attempts };
