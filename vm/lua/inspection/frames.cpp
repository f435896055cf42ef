// What the debugger may know and do in a frame of Lua.
#include <fmt/core.h>

#include <algorithm>

#include "vm/lua/compiler/compiler.h"
#include "vm/lua/inspection/inspector.h"
#include "vm/stack/runtime.h"

namespace weft::lua {
namespace {

using inspection::Variable;

Variable folded(Runtime& runtime, const OuterConstant& constant, int depth) {
  Value value = constant.value.is_string() ? runtime.string(constant.text) : constant.value;
  return {.name = constant.name, .depth = depth, .is_constant = true, .folded = value};
}

}  // namespace

size_t LuaInspector::offset_in_source(const Code& code) const { return Origin::of(code).text_begin; }

void LuaInspector::complete_variables(Runtime& runtime, Frame& frame, std::vector<Variable>& variables) const {
  const Origin& origin = Origin::of(*frame.code());
  uint32_t index = frame.instruction().value_or(0);
  for (const OuterConstant& constant : origin.constants)
    variables.push_back(folded(runtime, constant, Variable::kClosure));
  for (const ScopedConstant& own : origin.own_constants) {
    if (own.begin <= index && index < own.end) variables.push_back(folded(runtime, own.constant, own.depth));
  }
  for (Variable& variable : variables) variable.is_hidden = variable.name == traits.environment_name;
}

// Most texts are meant as expressions.
Inspector::Readings LuaInspector::readings_of(std::string_view text, Use use) const {
  if (use == Use::Condition) return {{fmt::format("return not not ({}\n)", text)}};
  return {.texts = {fmt::format("return {}", text), std::string(text)}, .blamed = 0};
}

Inspector::Compiled LuaInspector::compile(Thread& thread, const std::string& text,
                                          std::vector<std::string> names) const {
  if (names.size() > Function::kMaxCaptures) return {.error = "the expression names too many variables"};
  auto source = std::make_shared<Source>(Source{"=(debugger)", "(debugger)", text});
  auto [code, error] = lua::compile(*thread.runtime, {.source = source, .upvalues = std::move(names)});
  return {code, error};
}

std::span<const Opcode> LuaInspector::reading_opcodes() const {
  using enum Opcode;
#define WEFT_OPERATOR_OPCODE(name) Lua##name,
  static constexpr Opcode kOpcodes[] = {
      WEFT_LUA_BINARY_OPERATORS(WEFT_OPERATOR_OPCODE) LuaNegate, LuaComplement, LuaNot, LuaLength, LuaConcat,
      // The branches.
      LuaIfTrue, LuaIfEqual, LuaIfLess, LuaIfLessEqual, LuaIfEqualConstant, LuaIfLessConstant, LuaIfLessEqualConstant,
      LuaIfGreaterConstant, LuaIfGreaterEqualConstant};
#undef WEFT_OPERATOR_OPCODE
  return kOpcodes;
}

bool LuaInspector::catches_errors(std::string_view builtin) const {
  constexpr std::string_view kNames[] = {"pcall", "xpcall", "load", "coroutine.resume", "coroutine.close"};
  return std::ranges::count(kNames, builtin) != 0;
}

Inspector::Thrower LuaInspector::thrower_of(const Frame& frame) const {
  if (frame.code() != nullptr) return Thrower::Runtime;
  if (frame.name() == "coroutine.wrap.resume") return Thrower::Coroutine;
  return frame.name() == "error" || frame.name() == "assert" ? Thrower::Program : Thrower::Runtime;
}

bool LuaInspector::can_be_dropped(std::string_view builtin) const { return builtin == "pcall" || builtin == "xpcall"; }

}  // namespace weft::lua
