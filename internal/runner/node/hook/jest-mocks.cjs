// Follows each of jest's mocks through the ModuleMocker that makes them, of which every test file has one.
"use strict";

const { Mock } = require("./mock.cjs");
const { editReads, expose } = require("./source.cjs");

const constructorEnd = "this._invocationCallCounter = 1;";

/** The mocker is reached as it is made, because setupFiles make mocks before jest-circus starts. */
function hookMocks() {
  const hook = expose("jest-mocks", follow);
  editReads({
    files: /\/jest-mock\/build\/index\.js$/,
    // A test can load this module in its sandbox, where there is no hook.
    change: (source) => source.replace(constructorEnd, `$& ${hook}?.(this);`),
  });
}

/** @param {any} mocker */
function follow(mocker) {
  const inner = Object.getPrototypeOf(mocker);
  /** @type {Map<unknown, Mock>} */
  const mocks = new Map();
  /** The spy that the current call of spyOn makes, if any. @type {{mock: Mock, restore: () => void}[]} */
  const newSpies = [];

  mocker._makeComponent = (/** @type {any} */ metadata, /** @type {(() => void) | undefined} */ restore) => {
    const fn = inner._makeComponent.call(mocker, metadata, restore);
    if (metadata.type !== "function") return fn;
    const state = () => inner._ensureMockState.call(mocker, fn);
    const parts = () => {
      const { calls, contexts, instances, invocationCallOrder, results } = state();
      const settings = inner._ensureMockConfig.call(mocker, fn);
      return { records: { calls, contexts, instances, invocationCallOrder, results }, settings };
    };
    // jest sets lastCall whenever there are calls, and never removes it.
    const mock = new Mock(parts, () => delete state().lastCall);
    mock.touchBefore(fn, ["mockClear"]);
    mocks.set(fn, mock);
    if (restore) newSpies.push({ mock, restore });
    return fn;
  };

  mocker.spyOn = (/** @type {object} */ object, /** @type {PropertyKey} */ key, /** @type {unknown} */ access) => {
    newSpies.length = 0;
    const fn = inner.spyOn.call(mocker, object, key, access);
    if (newSpies.length === 0) return fn;
    const [{ mock, restore }] = newSpies;
    mock.spiesOn(object, key, restore, () => mocker._spyState.add(restore));
    return fn;
  };

  for (const name of ["_ensureMockState", "_ensureMockConfig"]) {
    mocker[name] = (/** @type {unknown} */ fn) => {
      mocks.get(fn)?.touch();
      return inner[name].call(mocker, fn);
    };
  }
  for (const name of ["clearAllMocks", "resetAllMocks", "restoreAllMocks"]) {
    mocker[name] = () => {
      for (const mock of mocks.values()) mock.touch();
      return inner[name].call(mocker);
    };
  }
}

module.exports = { hookMocks };
