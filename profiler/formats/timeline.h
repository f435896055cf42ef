// A format that is written event by event. It stops at a size that viewers can still open, with every frame closed.
#pragma once

#include <map>

#include "profiler/listener.h"

namespace weft::profiler {

class Timeline : public Listener {
 public:
  static constexpr size_t kMaxBytes = size_t{128} << 20;
  static constexpr double kMaxMicroseconds = 3600e6;  // Android's format counts them in 32 bits.

  bool wants_events() const final { return true; }
  void on_event(const Profile& profile, const Event& event) final;
  void on_track_end(uint32_t track) final;
  std::string finish(const Profile& profile) final;

 protected:
  explicit Timeline(std::unique_ptr<Output> output) : output_(std::move(output)) {}

  static std::string name_of_track(const Event& first, uint32_t number);

  virtual const Output& stream() const { return *output_; }
  virtual void write_event(const Profile& profile, const Event& event) = 0;
  virtual void end_track(uint32_t /*track*/) {}
  virtual void write_end(const Profile& profile, bool is_cut_short) = 0;

  std::unique_ptr<Output> output_;

 private:
  struct OpenFrames {
    std::vector<uint32_t> functions;
    Ticks wall_time = 0, thread_time = 0;  // Of the last event.
  };

  void cut_short(const Profile& profile, Ticks wall_time);

  std::map<uint32_t, OpenFrames> open_;  // By track.
  bool is_cut_short_ = false;
};

}  // namespace weft::profiler
