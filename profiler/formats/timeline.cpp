#include "profiler/formats/timeline.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "profiler/text.h"

namespace weft::profiler {

std::string Timeline::name_of_track(const Event& first, uint32_t number) {
  if (first.runtime != 0) return fmt::format("runtime {}", first.runtime);
  return number == Event::kMainTrack ? "main" : fmt::format("coroutine {}", number - Event::kMainTrack);
}

void Timeline::on_event(const Profile& profile, const Event& event) {
  if (is_cut_short_ || stream().has_failed()) return;
  OpenFrames& open = open_[event.track];
  open.wall_time = event.wall_time;
  open.thread_time = event.thread_time;
  event.kind == Event::kEnter ? open.functions.push_back(event.function) : open.functions.pop_back();
  write_event(profile, event);
  if (stream().size() >= kMaxBytes || profile.clock.microseconds(event.wall_time) >= kMaxMicroseconds)
    cut_short(profile, event.wall_time);
}

void Timeline::cut_short(const Profile& profile, Ticks wall_time) {
  is_cut_short_ = true;
  for (const auto& [track, open] : std::exchange(open_, {})) {
    for (uint32_t function : open.functions | std::views::reverse)
      write_event(profile, {Event::kExit, function, track, std::max(wall_time, open.wall_time), open.thread_time});
  }
  std::fputs(fmt::format("weft: {} has only the first {:.0f} ms: a timeline stops at {} MB, or after an hour\n",
                         printable(output_->path()), profile.clock.milliseconds(wall_time), kMaxBytes >> 20)
                 .c_str(),
             stderr);
}

void Timeline::on_track_end(uint32_t track) {
  if (open_.erase(track) != 0) end_track(track);
}

std::string Timeline::finish(const Profile& profile) {
  write_end(profile, is_cut_short_);
  return output_->finish();
}

}  // namespace weft::profiler
