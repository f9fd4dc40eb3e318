import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  {
    files: ["crates/web/assets/**", "crates/games/*/src/**", "**/browser/**"],
    languageOptions: { globals: globals.browser },
  },
];
