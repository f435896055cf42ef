#include "cli/javascript_session.h"

#include <unistd.h>

#include <cstdio>

#include "cli/help.h"
#include "cli/standard_input.h"
#include "vm/node/files.h"
#include "vm/node/inspect.h"

namespace weft::cli {
namespace {

using js::node::Format;

std::optional<Format> format_of(const CommandLine& command_line) {
  if (command_line.input_type.empty()) return std::nullopt;
  return command_line.input_type == "script"   ? Format::Script
         : command_line.input_type == "module" ? Format::Module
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
  return report_errors_of([&] { return run_program(); });
}

bool JavaScriptSession::preload(std::string_view path) {
  return report_errors_of([&]() -> Result<void> {
    TRY(js::run_script(thread_, TRY(js::node::Loader::read_source(
                                    thread_, js::node::join_path(js::node::current_directory(), path)))));
    return {};
  });
}

Result<void> JavaScriptSession::run_program() {
  if (command_line_.has_statement()) {
    for (const CommandLine::Action& action : command_line_.actions)
      TRY(run_text(js::node::make_source("[eval]", std::string(action.operand)), action.letter == 'p'));
  } else if (command_line_.has_script() && !command_line_.script_is_standard_input) {
    const char* script = command_line_.words[command_line_.script_index];
    std::string path = js::node::join_path(js::node::current_directory(), script);
    bool is_there = access(script, F_OK) == 0 && !js::node::is_directory(path);
    TRY(host_.loader.run_main(
        thread_, is_there ? path : TRY(js::node::Resolver(thread_, js::node::Condition::Require).resolve("", path)),
        format_of(command_line_)));
  } else if (command_line_.script_is_standard_input ||
             (command_line_.names_nothing_to_do() && !command_line_.wants_repl())) {
    js::SourceRef source = TRY(js::node::source_of_file(thread_, "[stdin]", read_input(thread_, EOF).value_or("")));
    TRY(run_text(source, false));
  }
  return {};
}

Result<void> JavaScriptSession::run_text(const js::SourceRef& source, bool prints) {
  Format format = format_of(command_line_).value_or(Format::CommonJs);
  if (prints && format == Format::Module)
    return js::throw_error(thread_, js::Intrinsic::Error, "-p cannot print a module, which has no value; use -e");
  Value value = TRY(host_.loader.run_text(thread_, source, format));
  if (prints) js::node::write_output(STDOUT_FILENO, TRY(js::node::format_values(thread_, {&value, 1})) + '\n');
  return {};
}

int JavaScriptSession::finish(bool has_succeeded, bool runs_loop) {
  // A listener for uncaught exceptions lets the loop go on.
  for (bool is_idle = !runs_loop; has_succeeded && !is_idle;) {
    has_succeeded = report_errors_of([&]() -> Result<void> {
      TRY(host_.run_loop(thread_));
      is_idle = true;
      return {};
    });
  }
  int status = EXIT_FAILURE;
  report_errors_of([&]() -> Result<void> {
    status = TRY(host_.prepare_exit(thread_, has_succeeded ? Value::undefined() : Value::integer(EXIT_FAILURE)));
    return {};
  });
  return status;
}

bool JavaScriptSession::report_errors_of(const std::function<Result<void>()>& body) {
  js::Completion outcome = attempt(thread_, body);
  if (!outcome.is_abrupt) return true;
  js::Completion listened = js::attempt(thread_, [&]() -> Result<Value> {
    return Value::boolean(TRY(host_.emit(thread_, "uncaughtException", {&outcome.value, 1})));
  });
  if (!listened.is_abrupt && listened.value.tag() == Tag::True) return true;
  js::node::write_output(STDERR_FILENO,
                         host_.describe_uncaught(thread_, listened.is_abrupt ? listened.value : outcome.value));
  return false;
}

}  // namespace weft::cli
