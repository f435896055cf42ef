#include "vm/js/runtime/cell_kinds.h"

#include "gc/tracer.h"
#include "vm/js/builtins/ordered_table.h"
#include "vm/js/runtime/array.h"
#include "vm/js/runtime/function.h"
#include "vm/object/realm.h"

namespace weft::js {
namespace {

void visit_rope(gc::Cell& cell, gc::Visitor& visitor) {
  visitor.pointer(static_cast<Rope&>(cell).left);
  visitor.pointer(static_cast<Rope&>(cell).right);
}

void visit_symbol(gc::Cell& cell, gc::Visitor& visitor) { visitor.pointer(static_cast<Symbol&>(cell).description); }

void visit_accessor(gc::Cell& cell, gc::Visitor& visitor) {
  auto& accessor = static_cast<Accessor&>(cell);
  for (Value function : {accessor.getter, accessor.setter})
    if (function.is_cell()) visitor.push(function.as_cell());
}

void visit_array(gc::Cell& cell, gc::Visitor& visitor) {
  auto& array = static_cast<Array&>(cell);
  array.visit_parts(visitor, array.was_shifted ? array.elements->cell() : array.elements);
}

void visit_function(gc::Cell& cell, gc::Visitor& visitor) {
  auto& function = static_cast<Function&>(cell);
  function.visit_parts(visitor);
  function.body.visit_parts(visitor);
  visitor.pointer(function.body.own_realm());
}

void visit_special(gc::Cell& cell, gc::Visitor& visitor) {
  auto& object = static_cast<Object&>(cell);
  object.visit_parts(visitor);
  if (auto* visit = object.object_class().visit_references) visit(object, visitor);
}

// Its shape may have died first, but no memory is reused during a collection.
void destroy_special(gc::Heap&, gc::Cell& cell) {
  auto& object = static_cast<Object&>(cell);
  object.object_class().destroy(object);
}

gc::Weakness weakness_of_special(gc::Heap&, gc::Cell& cell) {
  return static_cast<Object&>(cell).object_class().weakness;
}

gc::Weakness trace_special(gc::Cell& cell, gc::Tracer& tracer) {
  auto& object = static_cast<Object&>(cell);
  const ObjectClass& object_class = object.object_class();
  if (object_class.weakness == gc::kStrong) return gc::kStrong;
  object_class.trace_weakly(object, tracer);
  gc::Visitor parts;
  object.visit_parts(parts);
  for (gc::Cell* part : parts.cells()) tracer.reach(part);
  return object_class.weakness;
}

void clear_special(gc::Cell& cell, gc::Verdict& verdict, gc::Weakness) {
  auto& object = static_cast<Object&>(cell);
  object.object_class().clear_weak(object, verdict);
}

}  // namespace

void register_cell_kinds(gc::Heap& heap) {
  auto add = [&](CellKind id, const gc::Kind& kind) { heap.register_kind(static_cast<uint8_t>(id), kind); };
  add(CellKind::Rope, {"rope", visit_rope, nullptr, true});
  add(CellKind::Symbol, {"symbol", visit_symbol, nullptr, true});
  add(CellKind::Accessor, {"accessor", visit_accessor, nullptr, false});
  add(CellKind::OrderedEntries,
      {.name = "collection entries", .visit_references = OrderedTable::visit_storage, .has_slot_log = true});
  add(CellKind::Array, {"array", visit_array, nullptr, false});
  add(CellKind::CallableInstance, {"function object", visit_function, nullptr, false});
  add(CellKind::SpecialObject, {.name = "special object",
                                .visit_references = visit_special,
                                .destroy = destroy_special,
                                .weakness = weakness_of_special,
                                .trace_weakly = trace_special,
                                .clear_weak = clear_special});
}

}  // namespace weft::js
