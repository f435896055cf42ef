// The command: toy [--jit=off|baseline] [--stress] [--profile=FILE] (PROGRAM | --dap)
#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "tests/toy/toy.h"
#include "vm/embed/engine.h"
#include "vm/embed/runtime.h"
#include "vm/stack/call.h"
#include "vm/stack/inspection/summaries.h"

namespace weft::toy {
namespace {

// Gives an error's text, or nothing.
std::string run_file(Thread& thread, const std::string& path) {
  std::ifstream file(path);
  if (!file) return "cannot open " + path;
  std::ostringstream text;
  text << file.rdbuf();
  // The debugger knows a file by the '@' before its path.
  auto [code, error] = compile(thread, std::make_shared<Source>(Source{'@' + path, path, text.str()}));
  if (code == nullptr) return error;
  Catcher catcher(thread);
  if (!call(thread, Function::create(*thread.runtime, code, 0), {}).threw()) return {};
  return inspection::describe_error(thread, catcher.recover(), thread.language());
}

std::string run_program(embed::Engine& engine, const std::string& path) {
  std::unique_ptr<embed::Runtime> runtime = embed::Runtime::create();
  if (!runtime) return "not enough memory";
  install(runtime->core());
  std::string error;
  runtime->core().run([&](Thread& thread) {
    engine.debugger.begin(thread);
    engine.profiler.begin(thread);
    error = run_file(thread, path);
    for (const std::string& failure : engine.profiler.finish(thread)) error += failure;
  });
  return error;
}

std::string run_command(embed::Engine& engine, std::span<char*> words) {
  constexpr std::string_view kProfile = "--profile=";
  Options options;
  std::string path;
  for (std::string_view word : words) {
    if (word == "--jit=off" || word == "--jit=baseline") {
      options.highest_tier = word == "--jit=off" ? Tier::Interpreter : Tier::Baseline;
    } else if (word == "--stress") {
      options.stress_jit = options.verify = true;
    } else if (word.starts_with(kProfile)) {
      std::string error = engine.profiler.prepare_profile({.files = {std::string(word.substr(kProfile.size()))}});
      if (!error.empty()) return error;
    } else if (word == "--dap") {
      debugger::Server::handle_attention_signal();
      engine.debugger.ending.write_reports = [](Thread&) { return true; };
      path = engine.debugger.serve_standard_streams().program;
    } else {
      path = word;
    }
  }
  std::string error = engine.configure(options);
  return error.empty() ? run_program(engine, path) : error;
}

}  // namespace
}  // namespace weft::toy

int main(int count, char** words) {
  weft::embed::Engine& engine = weft::embed::Engine::get();
  std::string error = weft::toy::run_command(engine, {words + 1, words + count});
  if (!error.empty()) fmt::print(stderr, "toy: {}\n", error);
  int status = error.empty() ? EXIT_SUCCESS : EXIT_FAILURE;
  engine.debugger.finish(status);
  // The engine's threads may still be running, so no static object may be destroyed.
  std::fflush(nullptr);
  std::_Exit(status);
}
