// Puts the rows of test.each and describe.each back as they were, in place, so that they keep their identity.
"use strict";

const { types } = require("node:util");
const journal = require("./journal.cjs");

/** @type {WeakMap<object, unknown[]>} */
const rowOfSuite = new WeakMap();

/**
 * Call this as a row is handed to a test's body, or to the function that defines a suite.
 * @param {unknown[]} row
 * @param {() => object | undefined} suite gives the suite that is being defined
 */
function noteRow(row, suite) {
  if (journal.owner()) journal.onUndo(save(row));
  else rowOfSuite.set(Object(suite()), row);
  return row;
}

/**
 * Saves the rows of the suites around a test that is starting. Concurrent tests share those, so they are left alone.
 * @param {any} test
 * @param {object[]} suites
 */
function saveSuiteRows(test, suites) {
  if (!test.concurrent) journal.onUndo(save(suites.map((suite) => rowOfSuite.get(suite))), test);
}

/**
 * Saves arrays, plain objects, maps and sets, however deep. An instance of a class may have private state that its
 * properties must agree with, so it is left alone.
 * @param {unknown[]} values
 * @returns {() => void} puts them back
 */
function save(values) {
  /** @type {(() => void)[]} */
  const undos = [];
  // The loop also visits what is added to the set while it runs.
  const found = new Set(values);
  for (const value of found) {
    if (types.isMap(value)) {
      const entries = [...value];
      for (const entry of entries) found.add(entry[0]).add(entry[1]);
      undos.push(() => {
        value.clear();
        for (const [key, item] of entries) value.set(key, item);
      });
    } else if (types.isSet(value)) {
      const items = [...value];
      for (const item of items) found.add(item);
      undos.push(() => {
        value.clear();
        for (const item of items) value.add(item);
      });
    } else if (isPlain(value)) {
      const saved = new Map(Reflect.ownKeys(value).map((key) => [key, Reflect.getOwnPropertyDescriptor(value, key)]));
      for (const descriptor of saved.values()) found.add(descriptor?.value);
      undos.push(() => {
        // Deleting every key, not only the new ones, brings back their order too.
        for (const key of Reflect.ownKeys(value)) Reflect.deleteProperty(value, key);
        for (const [key, descriptor = {}] of saved) Reflect.defineProperty(value, key, descriptor);
      });
    }
  }
  return () => undos.forEach((undo) => undo());
}

/**
 * The tests may run in another realm, whose Object.prototype is not ours.
 * @param {unknown} value
 * @returns {value is object}
 */
function isPlain(value) {
  if (typeof value !== "object" || !value || types.isProxy(value) || types.isModuleNamespaceObject(value)) return false;
  const prototype = Object.getPrototypeOf(value);
  return Array.isArray(value) || !prototype || !Object.getPrototypeOf(prototype);
}

module.exports = { noteRow, saveSuiteRows };
