// The domains Profiler and HeapProfiler. The profiler's files are in the protocol's own formats.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "debugger/inspector/session.h"
#include "vm/stack/profile_probe.h"
#include "vm/stack/runtime.h"
#include "vm/support/files.h"

namespace weft::debugger {
namespace {

constexpr int kSamplingInterval = 1000;  // In microseconds.
constexpr const char* kProfileName = "the.cpuprofile";

Expected<bool> check_is_first(const Runtime& runtime) {
  if (runtime.number != Runtime::kFirstNumber) return Refusal{"a further runtime is paused; resume it first"};
  return true;
}

}  // namespace

DevToolsSession::Answer DevToolsSession::set_sampling_interval(const Json& parameters) {
  if (number_in(parameters, "interval") == kSamplingInterval) return Json();
  return Refusal{fmt::format("weft samples every {} microseconds, and at no other interval", kSamplingInterval)};
}

DevToolsSession::Answer DevToolsSession::start_profile(const Json&) {
  (void)EXPECT(check_is_first(*debugger_->runtime()));
  if (profile_) return Refusal{"a profile is being recorded already"};
  ProfileOptions options{.samples = true, .files = {kProfileName}};
  options.descriptors[kProfileName] = profile_.emplace().descriptor();
  if (std::string error = program_.tools.start_profile(thread(), options); !error.empty()) {
    profile_.reset();
    return Refusal{error};
  }
  if (stop_ != nullptr) debugger_->runtime()->profile_probe->on_hold(true);
  profile_start_ = std::chrono::steady_clock::now().time_since_epoch() / std::chrono::microseconds(1);
  return Json();
}

// The program's end may have written it already.
DevToolsSession::Answer DevToolsSession::stop_profile(const Json&) {
  (void)EXPECT(check_is_first(*debugger_->runtime()));
  if (!profile_) return Refusal{"no profile is being recorded"};
  std::string error = lseek(profile_->descriptor(), 0, SEEK_END) == 0 ? program_.tools.stop_profile() : "";
  std::string text;
  profile_->read_in_pieces([&](std::string_view piece) { text += piece; });
  profile_.reset();
  Json profile = parse_json(text);
  if (!error.empty() || !profile.is_object())
    return Refusal{error.empty() ? "the profile could not be written" : error};

  for (const char* name : {"startTime", "endTime"}) profile[name] = profile[name].get<int64_t>() + profile_start_;
  std::map<std::string, const Script*> by_file{{"", nullptr}};
  for (Json& node : profile["nodes"]) {
    Json& frame = node["callFrame"];
    auto [entry, is_new] = by_file.try_emplace(text_in(frame, "url"));
    if (is_new) entry->second = scripts_.find_file(entry->first);
    frame["scriptId"] = entry->second != nullptr ? entry->second->id : "0";
    if (entry->second != nullptr) {
      frame["url"] = entry->second->url;
    } else if (is_file(entry->first)) {
      frame["url"] = path_to_url(SourceKey::of_file(entry->first).path);
    }
  }
  return Json{{"profile", std::move(profile)}};
}

DevToolsSession::Answer DevToolsSession::take_heap_snapshot(const Json& parameters) {
  MemoryFile file;
  std::string error = program_.tools.write_heap_snapshot(thread(), "the snapshot", file.descriptor());
  if (!error.empty()) return Refusal{error};
  if (flag_in(parameters, "reportProgress"))
    send_event("HeapProfiler.reportHeapSnapshotProgress", {{"done", 1}, {"total", 1}, {"finished", true}});
  // A chunk ends with a line, so that no character is cut. The file ends with one too.
  std::string unsent;
  file.read_in_pieces([&](std::string_view piece) {
    size_t length = (unsent += piece).rfind('\n') + 1;
    send_event("HeapProfiler.addHeapSnapshotChunk", {{"chunk", unsent.substr(0, length)}});
    unsent.erase(0, length);
  });
  return Json();
}

DevToolsSession::Answer DevToolsSession::collect_garbage(const Json&) {
  debugger_->runtime()->collect(thread(), gc::Collection::Full);
  return Json();
}

DevToolsSession::Answer DevToolsSession::measure_heap(const Json&) {
  const gc::Heap& heap = debugger_->runtime()->heap;
  size_t used = heap.bytes_in_use();
  return Json{{"usedSize", used}, {"totalSize", std::max<size_t>(used, heap.statistics().peak_bytes)}};
}

DevToolsSession::Answer DevToolsSession::identify_runtime(const Json&) {
  return Json{{"id", std::to_string(getpid())}};
}

}  // namespace weft::debugger
