#include "vm/object/space.h"

#include "vm/object/access_plan.h"
#include "vm/object/function.h"
#include "vm/object/realm.h"
#include "vm/object/userdata.h"
#include "vm/object/value_array.h"
#include "vm/object/weak_object.h"

namespace weft {

namespace {

void visit_object(gc::Cell& cell, gc::Visitor& visitor) { static_cast<Object&>(cell).visit_parts(visitor); }

void visit_function(gc::Cell& cell, gc::Visitor& visitor) { static_cast<Function&>(cell).visit_parts(visitor); }

void visit_box(gc::Cell& cell, gc::Visitor& visitor) { visitor.slot(static_cast<Box&>(cell).slot); }

void visit_userdata(gc::Cell& cell, gc::Visitor& visitor) {
  auto& userdata = static_cast<Userdata&>(cell);
  visitor.pointer(userdata.metatable);
  visitor.pointer(userdata.held());
  visitor.slots(userdata.values(), userdata.value_count);
}

}  // namespace

Space::Space(gc::HeapOptions options) : heap(*this, options) {
  auto add = [&](CellKind id, const gc::Kind& kind) { heap.register_kind(static_cast<uint8_t>(id), kind); };
  add(CellKind::String, {"string", nullptr, forget_string, true});
  add(CellKind::WideString, {"wide string", nullptr, forget_string, true});
  add(CellKind::Wide, {.name = "wide number", .acyclic = true});
  add(CellKind::Object, {.name = "object",
                         .visit_references = visit_object,
                         .weakness = weakness_of_object,
                         .trace_weakly = trace_weak_object,
                         .clear_weak = clear_weak_object});
  add(CellKind::SlotArray,
      {.name = "slot array", .visit_references = SlotArray::visit_references, .has_slot_log = true});
  add(CellKind::Annex, {.name = "annex", .visit_references = Annex::visit_references, .has_slot_log = true});
  add(CellKind::HashPart, {.name = "hash part", .visit_references = HashPart::visit_references, .has_slot_log = true});
  add(CellKind::ValueArray, {.name = "value array", .visit_references = ValueArray::visit_references});
  add(CellKind::Function, {"function", visit_function, nullptr, false});
  add(CellKind::Box, {"box", visit_box, nullptr, false});
  add(CellKind::Userdata, {"userdata", visit_userdata, nullptr, false});
  Realm::register_kind(heap);

  constexpr std::string_view kMetatableName = "(metatable)";
  metatable_name_ = allocate_string(kMetatableName.size());
  kMetatableName.copy(metatable_name_->data(), kMetatableName.size());
  metatable_name_->hash();
  for (size_t byte = 0; byte < characters_.size(); byte++) {
    String* character = characters_[byte] = allocate_string(1);
    character->data()[0] = static_cast<char>(byte);
    character->hash();
  }
  for (Tag tag :
       {Tag::Nil, Tag::False, Tag::Integer, Tag::Pointer, Tag::String, Tag::Function, Tag::Thread, Tag::Instance})
    watch_object(*this, *(stand_ins_[static_cast<size_t>(tag)] = Object::create(*this)));
  stand_ins_[static_cast<size_t>(Tag::True)] = stand_in(Tag::False);
  stand_ins_[static_cast<size_t>(Tag::Float)] = stand_in(Tag::Integer);
  for (Tag tag : {Tag::Symbol, Tag::BigInt}) stand_ins_[static_cast<size_t>(tag)] = stand_in(Tag::Instance);
}

Space::~Space() = default;

void Space::destroy_cells() {
  characters_ = {};
  stand_ins_ = {};
  override_names_ = {};
  metatable_name_ = nullptr;
  shapes.forget_roots();
  heap.destroy_cells();
}

void Space::name_override(Override which, String* name) {
  WEFT_ASSERT(name->is_interned() && override_name(which) == nullptr);
  name->set_override_bit(override_bit(which));
  override_names_[static_cast<size_t>(which)] = name;
}

Shape* Space::shape_for(uint32_t inline_capacity, std::span<String* const> names) {
  size_t capacity = std::min<size_t>(std::max<size_t>(inline_capacity, names.size()), Shape::kMaxInlineSlots);
  Shape* shape = shapes.empty(static_cast<uint32_t>(capacity));
  for (String* name : names) shape = shapes.with_name(*shape, name);
  return shape;
}

Object* Space::metatable_of(Value value) const {
  if (value.is_object()) return value.as_object()->metatable();
  if (value.is_userdata()) return value.as_userdata()->metatable;
  return stand_in(value.tag())->metatable();
}

void Space::set_metatable_of(Value value, Object* metatable) {
  if (value.is_object()) return value.as_object()->set_metatable(*this, metatable);
  if (value.is_userdata()) return value.as_userdata()->set_metatable(*this, metatable);
  // A stand-in is never finalized, even at the end.
  Object& object = *stand_in(value.tag());
  object.replace_metatable(*this, metatable);
  notify_dependents(object);
}

void Space::depend_on(gc::Cell& cell, const DependentRef& dependent) {
  heap.observe(cell);
  cell_watchpoints_[&cell].add(dependent);
}

void Space::notify_dependents(gc::Cell& cell) {
  if (auto node = cell_watchpoints_.extract(&cell)) node.mapped().fire();
}

void Space::cell_died(gc::Cell& cell) {
  notify_dependents(cell);
  behaviors.prototype_died(cell);
}

void Space::visit_roots(gc::RootVisitor& visitor) {
  for (String* character : characters_) visitor.root(character);
  for (Object* object : stand_ins_) visitor.root(object);
  for (String* name : override_names_) visitor.root(name);
  visitor.root(metatable_name_);
  shapes.visit_roots(visitor);
}

}  // namespace weft
