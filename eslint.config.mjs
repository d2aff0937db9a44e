import { createRequire } from "node:module";

const require = createRequire(new URL("./web/", import.meta.url));
const { defineConfig } = require("eslint/config");

export default defineConfig(
  require("@eslint/js").configs.recommended,
  { files: ["**/*.{js,mjs}"], languageOptions: { globals: require("globals").node } },
  {
    files: ["web/src/**/*.{ts,tsx}"],
    extends: [require("typescript-eslint").configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "no-restricted-syntax": [
        "error",
        {
          selector: "[name=/^(dangerouslySetInnerHTML|innerHTML|outerHTML|insertAdjacentHTML)$/]",
          message: "Remembered text stays text.",
        },
      ],
    },
  },
);
