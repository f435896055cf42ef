// What the tracer and the sampler share: a shadow stack for each coroutine, which feeds the tree and the listeners.
//
// Every moment is charged to exactly one node, the top of the running coroutine's stack. So self times add up, and a
// coroutine that is suspended is charged nothing.
//
// A recorder belongs to one runtime. If that is not the one which began the profile, it is a guest: it may be running
// on another system thread when the profile ends, so each of its events takes a lock.
#pragma once

#include <mutex>
#include <unordered_map>

#include "profiler/recording.h"
#include "vm/stack/profile_probe.h"
#include "vm/stack/runtime.h"

namespace weft::profiler {

class Recorder : public ProfileProbe {
 public:
  static constexpr size_t kMaxFunctions = 100'000;  // Further ones count as one.
  static constexpr size_t kMaxAwaiters = 64;        // Only the nearest awaiters are shown.

  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  virtual ~Recorder() = default;

  // These two are for the system thread that is using the runtime.
  void attach();
  void detach();
  // Closes the open frames, and hands all that it has found to the recording. Later events are ignored.
  void finish();
  bool is_finished() const { return is_finished_; }
  bool uses(Method method) const { return recording_->method() == method; }

  void on_thread_end(Thread& thread) override;
  void on_hold(bool begins) final;
  void on_span(Span span, bool begins) final;

 protected:
  using Node = CallTree::Node;

  struct ShadowFrame {
    Node* node;
    const void* address = nullptr;
    bool is_wrapped = false;   // The VM will report the frame's end, even after a tail call.
    bool is_seeded = false;    // It began before the tracing.
    bool is_awaiting = false;  // An async function that is suspended, awaiting the running one.
  };
  struct Track {
    uint32_t id;
    std::vector<ShadowFrame> frames;  // The first is the root's.
    uint32_t runtime = 0;             // As in an Event.
    Ticks thread_time = 0;
  };

  // Every event handler begins by making an Access, which takes a guest's lock. It converts to false once the recorder
  // has finished, and the handler must then do nothing.
  class Access {
   public:
    WEFT_INLINE explicit Access(Recorder& recorder) : recorder_(recorder) {
      if (recorder_.is_guest()) [[unlikely]]
        recorder_.mutex_.lock();
    }
    Access(const Access&) = delete;
    Access& operator=(const Access&) = delete;
    WEFT_INLINE ~Access() {
      if (recorder_.is_guest()) [[unlikely]]
        recorder_.mutex_.unlock();
    }
    explicit operator bool() const { return !recorder_.is_finished_; }

   private:
    Recorder& recorder_;
  };

  // For the profiler's own slow work, during which the profile's clock stands still.
  class Untimed {
   public:
    explicit Untimed(Recorder& recorder);
    Untimed(const Untimed&) = delete;
    Untimed& operator=(const Untimed&) = delete;
    ~Untimed();

   private:
    Recorder& recorder_;
    bool is_outermost_;
    Ticks start_ = read_counter();
  };

  // `recording` may be null if `finish` will never be called.
  Recorder(Runtime& runtime, std::shared_ptr<Recording> recording, bool is_guest, bool traces_calls);

  bool is_guest() const { return numbering_.merges; }

  bool is_timing() const { return !is_held_ && !is_untimed_; }  // A signal handler may ask.

  virtual void on_attach() {}
  virtual void on_detach() {}
  virtual void settle_time() = 0;  // Charges the time so far, before a period that may not be the program's.
  virtual void on_resume() {}      // After a hold, perhaps on another system thread.
  virtual void conclude() {}       // Before the findings are handed over.
  virtual void time_span(Span span, bool begins) = 0;
  // The last chance to read `executable`: its code is being freed, or the recorder is being detached.
  virtual void part_with(const Executable& executable, ProfiledFunction& function) = 0;

