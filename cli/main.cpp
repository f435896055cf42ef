#include <malloc.h>
#include <sys/auxv.h>
#include <uv.h>

#include <algorithm>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "cli/bundle/bundle.h"
#include "cli/bundle/launch.h"
#include "cli/command_line.h"
#include "cli/compare/compare.h"
#include "cli/debugging.h"
#include "cli/exit_status.h"
#include "cli/help.h"
#include "cli/javascript_session.h"
#include "cli/lua_session.h"
#include "cli/named_files.h"
#include "cli/node_options.h"
#include "cli/repl/repl.h"
#include "cli/reports.h"
#include "cli/stopping.h"
#include "cli/timers.h"
#include "gc/system_memory.h"
#include "vm/embed/engine.h"
#include "vm/embed/runtime.h"
#include "vm/embed/worker_runtime.h"
#include "vm/lua/library/c_modules.h"
#include "vm/node/system/standard_streams.h"
#include "vm/support/files.h"

namespace weft::cli {
namespace {

std::string executable_path() {
  char path[PATH_MAX];
  size_t length = sizeof path;
  return uv_exepath(path, &length) == 0 ? path : "/proc/self/exe";
}

// A link named `node` is not followed: Yarn writes process.execPath into a script, which must start weft as Node too.
std::string path_for_scripts(const CommandLine& command_line) {
  std::string executable = executable_path();
  if (!command_line.poses_as_node) return executable;
  std::string_view name = command_line.words[0];
  if (name.find('/') == name.npos) name = reinterpret_cast<const char*>(getauxval(AT_EXECFN));  // As found in PATH.
  std::string link = join_path(current_directory(), name);
  return link.ends_with("/node") && real_path(link) == executable ? link : executable;
}

js::node::HostOptions host_options(const CommandLine& command_line, Reports& reports) {
  js::node::HostOptions options{.arguments = {path_for_scripts(command_line)},
                                .option_words = command_line.node_words,
                                .program_name = command_line.words.empty() ? "" : command_line.words[0],
                                .version = WEFT_VERSION,
                                .node_options = command_line.node_options,
                                .list_option_names = node_option_names,
                                .poses_as_node = command_line.poses_as_node,
                                .run_in_new_runtime = embed::run_worker_runtime,
                                .read_options = read_worker_options,
                                .on_start = leave_closed_pipes_to_javascript,
                                .die_of_signal = die_of};
  if (command_line.has_script()) {
    for (const char* word : command_line.words.subspan(command_line.script_index)) options.arguments.emplace_back(word);
    bool is_file =
        !command_line.script_is_standard_input && !command_line.has_statement() && !command_line.runs_tests();
    if (is_file) options.arguments[1] = join_path(current_directory(), options.arguments[1]);
  }
  options.ignores_environment = command_line.ignores_environment;
  // ECMAScript itself lets a rejection pass, and its conformance suite counts on that.
  options.reports_rejections = !command_line.options.test_hooks || command_line.input_type.empty();
  options.exit = [&reports](Thread& thread, int status) { lua::api::end_process(reports.before_exit(thread, status)); };
  return options;
}

int run_sessions(Thread& thread, polyglot::Languages& languages, const CommandLine& command_line) {
  auto javascript = [&] {
    stop_at_signals();
    return JavaScriptSession(thread, languages.need_javascript(thread), command_line);
  };
  auto in_language = [&](LanguageChoice language, auto action) {
    if (language == LanguageChoice::JavaScript) return action(javascript());
    languages.need_lua(thread);
    return action(LuaSession(thread, command_line));
  };
  auto preload = [&](std::string_view path) {
    return in_language(command_line.language_of_file(path), [&](auto session) { return session.preload(path); });
  };
  bool succeeded = std::ranges::all_of(command_line.preloads, preload) &&
                   in_language(command_line.language(), [](auto session) { return session.run(); });
  // Whoever leaves the prompt of a terminal does not want to wait for timers.
  bool was_dismissed = succeeded && command_line.wants_repl() && run_repl(thread, languages, command_line);
  if (languages.has_javascript()) return javascript().finish(succeeded, !was_dismissed);
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

[[noreturn]] void end_for_lack_of_memory() {
  std::fflush(nullptr);
  std::fputs("weft: not enough memory\n", stderr);
  std::_Exit(EXIT_FAILURE);
}

int run(const CommandLine& command_line, Reports& reports, debugger::Server& server) {
  std::unique_ptr<embed::Runtime> first = embed::Runtime::create();
  if (!first) end_for_lack_of_memory();
  Runtime& runtime = first->core();
  polyglot::Languages& languages =
      first->offer_languages({command_line.ignores_environment, &reports}, host_options(command_line, reports));

  int status = EXIT_FAILURE;
  runtime.run([&](Thread& thread) {
    // DevTools evaluates before the program starts.
    if (command_line.debugging == CommandLine::Debugging::DevTools)
      command_line.language() == LanguageChoice::Lua ? void(languages.need_lua(thread))
                                                     : void(languages.need_javascript(thread));
    server.begin(thread);
    prepare_to_stop(runtime, reports);
    if (command_line.is_in_slow_motion) start_slow_motion();
    if (command_line.max_seconds)
      stop_after(*command_line.max_seconds * (command_line.is_in_slow_motion ? kSlowMotionFactor : 1));
    reports.begin(thread);
    status = run_sessions(thread, languages, command_line);
    reports.finish_profiles(thread);  // While the heap is still as the program left it.
    if (runtime.has(lua::kLanguage)) runtime.finalize_all(thread);
    status = reports.before_exit(thread, status);
    if (command_line.options.verify && languages.has_javascript()) js::node::Host::of(thread).loop.shut_down();
  });

  // The system frees a heap much faster than the runtime can. Only --verify needs to see it emptied.
  if (!command_line.options.verify) lua::api::end_process(status);
  std::fflush(nullptr);
  return status;
}

// A bad name or port is better known before a long run than after it.
int open_and_run(const CommandLine& command_line, debugger::Server& server) {
  Reports reports;
  reports.on_exit = [&server](int status) { server.finish(status); };
  server.ending = {ask_to_end, clean_up, [&reports](Thread& thread) { return reports.write(thread); }};
  std::string error = command_line.error;
  if (error.empty()) error = reports.open(command_line);
  Options options = command_line.options;
  options.keeps_scopes |= command_line.debugging != CommandLine::Debugging::None;
  options.may_catch_faults = true;
  options.coverage = reports.coverage();
  if (error.empty()) error = embed::Engine::get().configure(options);
  if (error.empty()) error = open_debugger(server, command_line);
  if (error.empty()) return run(command_line, reports, server);
  std::fprintf(stderr, "weft: %s\n", error.c_str());
  reports.abandon_coverage();
  server.finish(kWrongUsage);
  return kWrongUsage;
}

int start(const CommandLine& command_line) {
  if (!command_line.error.empty()) {
    std::fputs(usage_error_text(command_line).c_str(), stderr);
    return command_line.poses_as_lua ? EXIT_FAILURE : command_line.poses_as_node ? kWrongUsageOfNode : kWrongUsage;
  }
  if (command_line.help != CommandLine::Help::None) {
    std::fputs(help_text(command_line.help).data(), stdout);
    return EXIT_SUCCESS;
  }
  if (command_line.poses_as_node && command_line.shows_version && !command_line.is_interactive) {
    std::printf("v%s\n", js::node::kNodeVersion.data());
    return EXIT_SUCCESS;
  }
  js::node::fill_closed_descriptors([&] { return command_line.language() == LanguageChoice::Lua; });
  log::threshold = command_line.log_level;
  // A parent may have left SIGPIPE ignored, and a program would then print into a closed pipe for ever.
  if (!command_line.poses_as_lua) std::signal(SIGPIPE, SIG_DFL);
  if (std::string error = find_missing_script(command_line); !error.empty()) {
    std::fprintf(stderr, "weft: %s\n", error.c_str());
    return EXIT_FAILURE;
  }
  if (command_line.compared_runs != 0) return compare(command_line);
  if (!command_line.bundle_output.empty()) return bundle::make_bundle(command_line);

  if (command_line.debugging == CommandLine::Debugging::OtherProcess) return attach(command_line);
  // Otherwise malloc sets 64 MB of address space aside for each thread.
  if (gc::address_space_limit()) mallopt(M_ARENA_MAX, 1);
  embed::Engine::handle_lack_of_memory(end_for_lack_of_memory);
  command_line.refuses_attaching ? debugger::Server::ignore_attention_signal()
                                 : debugger::Server::handle_attention_signal();
  debugger::Server& server = embed::Engine::get().debugger;
  if (command_line.debugging != CommandLine::Debugging::StandardStreams) return open_and_run(command_line, server);
  return open_and_run(LaunchedCommandLine(command_line, server.serve_standard_streams()).command_line, server);
}

}  // namespace
}  // namespace weft::cli

int main(int count, char** words) {
  words = uv_setup_args(count, words);  // A copy, since process.title overwrites the original.
  std::span<char* const> all(words, count);
  if (weft::cli::bundle::is_this_a_bundle()) return weft::cli::start(weft::cli::bundle::Launch(all).command_line);
  return weft::cli::start(weft::cli::CommandLine::parse(all));
}
