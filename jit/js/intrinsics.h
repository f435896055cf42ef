// JavaScript's built-ins, as graph. No feedback covers their arguments, so every check is a guess. If one fails the
// site makes a real call from then on, unless the intrinsic has a second try, in which it guesses less.
#pragma once

#include "jit/js/builder.h"
#include "vm/js/builtins/intrinsic_ids.h"

namespace weft::jit::js_intrinsics {

namespace id = js::intrinsic_id;

struct Call {
  Node* receiver(Type wanted) const { return builder.check_type(values[0], wanted); }
  bool is_second_try() const { return !builder.may_guess(); }
  Node* optional(size_t index) const { return index < size() ? values[index + 1] : assembler.undefined(); }
  size_t size() const { return values.size() - 1; }
  Node* argument(size_t index, Type wanted) const { return builder.check_type(values[index + 1], wanted); }
  Node* number(size_t index) const { return argument(index, type::kNumber); }
  Node* real(size_t index) const { return assembler.to_float(number(index)); }
  Node* index(size_t position) const { return to_index(builder, number(position)); }

  Builder& builder;
  Compilation& assembler;
  Node* callee;
  const std::vector<Node*>& values;
};

struct Intrinsic {
  const IntrinsicId* id;
  size_t least_arguments;
  Node* (*build)(const Call&);  // Null if it must be called.
  bool has_second_try = false;
};

std::span<const Intrinsic> object_intrinsics();

}  // namespace weft::jit::js_intrinsics
