// @ts-check
import { readFileSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

// Bundled libraries, and the modules that are older than these checks.
const unchecked = readFileSync(".ci/unchecked-javascript.txt", "utf8").trim().split("\n");

export default [
  { ignores: [...unchecked, ".venv/", "build/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-shadow": "error" },
  },
];
