// One mock function of vitest or jest, whose changes the journal can undo.
"use strict";

const journal = require("./journal.cjs");

/**
 * Where a framework keeps a mock's state. Changing a list, or assigning to a setting, changes the mock.
 * @typedef {object} Parts
 * @property {Record<string, any>} records lists with an item for each call; `calls` is one of them
 * @property {Record<string, any>} settings the implementation and the like; a list among them is a queue
 */

/** @typedef {Parts & {installed?: boolean}} State */

/** @typedef {{owner: object, before: State, after?: State}} Change */

class Mock {
  #parts;
  #onRestore;
  /** The change that the mock's latest user is still making. @type {Change | undefined} */
  #open;
  /** @type {{isInstalled: () => boolean, install: () => void, remove: () => void} | undefined} */
  #spy;

  /**
   * @param {() => Parts} parts
   * @param {() => void} [onRestore]
   */
  constructor(parts, onRestore) {
    this.#parts = parts;
    this.#onRestore = onRestore;
    // A mock that an attempt made can outlive it, as in a module that it imported. It keeps its implementation,
    // which may never be set again, and loses its calls and queued values.
    this.#begin(() => ({ records: emptied(parts().records), settings: emptied(parts().settings), installed: false }));
  }

  /** Call this before anything changes the mock. */
  touch() {
    if (this.#open?.owner === journal.owner()) return;
    if (this.#open) this.#open.after = this.#read();
    this.#open = undefined;
    this.#begin(() => this.#read());
  }

  /**
   * Makes these methods of the framework's mock function touch this mock first.
   * @param {any} target
   * @param {string[]} names
   */
  touchBefore(target, names) {
    for (const name of names) {
      const method = target[name];
      target[name] = (/** @type {unknown[]} */ ...args) => {
        this.touch();
        return method.apply(target, args);
      };
    }
  }

  /**
   * Notes that the mock has just taken the place of a property.
   * @param {object} object
   * @param {PropertyKey} key
   * @param {() => void} remove puts the original back
   * @param {() => void} [register] makes the framework's restoreAllMocks reach the spy again
   */
  spiesOn(object, key, remove, register) {
    const spied = Object.getOwnPropertyDescriptor(object, key);
    if (!spied) return;
    const isInstalled = () => {
      const now = Object.getOwnPropertyDescriptor(object, key);
      return now?.value === spied.value && now?.get === spied.get && now?.set === spied.set;
    };
    const install = () => {
      Reflect.defineProperty(object, key, spied);
      register?.();
    };
    this.#spy = { isInstalled, install, remove };
  }

  /** @param {() => State} before */
  #begin(before) {
    const owner = journal.owner();
    if (!owner) return;
    const change = (this.#open = { owner, before: before() });
    journal.onUndo(() => this.#undo(change));
  }

  /** @returns {State} */
  #read() {
    const { records, settings } = this.#parts();
    return { records: copied(records), settings: copied(settings), installed: this.#spy?.isInstalled() };
  }

  /**
   * Takes one change out of the mock's state, and leaves what other tests have done since.
   * @param {Change} change
   */
  #undo(change) {
    const now = this.#read();
    const { before, after = now } = change;
    // Another test's open change ends here, so that it does not come to include this undoing.
    if (this.#open) this.#open.after = now;
    this.#open = undefined;
    const { records, settings } = this.#parts();

    // Each call has its own array of arguments, which identifies it.
    const [earlier, later] = [new Set(before.records.calls), new Set(after.records.calls)];
    const cleared = indexes(before.records.calls, (call) => !later.has(call));
    const kept = indexes(now.records.calls, (call) => earlier.has(call) || !later.has(call));
    for (const name of Object.keys(before.records)) {
      refill(records[name], [...cleared.map((i) => before.records[name][i]), ...kept.map((i) => now.records[name][i])]);
    }

    for (const [name, was] of Object.entries(before.settings)) {
      const [left, is] = [after.settings[name], now.settings[name]];
      if (Array.isArray(was)) refill(settings[name], undoneQueue(was, left, is));
      else if (is === left && is !== was) settings[name] = was;
    }

    if (this.#spy && now.installed === after.installed && now.installed !== before.installed) {
      if (before.installed) this.#spy.install();
      else this.#spy.remove();
    }
    this.#onRestore?.();
  }
}

/** @type {(fields: Record<string, any>) => Record<string, any>} */
const copied = (fields) =>
  Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, Array.isArray(value) ? [...value] : value]));

/** @type {(fields: Record<string, any>) => Record<string, any>} */
const emptied = (fields) =>
  Object.fromEntries(Object.keys(fields).filter((name) => Array.isArray(fields[name])).map((name) => [name, []]));

/** @type {(list: unknown[], wanted: (item: unknown) => boolean) => number[]} */
const indexes = (list, wanted) => [...list.keys()].filter((i) => wanted(list[i]));

/** @type {(list: unknown[], items: unknown[]) => void} */
function refill(list, items) {
  list.length = 0;
  for (const item of items) list.push(item);
}

/**
 * Gives a queue back what a change took from it, and takes out what the change added.
 * @type {(before: unknown[], after: unknown[], now: unknown[]) => unknown[]}
 */
function undoneQueue(before, after, now) {
  if (now.length === after.length && now.every((item, i) => item === after[i])) return before;
  return [...without(before, after), ...without(now, without(after, before))];
}

/**
 * Removes one occurrence from list for each of the items.
 * @type {(list: unknown[], items: unknown[]) => unknown[]}
 */
function without(list, items) {
  const rest = [...list];
  for (const item of items) if (rest.includes(item)) rest.splice(rest.lastIndexOf(item), 1);
  return rest;
}

exports.Mock = Mock;
