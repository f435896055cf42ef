// How a program begins, on the main thread and in a worker.
#pragma once

#include "vm/node/loader.h"

namespace weft::js::node {

Result<void> load_first_modules(Thread& thread);  // Those of --require and --import.
// The path is absolute, and may lack an extension. With --check it runs nothing.
Result<void> run_main_file(Thread& thread, std::string path, std::optional<Format> format);
// Text that is in no file is TypeScript if it can only be read as that.
Dialect dialect_of_text(Thread& thread, const SourceRef& source);
// In text that is in no file, a built-in module needs no `require`. Only the names that it might use are defined.
void define_modules_as_globals(Thread& thread, std::string_view text);

}  // namespace weft::js::node
