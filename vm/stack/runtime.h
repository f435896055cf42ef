// One virtual machine: a heap with its threads. A process may have any number, and no value passes between two of
// them. One system thread at a time may use a runtime, and it need not always be the same one.
#pragma once

#include <array>
#include <functional>
#include <memory>

#include "vm/object/space.h"
#include "vm/stack/jit_interface.h"
#include "vm/stack/language.h"
#include "vm/stack/options.h"
#include "vm/stack/thread.h"

namespace weft {

class DebugProbe;
class ProfileProbe;

class Runtime final : public Space {
 public:
  explicit Runtime(const Options& options);
  ~Runtime();

  bool has_stack() const { return static_cast<bool>(main_thread->fiber); }  // If not, it can only be destroyed.

  // Runs `body` as a nameless opaque built-in on the main thread's fiber. The body needs a Catcher.
  void run(const std::function<void(Thread&)>& body);

  // Lets a host resume the main thread like a coroutine, from now on. It must be idle. False without memory.
  bool demote_main_thread();

  // Collects, then runs the finalizers that are due. Does nothing, and says so, inside a finalizer.
  bool collect(Thread& thread, gc::Collection collection);
  bool collect_now(gc::Collection collection);  // Runs no finalizer. True if it may have cleared weak references.
  // For the end of the program: closes the main thread's resources, then runs every finalizer that is left.
  void finalize_all(Thread& thread);
  bool is_finalizing() const { return is_finalizing_; }

  // Safe in a signal handler, and from any system thread. The action runs at the next poll, and may raise an error.
  using Interrupt = Result<void> (*)(Thread&);
  void interrupt(Interrupt action);
  void call_tools();                        // Likewise, for `on_tools_call`.
  Result<void> poll_tools(Thread& thread);  // The tools' part of a poll.

  // Does the work that a zeroed poll word asks for. `poll_quietly` is the first part of `poll`. It runs no script and
  // changes nothing that a script can see, so optimized code may go on after it, unless it returns true.
  bool poll_quietly(Thread& thread);
  Result<void> poll(Thread& thread);
  // For code that raises the out-of-memory error itself.
  bool take_overflow() { return std::exchange(has_overflowed_, false); }
  void arm_poll(Thread& thread);  // Sets the poll word from what is pending.

  // A runtime starts with no language. Each may be added once, at any time, and stays.
  void add_language(std::unique_ptr<LanguageState> state);
  bool has(const Language& language) const;
  LanguageState* first_language() const { return languages_.get(); }  // Null if there is none.
  bool has_several_languages() const { return has_several_languages_; }
  const Language& language_of(Value value) const {
    const Language* owner = owners_by_tag_[static_cast<size_t>(value.tag())];
    return owner != nullptr ? *owner : find_owner(value);
  }
  const Language& default_language() const { return *default_language_; }  // Of the values that no language owns.
  // Whether a frame of script may have to catch an error, or to convert it for a caller in another language.
  bool scripts_handle_errors() const { return scripts_handle_errors_; }

  void visit_roots(gc::RootVisitor& visitor) override;
  void request_collection() override;

  const Options options;
  static constexpr uint32_t kFirstNumber = 1;
  uint32_t number = kFirstNumber;  // What the tools call it.
  bool is_standby = false;         // It runs no program, and only serves the tools inside a host.
  std::unique_ptr<Jit> jit;        // Null with --jit=off.
  Thread* main_thread = nullptr;
  Thread* root_thread = nullptr;  // Nothing resumes it. It is the main thread, until `demote_main_thread`.
  Thread* current_thread = nullptr;
  Thread* threads_with_fiber = nullptr;
  StackPool stacks{heap, options};
  size_t probed_threads = 0;     // Threads that have a probe, except probes that take estimates.
  bool estimates_work = false;   // Some probe has taken estimates, so all code counts down `work_until_probe`.
  int64_t work_until_probe = 0;  // In instructions.
  ProfileProbe* profile_probe = nullptr;
  DebugProbe* debug_probe = nullptr;
  std::function<void(Thread&)> on_tools_call;  // The host's. It may attach a probe.
  bool traces_calls = false;
  uint64_t epoch = 0;
  uint64_t stress_seed = options.random_seed + 1;
  int64_t turns_until_charge = 0;  // Counted down by optimized loops that no longer allocate.
  DependentRef shared_cache;  // For megamorphic sites. It keeps no shape alive, so any shape's death invalidates it.

 private:
  const Language& find_owner(Value value) const;
  void trip_poll_from_anywhere();
  void run_finalizers(Thread& thread);
  bool has_work_for_script(const Thread& thread) const;
  bool has_work_for_tools() const;

  std::unique_ptr<LanguageState> languages_;
  const Language* default_language_ = nullptr;
  std::array<const Language*, kTagLimit> owners_by_tag_{};  // Null for a tag that languages share.
  bool has_several_languages_ = false;
  bool scripts_handle_errors_ = false;
  bool collection_requested_ = false;
  bool finalizers_due_ = false;
  bool has_overflowed_ = false;
  bool is_finalizing_ = false;
  bool is_ending_ = false;
  std::atomic<Interrupt> interrupt_ = nullptr;
  std::atomic<bool> are_tools_called_ = false;
  std::atomic<int> trippers_ = 0;  // How many are inside `trip_poll_from_anywhere`.
};

// For wherever a system thread enters a runtime, leaves one, or goes from one to another. The thread may be null.
void set_running_thread(Thread* thread);

}  // namespace weft
