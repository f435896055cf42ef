// A client's regular expression for URLs. ICU's syntax is near enough to the protocol's, and needs no runtime.
#pragma once

#include <memory>
#include <string>

#include "debugger/engine/expected.h"

struct URegularExpression;

namespace weft::debugger {

class Pattern {
 public:
  static Expected<Pattern> compile(const std::string& text);

  bool is_found_in(const std::string& text) const;  // One that was never compiled is found nowhere.

 private:
  std::shared_ptr<URegularExpression> compiled_;
};

}  // namespace weft::debugger
