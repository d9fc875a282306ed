import { readFileSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

const unchecked = JSON.parse(readFileSync(new URL(".ci/unchecked.json", import.meta.url), "utf8"));
const markup = "Users' text stays text: build elements with h().";

export default [
  { ignores: [...unchecked, ".venv/", "build/", "dist/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: markup })),
      ],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["yomi/**", "tests/**"], languageOptions: { globals: globals.browser } },
  { files: ["*.js", ".ci/*.js", "scripts/**/*.js"], languageOptions: { globals: globals.node } },
];
