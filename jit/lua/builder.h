// Lua's part of the graph builder.
#pragma once

#include "jit/graph/languages.h"
#include "vm/lua/state.h"

namespace weft::jit {

// operators.cpp
Node* expected_metamethod(Builder& builder, lua::Metamethod which);  // May be null.
void build_lua_arithmetic(Builder& builder);
void build_lua_length(Builder& builder);
Node* exact_integer(Builder& builder, Node* number);  // Exits for a float that is not whole.
Node* float_to_exact_integer(Builder& builder, Node* number, Node* unless);

// comparisons.cpp
void build_lua_comparison(Builder& builder);
Node* compare_numbers(Builder& builder, Op float_comparison, Node* left, Node* right);

// loops.cpp
void build_lua_for_prepare(Builder& builder);
void build_lua_for_loop(Builder& builder);
void build_lua_iterate(Builder& builder);

inline constexpr Type kLuaValue = type::kAny & (type::kBox - 1) & ~type::kNullish;
inline constexpr Type kLuaTrue = type::kAny & ~(type::kNil | type::kFalse);

}  // namespace weft::jit
