// The profiler as its users meet it, from the command line or from a script.
#pragma once

#include <functional>
#include <memory>

#include "vm/polyglot/tools.h"

namespace weft::profiler {

class Listener;
class Output;
class Recorder;

class Profiler final : public polyglot::Tools {
 public:
  Profiler();
  ~Profiler();

  // These two open their files at once, so that a bad name is known before the program runs.
  std::string prepare_profile(const polyglot::ProfileOptions& options);
  std::string prepare_final_snapshot(const std::string& path);

  void begin(Thread& thread);  // Starts the profile that has been prepared, if any.
  // At the end of the program. Says why each file that could not be written could not.
  std::vector<std::string> finish(Thread& thread);

  std::string write_heap_snapshot(Thread& thread, const std::string& path) override;
  std::string start_profile(Thread& thread, const polyglot::ProfileOptions& options) override;
  std::string stop_profile() override;

  std::function<void()> on_work = [] {};  // Called once `finish` has something to write.

 private:
  bool samples_ = false;
  std::vector<std::unique_ptr<Listener>> listeners_;
  std::unique_ptr<Recorder> recorder_;
  std::unique_ptr<Output> final_snapshot_;
};

}  // namespace weft::profiler
