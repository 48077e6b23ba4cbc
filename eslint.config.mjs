// Its imports come from .tools, which scripts/lint-js provides.
import { createRequire } from "node:module";

const require = createRequire(new URL(".tools/", import.meta.url));
const js = require("@eslint/js");
const globals = require("globals");

export default [
  { ignores: [".tools/", "**/.venv/", "**/llm-e2e-results/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.nodeBuiltin },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      eqeqeq: "error",
      "max-lines": ["error", 350],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      // Timers and the clock are taken from their modules, where no test has faked them.
      "no-redeclare": ["error", { builtinGlobals: false }],
    },
  },
  { files: ["**/*.cjs", "clients/js/**/*.js"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
];
