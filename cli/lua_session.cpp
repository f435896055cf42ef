#include "cli/lua_session.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

#include "cli/error_report.h"
#include "cli/help.h"
#include "cli/standard_input.h"
#include "cli/wasi_options.h"
#include "vm/lua/library/support.h"
#include "vm/polyglot/wasm/lua_host.h"
#include "vm/stack/call.h"
#include "vm/stack/stale_words.h"

namespace weft::cli {
namespace {

bool looks_like_javascript(std::string_view text) {
  constexpr std::string_view kSigns[] = {"console.", "process.", "JSON.",  "Math.", "=>",
                                         "===",      "!==",      "const ", "let ",  "var "};
  return std::ranges::any_of(kSigns, [&](std::string_view sign) {
    size_t at = text.find(sign);
    return at != text.npos && (at == 0 || sign.ends_with('>') || sign.ends_with('=') ||
                               std::isalnum(static_cast<uint8_t>(text[at - 1])) == 0);
  });
}

}  // namespace

bool LuaSession::run() {
  if (command_line_.shows_version) print_version(command_line_);
  define_arg();
  if (!command_line_.ignores_environment && !command_line_.runs_wasi() && !run_initialization()) return false;
  for (const CommandLine::Action& action : command_line_.actions)
    if (!run_action(action)) return false;
  if (command_line_.has_script() && !run_script()) return false;

  if (!command_line_.names_nothing_to_do() || command_line_.wants_repl()) return true;
  // lua5.4 succeeds even when the script that it reads in this way fails.
  return run_file(nullptr) || command_line_.poses_as_lua;
}

// The script's name is at index 0, or without a script, the program's.
void LuaSession::define_arg() {
  Object* arg = lua::new_table(thread_);
  auto index = -static_cast<int64_t>(command_line_.script_index);
  for (const char* word : command_line_.words)
    WEFT_CHECK(arg->set_integer(*thread_.runtime, index++, lua::literal(thread_, word)));
  lua::set_field(thread_, *lua::Realm::of(thread_).globals().as_object(), "arg", arg);
}

bool LuaSession::run_initialization() {
  for (const char* name : {"=LUA_INIT_5_4", "=LUA_INIT"}) {
    if (const char* value = std::getenv(name + 1)) return value[0] == '@' ? run_file(value + 1) : run_text(value, name);
  }
  return true;
}

bool LuaSession::run_action(const CommandLine::Action& action) {
  if (action.letter == 'e') {
    if (run_text(action.operand, "=(command line)")) return true;
    if (!command_line_.poses_as_lua && looks_like_javascript(action.operand))
      report("that looks like JavaScript; -e takes Lua unless you add --lang=js");
    return false;
  }
  if (action.letter == 'l') return require_into_global(action.operand);
  lua::State::of(thread_).warn("@on", false);
  return true;
}

// "global=module", or a module whose name up to any '-' is the global's.
bool LuaSession::require_into_global(std::string_view operand) {
  size_t equals = operand.find('=');
  bool is_renamed = equals != std::string_view::npos;
  Value module = lua::literal(thread_, is_renamed ? operand.substr(equals + 1) : operand);
  Object* globals = lua::Realm::of(thread_).globals().as_object();
  Value* end = thread_.stack_end();
  std::optional<Values> results = call_reporting(lua::get_field(thread_, *globals, "require"), {&module, 1});
  if (!results) return false;

  Value name = lua::literal(thread_, operand.substr(0, is_renamed ? equals : operand.find('-')));
  Catcher catcher(thread_);
  if (lua::set(thread_, globals, name, results->empty() ? Value::nil() : results->front()).threw())
    return report(text_of_error(catcher.recover()));
  thread_.pop_to(end);
  return true;
}

// Its arguments come from `arg`, which the options may have changed.
bool LuaSession::run_script() {
  if (command_line_.runs_wasi()) {
    wasm::wasi::Options options = wasi_options_of(command_line_);
    return call_reporting(polyglot::create_wasi_command(thread_, options.arguments[0], options), {}).has_value();
  }
  Value arg = lua::get_field(thread_, *lua::Realm::of(thread_).globals().as_object(), "arg");
  if (!arg.is_object()) return report("'arg' is not a table");
  int64_t count = arg.as_object()->border();
  if (!lua::can_push(thread_, 2 * count)) return report("stack overflow (too many arguments to script)");
  Value* first = thread_.stack_end();
  for (int64_t index = 1; index <= count; index++) thread_.push(arg.as_object()->get_integer(index));
  const char* path = command_line_.script_is_standard_input ? nullptr : command_line_.words[command_line_.script_index];
  bool succeeded = run_file(path, lua::pushed_since(thread_, first));
  thread_.pop_to(first);
  return succeeded;
}

bool LuaSession::run_text(std::string_view text, std::string_view name) {
  return run_chunk(lua::load_chunk(thread_, std::string(text), name));
}

bool LuaSession::run_file(const char* path, Values arguments) {
  if (path == nullptr) wait_for_input(thread_);
  lua::Loaded chunk = lua::load_file(thread_, path);
  if (!chunk.function && path && !command_line_.poses_as_lua)
    chunk.error += excerpt_for_syntax_error(path, chunk.error);
  return run_chunk(chunk, arguments);
}

bool LuaSession::run_chunk(const lua::Loaded& chunk, Values arguments) {
  if (!chunk.function) return report(chunk.error);
  Value* end = thread_.stack_end();
  std::optional<Values> results = call_reporting(chunk.function, arguments);
  thread_.pop_to(end);
  return results.has_value();
}

std::optional<LuaSession::Values> LuaSession::call_reporting(Value function, Values arguments) {
  Value handler = new_message_handler(thread_, !command_line_.poses_as_lua && !in_repl_);
  thread_.push(handler);
  std::optional<InterruptScope> interrupts;
  if (command_line_.debugging != CommandLine::Debugging::Terminal) interrupts.emplace(*thread_.runtime, insistence_);
  Catcher catcher(thread_, handler);
  Result<Values> results = with_callers_unscanned(thread_, [&] { return call_for_all(thread_, function, arguments); });
  if (!results.threw()) return results.value();
  std::string_view message = text_of_error(catcher.recover());
  bool is_limited = message == "not enough memory" && thread_.runtime->heap.limit() != SIZE_MAX;
  report(is_limited ? "not enough memory within --max-heap" : message);
  return std::nullopt;
}

bool LuaSession::report(std::string_view message) const {
  if (command_line_.poses_as_lua) message = message.substr(0, message.find('\0'));
  std::string text =
      in_repl_ ? fmt::format("{}\n", message) : fmt::format("{}: {}\n", command_line_.program_name, message);
  std::fflush(stdout);
  std::fwrite(text.data(), 1, text.size(), stderr);
  return false;
}

std::string_view LuaSession::text_of_error(Value error) {
  return error.is_string() ? error.as_string()->view() : "(error message not a string)";
}

}  // namespace weft::cli
