// Declarations and destructuring.
#include "vm/js/compiler/generator.h"
#include "vm/js/execution/iteration.h"

namespace weft::js::compiler {
namespace {

bool is_literal_pattern(Node& node) { return node.is(Kind::Array) || node.is(Kind::Object); }

}  // namespace

// `source` is the expression that gave the value, if there is one, for messages.
void Generator::assign(Node& target, Reg value, Binding binding, Node* source) {
  if (is_too_deep()) return;
  Temporaries temporaries(*this);
  position_ = target.position;
  if (target.is(Kind::Array)) return destructure_array(target.as<Sequence>(), value, binding, source);
  if (target.is(Kind::Object)) return destructure_object(target.as<Object>(), value, binding, source);
  if (binding == Binding::Initialize) return initialize(target.as<Identifier>(), value);
  store(refer(target, false), value);
}

// Evaluates the target, fetches the value, applies the default, and assigns. All but the fetch is added to `guarded`.
template <class Fetch>
void Generator::assign_element(Node& element, Binding binding, std::vector<Range>* guarded, Fetch fetch) {
  Temporaries temporaries(*this);
  bool has_default = element.is(Kind::Assign);
  Node& target = has_default ? *element.as<Binary>().left : element;
  bool can_throw = binding == Binding::Assign || !element.is(Kind::Identifier);
  auto guard_from = [&](uint32_t begin) {
    if (guarded && can_throw && begin < here()) guarded->push_back({begin, here()});
  };

  uint32_t begin = here();
  std::optional<Reference> reference;
  if (binding == Binding::Assign && !is_literal_pattern(target)) reference = refer(target, true);
  guard_from(begin);
  position_ = target.position;
  Reg value = fetch();
  begin = here();
  if (has_default) {
    Label is_given;
    choose(element.position, is_given, [&](Label& skip) { jump_on_type(false, value, kUndefinedType, skip); });
    evaluate_for(*element.as<Binary>().right, value, target);
    bind(is_given);
  }
  if (reference) {
    store(*reference, value);
  } else {
    assign(target, value, binding);
  }
  guard_from(begin);
}

void Generator::assign_parameter(Node& parameter, Reg value) {
  assign_element(parameter, Binding::Initialize, nullptr, [&] { return value; });
}

void Generator::destructure_array(Sequence& pattern, Reg value, Binding binding, Node* source) {
  Reg error = allocate();
  Reg iteration = allocate(kIterationSlots);
  move(iteration, value);
  note_subject(source);
  emit(Opcode::JsOpenIterator, iteration);
  controls_.push_back({.value = error});
  std::vector<Range> guarded;
  auto take = [&] {
    Reg element = allocate();
    emit(Opcode::JsTakeElement, element, iteration);
    return element;
  };
  auto take_rest = [&] {
    Reg rest = top_;
    for (Reg i = 0; i < kIterationSlots; i++) move(allocate(), iteration + i);
    finish_operation(Operation::TakeRest, rest);
    load_value(iteration + kIterationSlots - 1, Iteration::kDone);
    return rest;
  };
  for (Node& item : pattern.items) {
    Temporaries temporaries(*this);
    if (item.is(Kind::Hole)) {
      take();
    } else if (item.is(Kind::Spread)) {
      assign_element(*item.as<Unary>().operand, binding, &guarded, take_rest);
    } else {
      assign_element(item, binding, &guarded, take);
    }
  }
  Label end;
  close_iterator(iteration, false);
  if (!guarded.empty()) jump(Opcode::Jump, end);
  finish_iteration(iteration, false, guarded, end);
}

void Generator::check_destructurable(Property* first, Reg value, Node* source) {
  Temporaries temporaries(*this);
  Label is_coercible;
  jump_on_type(false, value, kNullishTypes, is_coercible);
  bool is_named = first && first->key && !first->is_computed && first->key->is(Kind::String);
  Reg base = top_;
  push_input(value);
  push_input(is_named ? Value(string(first->key->as<Text>().value)) : Value::undefined());
  note_subject(source);
  finish_operation(Operation::ThrowNotDestructurable, base);
  bind(is_coercible);
}

void Generator::destructure_object(Object& pattern, Reg value, Binding binding, Node* source) {
  Property* first = pattern.properties.first;
  check_destructurable(first, value, source);
  bool has_rest = first && pattern.properties.last->role == Property::kSpread;
  std::vector<Reg> taken_keys;
  for (Property& property : pattern.properties) {
    if (property.role == Property::kSpread) {
      return assign_element(*property.value, binding, nullptr, [&] {
        Reg rest = allocate();
        new_object(rest, {});
        move(allocate(), value);
        for (Reg key : taken_keys) move(allocate(), key);
        finish_operation(Operation::CopyProperties, rest);
        return rest;
      });
    }
    Reg top = top_;
    Reference part{.kind = Reference::kIndex, .node = &property, .object = value};
    if (has_rest || property.is_computed) taken_keys.push_back(part.key = push_key(property));
    if (!property.is_computed) set_key(part, *property.key, false);
    assign_element(*property.value, binding, nullptr, [&] {
      Reg element = allocate();
      load(part, element);
      return element;
    });
    if (!has_rest) top_ = top;
  }
}

void Generator::declaration(Declaration& node) {
  for (Binary& item : node.declarators) {
    size_t first_pending = pending_locals_.size();
    declarator(item, node);
    describe_locals(first_pending);
  }
}

void Generator::declarator(Binary& node, const Declaration& declaration) {
  Temporaries temporaries(*this);
  Node& target = *node.left;
  position_ = node.position;
  if (declaration.is_var) return node.right ? assignment(node, std::nullopt) : void();
  if (target.is_pattern()) return assign(target, operand(*node.right, true), Binding::Initialize, node.right);

  Variable* variable = target.as<Identifier>().variable;
  bool is_in_register = variable && !variable->is_captured && !variable->is_outer && !has_dynamic_dead_zone(*variable);
  Reg value = is_in_register && (!node.right || writes_only_at_end(*node.right)) ? variable->index : allocate();
  if (node.right) {
    evaluate_for(*node.right, value, target);
  } else {
    load_value(value, Value::undefined());
  }
  add_resource(declaration.disposal, value);
  initialize(target.as<Identifier>(), value);
}

}  // namespace weft::js::compiler
