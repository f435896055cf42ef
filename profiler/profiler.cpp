#include "profiler/profiler.h"

#include <algorithm>

#include "profiler/heap/heap_graph.h"
#include "profiler/recorder.h"
#include "profiler/sample_timers.h"
#include "vm/stack/top_levels.h"

namespace weft::profiler {
namespace {

Method method_for(const ProfileOptions& options) {
  if (options.samples_allocations) return Method::SamplingAllocations;
  return options.samples ? Method::Sampling : Method::Tracing;
}

}  // namespace

std::string check_options(const ProfileOptions& options) {
  if (options.samples && options.samples_allocations) return "a profile samples time or allocations, not both";
  for (const std::string& file : options.files) {
    if (std::string error = check_format(file, method_for(options)); !error.empty()) return error;
  }
  return {};
}

Profiler::Profiler() = default;
Profiler::~Profiler() = default;

void Profiler::update_recorder(Runtime& runtime) {
  std::unique_ptr<Recorder>& recorder = recorders_[&runtime];
  if (recorder && recorder->is_finished()) std::exchange(recorder, nullptr)->detach();
  if (recorder || !recording_ || runtime.is_standby) return;
  recorder = make_recorder(runtime, recording_, &runtime != beginner_);
  recorder->attach();
}

void Profiler::catch_up(Runtime& runtime) {
  std::lock_guard lock(mutex_);
  update_recorder(runtime);
}

void Profiler::remove_runtime(Runtime& runtime) {
  std::lock_guard lock(mutex_);
  if (beginner_ == &runtime) beginner_ = nullptr;
  if (std::unique_ptr<Recorder> recorder = std::move(recorders_.extract(&runtime).mapped())) {
    recorder->detach();
    recorder->finish();
  }
}

std::string Profiler::prepare_profile(const ProfileOptions& options) {
  if (recording_ || !listeners_.empty()) return "a profile is being recorded already";
  std::vector<std::string> files = options.files.empty() ? std::vector<std::string>(1) : options.files;
  std::ranges::sort(files);
  files.erase(std::ranges::unique(files).begin(), files.end());
  std::string error = check_options(options);
  if (!error.empty()) return error;
  std::vector<std::unique_ptr<Listener>> listeners;
  for (const std::string& file : files) {
    auto descriptor = options.descriptors.contains(file) ? std::optional(options.descriptors.at(file)) : std::nullopt;
    if (!listeners.emplace_back(open_listener(file, error, descriptor))) return error;
  }
  listeners_ = std::move(listeners);
  method_ = method_for(options);
  return {};
}

std::string Profiler::prepare_final_snapshot(const std::string& path) {
  std::string error;
  final_snapshot_ = Output::open(path, error);
  return error;
}

void Profiler::begin(Thread& thread) {
  if (final_snapshot_) top_levels::begin_keeping(*thread.runtime);
  if (final_snapshot_ || !listeners_.empty()) on_work();
  if (listeners_.empty()) return;
  std::lock_guard lock(mutex_);
  recording_ = std::make_shared<Recording>(std::exchange(listeners_, {}), method_);
  beginner_ = thread.runtime->is_standby ? nullptr : thread.runtime;
  for (const auto& [runtime, recorder] : recorders_)
    runtime == beginner_ ? update_recorder(*runtime) : runtime->call_tools();
}

void Profiler::begin_before_any_runtime() {
  std::lock_guard lock(mutex_);
  recording_ = std::make_shared<Recording>(std::exchange(listeners_, {}), method_);
}

std::vector<std::string> Profiler::finish(Thread& thread) {
  std::vector<std::string> errors;
  if (recording_) errors.push_back(stop_profile());
  if (std::unique_ptr<Output> output = std::move(final_snapshot_)) {
    profiler::write_heap_snapshot(HeapGraph::take(thread), *output);
    errors.push_back(output->finish());
    top_levels::end_keeping(*thread.runtime);
  }
  std::erase(errors, "");
  return errors;
}

std::string Profiler::write_heap_snapshot(Thread& thread, const std::string& path, std::optional<int> descriptor) {
  std::string error;
  std::unique_ptr<Output> output = Output::open(path, error, descriptor);
  if (!output) return error;
  profiler::write_heap_snapshot(HeapGraph::take(thread), *output);
  return output->finish();
}

std::string Profiler::start_profile(Thread& thread, const ProfileOptions& options) {
  std::string error = prepare_profile(options);
  if (error.empty()) begin(thread);
  return error;
}

std::string Profiler::stop_profile() {
  if (!recording_) return "no profile is being recorded";
  std::unique_lock lock(mutex_);
  std::shared_ptr<Recording> recording = std::move(recording_);
  if (Runtime* beginner = std::exchange(beginner_, nullptr)) {
    std::unique_ptr<Recorder> own = std::move(recorders_[beginner]);
    own->detach();
    own->finish();
  }
  for (const auto& [runtime, recorder] : recorders_) {
    if (!recorder) continue;
    recorder->finish();
    runtime->call_tools();
  }
  lock.unlock();
  sample_timers::stop_all();
  return recording->finish();
}

}  // namespace weft::profiler
