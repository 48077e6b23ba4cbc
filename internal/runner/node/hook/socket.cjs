// The thread behind a Connection: one line out and one line back for each message.
"use strict";

const net = require("node:net");
const { workerData } = require("node:worker_threads");

const { address, port, answered } = workerData;
const [host, portNumber] = address.split(":");
const socket = net.connect({ host, port: Number(portNumber), noDelay: true }).setEncoding("utf8");
let waiting = false;
let received = "";
let ended = "";

/** @param {object} reply */
function answer(reply) {
  if (!waiting) return;
  waiting = false;
  port.postMessage(reply);
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
}

/** @param {string} reason */
function end(reason) {
  ended ||= reason;
  answer({ error: ended });
}

port.on("message", (/** @type {string} */ request) => {
  waiting = true;
  if (ended) end(ended);
  else socket.write(`${request}\n`);
});
socket.on("data", (chunk) => {
  received += chunk;
  if (!received.endsWith("\n")) return;
  try {
    answer(JSON.parse(received));
  } catch {
    end("its reply is not JSON");
  }
  received = "";
});
socket.on("error", (error) => end(error.message));
socket.on("close", () => end("the connection was closed"));
