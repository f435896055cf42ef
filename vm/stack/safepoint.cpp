#include "vm/stack/safepoint.h"

#include <cstring>

#include "vm/stack/runtime.h"
#include "vm/stack/script_frame.h"
#include "vm/stack/walker.h"

namespace weft {
namespace {

// Reads values, and allocates each eliminated cell once, so that its identity holds across the frames.
class Materializer {
 public:
  Materializer(Space& space, const NativeFrame& frame)
      : space_(space), no_collection_(space), frame_(frame), made_(frame.safepoint->cells.size()) {}

  Value value(const ValueSource& source) {
    if (source.kind != ValueSource::kEliminated) return frame_.read(source);
    auto index = static_cast<size_t>(source.payload.value);
    if (made_[index].is_nil()) make(frame_.safepoint->cells[index], made_[index]);
    return made_[index];
  }

 private:
  // `result` is set before the fields are read, since they may lead back to it.
  void make(const EliminatedCell& cell, Value& result) {
    if (cell.kind == CellKind::Box) {
      result = Box::create(space_, Value::nil());
      result.as_box()->slot.initialize(space_.heap, value(cell.fields[0]));
    } else if (cell.kind == CellKind::Function) {
      fill_in(*Function::create(space_, cell.code, cell.fields.size()), cell, result);
    } else if (cell.kind == CellKind::CallableInstance) {
      auto* shape = static_cast<Shape*>(value(cell.fields.back()).as_pointer());
      fill_in(*Function::create_embedded(space_, shape, cell.code, cell.detail, cell.fields.size() - 1), cell, result);
    } else if (cell.kind == CellKind::Array) {
      make_array(cell.fields, result);
    } else {
      Object& object = *Object::create(space_, static_cast<Shape*>(value(cell.fields[0]).as_pointer()));
      result = object.value();
      std::span rest = std::span(cell.fields).subspan(1);
      for (uint32_t i = 0; i < object.inline_capacity(); i++) object.slot(i).initialize(space_.heap, value(rest[i]));
      if (rest.size() > object.inline_capacity())
        object.give_elements(*make_elements(rest.subspan(object.inline_capacity())));
    }
  }

  // Its length is in the one word that follows the Object.
  void make_array(std::span<const ValueSource> fields, Value& result) {
    auto* shape = static_cast<Shape*>(value(fields[0]).as_pointer());
    Object& array = *Object::initialize_header(space_.heap.allocate(Object::bytes_for(1)), shape, CellKind::Array);
    array.inline_slots()->word = value(fields[1]).payload();
    result = array.value();
    if (fields.size() > 2) array.give_elements(*make_elements(fields.subspan(2)));
  }

  SlotArray* make_elements(std::span<const ValueSource> fields) {
    auto capacity = static_cast<uint32_t>(fields.size() - 1);
    SlotArray& array = *SlotArray::create(space_.heap, capacity);
    array.border_hint = static_cast<uint32_t>(value(fields[0]).payload());
    for (uint32_t i = 0; i < capacity; i++) array[i].initialize(space_.heap, value(fields[1 + i]));
    return &array;
  }

  void fill_in(Function& function, const EliminatedCell& cell, Value& result) {
    result = function.value();
    for (size_t i = 0; i < function.capture_count(); i++) function.captures()[i] = value(cell.fields[i]).as_box();
  }

