#include "profiler/recorder.h"

namespace weft::profiler {
namespace {

double compiling_ms(const Runtime& runtime) { return runtime.jit ? runtime.jit->statistics().compile_ms : 0; }

}  // namespace

// A profile keeps no code alive. It forgets the address of code that is freed, since other code may take it.
struct Recorder::LiveFunction final : Dependent {
  LiveFunction(Recorder& recorder, const Executable& executable, uint32_t index)
      : recorder(recorder), executable(executable), index(index) {}

  void watch() {
    if (executable.owner != nullptr) recorder.runtime_.depend_on(*executable.owner, recorder.functions_[&executable]);
  }

  void invalidate() override {
    Access access(recorder);
    if (!access) return;
    if (!recorder.is_collecting_) return watch();  // The code was only changed, as by a breakpoint.
    CallTree& tree = recorder.profile_.tree;
    recorder.part_with(executable, tree.functions[index]);
    for (Node* node : nodes) tree.forget_key(*node);
    recorder.functions_.erase(&executable);
  }

  Recorder& recorder;
  const Executable& executable;
  uint32_t index;
  std::vector<Node*> nodes;
};

Recorder::Recorder(Runtime& runtime, std::shared_ptr<Recording> recording, bool is_guest, bool traces_calls)
    : ProfileProbe(traces_calls),
      runtime_(runtime),
      recording_(std::move(recording)),
      numbering_{.merges = is_guest},
      has_timelines_(recording_ && recording_->has_timelines),
      counts_bytes_(recording_ && recording_->method() == Method::SamplingAllocations) {}

Recorder::Untimed::Untimed(Recorder& recorder)
    : recorder_(recorder), is_outermost_(!std::exchange(recorder.is_untimed_, true)) {}

Recorder::Untimed::~Untimed() {
  if (!is_outermost_) return;
  Ticks spent = recorder_.is_held_ ? 0 : read_counter() - start_;
  recorder_.start_ += spent;
  recorder_.last_ += spent;
  recorder_.profile_.overhead += spent;
  recorder_.is_untimed_ = false;
}

void Recorder::attach() {
  attach_profile_probe(runtime_, this);
  compiling_ms_at_start_ = compiling_ms(runtime_);
  start_ = recording_->start();
  last_ = counts_bytes_ ? start_ : read_counter();
  is_held_ = counts_bytes_ || running_thread == nullptr || running_thread->runtime != &runtime_;
  on_switch(*runtime_.current_thread);
  on_attach();
  if (!is_held_) on_resume();
}

void Recorder::detach() {
  on_detach();
  attach_profile_probe(runtime_, nullptr);
  Access access(*this);
  if (!access) return;
  settle_time();
  is_held_ = true;
  profile_.all_compiling_ms = compiling_ms(runtime_) - compiling_ms_at_start_;
  for (const auto& [executable, function] : std::exchange(functions_, {}))
    part_with(*executable, profile_.tree.functions[function->index]);
}

void Recorder::finish() {
  Access access(*this);
  if (!access) return;
  is_finished_ = true;
  settle_time();
  conclude();
  for (auto& [thread, track] : tracks_) close(track);
  // Time with no frame on the stack is the host's: start-up, or waiting in the event loop.
  Ticks outside = std::exchange(profile_.tree.root().self, 0);
  runtime_node("(outside scripts)").self += outside;
  profile_.collecting = node_for(Span::Collection).self;
  profile_.compiling = node_for(Span::Compilation).self;
  recording_->absorb(profile_, numbering_);
}

bool Recorder::select_track(Thread& thread) {
  auto [entry, is_new] = tracks_.try_emplace(&thread);
  track_ = &entry->second;
  if (!is_new) return false;
  bool is_main = thread.is_main();
  *track_ = {.id = is_main && !is_guest() ? Event::kMainTrack : recording_->new_track(),
             .frames = {{&profile_.tree.root()}},
             .runtime = is_main && is_guest() ? runtime_.number : 0};
  return true;
}

void Recorder::on_thread_end(Thread& thread) {
  Access access(*this);
  if (!access) return;
  auto entry = tracks_.find(&thread);
  if (entry == tracks_.end()) return;
  close(entry->second);
  if (track_ == &entry->second) select_track(*runtime_.current_thread);
  tracks_.erase(&thread);
}

void Recorder::on_hold(bool begins) {
  Access access(*this);
  if (!access || counts_bytes_) return;
  settle_time();
  is_held_ = begins;
  if (begins) return;
  last_ = read_counter();
  on_resume();
}

void Recorder::on_span(Span span, bool begins) {
  Access access(*this);
  if (!access) return;
  if (span == Span::Collection) is_collecting_ = begins;
  if (span == Span::Compilation) profile_.all_compiling_ms = compiling_ms(runtime_) - compiling_ms_at_start_;
  time_span(span, begins);
}

void Recorder::close(Track& track) {
  Track* running = std::exchange(track_, &track);
  while (track.frames.size() > 1) pop(false);
  if (has_timelines_) recording_->end_track(track.id);
  track_ = running;
}

Recorder::Node& Recorder::add_node(const Executable& callee) {
  CallTree& tree = profile_.tree;
  if (!knows(&callee)) {
    if (tree.functions.size() >= kMaxFunctions) return runtime_node("(other functions)");
    Untimed untimed(*this);  // It may read a source map.
    uint32_t index = tree.add_function(describe_function(callee));
    (functions_[&callee] = std::make_shared<LiveFunction>(*this, callee, index))->watch();
  }
  LiveFunction& function = *functions_[&callee];
  size_t old_count = tree.nodes().size();
  Node& node = tree.add_child(*top().node, &callee, function.index);
  if (node.index >= old_count) function.nodes.push_back(&node);
  return node;
}

Recorder::Node& Recorder::runtime_node(const char* name) {
  CallTree& tree = profile_.tree;
  Node*& node = runtime_nodes_[name];
  if (node == nullptr)
    node = &tree.add_child(tree.root(), name, tree.add_function({.name = name, .language = "runtime"}));
  return *node;
}

void Recorder::announce(Event::Kind kind) {
  Event event{kind, top().node->function, track_->id, last_ - start_, track_->thread_time, track_->runtime};
  Untimed untimed(*this);
  recording_->announce(event, profile_.tree, numbering_);
}

std::unique_ptr<Recorder> make_recorder(Runtime& runtime, std::shared_ptr<Recording> recording, bool is_guest) {
  switch (recording->method()) {
    case Method::Tracing: return make_tracer(runtime, std::move(recording), is_guest);
    case Method::Sampling: return make_sampler(runtime, std::move(recording), is_guest);
    case Method::SamplingAllocations: return make_allocation_sampler(runtime, std::move(recording), is_guest);
  }
}

}  // namespace weft::profiler
