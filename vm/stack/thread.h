// A thread of script: the main one, or a coroutine. Each runs on a fiber, so it can be suspended in the
// middle of anything, in any tier.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "gc/heap.h"
#include "vm/stack/fiber.h"
#include "vm/stack/frame_layout.h"
#include "vm/stack/language.h"
#include "vm/stack/result.h"
#include "vm/stack/saved_arguments.h"

namespace weft {

class Probe;
class Runtime;
struct Catcher;
struct NativeRange;

// What a frame that has left optimized code does next.
enum class Continuation : uint8_t {
  Retry,          // Runs its instruction.
  AfterCall,      // Takes the results of the call that its instruction made.
  AfterSlowPath,  // Takes the Outcome of its instruction's slow path.
  AfterThrow,     // Its instruction has raised an error.
};

class Thread : public gc::Cell {
 public:
  enum class Status : uint8_t { Fresh, Running, Resuming, Suspended, Failed, Finished };

  // Why frames are returning "threw".
  enum class Unwinding : uint8_t {
    Error,        // The nearest handler takes it. This is also the state while nothing unwinds.
    Restart,      // It passes every handler, until the frame at `restart_address` runs again from its start.
    Termination,  // It passes every handler.
  };

  static constexpr uint32_t kMaxNativeDepth = 200;
  static constexpr size_t kSpareSlots = 64;  // A built-in may push this many without asking.

  // A variable whose value must be closed when its scope ends, by an error too.
  struct Resource {
    const Value* variable;
    Value value;
    const Language* language;  // Which closes it.
  };
  // An optimized frame that has been rebuilt for the interpreter while it waited for a call to return.
  struct Rebuilt {
    FramePlace place() const { return innermost.place(); }
    void return_to(FramePlace caller) { innermost.set(caller.base, caller.site); }

    Link innermost;
    uint32_t depth;
    Continuation continuation;
    Returned returned;
  };
  using RebuiltFrames = std::map<const Value*, Rebuilt, std::greater<>>;  // By base, and the innermost first.

  static void register_kind(gc::Heap& heap);
  static Thread* create(Runtime& runtime, Value body);

  // A script's frame says where it stands before it calls into the runtime.
  WEFT_INLINE void stand_at(Value* base, uint64_t site) { top.set(base, site); }
  bool has_frames() const { return top.kind != FrameKind::FiberBase; }
  bool is_in_builtin() const { return top.kind == FrameKind::Builtin; }

  // The frame of the running built-in grows and shrinks.
  Value* stack_begin() const { return top.base; }
  uint32_t stack_size() const { return top.position; }
  void set_stack_size(uint32_t size) { top.position = size; }
  void drop(uint32_t count) { top.position -= count; }
  Value pop() { return top.base[--top.position]; }
  Value pop_anywhere() { return *fiber.find(top.base + --top.position); }  // The thread may be displaced.
  Value* stack_end() const { return top.base + top.position; }
  void push(Value value) {
    WEFT_ASSERT(!is_in_script());
    top.base[top.position++] = value;
  }
  void pop_to(const Value* end) {
    WEFT_ASSERT(!is_in_script() && end >= top.base);
    top.position = static_cast<uint32_t>(end - top.base);
  }
  bool has_room_for(size_t slots) { return has_room_until(stack_end() + slots); }
  bool has_room_until(const Value* end);
  Result<void> check_stack(const Value* end);  // Raises the overflow error.
  Value* first_free_slot() const;              // Above the top frame, whatever its kind.

  // Runs the catcher's message handler, here at the throw, and leaves the outcome in `error`.
  Thrown raise(Value value);
  Thrown raise_unhandled(Value value);  // Skips the handler.
  // Raises again an error that came from above this frame, after other script has run. Its catcher was found when it
  // was first raised, so this does not walk the stack.
  Thrown pass_on(Value value);
  // Raises an error that passes every `catch` and `finally`, until C++ code that has taken it calls `end_termination`.
  Thrown terminate(Value value);
  bool is_terminating() const { return unwinding == Unwinding::Termination; }
  void end_termination() {
    if (is_terminating()) unwinding = Unwinding::Error;
  }
  bool skips_handlers() const { return unwinding != Unwinding::Error; }