  Space& space_;
  NoCollectionScope no_collection_;
  const NativeFrame& frame_;
  std::vector<Value> made_;
};

void write_frame(Thread& thread, const FrameRecord& record, Value* base, Materializer& values) {
  FrameHeader& header = FrameHeader::of(base);
  header.function = Function::of(values.value(record.function));
  if (record.open_count) header.open_count = *record.open_count;
  if (record.code->description.is_variadic && !record.varargs_at_home) {
    header.vararg_count = static_cast<uint32_t>(record.varargs.size());
    for (size_t i = 0; i < record.varargs.size(); i++) varargs_of(base)[i] = values.value(record.varargs[i]);
  }
  std::vector<Value> arguments;
  for (const ValueSource& source : record.registers) {
    if (source.reg >= FrameRecord::kFirstSavedArgument) {
      arguments.push_back(values.value(source));
    } else if (source.kind != ValueSource::kAtHome) {
      base[source.reg] = values.value(source);
    }
  }
  if (!arguments.empty())
    thread.saved_arguments.replace(thread.fiber.home_of(arguments_of(base, *record.code)), arguments);
}

}  // namespace

uint64_t NativeFrame::read(Location location) const {
  if (location.kind == Location::kConstant) return static_cast<uint64_t>(location.value);
  if (location.kind == Location::kRegister) return registers[location.value];
  uint64_t word = 0;
  const char* origin = location.kind == Location::kFromFramePointer ? frame_pointer : stack_pointer;
  std::memcpy(&word, origin + location.value, sizeof word);
  return word;
}

Value NativeFrame::read(const ValueSource& source) const {
  if (source.kind == ValueSource::kPacked) return packing::unpack(packing::turned_back(read(source.payload)));
  if (source.is_narrow) return Value::integer(static_cast<int32_t>(read(source.payload)));
  return {static_cast<Tag>(read(source.tag) & 0xff), read(source.payload)};
}

Link NativeFrame::rebuild(Thread& thread) const {
  thread.will_change();
  Materializer values(*thread.runtime, *this);
  Link innermost{};
  for (const FrameRecord& record : safepoint->frames) {
    Value* frame = base + record.base;
    write_frame(thread, record, frame, values);
    Link& link = FrameHeader::of(arguments_of(frame, *record.code)).caller;
    if (innermost.base != nullptr) link = innermost;
    link.tail_called |= record.tail_called;
    uint32_t position = position_of(*record.code, record.code->instructions + record.instruction);
    innermost.set(thread.fiber.home_of(frame), Link::site(FrameKind::Interpreted, position));
  }
  if (!thread.rebuilt) thread.rebuilt = std::make_unique<Thread::RebuiltFrames>();
  (*thread.rebuilt)[innermost.base] = {innermost, static_cast<uint32_t>(safepoint->frames.size()),
                                       safepoint->continuation, Returned::none()};
  return innermost;
}

extern "C" Thread* weft_rebuild_at_exit(const uint64_t* registers, char* frame_pointer, char* stack_pointer) {
  Thread& thread = *running_thread;
  Jit& jit = *thread.runtime->jit;
  NativeFrame frame{nullptr, frame_pointer, stack_pointer, registers};
  const void* address = frame.return_address();
  frame.safepoint = jit.find_safepoint(address);
  frame.base = std::bit_cast<Value*>(frame.read(frame.safepoint->base));
  thread.top = frame.rebuild(thread);
  frame.return_address() = reinterpret_cast<const void*>(weft_return_stub);
  jit.on_exit(*frame.safepoint);
  return &thread;
}

// Code that may fault keeps its base in Thread::top, since nothing else says where that is between two calls.
extern "C" Thread* weft_rebuild_at_fault(const void* address) {
  Thread& thread = *running_thread;
  std::unique_ptr<Safepoint> safepoint = thread.runtime->jit->describe_fault(address);
  FrameRecord& outermost = safepoint->frames.front();
  if (outermost.function.payload.value == 0) {
    Value function = function_of(thread.top.base).value();
    outermost.function.tag.value = static_cast<int64_t>(function.tag());
    outermost.function.payload.value = static_cast<int64_t>(function.payload());
  }
  thread.top = NativeFrame{.safepoint = safepoint.get(), .base = thread.top.base}.rebuild(thread);
  (void)safepoint->frames.back().code->description.language->raise_fault(thread);
  return &thread;
}

// A script may wait for a finalizer by allocating in a loop. If the optimizer has removed that allocation, the loop
// still counts its turns, and now and then charges the heap for what it would have allocated.
extern "C" void weft_poll_from_optimized() {
  constexpr int64_t kTurnsPerCharge = 1 << 20;
  constexpr size_t kBytesPerCharge = size_t{4} << 20;
  Thread& thread = *running_thread;
  Runtime& runtime = *thread.runtime;
  if (runtime.turns_until_charge < 0) {
    runtime.turns_until_charge = kTurnsPerCharge;
    runtime.heap.charge_outside(kBytesPerCharge);
  }
  if (runtime.poll_quietly(thread)) StackWalker(thread).frame().deoptimize();
  runtime.jit->on_poll(thread);
}

extern "C" Thread* weft_deliver_results(Returned returned) {
  running_thread->rebuilt->begin()->second.returned = returned;
  return running_thread;
}

}  // namespace weft
