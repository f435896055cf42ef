// The one view of a stack, whatever tiers its frames run in. Tracebacks, debug.*, the collector and deoptimization all
// use it. Every accessor works on every frame: one that lacks the thing asked for gives null, nil or nothing.
//
//   for (StackWalker walker(thread); !walker.done(); walker.advance()) walker.frame()...
//
// A walker covers one thread, innermost frame first; Thread::resumer leads on from a running coroutine. It reads a
// displaced thread in its image, so it stays valid only until script runs or another thread is moved in.
#pragma once

#include <optional>
#include <string_view>

#include "vm/stack/safepoint.h"
#include "vm/stack/thread.h"

namespace weft {

struct Code;
struct LocalVariable;

std::string_view name_of(FrameKind kind);

class Frame {
 public:
  Thread& thread() const { return *thread_; }
  FrameKind kind() const { return is_twin() ? FrameKind::Builtin : kind_; }
  bool is_inlined() const { return kind_ == FrameKind::Inlined; }  // A built-in may be, too.
  Function& function() const;     // If the optimizer had eliminated it, this deoptimizes the frame.
  Code* code() const;             // Null for a built-in.
  std::string_view name() const;  // From its definition; may be empty.
  std::optional<uint32_t> instruction() const;
  std::optional<int> line() const;
  const void* address() const { return thread_->fiber.home_of(arguments()); }  // As a ProfileProbe knows the frame.
  bool was_tail_called() const;
  CallReason reason() const;
  bool is_above(const Value* base) const { return thread_->fiber.home_of(base_) > base; }

  // The registers below its callee's frame; for a built-in, its arguments and what it has pushed.
  uint32_t register_count() const;
  // The nth variable in scope, from 0, in order of declaration.
  const LocalVariable* local(uint32_t n) const;
  // These see through boxes. A register that is not live reads as nil. Writing moves the frame to the interpreter.
  Value read(uint32_t reg);
  void write(uint32_t reg, Value value);
  Box* box_in(uint32_t reg);  // Null unless the variable is captured.
  // Reads what the last instruction wrote, even if the register is not live. Only for an interpreted frame, before its
  // next instruction.
  Value read_result(uint32_t reg) const { return base_[reg]; }
  uint32_t open_count() const { return FrameHeader::of(base_).open_count; }  // Of those results, if they are open.

  // The arguments that the frame was entered with, without varargs. Empty if it was entered before the debugger
  // attached. Deoptimizes the frame.
  std::optional<std::vector<Value>> original_arguments();
  // Runs the frame again from its start, with these arguments. The caller must return the Thrown, which drops the
  // frames above with no handler run and nothing closed. No Catcher but a pcall's may be in the way.
  Thrown restart(std::span<const Value> values);

  uint32_t vararg_count() const;
  Value read_vararg(uint32_t index);
  void write_vararg(uint32_t index, Value value);

  void visit_roots(gc::RootVisitor& visitor) const;
  // Moves an optimized frame, with all that is inlined in it, to the interpreter. Otherwise does nothing.
  void deoptimize();
  const Safepoint* safepoint() const { return native_.safepoint; }

 private:
  friend class StackWalker;

  bool is_compiled() const { return kind_ == FrameKind::Optimized || kind_ == FrameKind::Inlined; }
  const FrameRecord& record() const;
  // These three tell what really runs, even in the frame of a built-in's twin.
  bool is_twin() const;
  Code* bytecode() const;
  std::optional<uint32_t> position() const;
  Value* arguments() const;  // Where its caller put them, after the header with the Link.
  std::span<Value> pending_results() const { return thread_->fiber.find(thread_->pending_results); }
  bool is_live(uint32_t reg) const;
  Value read_raw(uint32_t reg);
  void visit_registers(gc::RootVisitor& visitor) const;

  // The pointers into the stacks have been through Fiber::find.
  Thread* thread_ = nullptr;
  FrameKind kind_ = FrameKind::FiberBase;
  Link* link_ = nullptr;  // What describes this frame: in its callee's header, or the thread.
  Value* base_ = nullptr;
  const Value* limit_ = nullptr;  // Where its callee's frame begins, if it has one.
  NativeFrame native_;
  uint32_t level_ = 0;  // Among the frames of the safepoint, outermost first.
};

class StackWalker {
 public:
  explicit StackWalker(Thread& thread);

  bool done() const { return frame_.kind_ == FrameKind::FiberBase; }
  Frame& frame() { return frame_; }
  void advance();
  bool skip(size_t frames);  // False if the stack ends first.

 private:
  void enter(Link& link);
  void enter_level(uint32_t level);

  Frame frame_;
  const void* native_cursor_ = nullptr;
};

}  // namespace weft