  // For loops that may be long. If it is true, call Runtime::poll.
  WEFT_INLINE bool is_poll_due() const { return poll_word.load(std::memory_order_relaxed) == 0; }

  const Language& language() const;  // Of the top frame.
  // The runtime must have that language.
  WEFT_INLINE LanguageState& state_of(const Language& wanted) const {
    for (LanguageState* state = first_language;; state = state->next.get()) {
      WEFT_ASSERT(state != nullptr);
      if (&state->language == &wanted) [[likely]]
        return *state;
    }
  }

  bool is_in_script() const { return top.kind == FrameKind::Interpreted || top.kind == FrameKind::Baseline; }
  bool may_run_script() const;  // It is the running thread, on its own system thread, and a collection is allowed.
  bool is_main() const;
  bool is_root() const;
  bool is_active() const { return status == Status::Running || status == Status::Resuming; }
  bool is_yieldable() const { return non_yieldable == 0 && !is_root(); }

  void attach(std::shared_ptr<Probe> replacement);  // Null detaches.

  bool acquire_fiber();  // False if there is no memory for it.
  void release_fiber();
  void drop_frames();
  void drop_machine_frames();
  // Puts its frames back on its stack, if it is displaced. The occupant that makes way must be pinned, or not running.
  WEFT_INLINE void move_in() {
    if (fiber.is_displaced) [[unlikely]]
      put_back();
  }
  void displace(const Value* values_end);
  void leave_side_stack();
  void shorten_reach(const Value* values_end);  // To little more than what it uses.
  void will_change();                           // Before it runs, stops running, or has its frames written.
  void visit_stack(gc::RootVisitor& visitor);

  // Function entries and back-edges stop if the two stacks are further apart than this. Zero requests a poll.
  std::atomic<uintptr_t> poll_word = 0;
  Link top{};
  Runtime* runtime = nullptr;
  LanguageState* first_language = nullptr;  // A copy of the runtime's, which saves a load.
  const void* builtin_frame = nullptr;      // Where the C++ frames of the innermost built-in begin.
  Status status = Status::Fresh;
  Unwinding unwinding = Unwinding::Error;
  bool in_probe = false;
  bool references_are_stale = true;
  uint32_t stack_limit = 0;  // What the poll word is while no poll is wanted, apart from the fiber's detour.
  uint32_t native_depth = 0;
  uint32_t non_yieldable = 0;
  Thread* resumer = nullptr;
  std::span<const Value> passed;  // The values that cross a switch.
  std::shared_ptr<Probe> probe;
  Fiber fiber;

  Value error;
  Value body;
  Link failure{};  // The top frame when it failed.
  Catcher* catcher = nullptr;
  NativeRange* native_ranges = nullptr;
  std::vector<Resource> resources;
  std::unique_ptr<RebuiltFrames> rebuilt;  // Null until a frame has been rebuilt.

  uint32_t previous_instruction = 0;
  std::span<Value> pending_results;  // The results of a tail call to a built-in, while a probe is told of the return.
  SavedArguments saved_arguments;
  const void* restart_address = nullptr;

  // While it is not running, its references are counted from this list, which is remade only if it has run since.
  std::vector<gc::Cell*> references;

  Thread* previous_with_fiber = nullptr;
  Thread* next_with_fiber = nullptr;

 private:
  void put_back();
  size_t bytes_used_until(const Value* end) const;
};

static_assert(sizeof(Thread) <= 384, "A program may have a million of them.");

// For the two deoptimization stubs, which are entered with no argument.
extern thread_local constinit Thread* running_thread;

}  // namespace weft
