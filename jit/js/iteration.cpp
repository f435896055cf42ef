// Iteration over a plain array is an index in a register; any other takes the slow path or calls `next`.
#include "vm/js/execution/iteration.h"
#include "jit/js/builder.h"
#include "vm/js/runtime/pristine.h"

namespace weft::jit {
namespace {

enum Register : uint8_t { kIterator, kNext, kCursor };

void open_array(Builder& builder) {
  Compilation& assembler = builder.assembler;
  uint32_t a = builder.instruction().a;
  if (!js::is_pristine(thread_of(builder), js::Pristine::ArrayIteration, assembler.request.dependent))
    return builder.build_generic();
  Node* array = builder.check_type(builder.get(a), type::kInstance);
  builder.check_shapes(array, {realm_of(builder).array_shape});
  builder.set(a + kNext, assembler.nil());
  builder.set(a + kCursor, assembler.integer(0));
}

void step_array(Builder& builder) {
  Compilation& assembler = builder.assembler;
  const Instruction& instruction = builder.instruction();
  Node* index = builder.check_type(builder.get(instruction.b + kCursor), type::kInteger);
  Node* array = assembler.cast(builder.get(instruction.b + kIterator), type::kInstance);
  Node* has_more = assembler.emit(Op::UnsignedLess, {index, assembler.load(array, kArrayLength)});
  instruction.opcode == Opcode::JsNextElement ? builder.jump_if(assembler.negate(has_more)) : builder.guard(has_more);
  Node* elements = assembler.load(array, field::kElements);
  builder.guard(assembler.emit(Op::UnsignedLess, {index, assembler.load(elements, field::kCapacity)}));
  Node* value = builder.check_type(assembler.load_slot(place_of_element(elements, index)), type::kPresent);
  builder.set(instruction.b + kCursor, assembler.emit(Op::IntAdd, {index, assembler.integer(1)}));
  builder.set(instruction.a, value);
}

void close(Builder& builder) {
  Compilation& assembler = builder.assembler;
  Node* needs_nothing = assembler.has_type(builder.get(builder.instruction().a + kCursor),
                                           type::kInteger | tag_bit(js::Iteration::kDone.tag()));
  if (builder.feedback<Profile>().events == 0 && builder.may_guess()) return builder.guard(needs_nothing);
  builder.build_generic();
}

}  // namespace

void build_js_iteration(Builder& builder) {
  const Instruction& instruction = builder.instruction();
  const auto& profile = builder.feedback<Profile>();
  if (instruction.opcode == Opcode::JsCloseIterator) return close(builder);
  if (!profile.common && profile.events == 0) return builder.exit(ExitReason::kUnreached);
  if (!builder.may_guess()) return builder.build_generic();
  if (profile.events == 0)
    return instruction.opcode == Opcode::JsOpenIterator ? open_array(builder) : step_array(builder);
  if (instruction.opcode != Opcode::JsNextElement || profile.common || profile.events != Profile::kOverride)
    return builder.build_generic();
  builder.check_type(builder.get(instruction.b + kCursor), tag_bit(js::Iteration::kNeedsCalls.tag()));
  builder.set(instruction.a, builder.assembler.nil());
}

}  // namespace weft::jit
