// The client of internal/ledger/wire. Calls block, so they work in an exit handler and
// before a crash. The socket lives in a thread of its own, out of reach of the
// tests' fake timers and mocks.
"use strict";

const { writeSync } = require("node:fs");
const path = require("node:path");
const { MessageChannel, Worker, receiveMessageOnPort } = require("node:worker_threads");

/** The ledger answers at once, so this only bounds the wait for one that hangs. */
const timeoutMilliseconds = 60_000;
// Taken before a test can fake them.
const { stringify } = JSON;
const clock = process.hrtime.bigint;

const milliseconds = () => Number(clock()) / 1e6;

/**
 * @typedef {object} Reply
 * @property {string} [error]
 * @property {number} [session]
 * @property {{sharded: boolean}} [settings]
 * @property {number[]} [others]
 * @property {boolean} [again]
 * @property {number} [wait_seconds]
 * @property {string} [status]
 * @property {boolean} [quarantined]
 * @property {boolean} [passed]
 * @property {Record<string, string>} [changes]
 */

class Connection {
  lost = false;
  #address;
  #handshake;
  #answered = new Int32Array(new SharedArrayBuffer(4));
  /** @type {import("node:worker_threads").MessagePort | undefined} */
  #port;

  /**
   * Nothing is opened before the first call.
   * @param {string} address TOKEN@HOST:PORT
   * @param {object} handshake the request that opens or joins a session
   */
  constructor(address, handshake) {
    const [token, host] = address.split("@");
    this.#address = host;
    this.#handshake = { ...handshake, token };
  }

  /**
   * @param {object} [request] without one, the handshake's reply is returned
   * @returns {Reply | undefined} nothing, once contact is lost
   */
  call(request) {
    const firstReply = this.#port ? undefined : this.#connect();
    return request ? this.#exchange(request) : firstReply;
  }

  #connect() {
    const { port1, port2 } = new MessageChannel();
    this.#port = port1;
    const workerData = { address: this.#address, port: port2, answered: this.#answered };
    const options = { workerData, transferList: [port2], env: {}, execArgv: [] };
    new Worker(path.join(__dirname, "socket.cjs"), options).unref();
    return this.#exchange(this.#handshake);
  }

  /**
   * @param {object} request
   * @returns {Reply | undefined}
   */
  #exchange(request) {
    if (this.lost || !this.#port) return undefined;
    Atomics.store(this.#answered, 0, 0);
    this.#port.postMessage(stringify(request));
    // The socket's thread sets the flag and then notifies. If it is held up in between, the previous call's notify
    // arrives during this wait, so only the flag shows that the reply is there.
    const deadline = milliseconds() + timeoutMilliseconds;
    while (Atomics.load(this.#answered, 0) === 0 && milliseconds() < deadline) {
      Atomics.wait(this.#answered, 0, 0, deadline - milliseconds());
    }
    /** @type {Reply} */
    const reply = receiveMessageOnPort(this.#port)?.message ?? { error: "it does not answer" };
    if (!reply.error) return reply;
    this.lost = true;
    writeSync(2, `llm-e2e: lost contact with llm-e2e run (${reply.error}); nothing is retried, and this run fails\n`);
    return undefined;
  }
}

exports.Connection = Connection;
