#pragma once

#include "cli/lua_session.h"
#include "cli/repl/evaluator.h"

namespace weft::cli {

class LuaEvaluator final : public Evaluator {
 public:
  LuaEvaluator(Thread& thread, const CommandLine& command_line, Manner manner);

  std::string prompt(bool continues) override;
  bool evaluate(const std::string& text, bool may_go_on) override;
  void take_last_value_of_other_language() override;

 private:
  lua::Loaded compile(std::string text);
  void print_plainly(LuaSession::Values values);
  void print_readably(LuaSession::Values values);

  Thread& thread_;
  LuaSession session_;
  Manner manner_;
};

}  // namespace weft::cli
