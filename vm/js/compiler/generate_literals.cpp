// Arrays, objects and templates.
#include "vm/js/compiler/generator.h"
#include "vm/js/execution/classes.h"
#include "vm/js/runtime/operations.h"

namespace weft::js::compiler {
namespace {

// How many values of a long literal wait in registers at once.
constexpr uint32_t kBatchSize = 50;

}  // namespace

void Generator::array_literal(const List<Node>& items, Reg to) {
  Temporaries temporaries(*this);
  Reg base = top_for(to);
  top_ = base;
  Node* item = items.first;
  auto push_batch = [&] {
    for (; item && !item->is(Kind::Spread) && top_ - base < int{kBatchSize}; item = item->next) push(*item);
  };
  push_batch();
  emit(Opcode::JsNewArray, base, top_ - base);
  top_ = base;
  allocate();
  while (item != nullptr && !compilation_.error) {
    if (item->is(Kind::Spread)) {
      Node& subject = *item->as<Unary>().operand;
      push(subject);
      note_subject(&subject);
      finish_operation(Operation::AppendSpread, base);
      item = item->next;
    } else {
      push_batch();
      finish_operation(Operation::Append, base);
    }
  }
  move(to, base);
}

void Generator::new_object(Reg to, ObjectTemplate names) {
  std::vector<ObjectTemplate>& templates = builder_.description.templates;
  emit(Opcode::JsNewObject, to, 0, 0, static_cast<int32_t>(templates.size()));
  templates.push_back(std::move(names));
}

void Generator::object_literal(Object& node, Reg to) {
  // The scope is entered only for its one variable: the literal's text is not inside it.
  Scope* current = scope_;
  EnteredScope entered = enter_scope(node.scope);
  scope_ = current;
  Property* property = fill_template(node, to);
  if (node.scope) write(*node.scope->variables.first, to);
  for (; property != nullptr; property = static_cast<Property*>(property->next)) define_property(*property, to);
  leave_scope(entered);
}

// Makes the object with the shape of its leading plain properties, and fills those in. Returns the first that is left.
Property* Generator::fill_template(Object& node, Reg object) {
  std::vector<uint32_t> names;
  for (Property& property : node.properties) {
    if (property.role > Property::kMethod || property.is_computed || names.size() == Shape::kMaxInlineSlots) break;
    PropertyKey key = *static_key(*property.key);
    if (key.is_index() || std::ranges::count(names, builder_.constant(key.name())) != 0) break;
    names.push_back(builder_.constant(key.name()));
  }
  size_t count = names.size();
  new_object(object, {std::move(names)});
  Property* property = node.properties.first;
  for (uint32_t slot = 0; slot < count; slot++, property = static_cast<Property*>(property->next)) {
    Temporaries temporaries(*this);
    emit(Opcode::InitField, object, value_of(*property, std::nullopt), slot);
  }
  return property;
}

// The key as a string, a symbol or a number.
Generator::Reg Generator::push_key(Property& property) {
  Reg key = allocate();
  std::optional<PropertyKey> known = static_key(*property.key);
  if (known) {
    load_value(key, known->raw());
  } else {
    evaluate(*property.key, key);
    if (property.is_computed) operate(Operation::ToPropertyKey, key, {key});
  }
  return key;
}

Generator::Name Generator::name_for(Property& property, std::optional<Reg> computed_key) {
  if (property.is_computed) return {.key = computed_key};
  std::string text = property.role == Property::kGetter ? "get " : property.role == Property::kSetter ? "set " : "";
  if (property.is_private()) return {text.append(property.key->as<Identifier>().name->text)};
  if (property.key->is(Kind::String)) return {text.append(property.key->as<Text>().value)};
  return {text + static_key(*property.key)->describe(thread_)};
}

Generator::Reg Generator::value_of(Property& property, std::optional<Reg> computed_key) {
  Node* node = property.value;
  if (node && !node->is(Kind::Function) && !node->is(Kind::Class)) return operand(*node);
  Reg value = allocate();
  if (node) {
    evaluate_named(*node, value, name_for(property, computed_key));
  } else {
    load_value(value, Value::undefined());
  }
  return value;
}

void Generator::define_property(Property& property, Reg object) {
  Temporaries temporaries(*this);
  position_ = property.position;
  switch (property.role) {
    case Property::kSpread: return operate(Operation::CopyProperties, {}, {object, property.value});
    case Property::kPrototype: return operate(Operation::SetPrototype, {}, {object, property.value});
    case Property::kGetter:
    case Property::kSetter: return define_method(property, object, true);
    default:
      return define_field(property, object, property.is_computed ? std::optional(push_key(property)) : std::nullopt);
  }
}

void Generator::define_field(Property& property, Reg object, std::optional<Reg> computed_key) {
  Reg value = value_of(property, computed_key);
  position_ = property.position;
  if (property.is_private()) return void(emit(Opcode::JsDefinePrivate, value, object, push_key(property)));
  std::optional<PropertyKey> key = computed_key ? std::nullopt : static_key(*property.key);
  if (key && !key->is_index()) return void(emit(Opcode::JsDefineField, value, object, 0, constant(key->name())));
  operate(Operation::DefineOwn, {}, {object, computed_key ? *computed_key : push_key(property), value});
}

void Generator::define_method(Property& property, Reg object, bool is_enumerable, const std::string& qualifier) {
  Temporaries temporaries(*this);
  Reg base = allocate();
  move(base, object);
  push_key(property);
  Name name = name_for(property, std::nullopt);
  if (property.role == Property::kMethod && !property.is_computed) name.qualifier = qualifier;
  closure(property.value->as<Function>(), allocate(), name);
  push_input(method_flags(property, is_enumerable));
  finish_operation(Operation::DefineMethod, base);
}

Value Generator::method_flags(const Property& property, bool is_enumerable) {
  return Value::integer((property.role == Property::kGetter ? kIsGetter : 0) |
                        (property.role == Property::kSetter ? kIsSetter : 0) | (is_enumerable ? kIsEnumerable : 0) |
                        (property.is_computed ? kNeedsName : 0));
}

void Generator::template_literal(Template& node, Reg to) {
  if (node.substitutions.empty()) return load_value(to, string(node.pieces.first->value));
  Reg base = top_ = top_for(to);
  Node* substitution = node.substitutions.first;
  for (Text& piece : node.pieces) {
    if (!piece.value.empty()) push_input(Value(string(piece.value)));
    if (substitution == nullptr) break;
    Reg value = push(*substitution);
    substitution = substitution->next;
    // Each substitution is converted before the next is evaluated, since a script could observe the order.
    if (substitution) {
      Label is_primitive;
      jump_on_type(false, value, kObjectTypes | tag_bit(Tag::Symbol), is_primitive);
      operate(Operation::ToString, value, {value});
      bind(is_primitive);
    }
    if (top_ - base >= int{kBatchSize}) finish_operation(Operation::Concatenate, base);
  }
  finish_operation(Operation::Concatenate, base);
  move(to, base);
}

// #sec-gettemplateobject. Each site is compiled once, so its object can be a constant.
Value Generator::template_object(Template& node) {
  Array* cooked = Array::create(thread_, node.pieces.size);
  Array* raw = Array::create(thread_, node.pieces.size);
  for (Text& piece : node.pieces) {
    cooked->append(thread_, piece.is_malformed ? Value::undefined() : string(piece.value));
    raw->append(thread_, string(piece.raw));
  }
  cooked->add_own(thread_, names(thread_).raw, raw, kConstant);
  for (Array* array : {cooked, raw}) {
    array->set_prototype(thread_, compilation_.realm[Intrinsic::ArrayPrototype]);
    array->restrict_own(thread_, kReadOnly | kPermanent);
    array->stop_extensions(thread_);
    array->length_is_read_only = true;
  }
  return cooked;
}

}  // namespace weft::js::compiler
