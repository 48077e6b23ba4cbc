// Runs wherever jest runs a test file. It wraps the function of jest-circus that
// runs one test. The hook stays outside the tests' sandbox, and so out of reach
// of their mocks and fake timers.
"use strict";

const { listenToClients } = require("./attempt.cjs");
const { Attempts } = require("./jest-attempts.cjs");
const { Plan } = require("./plan.cjs");
const { editReads, expose } = require("./source.cjs");

/** @typedef {import("./session.cjs").Session} Session */

const adapterStart =
  /const jestAdapter = async \(\s*globalConfig,\s*config,\s*environment,\s*runtime,\s*testPath,[^)]*\) => \{/;
const runStart = "const run = async () => {";
const runTest = "const _runTest = ";
const circusKey = "llm-e2e.circus";

/** @param {Session} session */
function hookTests(session) {
  /** @type {(config: any, environment: any, path: string) => void} */
  const starter = (config, environment, path) => startFile(session, testFile(session, config, path), environment.global);
  const hook = expose("jest-file", starter);
  editReads({
    files: /\/jest-circus\/build\/(legacy-code-todo-rewrite\/)?(run|runner|jestAdapter|jestAdapterInit)\.js$/,
    change(source) {
      if (adapterStart.test(source)) return source.replace(adapterStart, `$& ${hook}(config, environment, testPath);`);
      if (!source.includes(runStart) || !source.includes(runTest)) return undefined;
      const startsEarly = source.includes("test.fn = () => promise");
      const inner = `{ runTest: _runTest, circus: _state, expect: _expect.jestExpect, startsEarly: ${startsEarly} }`;
      return source
        .replace(runTest, "let _runTest = ")
        .replace(runStart, `$& _runTest = globalThis[Symbol.for("${circusKey}")]?.(${inner}) ?? _runTest;`);
    },
  });
}

/**
 * @param {Session} session
 * @param {any} config the project's
 * @param {string} path
 * @returns {import("./session.cjs").TestFile}
 */
function testFile(session, config, path) {
  return { path, project: session.shared.projects[config.id] ?? "" };
}

/**
 * @param {Session} session
 * @param {import("./session.cjs").TestFile} file
 * @param {any} sandbox the tests' global object
 */
function startFile(session, file, sandbox) {
  if (session.marked(file, "started")) {
    // jest starts a file over when its worker dies, and a pass would then hide the crash.
    throw new Error("A jest worker died while it ran this file, and a crash is never retried.");
  }
  session.mark(file, "started");
  listenToClients(sandbox.process);
  const value = (/** @type {any} */ inner) => startRun(session, file, sandbox, inner);
  Object.defineProperty(sandbox, Symbol.for(circusKey), { value, configurable: true });
}

/**
 * Called when the file has defined its tests.
 * @param {Session} session
 * @param {import("./session.cjs").TestFile} file
 * @param {any} sandbox
 * @param {import("./jest-attempts.cjs").Inner} inner
 * @returns {(test: any, parentSkipped: boolean) => Promise<void>} what runs a test from now on
 */
function startRun(session, file, sandbox, inner) {
  const state = inner.circus.getState();
  const tests = testsOf(state.rootDescribeBlock);
  const found = tests.map((test) => {
    const line = lineage(test);
    const titles = line.map(({ name }) => name);
    const unfocused = state.hasFocusedTests && test.mode !== "only";
    const wanted = !unfocused && (state.testNamePattern?.test(titles.join(" ")) ?? true);
    const skipped = test.mode === "todo" || test.mode === "skip" || test.parent.mode === "skip";
    return { test, titles, wanted, skipped };
  });
  if (state.hasFocusedTests) session.warn(`${session.suite(file.path)} uses .only, so its other tests did not run`);

  const plan = new Plan(session, file, found, () => sandbox.process.env);
  for (const test of plan.others) Object.assign(test, { mode: "skip" });
  takeOverRetries(session, sandbox, state);
  const attempts = new Attempts(plan, inner, tests);
  inner.circus.addEventHandler((/** @type {any} */ event) => {
    if (event.name !== "run_finish") return;
    attempts.reportLateFailures();
    session.mark(file, "finished");
  });
  return (test, parentSkipped) =>
    plan.isDue(test) ? attempts.runWithRetries(test, parentSkipped) : inner.runTest(test, parentSkipped);
}

/**
 * Turns jest.retryTimes off, also if a hook calls it later.
 * @param {Session} session
 * @param {any} sandbox
 * @param {any} state
 */
function takeOverRetries(session, sandbox, state) {
  const key = Symbol.for("RETRY_TIMES");
  const refuse = (/** @type {unknown} */ times) => {
    if (times) session.warn("jest.retryTimes was turned off, so that it does not multiply max-attempts");
  };
  refuse(sandbox[key]);
  Object.defineProperty(sandbox, key, { get: () => 0, set: refuse, configurable: true });
  const wholeDescribes = state.describeRetryOptions;
  state.describeRetryOptions &&= { get: (/** @type {object} */ block) => refuse(wholeDescribes.get(block)) };
}

/** @type {(node: any) => any[]} */
const testsOf = (node) => (node.children ? node.children.flatMap(testsOf) : [node]);

/** @type {(node: any) => any[]} */
const lineage = (node) => (node.parent ? [...lineage(node.parent), node] : []);

module.exports = { hookTests, testFile };
