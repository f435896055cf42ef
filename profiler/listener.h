// An output format. A timeline listens to events as they come; the others wait for the finished profile.
#pragma once

#include <memory>

#include "profiler/call_tree.h"
#include "profiler/clock.h"
#include "profiler/output.h"

namespace weft::profiler {

enum class Method : uint8_t { Tracing, Sampling, SamplingAllocations };

// The innermost line that is not in one of weft's own modules.
struct AllocatingLine {
  auto operator<=>(const AllocatingLine&) const = default;

  Line line;
  std::string function;
  std::string callee;  // The built-in or internal function that allocated on the line's behalf, if any.
};

struct AllocatedBytes {
  uint64_t all = 0, alive = 0;
};

struct Profile {
  Ticks total() const { return tree.nodes().front().total; }
  bool is_sampled() const { return method != Method::Tracing; }
  bool counts_bytes() const { return method == Method::SamplingAllocations; }
  // Whether tracing has distorted the row's time too much to trust it.
  bool is_mostly_overhead(const CallTree::Row& row) const;

  Method method = Method::Tracing;
  Clock clock{counts_bytes()};
  CallTree tree;
  std::map<AllocatingLine, AllocatedBytes> allocations;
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

// Opens a listener for the format that the file's name implies. An empty name means the table. On failure, returns null
// and sets `error`.
std::unique_ptr<Listener> open_listener(const std::string& path, std::string& error,
                                        std::optional<int> descriptor = {});
// An error's text if the name implies no format that suits the method. Opens nothing.
std::string check_format(const std::string& path, Method method);

}  // namespace weft::profiler
