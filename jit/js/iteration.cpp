// Iteration over a plain array is an index in a register; any other takes the slow path or calls `next`.
#include "vm/js/execution/iteration.h"
#include "jit/js/builder.h"

namespace weft::jit {
namespace {

enum Register : uint8_t { kIterator, kNext, kCursor };

void open_array(Builder& builder) {
  Compilation& as = builder.as;
  uint32_t a = builder.instruction().a;
  if (!js::arrays_iterate_plainly(thread_of(builder), as.request.dependent)) return builder.build_generic();
  Node* array = builder.check_type(builder.get(a), type::kJsObject);
  builder.check_shapes(array, {realm_of(builder).array_shape});
  builder.set(a + kNext, as.nil());
  builder.set(a + kCursor, as.integer(0));
}

void step_array(Builder& builder) {
  Compilation& as = builder.as;
  const Instruction& in = builder.instruction();
  Node* index = builder.check_type(builder.get(in.b + kCursor), type::kInteger);
  Node* array = as.as(builder.get(in.b + kIterator), type::kJsObject);
  Node* has_more = as.test(Op::UnsignedLess, index, as.load(array, kArrayLength));
  in.opcode == Opcode::JsNextElement ? builder.jump_if(as.negate(has_more)) : builder.guard(has_more);
  Node* elements = as.load(array, field::kElements);
  builder.guard(as.test(Op::UnsignedLess, index, as.load(elements, field::kCapacity)));
  Node* value = builder.check_type(as.load_slot(Builder::element_place(elements, index)), kPresent);
  builder.set(in.b + kCursor, as.integer(Op::IntAdd, index, as.integer(1)));
  builder.set(in.a, value);
}

void close(Builder& builder) {
  Compilation& as = builder.as;
  Node* needs_nothing =
      as.has_type(builder.get(builder.instruction().a + kCursor), type::kInteger | tag_bit(js::Iteration::kDone.tag()));
  if (builder.feedback<Profile>().events == 0 && builder.may_guess()) return builder.guard(needs_nothing);
  builder.build_generic();
}

}  // namespace

void build_js_iteration(Builder& builder) {
  const Instruction& in = builder.instruction();
  const auto& profile = builder.feedback<Profile>();
  if (in.opcode == Opcode::JsCloseIterator) return close(builder);
  if (!profile.common && profile.events == 0) return builder.exit(ExitReason::kUnreached);
  if (!builder.may_guess()) return builder.build_generic();
  if (profile.events == 0) return in.opcode == Opcode::JsOpenIterator ? open_array(builder) : step_array(builder);
  if (in.opcode != Opcode::JsNextElement || profile.common || profile.events != Profile::kOverride)
    return builder.build_generic();
  builder.check_type(builder.get(in.b + kCursor), tag_bit(js::Iteration::kNeedsCalls.tag()));
  builder.set(in.a, builder.as.nil());
}

}  // namespace weft::jit
