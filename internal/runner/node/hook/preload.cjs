// Every node process of the command loads this file. It loads nothing more,
// except in the main process of vitest or jest and in that process's workers.
"use strict";

const entry = process.argv[1] ?? "";

if (process.env.LLM_E2E_WORKER) {
  require("./start.cjs").startWorker();
} else if (process.env.LLM_E2E_ADDRESS && /[\\/](vitest|jest)(\.m?js)?$/.test(entry)) {
  require("./start.cjs").startMain(entry);
}
