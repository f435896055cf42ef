#pragma once

#include "jit/graph/front_end.h"

namespace weft::jit {

// A register's node has the machine's own type for it. The first register of a vector holds all of it.
class WasmFrontEnd final : public FrontEnd {
 public:
  void build_instruction(Builder& builder) const override;
  bool has_static_types() const override { return true; }
  void give_types_on_entry(Builder& builder) const override;
  bool has_vectors(const Code& code) const override;
  bool has_guarded_memory(const Code& code) const override;
  uint32_t max_instructions(const Code& code) const override;
};

}  // namespace weft::jit
