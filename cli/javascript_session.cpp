#include "cli/javascript_session.h"

#include <unistd.h>

#include <cstdio>

#include "cli/help.h"
#include "cli/standard_input.h"
#include "vm/js/runtime/conversions.h"
#include "vm/node/inspect.h"
#include "vm/node/program.h"
#include "vm/node/system/standard_streams.h"
#include "vm/stack/stale_words.h"
#include "vm/support/files.h"

namespace weft::cli {
namespace {

using js::node::Format;

std::optional<Format> format_of(const CommandLine& command_line) {
  if (command_line.input_type.empty()) return std::nullopt;
  return command_line.input_type == "script"             ? Format::Script
         : command_line.input_type.starts_with("module") ? Format::Module
                                                         : Format::CommonJs;
}

js::Completion attempt(Thread& thread, const std::function<Result<void>()>& body) {
  return js::attempt(thread, [&]() -> Result<Value> {
    TRY(body());
    return Value::undefined();
  });
}

}  // namespace

bool JavaScriptSession::run() {
  if (command_line_.shows_version) print_version(command_line_);
  return report_errors_of([&] { return with_callers_unscanned(thread_, [&] { return run_program(); }); });
}

bool JavaScriptSession::preload(std::string_view path) {
  return report_errors_of([&]() -> Result<void> {
    TRY(js::run_script(thread_, TRY(js::node::Loader::read_source(thread_, join_path(current_directory(), path)))));
    return {};
  });
}

Result<void> JavaScriptSession::run_program() {
  TRY(js::node::load_first_modules(thread_));
  if (command_line_.runs_tests()) {
    TRY(js::node::call_script(thread_, "internal/test_runner/command", "runCommand", {}));
  } else if (command_line_.has_statement()) {
    for (const CommandLine::Action& action : command_line_.actions)
      TRY(run_text(js::node::make_source("[eval]", std::string(action.operand)), action.letter == 'p'));
  } else if (command_line_.has_script() && !command_line_.script_is_standard_input) {
    std::string path = join_path(current_directory(), command_line_.words[command_line_.script_index]);
    TRY(js::node::run_main_file(thread_, path, format_of(command_line_)));
  } else if (command_line_.script_is_standard_input ||
             (command_line_.names_nothing_to_do() && !command_line_.wants_repl())) {
    js::SourceRef source = TRY(js::node::source_of_file(thread_, "[stdin]", read_input(thread_, EOF).value_or("")));
    if (host_.options.has("--check")) return host_.loader.check_syntax(thread_, source, format_of(command_line_));
    TRY(run_text(source, command_line_.prints_input));
  }
  return {};
}

Result<void> JavaScriptSession::run_text(const js::SourceRef& source, bool prints) {
  Format format = format_of(command_line_).value_or(prints ? Format::CommonJs : Format::Detected);
  if (prints && format == Format::Module)
    return js::throw_error(thread_, js::Intrinsic::Error, "-p cannot print a module, which has no value; use -e");
  js::Dialect dialect = command_line_.input_type.empty()                   ? js::node::dialect_of_text(thread_, source)
                        : command_line_.input_type.ends_with("typescript") ? js::Dialect::TypeScript
                                                                           : js::Dialect::JavaScript;
  Value value = TRY(host_.loader.run_text(thread_, source, format, dialect));
  if (prints) js::node::write_output(STDOUT_FILENO, TRY(js::node::format_values(thread_, {&value, 1})) + '\n');
  return {};
}

int JavaScriptSession::finish(bool has_succeeded, bool runs_loop) {
  // A listener for uncaught exceptions lets the loop go on.
  for (bool is_idle = !runs_loop; has_succeeded && !is_idle;) {
    has_succeeded = report_errors_of([&]() -> Result<void> {
      TRY(with_callers_unscanned(thread_, [&] { return host_.run_loop(thread_); }));
      is_idle = true;
      return {};
    });
  }
  // If the listeners for uncaught exceptions have failed, no more of the script is trusted.
  if (!has_succeeded && host_.failure_status != EXIT_FAILURE) return host_.failure_status;
  std::optional<int> status;
  auto end = [&]() -> Result<void> {
    status = TRY(host_.prepare_exit(thread_, has_succeeded ? Value::undefined() : Value::integer(EXIT_FAILURE)));
    return has_succeeded ? js::run_jobs(thread_) : Result<void>();
  };
  bool has_ended_well = report_errors_of(end);
  if (!status) report_errors_of(end);  // A listener threw. None is called again.
  return has_ended_well || status != EXIT_SUCCESS ? status.value_or(EXIT_FAILURE) : host_.failure_status;
}

bool JavaScriptSession::report_errors_of(const std::function<Result<void>()>& body) {
  js::Completion outcome = attempt(thread_, body);
  return !outcome.is_abrupt || host_.handle_uncaught(thread_, outcome.value);
}

}  // namespace weft::cli
