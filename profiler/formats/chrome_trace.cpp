// Chrome's trace events, for Perfetto and DevTools. Each coroutine is a thread, and each call one complete event.
#include <span>
#include <unordered_map>

#include "profiler/formats/formats.h"
#include "profiler/formats/timeline.h"
#include "profiler/text.h"

namespace weft::profiler {
namespace {

class ChromeTrace final : public Timeline {
 public:
  explicit ChromeTrace(std::unique_ptr<Output> output) : Timeline(std::move(output)) {
    output_->write(R"({"traceEvents":[
{"ph":"M","pid":1,"tid":1,"ts":0,"cat":"__metadata","name":"process_name","args":{"name":"weft"}})");
  }

 private:
  void write_event(const Profile& profile, const Event& event) override {
    auto [entered, is_new] = entered_.try_emplace(event.track);
    if (is_new) {
      output_->print(
          ",\n"
          R"({{"ph":"M","pid":1,"tid":{},"ts":0,"cat":"__metadata","name":"thread_name","args":{{"name":"{}"}}}})",
          event.track, name_of_track(event, event.track));
    }
    if (event.kind == Event::kEnter) return entered->second.push_back(event);
    Event start = entered->second.back();
    entered->second.pop_back();
    // Both ends are rounded alike, so that calls still nest.
    auto span = [&](Ticks from, Ticks to) { return profile.clock.nanoseconds(to) - profile.clock.nanoseconds(from); };
    auto time = [](uint64_t nanoseconds) { return fmt::format("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000); };
    output_->print(
        ",\n"
        R"({{"ph":"X","pid":1,"tid":{},"ts":{},"dur":{},"tts":{},"tdur":{},{}{}}}}})",
        event.track, time(span(0, start.wall_time)), time(span(start.wall_time, event.wall_time)),
        time(span(0, start.thread_time)), time(span(start.thread_time, event.thread_time)),
        label(profile, event.function), event.kind == Event::kUnwind ? R"(,"error":true)" : "");
  }

  // It leaves `args` open.
  const std::string& label(const Profile& profile, uint32_t index) {
    for (const ProfiledFunction& function : std::span(profile.tree.functions).subspan(labels_.size())) {
      labels_.push_back(fmt::format(R"("name":{},"cat":"{}","args":{{"at":{})", json_string(function.name),
                                    function.language, json_string(function.place())));
    }
    return labels_[index];
  }

  void end_track(uint32_t track) override { entered_.erase(track); }

  void write_end(const Profile&, bool is_cut_short) override {
    output_->print("\n],\"metadata\":{{\"cut_short\":{}}}}}\n", is_cut_short);
  }

  std::unordered_map<uint32_t, std::vector<Event>> entered_;  // By track.
  std::vector<std::string> labels_;
};

}  // namespace

std::unique_ptr<Listener> make_chrome_trace(std::unique_ptr<Output> output) {
  return std::make_unique<ChromeTrace>(std::move(output));
}

}  // namespace weft::profiler
