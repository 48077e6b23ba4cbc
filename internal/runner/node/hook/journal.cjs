// Notes what each running test changes, so that its retry can start as its first attempt did.
// Tests may run concurrently, so a test's changes are undone one by one and other tests' are kept.
"use strict";

const { currentAttempt } = require("./attempt.cjs");

/** For each running test, the functions that undo its attempt, oldest first. @type {Map<object, (() => void)[]>} */
const running = new Map();
/** Tests that are waiting for a fixture which outlives them. @type {Set<object | undefined>} */
const paused = new Set();

/**
 * The test that answers for a change made now. A test that runs alone answers for all of them, even for those
 * that reach it from elsewhere, as through a server that beforeAll started.
 */
function owner() {
  const test = running.size === 1 ? running.keys().next().value : currentAttempt()?.test;
  return test && running.has(test) && !paused.has(test) ? test : undefined;
}

/**
 * Adds to what undoes the owner's attempt. Without an owner, the change stays.
 * @param {() => void} undo
 * @param {object} [test]
 */
function onUndo(undo, test = owner()) {
  if (test) running.get(test)?.push(undo);
}

/**
 * Call this before each attempt. It undoes the test's previous attempt, if there was one.
 * @param {object} test
 */
function startAttempt(test) {
  for (const undo of running.get(test)?.reverse() ?? []) undo();
  running.set(test, []);
}

/**
 * Call this after a test's last attempt, whose changes stay.
 * @param {object} test
 */
function endTest(test) {
  running.delete(test);
}

/**
 * Runs a set-up that a retry will not repeat, and keeps what it changes.
 * @template T
 * @param {() => Promise<T>} setUp
 */
async function keepChanges(setUp) {
  const test = owner();
  paused.add(test);
  try {
    return await setUp();
  } finally {
    paused.delete(test);
  }
}

module.exports = { owner, onUndo, startAttempt, endTest, keepChanges };
