// Makes what an attempt did to jest's snapshots reversible. jest's own way will not do:
// before a retry, jest 29 clears the snapshot state of the whole file, other tests' included.
"use strict";

const { currentAttempt } = require("./attempt.cjs");

const tallies = ["added", "matched", "unmatched", "updated"];

/**
 * Adds to the current attempt's undo list at each comparison.
 * @param {any} state the file's SnapshotState
 * @param {() => void} onCompare
 */
function recordSnapshots(state, onCompare) {
  state.clear = () => {};
  for (const method of ["match", "fail"]) {
    const compare = state[method];
    state[method] = (/** @type {any[]} */ ...args) => {
      onCompare();
      const name = method === "match" ? args[0].testName : args[0];
      const data = { ...state._snapshotData };
      const inlineBefore = state._inlineSnapshots.length;
      const before = tallies.map((tally) => state[tally]);

      const result = compare.apply(state, args);

      const key = method === "match" ? result.key : result;
      const saved = data[key];
      const inline = state._inlineSnapshots.slice(inlineBefore);
      const gains = tallies.map((tally, i) => state[tally] - before[i]);
      currentAttempt()?.undo.push(() => {
        state._counters.set(name, state._counters.get(name) - 1);
        if (saved === undefined) delete state._snapshotData[key];
        else state._snapshotData[key] = saved;
        state._inlineSnapshots = state._inlineSnapshots.filter((/** @type {object} */ each) => !inline.includes(each));
        tallies.forEach((tally, i) => (state[tally] -= gains[i]));
      });
      return result;
    };
  }
}

module.exports = { recordSnapshots };
