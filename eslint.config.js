import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: "error",
      "id-denylist": ["error", "it"],
      "max-lines-per-function": ["error", 60],
      "no-multi-assign": "error",
      "no-nested-ternary": "error",
      "no-sequences": ["error", { allowInParentheses: false }],
      "no-unused-expressions": "error",
      "no-var": "error",
      "one-var": ["error", "never"],
      "prefer-const": "error",
    },
  },
  {
    files: ["crates/web/assets/**", "crates/games/*/src/**", "**/browser/**"],
    languageOptions: { globals: globals.browser },
  },
];
