import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import ts from "typescript-eslint";

const viewerGlobals = [
  "Event", "FormData", "NodeFilter", "ResizeObserver", "URLSearchParams", "addEventListener", "clearInterval", "d3",
  "devicePixelRatio", "dispatchEvent", "document", "fetch", "getComputedStyle", "history", "innerWidth", "location",
  "markdownit", "matchMedia", "performance", "requestAnimationFrame", "scrollTo", "scrollY", "sessionStorage",
  "setInterval", "setTimeout",
];
const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default defineConfig(globalIgnores(["typescript/dist"]), js.configs.recommended, {
  files: ["**/*.ts"],
  extends: [ts.configs.strictTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
}, {
  files: ["graph/export/viewer/web/**/*.js"], // linted from the repository's root
  languageOptions: { globals: Object.fromEntries(viewerGlobals.map((name) => [name, "readonly"])) },
  rules: {
    "no-restricted-properties": ["error", ...markupSinks.map((property) => ({ property, message: "Use el()." }))],
  },
});
