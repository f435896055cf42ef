#include "vm/js/execution/arguments.h"

#include "vm/js/execution/operations.h"
#include "vm/js/execution/support.h"

namespace weft::js {
namespace {

constinit const ObjectClass kArgumentsClass{"Arguments"};

// #sec-arguments-exotic-objects. A mapped index is stored as well, but its value is the one in the parameter's box.
struct MappedArguments : Object {
  static const ObjectClass kClass;

  static MappedArguments& of(Value self) { return *static_cast<MappedArguments*>(as_instance(self)); }
  Box* box_for(PropertyKey key) {
    Value box = key.is_index() && key.index() < boxes->capacity ? (*boxes)[key.index()].get() : Value::nil();
    return box.is_nil() ? nullptr : box.as_box();
  }
  void unmap(Thread& thread, PropertyKey key) { boxes->set(heap_of(thread), key.index(), Value::nil()); }
  void visit_references(gc::Visitor& visitor) { visitor.pointer(boxes); }

  SlotArray* boxes;
};

Result<OwnProperty> get_own_mapped(Thread& thread, Value self, PropertyKey key) {
  OwnProperty property = TRY(ordinary_get_own_property(thread, self, key));
  if (Box* box = MappedArguments::of(self).box_for(key); box && property) property->value = box->get();
  return property;
}

Result<Value> get_mapped(Thread& thread, Value self, PropertyKey key, Value receiver) {
  Box* box = MappedArguments::of(self).box_for(key);
  return box ? box->get() : ordinary_get(thread, self, key, receiver);
}

Result<bool> define_mapped(Thread& thread, Value self, PropertyKey key, const PropertyDescriptor& descriptor) {
  MappedArguments& arguments = MappedArguments::of(self);
  Box* box = arguments.box_for(key);
  if (box) arguments.put_own(thread, key, box->get(), arguments.find_own(key).attributes);
  if (!TRY(ordinary_define_own_property(thread, self, key, descriptor))) return false;
  if (box == nullptr) return true;
  if (!descriptor.value.is_nil()) box->set(*thread.runtime, descriptor.value);
  if (descriptor.is_accessor() || descriptor.writable == false) arguments.unmap(thread, key);
  return true;
}

Result<bool> delete_mapped(Thread& thread, Value self, PropertyKey key) {
  if (!TRY(ordinary_delete(thread, self, key))) return false;
  if (MappedArguments::of(self).box_for(key)) MappedArguments::of(self).unmap(thread, key);
  return true;
}

constexpr InternalMethods kMappedMethods{.is_exotic_key = [](Thread&, PropertyKey key) { return key.is_index(); },
                                         .get_own_property = get_own_mapped,
                                         .define_own_property = define_mapped,
                                         .get = get_mapped,
                                         .delete_property = delete_mapped};
constinit const ObjectClass MappedArguments::kClass = define_class<MappedArguments>("Arguments", &kMappedMethods);

}  // namespace

Shape* arguments_shape(Thread& thread, bool is_strict) {
  Shape*& shape = Support::of(thread).arguments_shapes[is_strict];
  if (shape != nullptr) return shape;
  ShapeTree& shapes = thread.runtime->shapes;
  const Names& known = names(thread);
  // It is given elements, so it must not be sparse, as `empty_shape` is once Object.prototype has an index.
  shape =
      thread.runtime->behaviors.shape_with(*shapes.root(&kArgumentsClass, kArgumentsSlotCount, nullptr, 0),
                                           OverrideSet::inheriting_from(intrinsic(thread, Intrinsic::ObjectPrototype)));
  shape = shapes.with_name(*shape, known.length.name(), kHidden);
  shape = shapes.with_name(*shape, known.callee.name(), is_strict ? kHidden | kPermanent | kAccessor : kHidden);
  return shape = shapes.with_name(*shape, known.symbol_iterator.name(), kHidden);
}

Accessor* poisoned_callee(Thread& thread) {
  Accessor*& accessor = Support::of(thread).poisoned_callee;
  Value thrower = intrinsic(thread, Intrinsic::ThrowTypeError);
  return accessor ? accessor : accessor = Accessor::create(thread, thrower, thrower);
}

std::optional<std::span<const Slot>> plain_arguments_in(Thread& thread, Value list) {
  if (!list.is_instance()) return std::nullopt;
  Object& object = *as_instance(list);
  Value length = Value::nil();
  if (Array* array = as<Array>(list)) length = index_value(array->length);
  if (&object.object_class() == &kArgumentsClass) length = object.find_own(names(thread).length).value;
  if (!length.is_integer() || length.payload() > object.elements->capacity) return std::nullopt;
  std::span<const Slot> slots(object.elements->slots(), length.payload());
  return std::ranges::none_of(slots, &Slot::is_nil) ? std::optional(slots) : std::nullopt;
}

Object* collect_varargs(Thread& thread, VarargsAs form, std::span<const Value> values, Value callee) {
  if (form == VarargsAs::Array) return Array::create(thread, values);
  bool is_strict = form == VarargsAs::StrictArguments;
  Object* object = Object::with_shape(thread, arguments_shape(thread, is_strict));
  Slot* slots = object->inline_slots();
  slots[kLengthSlot].initialize(heap_of(thread), index_value(values.size()));
  slots[kCalleeSlot].initialize(heap_of(thread), is_strict ? poisoned_callee(thread) : callee);
  slots[kIteratorSlot].initialize(heap_of(thread), intrinsic(thread, Intrinsic::ArrayValues));
  if (values.empty()) return object;
  SlotArray* elements = SlotArray::create(heap_of(thread), values);
  if (elements == nullptr) give_up_for_lack_of_memory();
  object->give_elements(*elements);
  return object;
}

// An arguments object that is unchanged, or else is mapped already; then the box of each parameter.
Result<Value> operations::map_arguments(Thread& thread, const Inputs& inputs) {
  Object& plain = inputs.object(0);
  if (&plain.object_class() == &MappedArguments::kClass) return &plain;
  uint32_t count = plain.elements->capacity;
  std::span<const Value> boxes = inputs.values.subspan(1);
  auto* mapped = create<MappedArguments>(thread, plain.prototype());
  auto mapped_count = std::min<uint32_t>(count, boxes.size());
  mapped->boxes = SlotArray::initialize(allocate_cell(thread, SlotArray::bytes_for(mapped_count)), mapped_count);
  for (uint32_t i = 0; i < mapped_count; i++) {
    // Of parameters with one name, only the last is mapped.
    auto is_same = [&](Value other) { return other.is_identical(boxes[i]); };
    if (std::ranges::none_of(boxes.subspan(i + 1), is_same)) (*mapped->boxes)[i].initialize(heap_of(thread), boxes[i]);
  }
  mapped->make_sparse(thread);
  for (uint32_t i = 0; i < count; i++) mapped->add_own(thread, PropertyKey::from_index(i), (*plain.elements)[i].get());
  for (PropertyKey key : {names(thread).length, names(thread).callee, names(thread).symbol_iterator}) {
    mapped->add_own(thread, key, plain.find_own(key).value, kHidden);
  }
  return mapped;
}

}  // namespace weft::js
