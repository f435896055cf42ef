// The reader of string.dump's format. Mutation would never get past the checksum, so the input is made the body of a
// chunk, and also the source text in one. docs/internals/dump-format.md has the layout.
#include "tests/fuzz/support.h"

namespace weft::fuzzing {

void fuzz(std::string_view input) {
  constexpr std::string_view kCheck = R"lua(
    local input = ...
    local function sealed(body)
      local sum = 0xcbf29ce484222325
      for index = 1, #body do sum = (sum ~ body:byte(index)) * 0x100000001b3 end
      return string.dump(load ""):match "^.-weft." .. string.pack("I8i8", #body, sum) .. body
    end
    local function around(text) return string.pack("BBI4I4s4s4s4I4s4I4", 0, #text % 3, 1, 1, "=in", "f", text, 1, "_ENV", 0) end
    assert(load(sealed(around "do end"), "=chunk", "b"))
    for _, chunk in ipairs { input, sealed(input), sealed(around(input)), sealed(around "do end":sub(1, -5) .. input) } do
      local loaded, message = load(chunk, "=chunk", "b")
      assert(loaded and load(string.dump(loaded)) or not loaded and message)
    end
  )lua";
  check_in_lua(kCheck, input, {});
}

}  // namespace weft::fuzzing
