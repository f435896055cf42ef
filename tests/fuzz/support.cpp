#include "tests/fuzz/support.h"

#include <cstdio>

#include "profiler/profiler.h"
#include "vm/lua/library/support.h"
#include "vm/polyglot/languages.h"
#include "vm/stack/call.h"

namespace weft::fuzzing {
namespace {

struct Machine {
  Machine() {
    runtime.run([&](Thread& thread) {
      languages.need_lua(thread);
      languages.need_javascript(thread);
    });
  }

  profiler::Profiler tools;
  polyglot::Languages languages{{true, nullptr}, {.arguments = {"fuzzer"}}, tools};
  Runtime runtime{{.highest_tier = Tier::Interpreter, .max_heap = 256 << 20}};
};

}  // namespace

void with_thread(const std::function<void(Thread&)>& body) {
  static auto* machine = new Machine;
  machine->runtime.run([&](Thread& thread) {
    body(thread);
    thread.runtime->poll_quietly(thread);
  });
}

void check_in_lua(std::string_view chunk, std::string_view first, std::string_view second) {
  with_thread([&](Thread& thread) {
    Function* function = lua::load_chunk(thread, std::string(chunk), "=check").function;
    WEFT_CHECK(function != nullptr);
    Catcher catcher(thread);
    if (!call(thread, function, {lua::literal(thread, first), lua::literal(thread, second)}).threw()) return;
    Value error = catcher.recover();
    std::fprintf(stderr, "%s\n", error.is_string() ? error.as_string()->data() : "an error that is no string");
    WEFT_CHECK(false);
  });
}

std::pair<std::string_view, std::string_view> split(std::string_view input) {
  size_t end = std::min(input.find('\n'), input.size());
  return {input.substr(0, end), input.substr(std::min(end + 1, input.size()))};
}

bool has_run_out(void* asks_left) { return --*static_cast<int*>(asks_left) < 0; }

}  // namespace weft::fuzzing

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  weft::fuzzing::fuzz({data, size});
  return 0;
}

// The leak checker cannot see what the heap's cells own, and the runtime is never destroyed.
extern "C" const char* __asan_default_options() { return "detect_leaks=0"; }
