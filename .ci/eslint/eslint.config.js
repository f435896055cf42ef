// ESLint's recommended rules. `./do lint` copies this folder into the build, and installs its packages there.
const { configs } = require("@eslint/js");
const globals = require("globals");

module.exports = [
  configs.recommended,
  {
    languageOptions: { ecmaVersion: "latest", globals: globals.nodeBuiltin },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: { "max-len": ["error", { code: 120 }] },
  },
  { files: ["**/*.js", "**/*.cjs"], languageOptions: { sourceType: "commonjs" } },
  {
    files: ["vm/node/lib/**"],
    languageOptions: { globals: { binding: "readonly" }, parserOptions: { ecmaFeatures: { impliedStrict: true } } },
  },
  {
    files: ["**/*.js", "**/*.cjs"],
    ignores: ["vm/node/lib/**"],
    languageOptions: { globals: { __dirname: "readonly", __filename: "readonly" } },
  },
  { files: ["tests/cases/**"], rules: { "max-len": "off" } },
  // What --test-hooks and --expose-gc define.
  {
    files: ["tests/**", "benchmarks/**"],
    languageOptions: { globals: { $262: "readonly", gc: "readonly", hooks: "readonly", print: "readonly" } },
  },
];
