// The profiler as its users meet it, from the command line or from a script. A profile covers every runtime of the
// process, and a heap snapshot one.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "vm/stack/fork_observer.h"
#include "vm/stack/tools.h"

namespace weft {
class Runtime;
}

namespace weft::profiler {

class Listener;
class Output;
class Recorder;
class Recording;
enum class Method : uint8_t;

std::string check_options(const ProfileOptions& options);  // Gives an error's text, or nothing. It opens no file.

class Profiler final : public Tools {
 public:
  Profiler();
  ~Profiler();

  // The system thread that is using a runtime calls these two for it. All other methods are for the first runtime.
  // Starts or stops recording the runtime, to match the profile. Call it for a new runtime, and after
  // Runtime::call_tools.
  void catch_up(Runtime& runtime);
  void remove_runtime(Runtime& runtime);

  // These two open their files at once, so that a bad name is known before the program runs.
  std::string prepare_profile(const ProfileOptions& options);
  std::string prepare_final_snapshot(const std::string& path);

  void begin(Thread& thread);       // Starts the profile that has been prepared, if any.
  void begin_before_any_runtime();  // Likewise. Any thread may then stop it.
  // Writes what is due at the end of the program. Gives a message for each file that could not be written.
  std::vector<std::string> finish(Thread& thread);

  std::string write_heap_snapshot(Thread& thread, const std::string& path, std::optional<int> descriptor) override;
  std::string start_profile(Thread& thread, const ProfileOptions& options) override;
  std::string stop_profile() override;

  std::function<void()> on_work = [] {};  // Called once `finish` has something to write.

 private:
  void update_recorder(Runtime& runtime);

  Method method_{};
  std::vector<std::unique_ptr<Listener>> listeners_;
  std::unique_ptr<Output> final_snapshot_;

  ForkSafeMutex mutex_;  // Guards the three members below.
  std::shared_ptr<Recording> recording_;
  Runtime* beginner_ = nullptr;                              // The runtime that began the recording.
  std::map<Runtime*, std::unique_ptr<Recorder>> recorders_;  // Null for a runtime that is not being recorded.
};

}  // namespace weft::profiler
