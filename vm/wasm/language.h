// WebAssembly as a Language. Each instance is a realm, and the main one is empty.
#pragma once

#include "vm/stack/runtime.h"

namespace weft::wasm {

class Language final : public weft::Language {
 public:
  constexpr Language()
      : weft::Language(
            {.name = "wasm", .has_handlers = true, .adapts_to_others = true, .shared_tags = tag_bit(Tag::Function)}) {}

  const Protocol& protocol() const override;
  const Inspector& inspector() const override;
  // WebAssembly's own code never needs these three. Another language does, if it indexes a function of WebAssembly's.
  Result<Value> get(Thread& thread, Value receiver, Value key) const override;
  Result<void> set(Thread& thread, Value receiver, Value key, Value value, bool is_spelled) const override;
  Result<Value> call_handler(Thread& thread, Value callee) const override;
  Thrown exceed(Thread& thread, Limit limit) const override;
  Thrown raise_fault(Thread& thread) const override;
};

extern const Language kLanguage;

void need_language(Runtime& runtime);  // Adds it, unless it is there.

inline constexpr const char* kOutOfBounds = "memory access out of bounds";

}  // namespace weft::wasm
