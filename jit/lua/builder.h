// Lua's part of the graph builder.
#pragma once

#include "jit/graph/numbers.h"
#include "jit/lua/front_end.h"
#include "jit/lua/operator_table.h"
#include "vm/lua/state.h"

namespace weft::jit {

// operators.cpp
Node* expected_metamethod(Builder& builder, lua::Metamethod which);  // May be null.
void build_lua_arithmetic(Builder& builder, lua::Metamethod operation);
void build_lua_length(Builder& builder);

// comparisons.cpp
void build_lua_comparison(Builder& builder, const LuaComparison& comparison, bool is_negated);
Node* compare_numbers(Builder& builder, Op float_comparison, Node* left, Node* right);

// loops.cpp
void build_lua_for_prepare(Builder& builder);
void build_lua_for_loop(Builder& builder);
void build_lua_iterate(Builder& builder);

inline constexpr Type kLuaValue = type::kNil | type::kBoolean | type::kNumber | type::kPointer | type::kString |
                                  type::kObject | type::kFunction | type::kUserdata | type::kThread;
inline constexpr Type kLuaTrue = type::kAny & ~(type::kNil | type::kFalse);

}  // namespace weft::jit
