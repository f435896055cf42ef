#include "profiler/recorder.h"

#include <algorithm>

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
    if (!recorder.is_collecting_) return watch();  // It has only changed, as by a breakpoint.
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

Recorder::Recorder(Runtime& runtime, std::vector<std::unique_ptr<Listener>> listeners, bool traces_calls)
    : ProfileProbe(traces_calls),
      runtime_(runtime),
      listeners_(std::move(listeners)),
      has_timelines_(std::ranges::any_of(listeners_, &Listener::wants_events)) {
  profile_.is_sampled = !traces_calls;
}

void Recorder::start(Thread& thread) {
  attach_profile_probe(runtime_, this);
  compiling_ms_at_start_ = compiling_ms(runtime_);
  start_ = last_ = read_counter();
  on_switch(thread);
}

std::string Recorder::stop() {
  attach_profile_probe(runtime_, nullptr);
  for (auto& [thread, track] : tracks_) close(track);
  CallTree& tree = profile_.tree;
  for (const auto& [executable, function] : std::exchange(functions_, {}))
    part_with(*executable, tree.functions[function->index]);
  // Time with no frame on the stack is the host's: start-up, or waiting in the event loop.
  Ticks outside = std::exchange(tree.root().self, 0);
  runtime_node("(outside scripts)").self += outside;
  profile_.collecting = node_for(Span::Collection).self;
  profile_.compiling = node_for(Span::Compilation).self;
  profile_.all_compiling_ms = compiling_ms(runtime_) - compiling_ms_at_start_;
  tree.finish();
  std::fflush(stdout);
  std::string errors;
  for (const auto& listener : listeners_) {
    if (std::string error = listener->finish(profile_); !error.empty()) errors += (errors.empty() ? "" : "; ") + error;
  }
  return errors;
}

bool Recorder::select_track(Thread& thread) {
  auto [entry, is_new] = tracks_.try_emplace(&thread);
  track_ = &entry->second;
  if (is_new) *track_ = {thread.is_main() ? 1 : ++last_track_id_, {{&profile_.tree.root()}}};
  return is_new;
}

void Recorder::on_thread_end(Thread& thread) {
  auto entry = tracks_.find(&thread);
  if (entry == tracks_.end()) return;
  close(entry->second);
  if (track_ == &entry->second) select_track(*runtime_.current_thread);
  tracks_.erase(&thread);
}

void Recorder::on_hold(bool begins) {
  charge();
  is_held_ = begins;
  if (!begins) last_ = read_counter();
}

void Recorder::on_span(Span span, bool begins) {
  if (span == Span::Collection) is_collecting_ = begins;
  time_span(span, begins);
}

void Recorder::close(Track& track) {
  Track* running = std::exchange(track_, &track);
  while (track.frames.size() > 1) pop(false);
  for (const auto& listener : listeners_) listener->on_track_end(track.id);
  track_ = running;
}

Recorder::Node& Recorder::add_node(const Executable& callee) {
  CallTree& tree = profile_.tree;
  if (!knows(&callee)) {
    if (tree.functions.size() >= kMaxFunctions) return runtime_node("(other functions)");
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
  Event event{kind, top().node->function, track_->id, last_ - start_, track_->thread_time};
  Ticks before = read_counter();
  for (const auto& listener : listeners_) listener->on_event(profile_, event);
  // The profile's clock stands still while a timeline is written.
  Ticks spent = is_held_ ? 0 : read_counter() - before;
  start_ += spent;
  last_ += spent;
  profile_.overhead += spent;
}

}  // namespace weft::profiler
