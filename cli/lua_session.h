// Does what a command line asks of Lua, in lua5.4's order: LUA_INIT, the options, the script.
#pragma once

#include <optional>
#include <span>

#include "cli/command_line.h"
#include "cli/interrupt_scope.h"
#include "vm/lua/load.h"

namespace weft::cli {

class LuaSession {
 public:
  using Values = std::span<Value>;

  // The thread must be inside Runtime::run, with the libraries open.
  LuaSession(Thread& thread, const CommandLine& command_line) : thread_(thread), command_line_(command_line) {}

  // Here and below, false means that an error has been reported.
  bool run();
  bool preload(std::string_view path) { return run_file(std::string(path).c_str()); }

  // From now on an error is reported with neither the program's name nor the line of source.
  void enter_repl(Insistence insistence) {
    in_repl_ = true;
    insistence_ = insistence;
  }
  // Catches errors and Ctrl-C. The results stay on the stack. The caller's own variables keep no cell alive meanwhile.
  std::optional<Values> call_reporting(Value function, Values arguments);
  bool report(std::string_view message) const;
  static std::string_view text_of_error(Value error);

 private:
  void define_arg();
  bool run_initialization();
  bool run_action(const CommandLine::Action& action);
  bool require_into_global(std::string_view operand);
  bool run_script();
  bool run_text(std::string_view text, std::string_view name);
  bool run_file(const char* path, Values arguments = {});
  bool run_chunk(const lua::Loaded& chunk, Values arguments = {});

  Thread& thread_;
  const CommandLine& command_line_;
  bool in_repl_ = false;
  Insistence insistence_ = Insistence::Once;
};

}  // namespace weft::cli
