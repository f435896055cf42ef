// The `exports` and `imports` of a package.json: https://nodejs.org/api/esm.html#resolution-algorithm-specification
#pragma once

#include "vm/node/resolver.h"

namespace weft::js::node {

// A target is an absolute path, which need not exist. One of `imports` may instead be the specifier of a package.
class PackageMap {
 public:
  PackageMap(Thread& thread, Condition condition, std::string directory)
      : thread_(thread), condition_(condition), directory_(std::move(directory)) {}

  Result<std::string> find_export(Value exports, const std::string& subpath);  // "." or "./name"
  Result<std::string> find_import(Value imports, const std::string& specifier);

 private:
  struct Outcome {
    enum Kind : uint8_t { Unmatched, Excluded, Invalid, Found } kind = Unmatched;
    std::string target = {};
  };

  Result<Outcome> find_key(Value map, const std::string& subpath);
  Result<Outcome> follow(Value target);
  Result<Outcome> follow_text(const std::string& target);
  Result<Outcome> follow_fallbacks(Value targets);
  Result<Outcome> follow_conditions(Value targets);
  bool accepts(std::string_view condition) const;
  Thrown throw_invalid_target(const std::string& target);
  Thrown throw_invalid_manifest(std::string_view reason);

  Thread& thread_;
  Condition condition_;
  std::string directory_;
  std::optional<std::string> match_;  // What the star of the chosen key stands for.
  bool allows_packages_ = false;
};

}  // namespace weft::js::node
