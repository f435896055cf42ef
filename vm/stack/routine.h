// A small program that a language's library interprets by itself, and that the JIT may compile once it is hot. A
// regular expression is one. The language derives from this, and its front end in jit/ knows how to lower it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weft {

class Language;

struct Routine {
  void* code = nullptr;  // Set by the JIT. The language defines the signature.
  int64_t work = 0;      // Steps that the library has interpreted since it last told the JIT.

  // These stay as they are once the JIT has been told, since its thread reads them.
  const Language* language = nullptr;
  const char* name = nullptr;  // What it is, for people.
  size_t size = 0;             // In its own instructions.
};

}  // namespace weft
