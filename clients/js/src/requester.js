// Sends a request again when the reply is blank, and keeps the figures.
"use strict";

const { performance } = require("node:perf_hooks");
const { failure, report } = require("./report.js");

const defaultCalls = 3;
const recentRequests = 100;

class Requester {
  #options;
  #successful = 0;
  #failed = 0;
  /** @type {number[]} */
  #recent = [];

  /** @param {import("./index.js").RequesterOptions} [options] */
  constructor(options = {}) {
    this.#options = options;
  }

  /**
   * @param {() => unknown} call
   * @returns {Promise<string>}
   */
  async send(call) {
    const limit = this.#limit();
    const log = this.#options.log ?? ((line) => console.warn(`llm-e2e: ${line}`));
    const start = performance.now();
    let calls = 0;
    let successful = 0;
    try {
      while (calls < limit) {
        if (calls++ > 0) log(`the reply was empty; sending the request again, call ${calls} of ${limit}`);
        const reply = (await call()) ?? "";
        if (typeof reply !== "string") throw new TypeError(`the reply is of type ${typeof reply}; return its text`);
        if (reply.trim() === "") continue;
        successful = 1;
        return reply;
      }
      const tried = `${limit} ${limit === 1 ? "call" : "calls"}`;
      throw failure("server", "empty_reply", `no response after ${tried}: the model's reply was empty`);
    } finally {
      this.#record({ successful, failed: calls - successful, seconds: (performance.now() - start) / 1000 });
    }
  }

  /** @returns {import("./index.js").RequestStats} */
  stats() {
    const times = this.#recent.length > 0 ? this.#recent : [0];
    return {
      successful: this.#successful,
      failed: this.#failed,
      successRate: this.#successful / (this.#successful + this.#failed || 1),
      recent: this.#recent.length,
      meanSeconds: times.reduce((sum, seconds) => sum + seconds) / times.length,
      minSeconds: Math.min(...times),
      maxSeconds: Math.max(...times),
    };
  }

  #limit() {
    const { maxCalls } = this.#options;
    const [name, value] = maxCalls === undefined
      ? ["LLM_RETRY_ATTEMPTS", process.env.LLM_RETRY_ATTEMPTS?.trim() || defaultCalls]
      : ["maxCalls", maxCalls];
    if (!/^0*[1-9]\d*$/.test(String(value))) {
      throw failure("setup", "misuse", `${name} is ${JSON.stringify(value)}; use a whole number from 1`);
    }
    return Number(value);
  }

  /**
   * Adds a request to the totals. The running attempt gets only this request, since tests may share a Requester.
   * @param {{successful: number, failed: number, seconds: number}} request
   */
  #record(request) {
    this.#successful += request.successful;
    this.#failed += request.failed;
    this.#recent = [...this.#recent.slice(1 - recentRequests), request.seconds];
    report({ request });
  }
}

module.exports = { Requester };
