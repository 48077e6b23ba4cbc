// Keeps what is sent to the ledger plain and of bounded size.
"use strict";

const { stripVTControlCharacters } = require("node:util");

/**
 * Keeps the head and the tail.
 * @param {string} text
 * @param {number} [length] in UTF-16 units; the default is at most 64 KiB as UTF-8
 */
function bounded(text, length = 21_000) {
  return text.length <= length ? text : `${text.slice(0, length / 2)}…${text.slice(-length / 2)}`;
}

module.exports = { bounded, plain: stripVTControlCharacters };
