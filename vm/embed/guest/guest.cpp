#include "vm/embed/guest/guest.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "gc/system_memory.h"
#include "jit/orc/arena.h"
#include "vm/bytecode/source_text.h"
#include "vm/embed/guest/standby.h"

namespace weft::embed {
namespace {

// The arena of code and the compilers' threads take half of this. Under a lower limit, the heap comes first.
constexpr size_t kAddressSpaceForCompiling = size_t{768} << 20;

// Prints the error, if there is one. True if there is none.
bool succeeded(const std::string& error, const char* consequence = "") {
  if (!error.empty()) std::fprintf(stderr, "weft: WEFT_OPTIONS: %s%s\n", printable(error).c_str(), consequence);
  return error.empty();
}

void add(gc::Statistics& sum, const gc::Statistics& part) {
  using gc::Statistics;
  for (auto count :
       {&Statistics::epochs, &Statistics::cycle_runs, &Statistics::full_runs, &Statistics::cycle_collected})
    sum.*count += part.*count;
  for (auto size : {&Statistics::roots, &Statistics::threshold, &Statistics::peak_bytes, &Statistics::code_bytes})
    sum.*size = std::max(sum.*size, part.*size);
  for (auto pause : {&Statistics::max_pause_ms, &Statistics::max_routine_pause_ms})
    sum.*pause = std::max(sum.*pause, part.*pause);
  sum.total_ms += part.total_ms;
}

}  // namespace

void Guest::before_runtime() {
  if (is_standby_thread()) return;
  std::call_once(started_, [this] {
    if (gc::address_space_limit().value_or(SIZE_MAX) < kAddressSpaceForCompiling) {
      jit::Arena::release_addresses();
      options_.options.highest_tier = Tier::Interpreter;
      Engine::get().configure(options_.options);
    }
    // A program with privileges must not write files, or open a port, for whoever starts it.
    if (const char* text = secure_getenv("WEFT_OPTIONS")) obey_options(text);
  });
}

void Guest::obey_options(std::string_view text) {
  Engine& engine = Engine::get();
  options_.parse(text);
  if (!succeeded(options_.error, "; going on with no options")) return;
  log::threshold = options_.log_level;
  succeeded(engine.configure(options_.options));
  if (options_.statistics_file && !succeeded(statistics_.emplace().open(*options_.statistics_file)))
    statistics_.reset();
  if (statistics_) mutex_.emplace();
  is_profiling_ = options_.profile && succeeded(engine.profiler.prepare_profile(*options_.profile));
  engine.debugger.ending.write_reports = [this](Thread&) { return write_reports(), true; };
  process_ = getpid();
  ::on_exit(
      [](int status, void* context) {
        auto& guest = *static_cast<Guest*>(context);
        if (getpid() != guest.process_) return;
        guest.write_reports();
        if (guest.has_standby_) Engine::get().debugger.finish(status);
      },
      this);
  has_standby_ = options_.port || options_.admits_attaching;
  if (has_standby_) succeeded(start_standby(options_));
  if (is_profiling_) engine.profiler.begin_before_any_runtime();
}

void Guest::on_new(weft::Runtime& runtime) {
  if (!mutex_) return;
  std::lock_guard lock(*mutex_);
  runtimes_.insert(&runtime);
}

void Guest::on_end(weft::Runtime& runtime) {
  if (!mutex_) return;
  std::lock_guard lock(*mutex_);
  runtimes_.erase(&runtime);
  add(of_closed_heaps_, runtime.heap.statistics());
}

gc::Statistics Guest::statistics_of_all_heaps() {
  std::lock_guard lock(mutex_.value());
  gc::Statistics sum = of_closed_heaps_;
  for (weft::Runtime* runtime : runtimes_) add(sum, runtime->heap.statistics());
  return sum;
}

void Guest::write_reports() {
  Engine& engine = Engine::get();
  if (std::exchange(is_profiling_, false)) succeeded(engine.profiler.stop_profile());
  for (const std::string& error : engine.compilers.file_errors()) succeeded(error);
  if (statistics_)
    succeeded(statistics_->write(gather_statistics(engine.compilers.statistics(), statistics_of_all_heaps())));
}

}  // namespace weft::embed
