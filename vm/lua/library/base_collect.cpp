// collectgarbage. The heap has no modes and tunes itself, so those settings are only remembered and handed back.
#include <algorithm>
#include <utility>

#include "vm/lua/library/parts.h"
#include "vm/lua/library/support.h"

namespace weft::lua {
namespace {

enum class Option : uint8_t {
  Stop,
  Restart,
  Collect,
  Count,
  Step,
  Pause,
  StepSize,
  IsRunning,
  Generational,
  Incremental
};
constexpr std::string_view kOptionNames[] = {"stop",     "restart",    "collect",   "count",        "step",
                                             "setpause", "setstepmul", "isrunning", "generational", "incremental"};

struct Settings {
  Option mode;
  int64_t pause = 200;
  int64_t step_multiplier = 100;
  uint64_t step_credit = 0;  // How many bytes of heap the steps since the last full collection have paid for.
  uint64_t step_price = 1;   // The price of each byte. It rises in a program that never stops taking steps.
};

// A step is a routine collection. Programs repeat it until a cycle ends, so each step earns credit towards a full
// collection, at about the rate at which lua5.4's steps would finish a cycle. But a game that steps in each frame must
// not pay for collecting a large heap that often.
bool step(Thread& thread, Settings& settings, int64_t kilobytes) {
  int64_t basic_step = settings.mode == Option::Generational ? 64 : 8;
  constexpr uint64_t kCreditPerKilobyte = 100 * uint64_t{1024};
  settings.step_credit += (std::clamp<int64_t>(kilobytes, 0, INT32_MAX) + basic_step) * kCreditPerKilobyte;
  constexpr uint64_t kSmallHeap = 2 << 20, kMaxPrice = 1024;
  uint64_t bytes = thread.runtime->heap.bytes_in_use();
  bool ends_cycle = settings.step_credit >= bytes * (bytes > kSmallHeap ? settings.step_price : 1);
  if (ends_cycle) {
    settings.step_credit = 0;
    settings.step_price = std::min(4 * settings.step_price, kMaxPrice);
  }
  thread.runtime->collect(thread, ends_cycle ? gc::Collection::Full : gc::Collection::Scheduled);
  return ends_cycle;
}

Returned base_collectgarbage(Thread& thread, Arguments arguments) {
  auto option = static_cast<Option>(TRY(check_option(thread, arguments, 0, kOptionNames, "collect")));
  Runtime& runtime = *thread.runtime;
  if (runtime.is_finalizing()) return Value::nil();
  auto& settings = upvalue_data<Settings>(arguments, 0);
  switch (option) {
    case Option::Stop:
    case Option::Restart: runtime.heap.set_automatic(option == Option::Restart); return Value::integer(0);
    case Option::Collect:
      settings.step_credit = 0;
      settings.step_price = 1;
      runtime.collect(thread, gc::Collection::Full);
      return Value::integer(0);
    case Option::Count: return Value::floating(static_cast<double>(runtime.heap.bytes_in_use()) / 1024);
    case Option::Step: return Value::boolean(step(thread, settings, TRY(optional_integer(thread, arguments, 1, 0))));
    case Option::Pause:
      return Value::integer(std::exchange(settings.pause, TRY(optional_integer(thread, arguments, 1, 0))));
    case Option::StepSize:
      return Value::integer(std::exchange(settings.step_multiplier, TRY(optional_integer(thread, arguments, 1, 0))));
    case Option::IsRunning: return Value::boolean(runtime.heap.is_automatic());
    case Option::Generational:
    case Option::Incremental: break;
  }
  int64_t first = TRY(optional_integer(thread, arguments, 1, 0));
  int64_t second = TRY(optional_integer(thread, arguments, 2, 0));
  if (option == Option::Incremental && first != 0) settings.pause = first;
  if (option == Option::Incremental && second != 0) settings.step_multiplier = second;
  return literal(thread, kOptionNames[static_cast<size_t>(std::exchange(settings.mode, option))]);
}

constexpr Builtin kCollector{"collectgarbage", base_collectgarbage, Builtin::kTransparent};

}  // namespace

void add_collectgarbage(Thread& thread, Object& globals) {
  Function*& collector = State::of(thread).collector;
  // lua5.4 chooses one mode for its own state, and a state that C makes starts in the other.
  Settings settings{.mode = State::of(thread).is_made_by_c ? Option::Incremental : Option::Generational};
  if (collector == nullptr) collector = new_builtin(thread, kCollector, {new_userdata(thread, settings)});
  register_function(thread, globals, *collector);
}

}  // namespace weft::lua
