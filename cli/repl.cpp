// The read-eval-print loop.
#include <fmt/core.h>

#include <cstdio>

#include "cli/lua_session.h"
#include "cli/standard_input.h"
#include "vm/lua/library.h"
#include "vm/lua/library/support.h"
#include "vm/stack/call.h"

namespace weft::cli {

void LuaSession::run_repl() {
  in_repl_ = true;
  while (std::optional<lua::Loaded> chunk = read_statement()) run_chunk(*chunk);
  in_repl_ = false;
  std::putchar('\n');
}

// A line is first tried as an expression. A statement takes further lines for as long as it is incomplete.
std::optional<lua::Loaded> LuaSession::read_statement() {
  std::optional<std::string> text = read_line("_PROMPT", "> ");
  if (!text) return std::nullopt;
  if (text->starts_with('=')) text->replace(0, 1, "return ");
  lua::Loaded chunk = lua::load_chunk(thread_, fmt::format("return {};", *text), "=stdin");
  while (!chunk.function) {
    chunk = lua::load_chunk(thread_, *text, "=stdin");
    std::optional<std::string> more = chunk.error.ends_with("<eof>") ? read_line("_PROMPT2", ">> ") : std::nullopt;
    if (!more) break;
    text->append("\n").append(*more);
  }
  return chunk;
}

std::optional<std::string> LuaSession::read_line(std::string_view prompt_variable, std::string_view default_prompt) {
  std::string_view prompt = default_prompt;
  if (Value custom = lua::get_field(thread_, *lua::State::of(thread_).globals, prompt_variable); !custom.is_nil()) {
    Catcher catcher(thread_);
    Result<Value> text = lua::to_display_string(thread_, custom);
    if (text.threw()) {
      report(text_of_error(catcher.recover()));
    } else {
      prompt = text.value().as_string()->view();
    }
  }
  std::fwrite(prompt.data(), 1, prompt.size(), stdout);
  std::fflush(stdout);
  return read_input(thread_, '\n');
}

void LuaSession::print_values(Values values) {
  if (values.empty()) return;
  Catcher catcher(thread_);
  if (call_for_all(thread_, lua::get_field(thread_, *lua::State::of(thread_).globals, "print"), values).threw())
    report(fmt::format("error calling 'print' ({})", text_of_error(catcher.recover())));
}

}  // namespace weft::cli
