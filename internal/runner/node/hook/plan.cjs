// The tests of one file: their names, which of them are this shard's, and their attempts.
"use strict";

const { relative } = require("node:path");
const { Attempt } = require("./attempt.cjs");
const { lineOf } = require("./exception.cjs");
const { bounded } = require("./text.cjs");

// Taken before a test can fake it.
const { setTimeout } = require("node:timers");

/** @typedef {import("./exception.cjs").Failure} Failure */
/** @typedef {{failures: Failure[], skipped?: boolean, note?: string}} Outcome */

/**
 * @typedef {object} Found
 * @property {object} test the framework's own record of it
 * @property {string[]} titles from the outermost describe to the test
 * @property {boolean} wanted whether the user's filters let it through
 * @property {boolean} skipped whether it is written as skip or todo
 */

const longestAnswer = 21_000;

class Plan {
  /** @type {import("./launch.cjs").Launch} */
  launch;
  /** @type {Map<object, Found & {id: {suite: string, name: string}}>} */
  #unfiled = new Map();
  /** Tests that belong to other shards. @type {object[]} */
  others = [];

  /**
   * Announces a file's tests, and files those that are skipped.
   * @param {import("./launch.cjs").Launch} launch
   * @param {import("./launch.cjs").TestFile} file
   * @param {Found[]} found all of them, so that no filter changes a name
   * @param {() => NodeJS.ProcessEnv} environment as the tests see it
   */
  constructor(launch, file, found, environment) {
    this.launch = launch;
    this.file = file;
    this.environment = environment;
    const prefix = file.project && `[${file.project}] `;
    const names = unique(found.map(({ titles }) => prefix + titles.join(" > ")));
    const suite = launch.suite(file.path);
    const wanted = found.map((entry, i) => ({ ...entry, id: { suite, name: names[i] } })).filter((entry) => entry.wanted);
    const others = new Set(launch.shared.sharded ? this.#call({ op: "select", tests: wanted.map(({ id }) => id) })?.others : []);
    wanted.forEach((entry, i) => (others.has(i) ? this.others.push(entry.test) : this.#unfiled.set(entry.test, entry)));
    this.#call({ op: "expect", tests: [...this.#unfiled.values()].map(({ id }) => id) });
    for (const { test, skipped } of this.#unfiled.values()) {
      if (skipped) this.fileUnrun(test, { failures: [], skipped });
    }
  }

  /**
   * Whether the test is still to be run.
   * @param {object} test
   */
  owes(test) {
    return this.#unfiled.has(test);
  }

  /**
   * @param {object} test
   * @param {number} [number]
   */
  begin(test, number = 1) {
    this.#call({ op: "begin", test: this.#unfiled.get(test)?.id });
    this.environment().LLM_E2E_ATTEMPT = String(number);
    return new Attempt(test, number);
  }

  /**
   * Runs a test for as long as the ledger asks.
   * @param {Attempt} first
   * @param {(attempt: Attempt) => Promise<Outcome>} runOnce
   * @returns {Promise<string | undefined>} the test's status; nothing if contact was lost
   */
  async settle(first, runOnce) {
    for (let attempt = first; ; attempt = this.begin(attempt.test, attempt.number + 1)) {
      const outcome = await attempt.run(() => runOnce(attempt));
      const grant = this.#file(attempt, outcome);
      if (!grant?.again) {
        this.#unfiled.delete(attempt.test);
        return grant?.status;
      }
      await new Promise((resolve) => setTimeout(resolve, 1000 * (grant.wait_seconds ?? 0)));
    }
  }

  /**
   * Files a test that the framework will not start.
   * @param {object} test
   * @param {Outcome} outcome
   */
  fileUnrun(test, outcome) {
    const attempt = new Attempt(test, 1);
    attempt.wishedAttempts = outcome.skipped ? undefined : 1;
    this.#file(attempt, outcome);
    this.#unfiled.delete(test);
  }

  /**
   * @param {Attempt} attempt
   * @param {Outcome} outcome
   */
  #file(attempt, { failures, skipped, note }) {
    attempt.end();
    const entry = this.#unfiled.get(attempt.test);
    const { observed, seconds } = attempt;
    const filed = { ...observed, answers: observed.answers.map((answer) => bounded(answer, longestAnswer)), seconds };
    const filing = { op: "record", test: entry?.id, options: { attempts: attempt.wishedAttempts } };
    if (failures.length === 0) {
      return this.#call({ ...filing, attempt: { ...filed, outcome: skipped ? "skipped" : "passed", message: note } });
    }
    const { runner, directory, flags } = this.launch.shared;
    const output = bounded(failures.map(({ stack }) => stack).join("\n\n"));
    // Versions of vitest differ in how they join titles for -t.
    const titles = entry?.titles.map((title) => title.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    const pattern = `^${titles?.join(runner === "vitest" ? " (> )?" : " ")}$`;
    return this.#call({
      ...filing,
      attempt: { ...filed, outcome: "failed", output, file: this.file.path, line: lineOf(failures[0], this.file.path) },
      raised: failures.map(({ exception }) => exception),
      failure: output,
      reproduce: ["npx", runner, runner === "vitest" ? "run" : "--runTestsByPath", relative(directory, this.file.path), ...flags, "-t", pattern],
      directory,
    });
  }

  /** @param {object} request */
  #call(request) {
    return this.launch.connection.call(request);
  }
}

/**
 * Numbers repeated names, without taking a name that another test has.
 * @param {string[]} names
 */
function unique(names) {
  // The ledger reads UTF-8, in which all lone surrogates are one character.
  const wellFormed = names.map((name) => Buffer.from(name).toString());
  const taken = new Set(wellFormed);
  /** @type {Map<string, number>} */
  const counts = new Map();
  return wellFormed.map((name) => {
    let count = (counts.get(name) ?? 0) + 1;
    while (count > 1 && taken.has(`${name} #${count}`)) count++;
    counts.set(name, count);
    return count === 1 ? name : `${name} #${count}`;
  });
}

/** @param {string | undefined} status */
const isGreen = (status) => status === "passed" || status === "flaky";

/** @param {string | undefined} status */
const isRed = (status) => status === "failed" || status === "errored";

exports.Plan = Plan;
exports.isGreen = isGreen;
exports.isRed = isRed;
