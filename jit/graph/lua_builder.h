// Lua's part of the graph builder.
#pragma once

#include "jit/graph/builder.h"

namespace weft {
struct Builtin;
}

namespace weft::jit {

void build_lua_instruction(Builder& builder);

// The built-in's results, computed in the graph. Nothing, with nothing emitted, if it must be called.
std::optional<Values> build_lua_intrinsic(Builder& builder, const Builtin& builtin, Node* callee,
                                          const Values& arguments);

// lua_operators.cpp
void build_lua_arithmetic(Builder& builder);
void build_lua_length(Builder& builder);
Node* exact_integer(Builder& builder, Node* number);  // Exits for a float that is not whole.
Node* float_to_exact_integer(Builder& builder, Node* number, Node* unless);

// lua_comparisons.cpp
void build_lua_comparison(Builder& builder);
Node* compare_numbers(Builder& builder, Op float_comparison, Node* left, Node* right);

// lua_loops.cpp
void build_lua_for_prepare(Builder& builder);
void build_lua_for_loop(Builder& builder);
void build_lua_iterate(Builder& builder);

inline constexpr Type kLuaTrue = type::kAny & ~(type::kNil | type::kFalse);

// The operand types of a Profile whose `common` is two integers and whose `second_common` is two floats.
struct OperandTypes {
  explicit OperandTypes(const Profile& profile) {
    Type common = (profile.common ? type::kInteger : 0) | (profile.second_common ? type::kFloat : 0);
    left = profile.left | common;
    right = profile.right | common;
  }
  bool are(Type whole) const { return is_subset(left | right, whole); }

  Type left, right;
};

// Checks for the types that were seen, unless the value is already known to be one of `allowed`.
inline Node* expect(Builder& builder, Node* value, Type seen, Type allowed) {
  return value->is(allowed) && only_tag(value->type) ? value : builder.check_type(value, seen);
}

}  // namespace weft::jit
