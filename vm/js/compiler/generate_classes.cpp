// #sec-runtime-semantics-classdefinitionevaluation. A private method is a private field of each instance, which the
// compiler lets nothing assign to.
#include "vm/js/compiler/generator.h"

namespace weft::js::compiler {
namespace {

bool is_private_method(const Property& member) { return member.is_private() && member.role != Property::kField; }

uint32_t count_instance_slots(const Class& node) {
  uint32_t count = 0;
  for (Property& member : node.members)
    count += !member.is_static && (member.role == Property::kField || member.is_private());
  return count;
}

}  // namespace

void Generator::class_definition(Class& node, Reg to, const Name& name) {
  if (is_too_deep()) return;
  bool was_strict = std::exchange(is_strict_, true);
  EnteredScope name_scope = enter_scope(node.name_scope);
  Reg heritage = allocate();
  node.heritage ? evaluate(*node.heritage, heritage) : load_value(heritage, Value::nil());

  EnteredScope scope = enter_scope(node.scope);
  position_ = node.position;
  Reg prototype = allocate();
  for (Variable& variable : node.scope->variables) {
    if (!variable.name->is_private()) continue;
    operate(Operation::NewPrivateName, prototype, {Value(string(variable.name->text))});
    write(variable, prototype);
  }
  closure(*node.constructor, to, name, count_instance_slots(node));
  operate(Operation::NewClass, prototype, {to, heritage, name.key ? Input(*name.key) : Input(Value::nil())});
  if (node.homes[0]) write(*node.homes[0], prototype);
  if (node.homes[1]) write(*node.homes[1], to);
  for (Property& member : node.members) {
    class_member(member, member.is_static ? to : prototype, name.text.empty() ? "" : name.text + ".");
  }

  Reg initializer = allocate();
  if (node.fields) {
    closure(*node.initializers[0], initializer, {"<instance_members_initializer>"});
    write(*node.fields, initializer);
  }
  if (Variable* own_name = node.name_scope->variables.first) {
    write(*own_name, to);
    own_name->is_initialized = true;
  }
  if (node.initializers[1]) {
    closure(*node.initializers[1], initializer, {"<static_initializer>"});
    call_method(initializer, initializer, to);
  }
  leave_scope(scope);
  leave_scope(name_scope);
  is_strict_ = was_strict;
}

void Generator::class_member(Property& member, Reg holder, const std::string& qualifier) {
  Temporaries temporaries(*this);
  position_ = member.position;
  if (is_private_method(member)) return write(*member.saved->variable, value_of(member, std::nullopt));
  if (member.role == Property::kField && member.is_computed) return write(*member.saved->variable, push_key(member));
  if (member.role != Property::kField && member.role != Property::kStaticBlock)
    define_method(member, holder, false, qualifier);
}

void Generator::initializer_body(Class& node, bool is_static) {
  Reg receiver = allocate();
  Variable* boxed = body_.scope->find(compilation_.unit->atoms[Word::This]);
  boxed ? read(*boxed, receiver) : move(receiver, 0);
  for (Property& member : node.members) {
    if (member.is_static != is_static || !is_private_method(member)) continue;
    Temporaries temporaries(*this);
    if (member.role == Property::kMethod) {
      Reg method = push(*member.saved);
      emit(Opcode::JsDefinePrivate, method, receiver, push(*member.key));
    } else {
      operate(Operation::DefinePrivateAccessor, {}, {receiver, member.key, member.saved, method_flags(member, false)});
    }
  }
  for (Property& member : node.members) {
    Temporaries temporaries(*this);
    if (member.is_static != is_static) continue;
    if (member.role == Property::kField) {
      position_ = member.position;
      if (member.value) begin_counted_statement();
      define_field(member, receiver, member.is_computed ? std::optional(push(*member.saved)) : std::nullopt);
    } else if (member.role == Property::kStaticBlock) {
      Reg block = push(*member.value);
      call_method(block, block, receiver);
    }
  }
}

// The name is unresolved in a class without fields.
void Generator::run_initializer(Identifier* fields, Reg receiver) {
  if (fields->variable == nullptr) return;
  Temporaries temporaries(*this);
  Reg initializer = allocate();
  read(*fields->variable, initializer);
  call_method(initializer, initializer, receiver);
}

// The implicit constructor of a derived class. It passes its arguments on without iterating over them.
void Generator::default_constructor_body() {
  Temporaries temporaries(*this);
  Reg base = allocate_call();
  emit(Opcode::JsLoadCallee, base);
  emit(Opcode::JsGetPrototype, base, base);
  emit(Opcode::JsPrepareNew, base, *constructed_);
  emit(Opcode::LoadVarargs, allocate(), kOpen);
  builder_.at(emit(Opcode::JsCallOpen, base, 1)).takes_open = true;
  run_initializer(body_.fields, base);
  emit(Opcode::Return, base);
}

}  // namespace weft::js::compiler
