// JavaScript's answers to the optimizer.
#pragma once

#include "jit/graph/front_end.h"

namespace weft::jit {

class JsFrontEnd final : public FrontEnd {
 public:
  bool has_only_exact_integers() const override { return true; }

  // builder.cpp
  void build_instruction(Builder& builder) const override;

  // intrinsics.cpp
  std::optional<Values> build_intrinsic(Builder& builder, const Builtin& builtin, Node* callee,
                                        const Values& arguments) const override;

  // forwarding.cpp
  std::optional<ForwardedCall> forward_call(Builder& builder, const Builtin& builtin, Node* callee,
                                            const Values& arguments, int64_t slot) const override;

  // coroutines.cpp
  void build_resumption(Builder& builder) const override;

  // functions.cpp
  bool jumps_in_plain_calls(Opcode opcode) const override;

  // lower_pattern.cpp. JavaScript's only routines are regular expressions.
  llvm::Function* lower_routine(const Routine& routine, llvm::Module& module) const override;

  // spelling.cpp
  Spelling spelling_of(const Instruction& instruction) const override;
  Vocabulary vocabulary() const override;
};

}  // namespace weft::jit
