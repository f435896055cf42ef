// One virtual machine. Nothing is shared between two of them.
#pragma once

#include <functional>
#include <memory>

#include "vm/object/space.h"
#include "vm/stack/jit_interface.h"
#include "vm/stack/language.h"
#include "vm/stack/options.h"
#include "vm/stack/thread.h"

namespace weft {

class Crossing;
class DebugProbe;
class ProfileProbe;

class Runtime final : public Space {
 public:
  explicit Runtime(const Options& options);
  ~Runtime();

  // Runs `body` as a nameless opaque built-in on the main thread's fiber. The body needs a Catcher.
  void run(const std::function<void(Thread&)>& body);

  // Collects, then runs the finalizers that are due. Does nothing, and says so, inside a finalizer.
  bool collect(Thread& thread, gc::Collection collection);
  bool collect_now(gc::Collection collection);  // Runs no finalizer. Returns whether the run was a full one.
  // For the end of the program: closes the main thread's resources, then runs every finalizer that is left.
  void finalize_all(Thread& thread);
  bool is_finalizing() const { return is_finalizing_; }

  // Safe in a signal handler. The action runs at the next poll, and may raise an error.
  using Interrupt = Result<void> (*)(Thread&);
  void interrupt(Interrupt action);
  void call_debugger();  // Likewise, for `on_debugger_call`.

  // What a tripped poll word asks for. The first part runs no script and changes nothing that a script can see, so
  // optimized code may go on after it, unless it returns true.
  bool poll_quietly(Thread& thread);
  Result<void> poll(Thread& thread);
  void arm_poll(Thread& thread);  // Sets the poll word from what is pending.

  std::unique_ptr<Language>& language(LanguageId id) { return languages[static_cast<size_t>(id)]; }
  Language& language_of(Function& function);

  void visit_roots(gc::RootVisitor& visitor) override;
  void request_collection() override;

  const Options options;
  std::array<std::unique_ptr<Language>, kLanguageCount> languages;  // Each is null until a program needs it.
  Crossing* crossing = nullptr;                                     // Null until both are there.
  std::unique_ptr<Jit> jit;                                         // Null with --jit=off.
  Thread* main_thread = nullptr;
  Thread* current_thread = nullptr;
  Thread* threads_with_fiber = nullptr;
  FiberPool fibers;
  size_t probed_threads = 0;
  ProfileProbe* profile_probe = nullptr;
  DebugProbe* debug_probe = nullptr;
  std::function<void(Thread&)> on_debugger_call;  // The host's. It may attach a probe.
  bool traces_calls = false;
  uint64_t epoch = 0;
  uint64_t stress_seed = options.random_seed + 1;
  int64_t turns_until_charge = 0;  // Counted down by optimized loops that no longer allocate.
  DependentRef shared_cache;       // Counts nothing, so each collection invalidates it.

 private:
  void run_finalizers(Thread& thread);
  bool has_work_for_script(const Thread& thread) const;
  bool has_work_for_debugger() const;
  Result<void> poll_debugger(Thread& thread);

  bool collection_requested_ = false;
  bool finalizers_due_ = false;
  bool has_overflowed_ = false;
  bool is_finalizing_ = false;
  bool is_ending_ = false;
  std::atomic<Interrupt> interrupt_ = nullptr;
  std::atomic<bool> is_debugger_called_ = false;
};

}  // namespace weft
