// Android's method trace, version 3, with both clocks. Its names come before its records, so those wait in a scratch
// file.
#include <algorithm>
#include <unordered_map>

#include "profiler/formats/formats.h"
#include "profiler/formats/timeline.h"

namespace weft::profiler {
namespace {

constexpr size_t kThreadLimit = 32768;

struct [[gnu::packed]] Header {
  char magic[4] = {'S', 'L', 'O', 'W'};
  uint16_t version = 3;
  uint16_t size = sizeof(Header);
  uint64_t start_time = 0;
  uint16_t record_size = 0;
  char padding[14] = {};
};

struct [[gnu::packed]] Record {
  uint16_t thread;
  uint32_t method_and_action;
  uint32_t thread_time, wall_time;
};

template <class Plain>
std::string_view bytes_of(const Plain& plain) {
  return {reinterpret_cast<const char*>(&plain), sizeof plain};
}

uint32_t method_id(size_t function) { return static_cast<uint32_t>(function + 1) << 2; }

class AndroidTrace final : public Timeline {
 public:
  explicit AndroidTrace(std::unique_ptr<Output> output) : Timeline(std::move(output)), records_(output_->scratch()) {
    if (!records_) std::perror("weft: cannot make a temporary file, so the trace will have no calls");
  }

 private:
  // Once the ids run out, a coroutine takes over one that has ended, and its clock.
  struct Lane {
    std::string name;
    uint32_t earlier_time = 0, time = 0;
  };

  const Output& stream() const override { return records_ ? *records_ : *output_; }

  // 0 while all are in use: that coroutine is left out.
  uint16_t take_lane(const Event& first) {
    if (first.track == Event::kMainTrack) return 1;
    if (lanes_.size() < kThreadLimit) {
      lanes_.push_back({name_of_track(first, static_cast<uint32_t>(lanes_.size()))});
      return static_cast<uint16_t>(lanes_.size() - 1);
    }
    if (free_lanes_.empty()) return 0;
    uint16_t lane = free_lanes_.back();
    free_lanes_.pop_back();
    lanes_[lane].earlier_time = lanes_[lane].time;
    return lane;
  }

  void write_event(const Profile& profile, const Event& event) override {
    auto [entry, is_new] = lane_of_.try_emplace(event.track);
    if (is_new) entry->second = take_lane(event);
    if (entry->second == 0 || !records_) return;
    Lane& lane = lanes_[entry->second];
    lane.time = lane.earlier_time + static_cast<uint32_t>(profile.clock.microseconds(event.thread_time));
    auto wall_time = static_cast<uint32_t>(profile.clock.microseconds(event.wall_time));
    wall_time_ = std::max(wall_time_, wall_time);
    records_->write(bytes_of(Record{entry->second, method_id(event.function) | event.kind, lane.time, wall_time}));
  }

  void end_track(uint32_t track) override {
    if (uint16_t lane = lane_of_.extract(track).mapped(); lane > 1) free_lanes_.push_back(lane);
  }

  void write_end(const Profile& profile, bool is_cut_short) override {
    output_->print(
        "*version\n3\ndata-file-overflow={}\nclock=dual\nelapsed-time-usec={}\nnum-method-calls={}\nvm=weft\n*"
        "threads\n1\tmain\n",
        is_cut_short, wall_time_, records_ ? records_->size() / sizeof(Record) : 0);
    for (size_t lane = 2; lane < lanes_.size(); lane++) output_->print("{}\t{}\n", lane, lanes_[lane].name);
    output_->write("*methods\n");
    for (size_t index = 0; const ProfiledFunction& function : profile.tree.functions) {
      output_->print("{:#x}\t{}\t{}\t()V\t{}\t{}\n", method_id(index++), function.language, function.name,
                     function.file.empty() ? "-" : function.file, function.line);
    }
    output_->write("*end\n");
    output_->write(bytes_of(Header{.record_size = sizeof(Record)}));
    if (records_) output_->append(*records_);
  }

  std::unique_ptr<Output> records_;
  std::vector<Lane> lanes_ = std::vector<Lane>(2);
  std::unordered_map<uint32_t, uint16_t> lane_of_;  // By track.
  std::vector<uint16_t> free_lanes_;
  uint32_t wall_time_ = 0;
};

}  // namespace

std::unique_ptr<Listener> make_android_trace(std::unique_ptr<Output> output) {
  return std::make_unique<AndroidTrace>(std::move(output));
}

}  // namespace weft::profiler
