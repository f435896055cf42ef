// The rare paths of `require`, which is written in C++.

// For `module.constructor`.
Object.defineProperty(exports, "constructor", { get: () => require("module") });

exports.checkSpecifier = (specifier, name) => {
  const { checkType, invalidValue } = require("internal/errors");
  checkType(specifier, name, "string");
  throw invalidValue(name, specifier, "must be a non-empty string");
};
