// Lua's answers to the optimizer.
#pragma once

#include "jit/graph/front_end.h"

namespace weft::jit {

class LuaFrontEnd final : public FrontEnd {
 public:
  // builder.cpp
  void build_instruction(Builder& builder) const override;
  const Helper* call_handler_finder() const override;

  // intrinsics.cpp
  std::optional<Values> build_intrinsic(Builder& builder, const Builtin& builtin, Node* callee,
                                        const Values& arguments) const override;

  // spelling.cpp
  Spelling spelling_of(const Instruction& instruction) const override;
  Vocabulary vocabulary() const override;
};

}  // namespace weft::jit
