// Reading, writing and deleting names and properties.
#include "vm/js/compiler/generator.h"
#include "vm/js/execution/globals.h"
#include "vm/js/runtime/bigint.h"
#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/numbers.h"

namespace weft::js::compiler {

// `must_copy` says that a variable may be assigned before the reference is used.
Generator::Reference Generator::refer(Node& target, bool must_copy, bool is_read_too) {
  if (target.is(Kind::Identifier)) return refer_to_name(target.as<Identifier>());
  if (!target.is(Kind::Member)) {
    discard(target);
    throw_error(Intrinsic::ReferenceError, "Invalid left-hand side in assignment");
    return {Reference::kInvalid, &target};
  }
  Reference reference = refer_to_member(target.as<Member>(), must_copy);
  if (is_read_too && (reference.kind == Reference::kIndex || reference.kind == Reference::kSuper)) {
    Reg key = is_temporary(reference.key) ? reference.key : allocate();
    emit(Opcode::JsToKey, key, reference.object, reference.key);
    reference.key = key;
  }
  return reference;
}

Generator::Reference Generator::refer_to_name(Identifier& name) {
  std::vector<Variable*> objects = dynamic_scopes_for(name);
  if (objects.empty()) return {Reference::kStatic, &name};
  Reference reference{.kind = Reference::kDynamic, .node = &name, .object = top_, .name = name_of(name.name)};
  position_ = name.position;
  push_input(Value(reference.name));
  for (Variable* object : objects) read(*object, allocate());
  finish_operation(Operation::FindBinding, reference.object);
  return reference;
}

std::optional<PropertyKey> Generator::static_key(Node& key) {
  if (key.is(Kind::String)) return PropertyKey::from_utf8(thread_, key.as<Text>().value);
  if (key.is(Kind::Number)) return PropertyKey::from_utf8(thread_, format_number(key.as<Number>().value));
  if (!key.is(Kind::BigInt)) return std::nullopt;
  return PropertyKey::from_string(thread_, bigint_to_string(thread_, string_to_bigint(thread_, key.as<Text>().value)));
}

void Generator::set_key(Reference& reference, Node& key, bool must_copy) {
  std::optional<PropertyKey> known = key.is(Kind::String) ? static_key(key) : std::nullopt;
  if (known && !known->is_index()) {
    reference.kind = Reference::kField;
    reference.name = known->name();
  } else {
    reference.kind = key.is(Kind::PrivateName) ? Reference::kPrivate : Reference::kIndex;
    reference.key = operand(key, must_copy);
  }
}

Generator::Reference Generator::refer_to_member(Member& member, bool must_copy) {
  if (member.object->is(Kind::Super)) return refer_to_super(member);
  Reference reference{.node = &member, .object = operand(*member.object, must_copy || member.key_assigns)};
  if (member.is_optional) cut_chain_if_nullish(member, reference.object);
  set_key(reference, *member.key, must_copy);
  return reference;
}

Generator::Reference Generator::refer_to_super(Member& member) {
  auto& super = member.object->as<Super>();
  Reference reference{.node = &member, .receiver = operand(*super.receiver)};
  set_key(reference, *member.key, true);
  if (reference.kind == Reference::kField) load_value(reference.key = allocate(), reference.name);
  reference.kind = Reference::kSuper;
  reference.object = push(*super.home);
  emit(Opcode::JsGetPrototype, reference.object, reference.object);
  return reference;
}

void Generator::get_field(Reg to, Reg object, PropertyKey name) {
  emit(name == names(thread_).length ? Opcode::JsGetLength : Opcode::JsGetField, to, object, 0, constant(name.name()));
}

void Generator::load(const Reference& reference, Reg to, bool may_be_missing) {
  position_ = reference.node->position;
  switch (reference.kind) {
    case Reference::kStatic: return load_static(reference.node->as<Identifier>(), to, may_be_missing);
    case Reference::kDynamic: {
      Label is_static, done;
      jump(Opcode::JumpIfNil, is_static, reference.object);
      operate(Operation::GetBinding, to, {reference.object, Value(reference.name), Value::boolean(is_strict_)});
      jump(Opcode::Jump, done);
      bind(is_static);
      load_static(reference.node->as<Identifier>(), to, may_be_missing);
      return bind(done);
    }
    case Reference::kField: return get_field(to, reference.object, PropertyKey::from_name(reference.name));
    case Reference::kIndex: emit(Opcode::JsGetIndex, to, reference.object, reference.key); return;
    case Reference::kPrivate: emit(Opcode::JsGetPrivate, to, reference.object, reference.key); return;
    case Reference::kSuper:
      if (!reference.name)
        return operate(Operation::GetSuper, to, {reference.object, reference.key, reference.receiver});
      emit(Opcode::JsGetSuperField, to, reference.object, reference.receiver, constant(reference.name));
      return;
    case Reference::kInvalid: return load_value(to, Value::undefined());
  }
}

void Generator::store(const Reference& reference, Reg value) {
  position_ = reference.node->position;
  Value strictness = Value::boolean(is_strict_);
  switch (reference.kind) {
    case Reference::kStatic: return store_static(reference.node->as<Identifier>(), value);
    case Reference::kDynamic: {
      Label is_static, done;
      jump(Opcode::JumpIfNil, is_static, reference.object);
      operate(Operation::SetBinding, {}, {reference.object, Value(reference.name), value, strictness});
      jump(Opcode::Jump, done);
      bind(is_static);
      store_static(reference.node->as<Identifier>(), value);
      return bind(done);
    }
    case Reference::kField:
      note_store(*reference.node->as<Member>().object, reference.name);
      emit(Opcode::JsSetField, value, reference.object, is_strict_, constant(reference.name));
      return;
    case Reference::kIndex: emit(Opcode::JsSetIndex, value, reference.object, reference.key, is_strict_); return;
    case Reference::kPrivate: return store_private(reference, value);
    case Reference::kSuper:
      return operate(Operation::SetSuper, {}, {reference.object, reference.key, reference.receiver, value, strictness});
    case Reference::kInvalid: return;
  }
}

void Generator::store_private(const Reference& reference, Reg value) {
  Variable& name = *reference.node->as<Member>().key->as<Identifier>().variable;
  if (name.kind != VariableKind::PrivateMethod)
    return void(emit(Opcode::JsSetPrivate, value, reference.object, reference.key));
  throw_error(Intrinsic::TypeError, "Private method '" + std::string(name.name->text) + "' is not writable");
}

// What a constructor stores on `this` is the first guess at the size of its objects.
void Generator::note_store(Node& object, String* name) {
  if (!constructed_ || !object.is(Kind::Identifier) || object.as<Identifier>().name->word != Word::This) return;
  if (stored_on_this_.size() < Shape::kMaxInlineSlots && std::ranges::count(stored_on_this_, name) == 0) {
    stored_on_this_.push_back(name);
  }
}

// `to`, if the value is wanted, is a temporary.
// Whether a strict assignment must check that its target exists before it evaluates the right side. A global that
// exists now is assumed to stay, which spares the usual assignment a second lookup.
bool Generator::may_be_undeclared(Node& target) {
  if (!is_strict_ || !target.is(Kind::Identifier)) return false;
  auto& name = target.as<Identifier>();
  if (name.variable || !dynamic_scopes_for(name).empty()) return false;
  String* key = name_of(name.name);
  return !compilation_.realm.part<Globals>().find(key) &&
         !compilation_.realm.global_variables->find_own(PropertyKey::from_name(key));
}

void Generator::assignment(Binary& node, std::optional<Reg> to) {
  if (is_logical(node.operation)) return logical_assignment(node, to);
  Temporaries temporaries(*this);
  Node& target = *node.left;
  if (target.is_pattern()) {
    Reg value = to ? *to : allocate();
    evaluate(*node.right, value);
    return assign(target, value, Binding::Assign, node.right);
  }
  if (std::optional<Reg> variable = register_of(target); variable && !target.as<Identifier>().variable->is_constant()) {
    assign_to_register(node, *variable);
    if (to) move(*to, *variable);
    return;
  }
  bool is_plain = node.operation == TokenKind::Assign;
  Reference reference = refer(target, node.right_assigns, !is_plain);
  if (std::optional<Reg> source = register_of(*node.right); source && is_plain && !to) return store(reference, *source);
  Reg value = to ? *to : allocate();
  if (is_plain && may_be_undeclared(target)) {
    // The name is resolved first, so it is an error even if the right side makes that global.
    Reg name = allocate(), is_declared = allocate();
    load_value(name, Value(name_of(target.as<Identifier>().name)));
    call_helper(is_declared, kIsGlobalDeclared, name);
    evaluate_for(*node.right, value, target);
    Label stores;
    jump(Opcode::JsIfTrue, stores, is_declared);
    position_ = target.position;
    throw_error(Intrinsic::ReferenceError, std::string(target.as<Identifier>().name->text) + " is not defined");
    bind(stores);
  } else if (is_plain) {
    evaluate_for(*node.right, value, target);
  } else {
    load(reference, value);
    arithmetic(node.operation, value, value, *node.right, node.position);
  }
  store(reference, value);
}

void Generator::assign_to_register(Binary& node, Reg variable) {
  if (node.operation != TokenKind::Assign) {
    return arithmetic(node.operation, variable, operand(*node.left, node.right_assigns), *node.right, node.position);
  }
  Reg value = writes_only_at_end(*node.right) ? variable : allocate();
  evaluate_for(*node.right, value, *node.left);
  move(variable, value);
}

void Generator::logical_assignment(Binary& node, std::optional<Reg> to) {
  Temporaries temporaries(*this);
  Reference reference = refer(*node.left, node.right_assigns, true);
  Reg value = to ? *to : allocate();
  Label done;
  load(reference, value);
  jump_if_decided(node, value, done);
  evaluate_for(*node.right, value, *node.left);
  store(reference, value);
  bind(done);
}

void Generator::update(Unary& node, std::optional<Reg> to) {
  Temporaries temporaries(*this);
  Node& target = *node.operand;
  std::optional<Reg> variable = register_of(target);
  if (variable && target.as<Identifier>().variable->is_constant()) variable.reset();
  Reference reference = refer(target, false, true);
  Reg value = variable ? *variable : allocate();
  load(reference, value);
  bool keeps_old = to && !node.is_prefix;
  if (keeps_old) emit(Opcode::JsToNumeric, *to, value);
  emit(node.operation == TokenKind::Increment ? Opcode::JsIncrement : Opcode::JsDecrement, value,
       keeps_old ? *to : value);
  store(reference, value);
  if (to && node.is_prefix) move(*to, value);
}

void Generator::deletion(Node& target, Reg to) {
  Temporaries temporaries(*this);
  if (target.is(Kind::OptionalChain)) {
    return optional_chain(to, Value::boolean(true), [&] { deletion(*target.as<Unary>().operand, to); });
  }
  if (!target.is(Kind::Member) && (!target.is(Kind::Identifier) || target.as<Identifier>().name->is_hidden())) {
    discard(target);
    return load_value(to, Value::boolean(true));
  }
  Reference reference = refer(target, false);
  position_ = target.position;
  if (reference.kind == Reference::kSuper) {
    throw_error(Intrinsic::ReferenceError, "Unsupported reference to 'super'");
    return load_value(to, Value::undefined());
  }
  Label is_static, done;
  if (reference.kind == Reference::kDynamic) jump(Opcode::JumpIfNil, is_static, reference.object);
  if (reference.kind != Reference::kStatic) {
    Input key = reference.name ? Input(Value(reference.name)) : Input(reference.key);
    operate(Operation::Delete, to, {reference.object, key, Value::boolean(is_strict_)});
    if (reference.kind != Reference::kDynamic) return;
    jump(Opcode::Jump, done);
  }
  bind(is_static);
  if (target.as<Identifier>().variable) {
    load_value(to, Value::boolean(false));
  } else {
    operate(Operation::DeleteGlobal, to, {Value(name_of(target.as<Identifier>().name))});
  }
  bind(done);
}

}  // namespace weft::js::compiler
