// Watches vitest's main process for what goes wrong outside the test files.
"use strict";

const { failures } = require("./exception.cjs");
const { junitAdvice } = require("./launch.cjs");
const { editImport, expose } = require("./source.cjs");

/** @typedef {import("./launch.cjs").Launch} Launch */

/** @param {Launch} launch */
function hookMain(launch) {
  const hook = expose("vitest", (/** @type {any} */ Vitest) => {
    const { start } = Vitest.prototype;
    Vitest.prototype.start = function (/** @type {unknown[]} */ ...args) {
      return watchRun(launch, this, () => start.apply(this, args));
    };
  });
  editImport({
    files: /\/dist\/chunks\/cli-api\.[\w-]+\.js$/,
    change(source) {
      if (/^class Vitest \{/m.test(source)) return `${source}\n${hook}(Vitest);`;
      launch.problem("setup", `llm-e2e cannot follow this version of vitest; ${junitAdvice}`);
      return undefined;
    },
  });
}

/**
 * @param {Launch} launch
 * @param {any} vitest
 * @param {() => Promise<unknown>} start
 */
async function watchRun(launch, vitest, start) {
  launch.shared.root = vitest.config.root;
  vitest.config.watch = false;
  const configs = [vitest, ...vitest.projects].map(({ config }) => config);
  if (configs.some(({ bail }) => bail)) launch.warn("vitest's bail was dropped: it would hide the tests after the first failure");
  for (const config of configs) config.bail = 0;

  launch.running = true;
  try {
    return await start();
  } catch (error) {
    report(launch, "setup", "vitest could not run the tests", error);
    throw error;
  } finally {
    launch.running = false;
    conclude(launch, vitest);
  }
}

/**
 * @param {Launch} launch
 * @param {any} vitest
 */
function conclude(launch, vitest) {
  for (const file of vitest.state.getFiles()) {
    // Type tests run in tsc. The exit status speaks for them.
    if (!file.meta?.typecheck) launch.demand({ path: file.filepath, project: file.projectName ?? "" });
  }
  for (const error of vitest.state.getUnhandledErrors()) {
    // One that names no test file comes from the pool, and a file may not have run.
    if (!error?.VITEST_TEST_PATH) report(launch, "crash", "unhandled error", error);
    else if (!vitest.config.dangerouslyIgnoreUnhandledErrors) report(launch, "unknown", "unhandled error", error);
  }
}

/**
 * @param {Launch} launch
 * @param {string} kind
 * @param {string} what
 * @param {any} error
 */
function report(launch, kind, what, error) {
  const [{ exception, stack }] = failures(error);
  launch.problem(kind, `${what}: ${exception.message}`, error?.VITEST_TEST_PATH, stack);
}

module.exports = { hookMain };
