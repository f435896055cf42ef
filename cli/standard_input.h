// Reading standard input without sleeping through a debugger's signal.
#pragma once

#include <optional>
#include <string>

#include "vm/stack/thread.h"

namespace weft::cli {

bool has_buffered_input();
void wait_for_input(Thread& thread, int other_descriptor = -1);  // Until either can be read.
// Up to the delimiter, which may be EOF. Nothing if the input had ended.
std::optional<std::string> read_input(Thread& thread, int delimiter);

}  // namespace weft::cli
