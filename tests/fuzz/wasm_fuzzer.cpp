// WebAssembly's decoder and validator, and the listing of whatever they accept.
#include "tests/fuzz/support.h"
#include "vm/wasm/source_lines.h"

namespace weft::fuzzing {

void fuzz(std::string_view input) {
  auto [module, error] = wasm::Module::compile(std::string(input));
  WEFT_CHECK((module == nullptr) != error.empty());
  if (module == nullptr) return;
  for (const wasm::FunctionDeclaration& function : std::span(module->functions).subspan(module->imported_functions)) {
    std::vector<wasm::LineTable::Row> rows;
    wasm::list_function(*module, function, "f", rows);
    WEFT_CHECK(rows.back().offset + 1 == function.end);
  }
}

}  // namespace weft::fuzzing
