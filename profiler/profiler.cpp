#include "profiler/profiler.h"

#include <algorithm>

#include "profiler/heap/heap_graph.h"
#include "profiler/recorder.h"

namespace weft::profiler {

Profiler::Profiler() = default;
Profiler::~Profiler() = default;

std::string Profiler::prepare_profile(const polyglot::ProfileOptions& options) {
  if (recorder_) return "a profile is being recorded already";
  std::vector<std::string> files = options.files.empty() ? std::vector<std::string>(1) : options.files;
  std::ranges::sort(files);
  files.erase(std::ranges::unique(files).begin(), files.end());
  std::string error;
  for (const std::string& file : files) {
    if (error = check_format(file); !error.empty()) return error;
  }
  std::vector<std::unique_ptr<Listener>> listeners;
  for (const std::string& file : files) {
    if (!listeners.emplace_back(open_listener(file, error))) return error;
  }
  listeners_ = std::move(listeners);
  samples_ = options.samples;
  return {};
}

std::string Profiler::prepare_final_snapshot(const std::string& path) {
  std::string error;
  final_snapshot_ = Output::open(path, error);
  return error;
}

void Profiler::begin(Thread& thread) {
  if (final_snapshot_ || !listeners_.empty()) on_work();
  if (listeners_.empty()) return;
  recorder_ = (samples_ ? make_sampler : make_tracer)(*thread.runtime, std::exchange(listeners_, {}));
  recorder_->start(thread);
}

std::vector<std::string> Profiler::finish(Thread& thread) {
  std::vector<std::string> errors;
  if (recorder_) errors.push_back(stop_profile());
  if (std::unique_ptr<Output> output = std::move(final_snapshot_)) {
    profiler::write_heap_snapshot(HeapGraph::take(thread), *output);
    errors.push_back(output->finish());
  }
  std::erase(errors, "");
  return errors;
}

std::string Profiler::write_heap_snapshot(Thread& thread, const std::string& path) {
  std::string error;
  std::unique_ptr<Output> output = Output::open(path, error);
  if (!output) return error;
  profiler::write_heap_snapshot(HeapGraph::take(thread), *output);
  return output->finish();
}

std::string Profiler::start_profile(Thread& thread, const polyglot::ProfileOptions& options) {
  std::string error = prepare_profile(options);
  if (error.empty()) begin(thread);
  return error;
}

std::string Profiler::stop_profile() {
  if (!recorder_) return "no profile is being recorded";
  return std::exchange(recorder_, nullptr)->stop();
}

}  // namespace weft::profiler
