// Notes what lies behind a flag or a count that a test checks: the status of a response that is not `ok`, and the
// errors that Promise.allSettled caught. The matcher itself sees only `false` or a number.
"use strict";

const { subscribe } = require("node:diagnostics_channel");
const { readFileSync } = require("node:fs");
const { currentAttempt } = require("./attempt.cjs");
const { responseStatuses, search } = require("./values.cjs");

const mostRejections = 50;

/** @type {WeakSet<object>} */
const watched = new WeakSet();

/**
 * Watches only what a test file mentions, because merely naming Response makes node load all of fetch.
 * @param {string} path the test file
 * @param {object} test one of its tests, which leads to the realm that they run in
 */
function watchResults(path, test) {
  try {
    const source = readFileSync(path, "utf8");
    if (/\.ok\b|\bstatus/.test(source)) watchStatuses(Response.prototype);
    if (source.includes("allSettled")) watchRejections(test.constructor.constructor("return Promise")());
  } catch {
    // A failure is then judged by what it threw.
  }
}

/** @param {number} status */
function noteStatus(status) {
  const attempt = currentAttempt();
  if (attempt) attempt.lastStatus = status;
}

/** @param {object} prototype that of fetch's Response */
function watchStatuses(prototype) {
  if (watched.has(prototype)) return;
  watched.add(prototype);
  subscribe("http.client.response.finish", (/** @type {any} */ { response }) => noteStatus(response.statusCode));
  const readStatus = Object.getOwnPropertyDescriptor(prototype, "status")?.get;
  for (const name of ["ok", "status"]) {
    const read = Object.getOwnPropertyDescriptor(prototype, name)?.get;
    if (!read || !readStatus) return;
    const get = new Proxy(read, {
      apply(_, response) {
        const status = readStatus.call(response);
        responseStatuses.set(response, status);
        noteStatus(status);
        return read.call(response);
      },
    });
    Object.defineProperty(prototype, name, { get });
  }
}

/** @param {PromiseConstructor} promises */
function watchRejections(promises) {
  if (watched.has(promises)) return;
  watched.add(promises);
  promises.allSettled = new Proxy(promises.allSettled, {
    apply(allSettled, self, args) {
      const settled = Reflect.apply(allSettled, self, args);
      const rejections = currentAttempt()?.rejections;
      const note = (/** @type {PromiseSettledResult<unknown>[]} */ results) => {
        const reasons = results.flatMap((each) => (each.status === "rejected" ? [each.reason] : []));
        if (rejections && rejections.length < mostRejections) rejections.push(...search(reasons, "errors"));
      };
      settled.then(note).catch(() => {});
      return settled;
    },
  });
}

module.exports = { watchResults };
