// Follows each of vitest's mocks from inside the module that makes them, where their queues can be reached.
"use strict";

const { Mock } = require("./mock.cjs");
const { editImport, expose } = require("./source.cjs");

// Every other method that changes a mock calls one of these.
const changers = ["mockClear", "mockImplementation", "mockImplementationOnce", "mockName", "withImplementation"];
const registration = "mocks.add(stub);";

/** Mocks by their `mock` property. @type {WeakMap<object, Mock>} */
const mocks = new WeakMap();

/** @param {import("./session.cjs").Session} session */
function hookMocks(session) {
  const hook = expose("vitest-mocks", { wrap, followTinyspy, wrapTinyspyOn });
  editImport({
    files: /\/(@vitest\/spy\/dist\/index|vitest\/dist\/chunks\/spy\.[\w-]+)\.js$/,
    change(source) {
      const names = ["spyOn", "createMockInstance", "registerCalls", "restoreAllMocks"];
      // These edits go first, because the module may copy its functions into an object as it loads.
      if (names.every((name) => source.includes(`function ${name}(`))) {
        // vitest 5 clears and resets only the mocks that it has marked.
        const mark = !source.includes("function markDirty(") ? "() => {}"
          : "(mock) => [DIRTY_MOCK_STATES, DIRTY_MOCK_CONFIGS].forEach((set) => markDirty(set, mock))";
        const internals = `configs: () => MOCK_CONFIGS, restorers: () => MOCK_RESTORE, mark: ${mark}`;
        return `({ ${names} } = ${hook}.wrap({ ${names}, ${internals} })); ${source}`;
      }
      if (source.includes(registration) && source.includes("let onceImplementations")) {
        const settings = ["implementation", "onceImplementations"]
          .map((name) => `get ${name}() { return ${name}; }, set ${name}(value) { ${name} = value; }`);
        const follow = `${hook}.followTinyspy(stub, state, { ${settings} }); $&`;
        return `spyOn = ${hook}.wrapTinyspyOn(spyOn); ${source.replace(registration, follow)}`;
      }
      if (source.includes("function spyOn(")) {
        session.warn("llm-e2e cannot follow this version of vitest's mocks, so a retry sees earlier attempts' calls");
      }
      return undefined;
    },
  });
}

/**
 * Follows the mocks of vitest 4 and later.
 * @param {any} inner vitest's own functions
 * @returns {object} those that take their place
 */
function wrap(inner) {
  /** The spies that restoreAllMocks would remove. @type {Set<Mock>} */
  const spies = new Set();
  /** The spy that the current call of spyOn makes, if any. @type {{mock: Mock, restore: () => void}[]} */
  const newSpies = [];
  return {
    /** @param {any} [options] */
    createMockInstance(options) {
      const fn = inner.createMockInstance(options);
      const parts = () => {
        const { calls, contexts, instances, invocationCallOrder, results, settledResults } = fn.mock;
        const records = { calls, contexts, instances, invocationCallOrder, results, settledResults };
        return { records, settings: inner.configs().get(fn) };
      };
      const mock = new Mock(parts, () => inner.mark(fn));
      mock.touchBefore(fn, changers);
      mocks.set(fn.mock, mock);
      if (options?.restore) newSpies.push({ mock, restore: options.restore });
      return fn;
    },

    /** @type {(object: object, key: PropertyKey, ...rest: unknown[]) => unknown} */
    spyOn(object, key, ...rest) {
      newSpies.length = 0;
      const fn = inner.spyOn(object, key, ...rest);
      if (newSpies.length === 0) return fn;
      const [{ mock, restore }] = newSpies;
      spies.add(mock);
      mock.spiesOn(object, key, restore, () => {
        spies.add(mock);
        inner.restorers().add(restore);
      });
      return fn;
    },

    /** @type {(args: unknown[], ...states: object[]) => void} */
    registerCalls(args, ...states) {
      for (const state of states) mocks.get(state)?.touch();
      inner.registerCalls(args, ...states);
    },

    restoreAllMocks() {
      for (const mock of spies) mock.touch();
      spies.clear();
      inner.restoreAllMocks();
    },
  };
}

/** tinyspy's function that removes a spy, by the spy's `mock` property. @type {WeakMap<object, () => void>} */
const removers = new WeakMap();

/**
 * Follows a mock of vitest 3, which keeps a part of its state in tinyspy.
 * @param {any} fn
 * @param {any} state tinyspy's
 * @param {object} settings
 */
function followTinyspy(fn, state, settings) {
  const parts = () => {
    const { calls, results, resolves } = state;
    const { contexts, instances, invocationCallOrder } = fn.mock;
    return { records: { calls, results, resolves, contexts, instances, invocationCallOrder }, settings };
  };
  const mock = new Mock(parts, () => {
    state.callCount = state.calls.length;
    // This list has a gap for each call that returned no promise.
    for (const [i, item] of state.resolves.entries()) if (!item) delete state.resolves[i];
  });
  mock.touchBefore(fn, changers);
  mocks.set(fn.mock, mock);
  removers.set(fn.mock, state.restore);
  // A call sets this flag before it changes anything else.
  Object.defineProperty(state, "called", { get: () => state.calls.length > 0, set: mock.touch.bind(mock) });
}

/** @param {Function} spyOn vitest 3's */
function wrapTinyspyOn(spyOn) {
  return (/** @type {any} */ object, /** @type {PropertyKey} */ key, /** @type {unknown[]} */ ...rest) => {
    // A second spy on a property replaces the first.
    const { value, get, set } = Object.getOwnPropertyDescriptor(Object(object), key) ?? {};
    for (const earlier of [value, get, set]) mocks.get(earlier?.mock)?.touch();
    const fn = spyOn(object, key, ...rest);
    const remove = removers.get(fn.mock);
    if (remove) mocks.get(fn.mock)?.spiesOn(object, key, remove);
    return fn;
  };
}

module.exports = { hookMocks };
