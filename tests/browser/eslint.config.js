// Paths are from the top of the checkout, where `cargo xtask lint web` runs ESLint.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  {
    files: ["static/sw.js", "static/app/worker.js"],
    languageOptions: { sourceType: "script", globals: globals.serviceworker },
  },
  { files: ["tests/conformance/**"], languageOptions: { globals: globals.node } },
  {
    files: ["tests/browser/**"],
    languageOptions: { globals: globals.node },
    // Playwright reads a fixture's dependencies from its first parameter, even when there are none.
    rules: { "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }] },
  },
];
