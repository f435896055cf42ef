#include "jit/js/builder.h"

#include "vm/js/instructions/operation_table.h"
#include "vm/js/runtime/conversions.h"

namespace weft::jit {
namespace {

// A dead zone leaves no feedback: it ends in an error.
Node* check_initialized(Builder& builder, Node* value) {
  builder.guess_from_here();
  return builder.check_type(value, kPresent);
}

void build_new_object(Builder& builder) {
  const auto& site = builder.feedback<AllocationSite>();
  if (site.shape == nullptr) return builder.exit(ExitReason::kUnreached);
  builder.set(builder.instruction().a,
              new_js_object(builder, *site.shape, realm_of(builder)[js::Intrinsic::ObjectPrototype]));
}

void build_new_array(Builder& builder) {
  const Instruction& in = builder.instruction();
  Node* array = new_array(builder, builder.operand_values(in.a).fixed);
  array != nullptr ? builder.set(in.a, array) : builder.build_generic();
}

void build_to_key(Builder& builder) {
  constexpr Type kPrimitive = type::kAny & (2 * type::kString - 1);
  const Instruction& in = builder.instruction();
  Node* key = builder.get(in.c);
  if (!key->is(kPrimitive) && (builder.feedback<Profile>().events != 0 || !builder.may_guess()))
    return builder.build_generic();
  builder.guess_from_here();
  builder.set(in.a, builder.check_type(key, kPrimitive));
}

// The operations that need no slow path for the operands that they have here.
void build_operation(Builder& builder) {
  using enum Helper::Parameter;
  static const Helper kTypeOf{"type_of", helper::address_of(js::type_of), {kThread, kTagged}, type::kString};
  const Instruction& in = builder.instruction();
  auto operation = static_cast<js::Operation>(in.x);
  Node* first = builder.get(in.a);
  if (operation == js::Operation::TypeOf) return builder.set(in.a, builder.as.call(kTypeOf, {first}));
  if (operation == js::Operation::ToString && first->is(type::kString)) return;
  if (operation == js::Operation::ToObject && first->is(type::kJsObject)) return;
  builder.build_generic();
}

// The frame is resumed in a lower tier, so the jump is not this code's.
void build_suspend(Builder& builder) {
  builder.store_varargs();
  builder.call_slow_path();
  for (uint32_t reg : {0, 1}) builder.set(builder.instruction().a + reg, builder.as.undefined());
}

}  // namespace

Node* new_js_object(Builder& builder, Shape& shape, js::Object* prototype) {
  Compilation& as = builder.as;
  as.hold(&shape);
  Node* object = as.emit(Op::NewObject, type::kJsObject, {}, shape.inline_capacity, &shape);
  as.store(object, field::kMetatable, as.constant(prototype));
  as.likely_shapes[object] = &shape;
  return object;
}

void build_js_instruction(Builder& builder) {
  js::Realm::Scope scope(thread_of(builder), realm_of(builder));
  Compilation& as = builder.as;
  const Instruction& in = builder.instruction();
  if (in.opcode <= Opcode::JsToNumeric) return build_js_arithmetic(builder);
  if (in.opcode <= Opcode::JsUnlessLooseEqual) return build_js_comparison(builder);
  switch (in.opcode) {
    case Opcode::JsIfTrue:
    case Opcode::JsUnlessTrue: return build_js_truth(builder);
    case Opcode::JsIfType:
    case Opcode::JsUnlessType: return build_js_type_test(builder);
    case Opcode::JsInstanceOf: return build_js_instance_of(builder);
    case Opcode::JsLoadUndefined:
      for (uint32_t i = 0; i < in.b; i++) builder.set(in.a + i, as.undefined());
      return;
    case Opcode::JsCheckInitialized:
      return builder.may_guess() ? void(check_initialized(builder, builder.get(in.a))) : builder.build_generic();
    case Opcode::JsGetCapture:
      if (!builder.may_guess()) return builder.build_generic();
      return builder.set(in.a, check_initialized(builder, builder.load_box(builder.captured_box(in.b))));
    case Opcode::JsGetGlobal:
    case Opcode::JsGetField:
    case Opcode::JsGetLength:
    case Opcode::JsGetMethod:
    case Opcode::JsGetSuperField:
    case Opcode::JsGetPrivate: return build_js_load(builder);
    case Opcode::JsSetGlobal:
    case Opcode::JsSetField:
    case Opcode::JsDefineField:
    case Opcode::JsSetPrivate:
    case Opcode::JsDefinePrivate: return build_js_store(builder);
    case Opcode::JsGetIndex: return build_js_get_index(builder);
    case Opcode::JsSetIndex: return build_js_set_index(builder);
    case Opcode::JsToKey: return build_to_key(builder);
    case Opcode::JsNewObject: return build_new_object(builder);
    case Opcode::JsNewArray: return build_new_array(builder);
    case Opcode::JsOpenIterator:
    case Opcode::JsNextElement:
    case Opcode::JsTakeElement:
    case Opcode::JsCloseIterator: return build_js_iteration(builder);
    case Opcode::JsSuspend: return build_suspend(builder);
    case Opcode::JsThrow: return builder.build_generic();
    case Opcode::JsOperation: return build_operation(builder);
    default: return build_js_function_instruction(builder);
  }
}

}  // namespace weft::jit
