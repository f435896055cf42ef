// JSON.parse. What it accepts must come back from JSON.stringify, and it must refuse with a SyntaxError.
#include "tests/fuzz/support.h"

namespace weft::fuzzing {

void fuzz(std::string_view input) {
  constexpr std::string_view kCheck = R"lua(
    check_json = check_json or require "weft".eval("js", [[(text) => {
      let value;
      try { value = JSON.parse(text); } catch (error) { return error instanceof SyntaxError; }
      const written = JSON.stringify(value);
      return JSON.stringify(JSON.parse(written, (key, each) => each)) === written;
    }]])
    assert(check_json((...)))
  )lua";
  check_in_lua(kCheck, input, {});
}

}  // namespace weft::fuzzing
