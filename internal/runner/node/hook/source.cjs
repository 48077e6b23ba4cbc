// Edits a framework's source in memory, whichever loader reads it: node's own,
// jest's runtime or the vm pools of vitest. Edits keep line numbers as they are.
"use strict";

const fs = require("node:fs");
const nodeModule = require("node:module");

/**
 * @typedef {object} Edit
 * @property {RegExp} files matches paths with forward slashes
 * @property {(source: string) => string | undefined} change returns nothing for a file that it does not know
 */

/**
 * Makes value reachable from edited source.
 * @param {string} name
 * @param {unknown} value
 * @returns {string} an expression that gives it
 */
function expose(name, value) {
  Object.defineProperty(process, Symbol.for(`llm-e2e.${name}`), { value });
  return `process[Symbol.for("llm-e2e.${name}")]`;
}

/**
 * @template T
 * @param {Edit} edit
 * @param {unknown} file
 * @param {T} content
 * @returns {T | string | Buffer}
 */
function edited(edit, file, content) {
  const named = typeof file === "string" || file instanceof URL;
  if (!named || !content || !edit.files.test(String(file).replaceAll("\\", "/"))) return content;
  const source = String(content);
  const changed = source.includes('Symbol.for("llm-e2e.') ? undefined : edit.change(source);
  if (changed === undefined) return content;
  return typeof content === "string" ? changed : Buffer.from(changed);
}

/**
 * Edits what is read through fs. That includes CommonJS modules, and ES
 * modules on the versions of node that lack registerHooks.
 * @param {Edit} edit
 */
function editReads(edit) {
  fs.readFileSync = new Proxy(fs.readFileSync, {
    apply: (read, self, args) => edited(edit, args[0], Reflect.apply(read, self, args)),
  });
  fs.promises.readFile = new Proxy(fs.promises.readFile, {
    apply: async (read, self, args) => edited(edit, args[0], await Reflect.apply(read, self, args)),
  });
  nodeModule.syncBuiltinESMExports();
}

/**
 * Edits one ES module.
 * @param {Edit} edit
 */
function editImport(edit) {
  editReads(edit);
  const hooks = /** @type {any} */ (nodeModule).registerHooks?.({
    /** @type {(url: string, context: object, next: Function) => object} */
    load(url, context, next) {
      const loaded = next(url, context);
      const source = edited(edit, url, loaded.source);
      if (source === loaded.source) return loaded;
      // The tests' own imports then load exactly as they would without the hook.
      hooks.deregister();
      return { ...loaded, source };
    },
  });
}

module.exports = { editImport, editReads, expose };
