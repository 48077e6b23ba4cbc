// One start of a framework, as its main process and each of its workers see it.
"use strict";

const { createHash } = require("node:crypto");
const { existsSync, writeFileSync } = require("node:fs");
const { relative, join, sep } = require("node:path");
const { bounded, plain } = require("./text.cjs");

const junitAdvice = "have it write a JUnit report and set junit-input";

/**
 * What the main process tells its workers.
 * @typedef {object} Shared
 * @property {string} runner
 * @property {string} address
 * @property {number} number
 * @property {boolean} sharded
 * @property {string} root the folder that suites are named from
 * @property {string} directory where the framework was started
 * @property {string[]} flags the user's choice of configuration
 * @property {string} marks a folder that records which test files started and finished
 * @property {Record<string, string>} projects jest's labels for its projects, by their ids
 */

/** @typedef {{path: string, project: string}} TestFile */

class Launch {
  /** Set in the main process while the framework runs test files. */
  running = false;
  /** The framework's exit status, where it decides on one before the process ends. */
  status = 0;

  /**
   * @param {import("./connection.cjs").Connection} connection
   * @param {Shared} shared
   */
  constructor(connection, shared) {
    this.connection = connection;
    this.shared = shared;
  }

  /** @param {string} file */
  suite(file) {
    return relative(this.shared.root, file).replaceAll(sep, "/");
  }

  /**
   * @param {string} kind
   * @param {string} text its first line is the message
   * @param {string} [file]
   * @param {string} [output]
   */
  problem(kind, text, file, output = "") {
    const message = bounded(plain(text).trim().split("\n")[0], 1000);
    this.connection.call({ op: "problem", problem: { kind, suite: file && this.suite(file), message, output: bounded(plain(output)) } });
  }

  /** @param {string} warning */
  warn(warning) {
    this.connection.call({ op: "warn", warning });
  }

  /**
   * Marks travel apart from the framework's results, which the user's reporters see.
   * @param {TestFile} file
   * @param {"started" | "finished"} stage
   */
  mark(file, stage) {
    if (!this.connection.lost) writeFileSync(this.#markPath(file, stage), "");
  }

  /**
   * @param {TestFile} file
   * @param {"started" | "finished"} stage
   */
  marked(file, stage) {
    return existsSync(this.#markPath(file, stage));
  }

  /**
   * @param {TestFile} file
   * @param {string} stage
   */
  #markPath(file, stage) {
    const name = createHash("sha256").update(`${file.project}\0${this.suite(file.path)}`).digest("hex");
    return join(this.shared.marks, `${name}.${stage}`);
  }

  /**
   * Makes a problem of a file that the framework ran, unless all of its results were filed.
   * @param {TestFile} file
   */
  demand(file) {
    if (this.marked(file, "finished")) return;
    if (this.marked(file, "started")) {
      this.problem("crash", `lost contact with the ${this.shared.runner} worker before it had finished this file`, file.path);
    } else {
      this.problem("not_run", `${this.shared.runner} ran this file in a version or mode that llm-e2e cannot follow; ${junitAdvice}`, file.path);
    }
  }

  /**
   * @param {number} status
   * @returns {boolean} whether the launch passed
   */
  close(status) {
    if (this.running) this.problem("crash", `${this.shared.runner} exited with status ${status} before it had run all test files`);
    return this.connection.call({ op: "close", exit: status || this.status })?.passed === true;
  }
}

exports.Launch = Launch;
exports.junitAdvice = junitAdvice;
