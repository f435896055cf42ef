#include "jit/js/builder.h"

namespace weft::jit {
namespace {

// Reading a variable in its dead zone raises an error and leaves no feedback, so the guard is a guess.
Node* check_initialized(Builder& builder, Node* value) {
  builder.guess_from_here();
  return builder.check_type(value, type::kPresent);
}

void build_new_object(Builder& builder) {
  const auto& site = builder.feedback<AllocationSite>();
  if (site.shape == nullptr) return builder.exit(ExitReason::kUnreached);
  builder.set(builder.instruction().a, new_js_object(builder, *site.shape));
}

void build_new_array(Builder& builder) {
  const Instruction& instruction = builder.instruction();
  Node* array = new_array(builder, builder.operand_values(instruction.a).fixed);
  array != nullptr ? builder.set(instruction.a, array) : builder.build_generic();
}

void build_to_key(Builder& builder) {
  constexpr Type kPrimitive = type::kWithoutPayload | type::kNumber | type::kPointer | type::kString;
  const Instruction& instruction = builder.instruction();
  Node* key = builder.get(instruction.c);
  if (!key->is(kPrimitive) && (builder.feedback<Profile>().events != 0 || !builder.may_guess()))
    return builder.build_generic();
  builder.guess_from_here();
  builder.set(instruction.a, builder.check_type(key, kPrimitive));
}

}  // namespace

Node* new_js_object(Builder& builder, Shape& shape) {
  Compilation& assembler = builder.assembler;
  assembler.hold(&shape);
  assembler.hold(shape.prototype);
  Node* object = assembler.emit(Op::NewObject, {}, ObjectLayout{type::kInstance, &shape, shape.inline_capacity});
  assembler.likely_shapes[object] = &shape;
  return object;
}

Node* check_class(Builder& builder, Node* value, const js::ObjectClass& object_class) {
  Compilation& assembler = builder.assembler;
  Node* object = builder.check_type(value, type::kInstance);
  builder.guard(assembler.identical(class_of(assembler, object), assembler.pointer(&object_class)));
  return object;
}

void JsFrontEnd::build_instruction(Builder& builder) const {
  js::Realm::Scope scope(thread_of(builder), realm_of(builder));
  Compilation& assembler = builder.assembler;
  const Instruction& instruction = builder.instruction();
  switch (instruction.opcode) {
    case Opcode::JsIfTrue:
    case Opcode::JsUnlessTrue: return build_js_truth(builder);
    case Opcode::JsIfType:
    case Opcode::JsUnlessType: return build_js_type_test(builder);
    case Opcode::JsInstanceOf: return build_js_instance_of(builder);
    case Opcode::JsLoadUndefined:
      for (uint32_t i = 0; i < instruction.b; i++) builder.set(instruction.a + i, assembler.undefined());
      return;
    case Opcode::JsCheckInitialized:
      return builder.may_guess() ? void(check_initialized(builder, builder.get(instruction.a)))
                                 : builder.build_generic();
    case Opcode::JsGetCapture:
      if (!builder.may_guess()) return builder.build_generic();
      return builder.set(instruction.a,
                         check_initialized(builder, builder.load_box(builder.captured_box(instruction.b))));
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
    case Opcode::JsSuspend: return build_js_suspend(builder);
    case Opcode::JsThrow: return builder.build_generic();
    case Opcode::JsOperation: return build_js_operation(builder);
    default: break;
  }
  if (auto match = find_operator(kJsArithmetic, instruction.opcode); match.row != nullptr)
    return build_js_arithmetic(builder, match.row->operation);
  if (auto match = find_operator(kJsComparisons, instruction.opcode); match.row != nullptr)
    return build_js_comparison(builder, *match.row, match.is_negated);
  build_js_function_instruction(builder);
}

}  // namespace weft::jit
