#include "profiler/recording.h"

#include <algorithm>
#include <cstdio>
#include <span>

namespace weft::profiler {

// The few instructions with which a call is reported cannot be told from the function's own, and they keep it from
// being optimized with its caller. So where more was subtracted than remains, the rest is not to be trusted either. A
// time that is too small to mislead anyone is not worth a mark.
bool Profile::is_mostly_overhead(const CallTree::Row& row) const {
  constexpr Ticks kMostSelfPerOverhead = 10, kPartsOfTotal = 200;
  constexpr double kLeastMilliseconds = 1;
  const ProfiledFunction& function = tree.functions[row.function];
  Ticks worked = row.self - std::min(row.self, function.off_processor);
  return function.overhead > worked && function.overhead * kMostSelfPerOverhead > row.self &&
         row.self * kPartsOfTotal >= total() && clock.milliseconds(row.self) >= kLeastMilliseconds;
}

Recording::Recording(std::vector<std::unique_ptr<Listener>> listeners, Method method)
    : has_timelines(std::ranges::any_of(listeners, &Listener::wants_events)),
      profile_{.method = method},
      listeners_(std::move(listeners)),
      start_(read_counter()) {}

void Recording::number_functions(const CallTree& tree, Numbering& numbering) {
  for (const ProfiledFunction& function : std::span(tree.functions).subspan(numbering.known.size())) {
    auto next = static_cast<uint32_t>(profile_.tree.functions.size());
    auto [like, is_new] =
        by_name_and_place_.try_emplace({function.name, function.file, function.line, function.column}, next);
    bool is_shared = !is_new && (numbering.merges || function.file.empty());
    numbering.known.push_back(is_shared ? like->second : next);
    if (!is_shared)
      profile_.tree.add_function({.name = function.name,
                                  .file = function.file,
                                  .line = function.line,
                                  .column = function.column,
                                  .language = function.language});
  }
}

void Recording::announce(Event event, const CallTree& tree, Numbering& numbering) {
  std::lock_guard lock(mutex_);
  number_functions(tree, numbering);
  event.function = numbering.known[event.function];
  for (const auto& listener : listeners_) listener->on_event(profile_, event);
}

void Recording::end_track(uint32_t track) {
  std::lock_guard lock(mutex_);
  for (const auto& listener : listeners_) listener->on_track_end(track);
}

void Recording::absorb(const Profile& part, Numbering& numbering) {
  std::lock_guard lock(mutex_);
  number_functions(part.tree, numbering);
  profile_.tree.absorb(part.tree, numbering.known);
  for (uint64_t Profile::* figure : {&Profile::enters, &Profile::exits, &Profile::unwinds, &Profile::samples,
                                     &Profile::overhead, &Profile::collecting, &Profile::compiling})
    profile_.*figure += part.*figure;
  profile_.all_compiling_ms += part.all_compiling_ms;
  for (const auto& [line, bytes] : part.allocations) {
    profile_.allocations[line].all += bytes.all;
    profile_.allocations[line].alive += bytes.alive;
  }
}

std::string Recording::finish() {
  std::lock_guard lock(mutex_);
  profile_.tree.finish();
  std::fflush(stdout);
  std::string errors;
  for (const auto& listener : std::exchange(listeners_, {})) {
    if (std::string error = listener->finish(profile_); !error.empty()) errors += (errors.empty() ? "" : "; ") + error;
  }
  return errors;
}

}  // namespace weft::profiler
