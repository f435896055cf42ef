#pragma once

#include "cli/javascript_session.h"
#include "cli/repl/evaluator.h"
#include "vm/js/compiler/repl_entry.h"

namespace weft::cli {

class JavaScriptEvaluator final : public Evaluator {
 public:
  JavaScriptEvaluator(Thread& thread, js::node::Host& host, const CommandLine& command_line, Manner manner);

  std::string prompt(bool continues) override;
  bool evaluate(const std::string& text, bool may_go_on) override;
  void take_last_value_of_other_language() override;

  // The event loop goes on at the prompt of either language.
  void run_queues();
  std::optional<js::node::Task> wait_for_task(
      std::span<const int> descriptors);  // Nothing once one of them can be read.
  void run_task(const js::node::Task& task);

 private:
  Result<js::ReplEntry> compile(const std::string& text, bool may_go_on);
  Result<void> run_and_print(const js::ReplEntry& entry);
  Result<void> set_last_value(Value value);
  bool run_reporting(const std::function<Result<void>()>& body);  // Catches errors and Ctrl-C.

  Thread& thread_;
  js::node::Host& host_;
  JavaScriptSession session_;
  Manner manner_;
};

}  // namespace weft::cli
