#include "cli/repl/lua_evaluator.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/repl/lua_printer.h"
#include "vm/js/runtime/operations.h"
#include "vm/lua/library.h"
#include "vm/lua/library/support.h"
#include "vm/polyglot/relay.h"

namespace weft::cli {
namespace {

bool is_unfinished(const lua::Loaded& chunk) { return chunk.function == nullptr && chunk.error.ends_with("<eof>"); }

Object& globals(Thread& thread) { return *lua::Realm::of(thread).globals().as_object(); }

}  // namespace

LuaEvaluator::LuaEvaluator(Thread& thread, const CommandLine& command_line, Manner manner)
    : thread_(thread), session_(thread, command_line), manner_(manner) {
  session_.enter_repl(manner.insistence());
}

std::string LuaEvaluator::prompt(bool continues) {
  if (Value custom = lua::get_field(thread_, globals(thread_), continues ? "_PROMPT2" : "_PROMPT"); !custom.is_nil()) {
    Catcher catcher(thread_);
    Result<Value> text = lua::to_display_string(thread_, custom);
    if (!text.threw()) return std::string(text.value().as_string()->view());
    session_.report(LuaSession::text_of_error(catcher.recover()));
  }
  if (manner_.is_for_person) return continues ? "...> " : "lua> ";
  return continues ? ">> " : "> ";
}

// An expression is tried first. lua5.4 takes none of more than one line.
lua::Loaded LuaEvaluator::compile(std::string text) {
  if (text.starts_with('=')) text.replace(0, 1, "return ");
  lua::Loaded expression;
  if (manner_.is_for_person || text.find('\n') == text.npos)
    expression = lua::load_chunk(thread_, fmt::format("return {}{}", text, manner_.is_for_person ? "" : ";"), "=stdin");
  if (expression.function != nullptr) return expression;
  lua::Loaded statement = lua::load_chunk(thread_, text, "=stdin");
  return statement.function == nullptr && manner_.is_for_person && is_unfinished(expression) ? expression : statement;
}

bool LuaEvaluator::evaluate(const std::string& text, bool may_go_on) {
  lua::Loaded chunk = compile(text);
  if (may_go_on && is_unfinished(chunk)) return false;
  if (chunk.function == nullptr) {
    session_.report(chunk.error);
    return true;
  }
  Value* end = thread_.stack_end();
  std::optional<LuaSession::Values> results = session_.call_reporting(chunk.function, {});
  if (results && !results->empty()) {
    manner_.is_for_person ? print_readably(*results) : print_plainly(*results);
  } else if (results && manner_.is_for_person && text.starts_with("local ")) {
    session_.report("(a local ends with its entry; leave out `local` to keep it)");
  }
  thread_.pop_to(end);
  return true;
}

void LuaEvaluator::print_plainly(LuaSession::Values values) {
  Catcher catcher(thread_);
  if (call_for_all(thread_, lua::get_field(thread_, globals(thread_), "print"), values).threw())
    session_.report(fmt::format("error calling 'print' ({})", LuaSession::text_of_error(catcher.recover())));
}

void LuaEvaluator::print_readably(LuaSession::Values values) {
  if (!values.front().is_nil()) lua::set_field(thread_, globals(thread_), kLastValueName, values.front());
  session_.call_reporting(new_readable_printer(thread_, manner_.has_colors), values);
}

void LuaEvaluator::take_last_value_of_other_language() {
  js::Completion last = js::attempt(thread_, [&] {
    return js::get(thread_, js::Realm::of(thread_).global, js::PropertyKey::from_utf8(thread_, kLastValueName));
  });
  if (Value value = js::to_shared(thread_, last.value); !last.is_abrupt && !value.is_nil())
    lua::set_field(thread_, globals(thread_), kLastValueName, value);
}

}  // namespace weft::cli
