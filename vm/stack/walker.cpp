#include "vm/stack/walker.h"

#include <algorithm>

#include "vm/bytecode/liveness.h"
#include "vm/stack/builtin.h"
#include "vm/stack/foreign.h"
#include "vm/stack/runtime.h"
#include "vm/stack/script_frame.h"
#include "vm/stack/x86_64/machine.h"

namespace weft {
namespace {

void visit_value(gc::RootVisitor& visitor, Value value) {
  if (value.is_cell()) visitor.root(value.as_cell());
}

// In slots from the base of the physical frame.
uint32_t arguments_offset(const FrameRecord& record) {
  const CodeDescription& description = record.code->description;
  if (!description.is_variadic) return record.base;
  return record.base - kHeaderSlots - static_cast<uint32_t>(record.varargs.size()) - description.parameter_count;
}

}  // namespace

std::string_view name_of(FrameKind kind) {
  constexpr std::string_view kNames[] = {"fiber base", "interpreted", "baseline", "optimized",
                                         "inlined",    "builtin",     "foreign"};
  return kNames[static_cast<size_t>(kind)];
}

const FrameRecord& Frame::record() const { return native_.safepoint->frames[level_]; }

Function& Frame::function() const {
  if (is_compiled() && !record().function.is_in_native_frame()) const_cast<Frame*>(this)->deoptimize();
  Function* running = is_compiled() ? Function::of(native_.read(record().function)) : FrameHeader::of(base_).function;
  return is_twin() ? *Function::of(running->captures()[0]->get()) : *running;
}

Code* Frame::bytecode() const {
  if (is_compiled()) return record().code;
  return kind_ == FrameKind::Interpreted || kind_ == FrameKind::Baseline ? &code_of(base_) : nullptr;
}

bool Frame::is_twin() const { return bytecode() != nullptr && bytecode()->description.twin_of != nullptr; }

Code* Frame::code() const { return is_twin() ? nullptr : bytecode(); }

std::string_view Frame::name() const {
  if (const Code* script = code()) return script->description.name;
  return static_cast<const Builtin*>(function().executable)->name;
}

std::optional<uint32_t> Frame::instruction() const { return is_twin() ? std::nullopt : position(); }

std::optional<uint32_t> Frame::position() const {
  if (is_compiled()) return record().instruction;
  const Code* script = bytecode();
  if (script == nullptr) return std::nullopt;
  return script->index_of(instruction_at(*script, link_->position));
}

std::optional<int> Frame::line() const {
  std::optional<uint32_t> index = instruction();
  return index ? std::optional(code()->lines[*index]) : std::nullopt;
}

Value* Frame::arguments() const {
  if (is_compiled() && !record().varargs_at_home) return native_.base + arguments_offset(record());
  const Code* script = bytecode();
  return script != nullptr ? arguments_of(base_, *script) : base_;
}

bool Frame::was_tail_called() const {
  if (is_compiled() && (level_ > 0 || record().tail_called)) return record().tail_called;
  return FrameHeader::of(arguments()).caller.tail_called;
}

CallReason Frame::reason() const {
  return is_compiled() && level_ > 0 ? CallReason::Ordinary : FrameHeader::of(arguments()).caller.reason;
}

uint32_t Frame::register_count() const {
  if (limit_ != nullptr) return static_cast<uint32_t>(limit_ - base_);
  std::optional<uint32_t> index = position();
  if (!index) return link_->position;
  uint32_t count = bytecode()->description.frame_size;
  Instruction current = bytecode()->at(*index);
  if (!current.takes_open) return count;
  bool is_known = is_compiled() && record().open_count;
  return std::max(count, first_open_register(current) +
                             (is_known ? record().open_count.value_or(0) : FrameHeader::of(base_).open_count));
}

const LocalVariable* Frame::local(uint32_t n) const {
  std::optional<uint32_t> index = instruction();
  if (!index) return nullptr;
  for (const LocalVariable& variable : code()->description.locals) {
    if (variable.begin <= *index && *index < variable.end && n-- == 0) return &variable;
  }
  return nullptr;
}

// Of a register that is in the value stack.
bool Frame::is_live(uint32_t reg) const {
  std::optional<uint32_t> index = position();
  if (!index) return true;
  std::span<Value> pending = pending_results();
  if (pending.data() >= base_ && pending.data() <= base_ + reg) return base_ + reg < pending.data() + pending.size();
  Instruction current = bytecode()->at(*index);
  if (current.takes_open && reg >= first_open_register(current)) {
    return reg - first_open_register(current) < FrameHeader::of(base_).open_count;
  }
  return !is_compiled() && bytecode()->liveness().is_live(*index, reg);
}

Value Frame::read_raw(uint32_t reg) {
  if (reg >= register_count()) return Value::nil();
  if (is_compiled()) {
    auto source = std::ranges::find(record().registers, static_cast<int32_t>(reg), &ValueSource::reg);
    if (source == record().registers.end()) return !record().open_count && is_live(reg) ? base_[reg] : Value::nil();
    if (source->is_in_native_frame()) return native_.read(*source);
    if (source->kind == ValueSource::kEliminated) deoptimize();
    return base_[reg];
  }
  return is_live(reg) ? base_[reg] : Value::nil();
}

Value Frame::read(uint32_t reg) {
  Value value = read_raw(reg);
  return value.is_box() ? value.as_box()->get() : value;
}

void Frame::write(uint32_t reg, Value value) {
  if (reg >= register_count()) return;
  deoptimize();
  thread_->will_change();
  Value old = read_raw(reg);
  if (old.is_box()) {
    old.as_box()->set(*thread_->runtime, value);
  } else {
    base_[reg] = value;
  }
}

Box* Frame::box_in(uint32_t reg) {
  Value value = read_raw(reg);
  return value.is_box() ? value.as_box() : nullptr;
}

std::optional<std::vector<Value>> Frame::original_arguments() {
  if (code() == nullptr) return std::nullopt;
  deoptimize();
  std::vector<Value> values;
  for (const SavedArguments::Entry& saved : thread_->saved_arguments.of(address())) values.push_back(saved.value);
  return values.size() == code()->description.parameter_count ? std::optional(values) : std::nullopt;
}

Thrown Frame::restart(std::span<const Value> values) {
  for (StackWalker walker(*thread_); !walker.done() && walker.frame().address() >= address(); walker.advance())
    walker.frame().deoptimize();
  thread_->saved_arguments.replace(address(), values);
  thread_->unwinding = Thread::Unwinding::Restart;
  thread_->restart_address = address();
  thread_->error = Value::nil();
  std::erase_if(thread_->resources, [&](const Thread::Resource& resource) { return resource.variable >= base_; });
  return {};
}

uint32_t Frame::vararg_count() const {
  if (code() == nullptr || !code()->description.is_variadic) return 0;
  if (is_compiled() && !record().varargs_at_home) return static_cast<uint32_t>(record().varargs.size());
  return FrameHeader::of(base_).vararg_count;
}

Value Frame::read_vararg(uint32_t index) {
  if (index >= vararg_count()) return Value::nil();
  if (is_compiled() && !record().varargs_at_home) {
    if (record().varargs[index].is_in_native_frame()) return native_.read(record().varargs[index]);
    deoptimize();
  }
  return varargs_of(base_)[index];
}

void Frame::write_vararg(uint32_t index, Value value) {
  if (index >= vararg_count()) return;
  deoptimize();
  thread_->will_change();
  varargs_of(base_)[index] = value;
}

void Frame::visit_registers(gc::RootVisitor& visitor) const {
  uint32_t count = register_count();
  std::optional<uint32_t> index = position();
  if (!index || (!is_compiled() && pending_results().data() >= base_)) {
    for (uint32_t reg = 0; reg < count; reg++) {
      if (is_live(reg)) visit_value(visitor, base_[reg]);
    }
    return;
  }
  Instruction current = bytecode()->at(*index);
  if (current.takes_open && !(is_compiled() && record().open_count)) {
    uint32_t first = first_open_register(current);
    uint32_t end = std::min(count, first + FrameHeader::of(base_).open_count);
    for (uint32_t reg = first; reg < end; reg++) visit_value(visitor, base_[reg]);
  }
  if (is_compiled()) return;
  const Liveness& liveness = bytecode()->liveness();
  for (uint32_t reg = 0; reg < count; reg++) {
    if (liveness.is_live(*index, reg)) visit_value(visitor, base_[reg]);
  }
}

void Frame::visit_roots(gc::RootVisitor& visitor) const {
  visit_registers(visitor);
  if (!is_compiled() || record().varargs_at_home) {
    for (uint32_t i = 0, count = vararg_count(); i < count; i++) visit_value(visitor, varargs_of(base_)[i]);
  }
  if (!is_compiled()) {
    visitor.root(FrameHeader::of(base_).function->owner());
    return;
  }
  auto visit = [&](const ValueSource& source) {
    if (source.kind == ValueSource::kLocated) visit_value(visitor, native_.read(source));
    if (source.kind == ValueSource::kPacked) {
      gc::Slot slot{packing::turned_back(native_.read(source.payload))};
      if (slot.holds_cell()) visitor.root(slot.cell());
    }
    if (source.kind == ValueSource::kAtHome && (limit_ == nullptr || base_ + source.reg < limit_)) {
      visit_value(visitor, base_[source.reg]);
    }
  };
  visit(record().function);
  std::ranges::for_each(record().registers, visit);
  std::ranges::for_each(record().varargs, visit);
  if (level_ > 0) return;
  for (const EliminatedCell& cell : native_.safepoint->cells) {
    if (cell.code != nullptr) visitor.root(cell.code->owner);
    if (cell.kind == CellKind::Object || cell.kind == CellKind::Array) {
      auto* shape = static_cast<Shape*>(native_.read(cell.fields[0]).as_pointer());
      visitor.root(shape);
      visitor.root(shape->prototype);
    }
    std::ranges::for_each(cell.fields, visit);
  }
}

void Frame::deoptimize() {
  if (!is_compiled()) return;
  const void* stub = reinterpret_cast<const void*>(weft_return_stub);
  if (native_.return_address() != stub) {
    Link innermost = native_.rebuild(*thread_);
    link_->base = innermost.base;
    link_->kind = innermost.kind;
    link_->position = innermost.position;
    native_.return_address() = stub;
  }
  const std::vector<FrameRecord>& frames = native_.safepoint->frames;
  if (level_ + 1 < frames.size()) link_ = &FrameHeader::of(native_.base + arguments_offset(frames[level_ + 1])).caller;
  kind_ = FrameKind::Interpreted;
  native_ = {};
}

StackWalker::StackWalker(Thread& thread) {
  frame_.thread_ = &thread;
  // A thread that is not running has stopped in a built-in. Otherwise our caller's frame outlives the walk.
  native_cursor_ = thread.top.kind == FrameKind::Builtin
                       ? thread.builtin_frame
                       : static_cast<const machine::FrameLink*>(__builtin_frame_address(0))->caller;
  enter(thread.top);
}

void StackWalker::enter(Link& link) {
  const Fiber& fiber = frame_.thread_->fiber;
  frame_.link_ = &link;
  frame_.kind_ = link.kind;
  frame_.base_ = fiber.find(link.base);
  frame_.native_ = {};
  if (link.kind == FrameKind::Builtin && is_foreign(*FrameHeader::of(frame_.base_).function->executable))
    frame_.kind_ = FrameKind::Foreign;
  if (link.kind != FrameKind::Optimized) return;

  // Optimized frames come in the same order on both stacks.
  const Jit& jit = *frame_.thread_->runtime->jit;
  NativeFrame& native = frame_.native_;
  while (native.safepoint == nullptr) {
    auto* callee = fiber.find(static_cast<machine::FrameLink*>(const_cast<void*>(native_cursor_)));
    native = {jit.find_safepoint(callee->return_address), reinterpret_cast<char*>(fiber.find(callee->caller)),
              reinterpret_cast<char*>(callee + 1), machine::registers_saved_by(callee), frame_.base_};
    native_cursor_ = callee->caller;
  }
  enter_level(static_cast<uint32_t>(native.safepoint->frames.size() - 1));
}

void StackWalker::enter_level(uint32_t level) {
  frame_.level_ = level;
  frame_.kind_ = FrameKind::Optimized;
  if (level > 0 || frame_.record().tail_called) frame_.kind_ = FrameKind::Inlined;
  frame_.base_ = frame_.native_.base + frame_.record().base;
}

void StackWalker::advance() {
  if (done()) return;
  Value* arguments = frame_.arguments();
  frame_.limit_ = arguments - kHeaderSlots;
  if (frame_.is_compiled() && frame_.level_ > 0) {
    enter_level(frame_.level_ - 1);
  } else {
    enter(FrameHeader::of(arguments).caller);
    if (frame_.kind_ == FrameKind::Foreign) native_cursor_ = machine_frame_of(frame_.base_);
  }
}

bool StackWalker::skip(size_t frames) {
  for (; frames > 0 && !done(); frames--) advance();
  return !done();
}

}  // namespace weft
