// An output format. A timeline listens to events as they come; the others wait for the finished profile.
#pragma once

#include <memory>

#include "profiler/call_tree.h"
#include "profiler/clock.h"
#include "profiler/output.h"

namespace weft::profiler {

struct Profile {
  Ticks total() const { return tree.nodes().front().total; }

  bool is_sampled = false;
  Clock clock;
  CallTree tree;
  uint64_t enters = 0, exits = 0, unwinds = 0, samples = 0;
  Ticks overhead = 0;  // Of tracing. It has been subtracted from the tree.
  Ticks collecting = 0, compiling = 0;
  double all_compiling_ms = 0;  // With the background thread's.
};

struct Event {
  enum Kind : uint8_t { kEnter, kExit, kUnwind };
  static constexpr uint32_t kMainTrack = 1;

  Kind kind;
  uint32_t function;
  uint32_t track;        // A coroutine's number.
  Ticks wall_time;       // Since the start.
  Ticks thread_time;     // For how long the coroutine has run.
  uint32_t runtime = 0;  // The number of its runtime, if the track is the main thread of one other than the first.
};

class Listener {
 public:
  virtual ~Listener() = default;
  virtual bool wants_events() const { return false; }
  virtual void on_event(const Profile&, const Event&) {}
  virtual void on_track_end(uint32_t /*track*/) {}
  virtual std::string finish(const Profile& profile) = 0;  // Why its file could not be written, or nothing.
};

// For the format that the file's name implies; an empty name is the table. Null with an error if there is none such.
std::unique_ptr<Listener> open_listener(const std::string& path, std::string& error,
                                        std::optional<int> descriptor = {});
std::string check_format(const std::string& path);  // That error, without opening anything.

}  // namespace weft::profiler
