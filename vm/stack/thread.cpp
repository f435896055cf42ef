#include "vm/stack/thread.h"

#include <algorithm>

#include "vm/bytecode/liveness.h"
#include "vm/object/reference_lister.h"
#include "vm/stack/call.h"
#include "vm/stack/crossing.h"
#include "vm/stack/debug_probe.h"
#include "vm/stack/instrumentation.h"
#include "vm/stack/protocol.h"
#include "vm/stack/runtime.h"
#include "vm/stack/script_frame.h"
#include "vm/stack/walker.h"

namespace weft {

thread_local constinit Thread* running_thread = nullptr;

namespace {

void visit_thread(gc::Cell& cell, gc::Visitor& visitor) {
  auto& thread = static_cast<Thread&>(cell);
  // The stack of an active thread is among the roots.
  if (thread.is_active()) return;
  if (thread.references_are_stale) {
    ReferenceLister lister(thread.references);
    thread.visit_stack(lister);
    thread.references_are_stale = false;
  }
  for (gc::Cell* reference : thread.references) visitor.pointer(reference);
}

// Whether a frame's handler will take an error before the catcher does. Optimized code only ever passes an error on,
// so the frames that must catch it, or convert it for another language, leave that code here.
bool script_will_catch(Thread& thread) {
  if (!thread.runtime->scripts_handle_errors()) return false;
  const Language* of_inlined_callee = nullptr;
  for (StackWalker walker(thread); !walker.done(); walker.advance()) {
    Frame& frame = walker.frame();
    if (thread.catcher != nullptr && !frame.is_above(thread.catcher->frame)) return false;
    std::optional<uint32_t> index = frame.instruction();
    const Language* language = index ? frame.code()->description.language : nullptr;
    bool catches = index && frame.code()->handler_at(*index) != nullptr;
    if (catches || (of_inlined_callee != nullptr && of_inlined_callee != language)) frame.deoptimize();
    if (catches) return true;
    of_inlined_callee = frame.kind() == FrameKind::Inlined ? language : nullptr;
  }
  return false;
}

void destroy_thread(gc::Heap&, gc::Cell& cell) {
  auto& thread = static_cast<Thread&>(cell);
  if (has_exact_probe(thread)) thread.runtime->probed_threads--;
  thread.release_fiber();
  gc::Cell header = cell;
  thread.~Thread();
  cell = header;
}

}  // namespace

void Thread::register_kind(gc::Heap& heap) {
  heap.register_kind(static_cast<uint8_t>(CellKind::Thread), {"thread", visit_thread, destroy_thread, false});
}

Thread* Thread::create(Runtime& runtime, Value body) {
  auto* thread = new (runtime.heap.allocate(sizeof(Thread))) Thread();
  thread->kind = static_cast<uint8_t>(CellKind::Thread);
  thread->runtime = &runtime;
  thread->first_language = runtime.first_language();
  thread->body = body;
  runtime.heap.track(*thread);
  return thread;
}

const Language& Thread::language() const {
  if (top.kind == FrameKind::FiberBase || !runtime->has_several_languages()) return runtime->default_language();
  if (top.kind == FrameKind::Optimized)
    return *StackWalker(const_cast<Thread&>(*this)).frame().code()->description.language;
  return runtime->language_of(FrameHeader::of(fiber.find(top.base)).function->value());
}

bool Thread::may_run_script() const {
  return this == running_thread && this == runtime->current_thread && runtime->may_collect();
}

bool Thread::is_main() const { return this == runtime->main_thread; }
bool Thread::is_root() const { return this == runtime->root_thread; }

void Thread::drop_frames() {
  drop_machine_frames();
  top = {.base = fiber.values, .kind = FrameKind::FiberBase};
  stack_limit = fiber.reach;
  catcher = nullptr;
  native_ranges = nullptr;
  native_depth = non_yieldable = 0;
  rebuilt.reset();
  saved_arguments = {};
}

void Thread::will_change() {
  runtime->heap.will_change(*this);
  references_are_stale = true;
}

void Thread::visit_stack(gc::RootVisitor& visitor) {
  auto visit = [&](Value value) {
    if (value.is_cell()) visitor.root(value.as_cell());
  };
  visit(body);
  visit(error);
  for (const Resource& resource : resources) visit(resource.value);
  std::vector<const void*> frames;
  StackWalker walker(*this);
  for (; !walker.done(); walker.advance()) {
    walker.frame().visit_roots(visitor);
    if (!saved_arguments.all().empty()) frames.push_back(walker.frame().address());
  }
  // Foreign code may have left values below the first frame.
  for (Value value : std::span(fiber.find(fiber.values), walker.frame().register_count())) visit(value);
  saved_arguments.keep_only(frames);
  for (const SavedArguments::Entry& saved : saved_arguments.all()) visit(saved.value);
  for (const NativeRange* range = fiber.find(native_ranges); range != nullptr; range = fiber.find(range->previous))
    fiber.scan(range->begin, range->end, visitor);
}

Value* Thread::first_free_slot() const {
  if (!is_in_script()) return stack_end();
  if (pending_results.data() >= top.base) return pending_results.data() + pending_results.size();
  const Code& code = code_of(top.base);
  const Instruction* instruction = instruction_at(code, top.position);
  uint32_t size = code.description.frame_size;
  if (instruction->takes_open) {
    size =
        std::max(size, first_open_register(code.at(code.index_of(instruction))) + FrameHeader::of(top.base).open_count);
  }
  return top.base + size;
}

Result<void> Thread::check_stack(const Value* end) {
  if (has_room_until(end)) return {};
  if (stack_limit > fiber.reach) return language().exceed(*this, Limit::ErrorHandling);
  stack_limit = fiber.reach + Fiber::kHandlerRoom;
  runtime->arm_poll(*this);
  Thrown thrown = language().exceed(*this, Limit::Stack);
  stack_limit = fiber.reach;
  runtime->arm_poll(*this);
  return thrown;
}

Thrown Thread::raise(Value value) {
  if (runtime->debug_probe != nullptr) [[unlikely]]
    TRY(report_throw(*this, value));
  if (runtime->has_several_languages()) crossing::note_error(*this, value);
  if (catcher != nullptr && !catcher->handler.is_nil() && !script_will_catch(*this)) {
    NoYieldScope no_yield(*this);
    Result<Value> handled = language().protocol().call_message_handler(*this, catcher->handler, value);
    if (handled.threw()) return {};
    value = handled.value();
  }
  return raise_unhandled(value);
}

Thrown Thread::raise_unhandled(Value value) {
  error = value;
  if (!script_will_catch(*this) && catcher == nullptr) {
    // The thread fails. Unwinding leaves the value stack alone, so frames written there remain for a traceback.
    for (StackWalker walker(*this); !walker.done(); walker.advance()) walker.frame().deoptimize();
    failure = top;
  }
  return {};
}

Thrown Thread::terminate(Value value) {
  unwinding = Unwinding::Termination;
  return raise_unhandled(value);
}

Thrown Thread::pass_on(Value value) {
  error = value;
  failure = top;  // If the thread is failing, the frames above have been overwritten.
  return {};
}

}  // namespace weft
