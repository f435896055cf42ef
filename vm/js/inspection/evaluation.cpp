// Running what a user has typed into the debugger.
#include <fmt/core.h>

#include <algorithm>

#include "vm/bytecode/source_map.h"
#include "vm/js/compiler/lexer.h"
#include "vm/js/execution/function_info.h"
#include "vm/js/inspection/inspector.h"
#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/modules.h"
#include "vm/js/runtime/promise.h"
#include "vm/js/runtime/scripts.h"
#include "vm/stack/inspection/summaries.h"
#include "vm/support/files.h"

namespace weft::js {
namespace {

bool says_await(std::string_view text) {
  compiler::Atoms atoms;
  SyntaxArena arena;
  std::string whole(text);
  compiler::Lexer lexer(whole, atoms, arena, true);
  for (lexer.seek(0); lexer.token().kind != compiler::TokenKind::End; lexer.advance()) {
    if (lexer.token().kind == compiler::TokenKind::Identifier && lexer.token().atom->word == compiler::Word::Await)
      return true;
  }
  return false;
}

}  // namespace

// A brace may begin an object or a block.
Inspector::Readings JsInspector::readings_of(std::string_view text, Use use) const {
  if (use == Use::Condition) return {{fmt::format("!!({}\n)", text)}};
  if (says_await(text)) {
    return {.texts = {fmt::format("(async () => ({}\n))()", text.substr(0, text.find_last_not_of("; ") + 1)),
                      fmt::format("(async () => {{ {}\n}})()", text)},
            .blamed = 1,
            .must_be_awaited = true};
  }
  if (text.starts_with('{')) return {.texts = {fmt::format("({}\n)", text), std::string(text)}, .blamed = 1};
  return {{std::string(text)}};
}

Inspector::Compiled JsInspector::compile(Thread& thread, const std::string& text,
                                         std::vector<std::string> names) const {
  Catcher catcher(thread);
  Result<Code*> compiled = compile_in_scope(thread, text, names);
  if (compiled.threw()) return {.error = inspection::describe_error(thread, catcher.recover(), kLanguage)};
  return {compiled.value()};
}

Result<std::vector<Value>> JsInspector::call(Thread& thread, Code& compiled, std::span<Box* const> captures,
                                             std::span<const Value>) const {
  Function* function = Function::create(thread, &compiled, info_of(compiled).kind, captures.size());
  std::ranges::copy(captures, function->body.captures());
  return std::vector{TRY(js::call(thread, function, Value::undefined()))};
}

Result<Value> JsInspector::wait_for(Thread& thread, Value pending) const {
  return Agent::of(thread).host.wait_for(thread, *as<Promise>(pending));
}

Value JsInspector::provide(Thread& thread, const Source* source, std::string_view name) const {
  if (name != "require") return {};
  std::string path = source != nullptr ? path_of(*source) : "";
  return Agent::of(thread).host.require_at_prompt(thread,
                                                  join_path(current_directory(), path.empty() ? "[debugger]" : path));
}

std::span<const Opcode> JsInspector::reading_opcodes() const {
  using enum Opcode;
  static constexpr Opcode kOpcodes[] = {
      // The operators.
      JsAdd, JsSubtract, JsMultiply, JsDivide, JsRemainder, JsPower, JsAnd, JsOr, JsXor, JsShiftLeft, JsShiftRight,
      JsShiftRightUnsigned, JsIncrement, JsDecrement, JsNegate, JsComplement, JsToNumber, JsToNumeric, JsInstanceOf,
      // The branches.
      JsIfStrictEqual, JsIfLess, JsIfLessEqual, JsIfGreater, JsIfGreaterEqual, JsIfLooseEqual, JsIfTrue, JsIfType,
      JsUnlessType,
      // The loads.
      JsLoadUndefined, JsCheckInitialized, JsGetCapture, JsGetGlobal, JsGetField, JsGetLength, JsGetPrivate, JsGetIndex,
      JsToKey};
  return kOpcodes;
}

Thrown JsInspector::raise_error(Thread& thread, std::string_view message) const {
  return throw_error(thread, Intrinsic::Error, message);
}

}  // namespace weft::js
