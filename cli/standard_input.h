// Reading standard input without sleeping through a debugger's signal.
#pragma once

#include <optional>
#include <string>

#include "vm/stack/thread.h"

namespace weft::cli {

void wait_for_input(Thread& thread);
// Up to the delimiter, which may be EOF. Nothing if the input had ended.
std::optional<std::string> read_input(Thread& thread, int delimiter);

}  // namespace weft::cli
