// A walker's Frame is good only until script runs, so the debugger keeps this instead.
#pragma once

#include "debugger/engine/language_id.h"
#include "vm/bytecode/code.h"
#include "vm/stack/language.h"
#include "vm/stack/walker.h"

namespace weft::debugger {

struct FrameHandle {
  std::optional<Frame> find() const;

  Thread* thread = nullptr;
  const void* address = nullptr;
};

std::optional<Frame> top_script_frame(Thread& thread);
LanguageId language_of(const Code& code);

}  // namespace weft::debugger
