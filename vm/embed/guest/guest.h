// weft inside a host program, which may know nothing of it. It obeys WEFT_OPTIONS when the first runtime is made, and
// writes its reports when the process ends. It never ends the process, so problems are only printed on standard error.
#pragma once

#include <sys/types.h>

#include <mutex>
#include <set>

#include "vm/embed/engine.h"
#include "vm/embed/guest/guest_options.h"
#include "vm/embed/statistics_report.h"
#include "vm/stack/runtime.h"

namespace weft::embed {

class Guest final : public Engine::Observer {
 public:
  void before_runtime() override;
  void on_new(weft::Runtime& runtime) override;
  void on_end(weft::Runtime& runtime) override;

 private:
  void obey_options(std::string_view text);
  void write_reports();
  gc::Statistics statistics_of_all_heaps();

  std::once_flag started_;
  GuestOptions options_;
  pid_t process_ = 0;  // A child of `fork` reports nothing.
  bool is_profiling_ = false, has_standby_ = false;
  std::optional<StatisticsReport> statistics_;

  std::optional<ForkSafeMutex> mutex_;  // For the two below, which only --stats needs.
  std::set<weft::Runtime*> runtimes_;
  gc::Statistics of_closed_heaps_{};
};

}  // namespace weft::embed
