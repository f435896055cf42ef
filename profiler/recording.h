// One profile in the making, for the whole process. Each runtime has a Recorder with a tree of its own, so that none
// waits for another. They send a timeline's events here as they come, and their trees when they are done.
#pragma once

#include <atomic>
#include <mutex>
#include <tuple>

#include "profiler/listener.h"

namespace weft::profiler {

class Recording {
 public:
  // How one recorder's numbers for functions are translated to the profile's.
  struct Numbering {
    // Whether functions merge with those of the same name and place in other runtimes, thousands of which may run one
    // script.
    bool merges;
    std::vector<uint32_t> known{0};
  };

  Recording(std::vector<std::unique_ptr<Listener>> listeners, Method method);

  Method method() const { return profile_.method; }
  Ticks start() const { return start_; }
  uint32_t new_track() { return ++last_track_; }

  // Any thread may call these three. The event's function is one of `tree`.
  void announce(Event event, const CallTree& tree, Numbering& numbering);
  void end_track(uint32_t track);
  void absorb(const Profile& part, Numbering& numbering);

  std::string finish();  // Call it once every part is absorbed. Writes the files, and gives any errors' text.

  const bool has_timelines;

 private:
  void number_functions(const CallTree& tree, Numbering& numbering);

  std::mutex mutex_;
  Profile profile_;
  std::vector<std::unique_ptr<Listener>> listeners_;
  Ticks start_;
  std::map<std::tuple<std::string, std::string, int, int>, uint32_t> by_name_and_place_;
  std::atomic<uint32_t> last_track_ = Event::kMainTrack;
};

}  // namespace weft::profiler
