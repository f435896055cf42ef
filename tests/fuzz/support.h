// What the fuzzers share. Each defines `fuzz`, and checks with WEFT_CHECK whatever must hold beyond not crashing.
#pragma once

#include <functional>
#include <string_view>
#include <utility>

#include "vm/stack/runtime.h"

namespace weft::fuzzing {

void fuzz(std::string_view input);

// In the process's one runtime, which has both languages and no JIT.
void with_thread(const std::function<void(Thread&)>& body);

// Calls a Lua chunk with two strings. An error that escapes it is a finding.
void check_in_lua(std::string_view chunk, std::string_view first, std::string_view second);

// At the first line break.
std::pair<std::string_view, std::string_view> split(std::string_view input);

// For a matcher's interrupt: its context is the number of times that it may still ask.
bool has_run_out(void* asks_left);

}  // namespace weft::fuzzing
