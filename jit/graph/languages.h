// What the graph builder asks of each language's part of it.
#pragma once

#include "jit/graph/builder.h"

namespace weft {
struct Builtin;
}

namespace weft::jit {

void build_lua_instruction(Builder& builder);
void build_js_instruction(Builder& builder);

// A built-in's results, computed in the graph. Nothing if it must be called.
std::optional<Values> build_lua_intrinsic(Builder& builder, const Builtin& builtin, Node* callee,
                                          const Values& arguments);
std::optional<Values> build_js_intrinsic(Builder& builder, const Builtin& builtin, Node* callee,
                                         const Values& arguments);

Node* find_lua_call_handler(Builder& builder, Node* value);  // Nil if it has none.

// border.cpp. Each builds the whole of a call instruction, or says that it has built nothing.
bool build_call_to_javascript(Builder& builder);
bool build_call_to_lua(Builder& builder);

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
// For `f.call(receiver, ...)`, gives `f`, checked to be a function. Null for any other built-in.
Node* find_forwarded_callee(Builder& builder, const Builtin& builtin, const Values& arguments);

}  // namespace weft::jit