  bool knows(const Executable* executable) const { return functions_.contains(executable); }
  bool select_track(Thread& thread);  // Makes the thread's track current. Returns whether that track is new.
  ShadowFrame& top() const { return track_->frames.back(); }
  WEFT_INLINE Node& node_for(const Executable& callee) {
    Node* known = profile_.tree.find_child(*top().node, &callee);
    return known != nullptr ? *known : add_node(callee);
  }
  Node& runtime_node(const char* name);  // Under the root. The name must be static.
  Node& node_for(Span span) { return runtime_node(span == Span::Collection ? "(garbage collector)" : "(compiler)"); }

  // Gives the time since the last call. No time passes during a hold, even if a debugger runs code.
  WEFT_INLINE Ticks take_elapsed() {
    Ticks now = is_held_ ? last_ : read_counter();
    return now - std::exchange(last_, now);
  }
  WEFT_INLINE void charge(Ticks ticks) {
    top().node->self += ticks;
    track_->thread_time += ticks;
  }
  Ticks peek_elapsed() const { return is_held_ ? 0 : read_counter() - last_; }
  void advance(Ticks ticks) {  // Charges part of the elapsed time, or a number of bytes.
    last_ += ticks;
    charge(ticks);
  }
  WEFT_INLINE void push(Node& node, const void* address = nullptr, bool is_wrapped = false, bool is_seeded = false) {
    track_->frames.emplace_back(&node, address, is_wrapped, is_seeded);
    profile_.enters++;
    if (has_timelines_) [[unlikely]]
      announce(Event::kEnter);
  }
  WEFT_INLINE void pop(bool threw) {
    if (has_timelines_) [[unlikely]]
      announce(threw ? Event::kUnwind : Event::kExit);
    (threw ? profile_.unwinds : profile_.exits) += !top().is_awaiting;
    track_->frames.pop_back();
  }
  void push_awaiter(Node& node, const void* address) {  // Not counted as a call.
    push(node, address, /*is_wrapped=*/true);
    top().is_awaiting = true;
    profile_.enters--;
  }
  void end_span() {  // A span is not counted as a call.
    pop(false);
    profile_.enters--;
    profile_.exits--;
  }
  void note_tier(const Node& node, Tier tier, Ticks weight) {
    profile_.tree.functions[node.function].by_tier[static_cast<size_t>(tier)] += weight;
  }

  Runtime& runtime_;
  Profile profile_;  // This runtime's part.
  Track* track_ = nullptr;

 private:
  struct LiveFunction;

  Node& add_node(const Executable& callee);
  void announce(Event::Kind kind);
  void close(Track& track);

  std::unordered_map<const Executable*, std::shared_ptr<LiveFunction>> functions_;
  bool is_collecting_ = false;
  std::shared_ptr<Recording> recording_;
  Recording::Numbering numbering_;
  std::mutex mutex_;
  bool is_finished_ = false;
  bool has_timelines_;
  std::unordered_map<const Thread*, Track> tracks_;
  std::map<std::string_view, Node*> runtime_nodes_;
  Ticks start_ = 0;
  Ticks last_ = 0;           // All before this has been charged.
  const bool counts_bytes_;  // If so, the recorder is always held, and no time passes.
  bool is_held_ = false;
  bool is_untimed_ = false;
  double compiling_ms_at_start_ = 0;
};

std::unique_ptr<Recorder> make_recorder(Runtime& runtime, std::shared_ptr<Recording> recording, bool is_guest);
// make_recorder calls one of these three.
std::unique_ptr<Recorder> make_tracer(Runtime& runtime, std::shared_ptr<Recording> recording, bool is_guest);
std::unique_ptr<Recorder> make_sampler(Runtime& runtime, std::shared_ptr<Recording> recording, bool is_guest);
std::unique_ptr<Recorder> make_allocation_sampler(Runtime& runtime, std::shared_ptr<Recording> recording,
                                                  bool is_guest);

}  // namespace weft::profiler
