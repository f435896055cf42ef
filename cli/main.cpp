#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "cli/command_line.h"
#include "cli/lua_session.h"
#include "cli/statistics_report.h"
#include "jit/jit.h"
#include "vm/lua/state.h"

namespace weft::cli {
namespace {

constexpr int kWrongUsage = 2;

int run(const CommandLine& command_line, lua::ExitObserver* exit_observer) {
  Runtime runtime(command_line.options);
  lua::State::install(runtime);
  if (command_line.options.highest_tier != Tier::Interpreter) runtime.jit = jit::create(runtime);

  int status = EXIT_FAILURE;
  runtime.run([&](Thread& thread) {
    lua::open_libraries(thread, command_line.ignores_environment, exit_observer);
    if (LuaSession(thread, command_line).run()) status = EXIT_SUCCESS;
    runtime.finalize_all(thread);
    if (exit_observer) exit_observer->before_exit(thread);
  });

  // The system frees a heap much faster than the runtime can. Only --verify needs to see it emptied.
  std::fflush(nullptr);
  if (!command_line.options.verify) std::_Exit(status);
  return status;
}

int start(const CommandLine& command_line) {
  if (!command_line.error.empty()) {
    std::fputs(usage_error_text(command_line).c_str(), stderr);
    return command_line.poses_as_lua ? EXIT_FAILURE : kWrongUsage;
  }
  if (command_line.help != CommandLine::Help::None) {
    std::fputs(help_text(command_line.help).c_str(), stdout);
    return EXIT_SUCCESS;
  }
  log::threshold = command_line.log_level;
  if (!command_line.statistics_file) return run(command_line, nullptr);

  // A bad name is better known before a long run than after it.
  std::string_view path = *command_line.statistics_file;
  std::FILE* file = path.empty() ? nullptr : std::fopen(path.data(), "we");
  if (!file && !path.empty()) {
    std::fprintf(stderr, "weft: cannot open %s for --stats: %s\n", path.data(), std::strerror(errno));
    return kWrongUsage;
  }
  StatisticsReport report(file);
  return run(command_line, &report);
}

}  // namespace
}  // namespace weft::cli

int main(int count, char** words) { return weft::cli::start(weft::cli::CommandLine::parse({words, words + count})); }
