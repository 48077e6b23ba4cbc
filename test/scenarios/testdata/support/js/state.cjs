const fs = require("node:fs");
const path = require("node:path");

// Records one execution of name and returns its number, from 1.
exports.hit = (name) => {
  const log = path.join(process.env.STATE_DIR, "executions.log");
  fs.appendFileSync(log, `${name}\n`);
  return fs.readFileSync(log, "utf8").split("\n").filter((line) => line === name).length;
};

exports.sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
