// Validators. They have one implementation, `llm-e2e check`, which this module runs.
"use strict";

const { spawnSync } = require("node:child_process");
const { types } = require("node:util");
const { failure, report } = require("./report.js");

/** @typedef {import("./index.js").Check} Check */
/** @typedef {import("./index.js").Finding} Finding */

const howToInstall =
  "install it with `go install github.com/org/llm-e2e-action/cmd/llm-e2e@latest`, " +
  "then put it on PATH or name it in LLM_E2E_BIN";
const listChecks = ["contains_any", "contains_all", "not_contains", "not_error"];

/**
 * Throws unless every check passes. It blocks rather than returning a promise, so that a forgotten
 * await cannot make a test pass.
 * @param {string | null | undefined} answer
 * @param {...Check} checks
 */
function requireChecks(answer, ...checks) {
  const findings = evaluate(answer, checks, true);
  const failed = findings.filter(({ passed }) => !passed);
  const broken = failed.find(({ kind }) => kind);
  if (broken?.kind) throw failure(broken.kind, "check", summary(broken));
  if (failed.length > 0) throw failure("assertion", "check", failed.map(summary).join("; "));
  return findings;
}

/**
 * @param {string | null | undefined} answer
 * @param {...Check} checks
 */
function prefer(answer, ...checks) {
  return evaluate(answer, checks, false);
}

/** @param {Finding} finding */
const summary = ({ name, reason }) => `${name}: ${reason}`;

/**
 * @param {unknown} answer
 * @param {Check[]} checks
 * @param {boolean} required
 */
function evaluate(answer, checks, required) {
  // The SDKs give null for a reply with no text.
  const text = answer ?? "";
  if (typeof text !== "string") {
    throw new TypeError(`the answer is of type ${typeof text}; await it if need be, and pass its text`);
  }
  const findings = run(text, checks.flatMap(specs));
  const results = findings.map(({ name, passed, reason }) => ({ name, passed, required, reason }));
  const recorded = report({ answer: text, checks: results });
  for (const finding of findings) {
    if (!recorded && !required && !finding.passed) console.warn(`llm-e2e: warning: ${summary(finding)}`);
  }
  return findings;
}

/**
 * @param {Check} check
 * @returns {string[]} values for --check
 */
function specs(check) {
  if (typeof check === "string") return [check];
  const entries = Array.isArray(check) ? [] : Object.entries(check ?? {});
  if (entries.length === 0) {
    throw new TypeError(`${String(check)} is not a check; use a name, or an object such as { min_length: 40 }`);
  }
  return entries.map(([name, value]) => (value === true ? name : `${name}=${argument(name, value)}`));
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function argument(name, value) {
  if (value === undefined || value === null) throw new TypeError(`the argument of ${name} is ${value}`);
  if (types.isRegExp(value)) {
    const flags = value.flags.replace(/[^ims]/g, "");
    return (flags && `(?${flags})`) + value.source;
  }
  if (typeof value !== "string") return JSON.stringify(types.isSet(value) ? [...value] : value);
  // Send a string as a list of one phrase, so that the command does not split it at its commas.
  return listChecks.includes(name) ? JSON.stringify([value]) : value;
}

/**
 * @param {string} text
 * @param {string[]} checks
 * @returns {Finding[]}
 */
function run(text, checks) {
  const binary = process.env.LLM_E2E_BIN || "llm-e2e";
  const args = ["check", "--jsonl", ...checks.map((check) => `--check=${check}`)];
  const { error, status, stdout, stderr } = spawnSync(binary, args, {
    input: `${JSON.stringify({ id: "answer", text })}\n`,
    encoding: "utf8",
    // jest gives its tests a copy of the environment, which a child would not inherit.
    env: process.env,
  });
  if (error && status === null) {
    throw failure("setup", "check", `could not run ${binary} (${error.message}); ${howToInstall}`);
  }
  const findings = parse(stdout);
  if (findings.length === 0 || (status === 0) !== findings.every(({ passed }) => passed)) {
    const reason = stderr.trim() || `${binary} exited with status ${status}`;
    throw failure("setup", "check", `the checks gave no verdict: ${reason}`);
  }
  return findings;
}

/**
 * @param {string} output
 * @returns {Finding[]}
 */
function parse(output) {
  try {
    return [...JSON.parse(output).checks];
  } catch {
    return [];
  }
}

module.exports = { prefer, requireChecks };
