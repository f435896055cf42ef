// Object literals, and access by computed key.
#include "jit/graph/builder.h"
#include "jit/graph/helpers.h"
#include "jit/graph/numbers.h"
#include "vm/object/access_plan.h"

namespace weft::jit {

void Builder::build_new_object() {
  const auto& site = feedback<AllocationSite>();
  if (site.shape == nullptr) return exit(ExitReason::kUnreached);
  if (SlotArray::bytes_for(site.element_capacity) > gc::Heap::kMaxInlineBytes) return build_generic();
  assembler.hold(site.shape);
  Node* object =
      assembler.emit(Op::NewObject, {}, ObjectLayout{type::kObject, site.shape, site.shape->inline_capacity});
  assembler.likely_shapes[object] = site.shape;
  if (site.element_capacity != 0) {
    Node* elements = assembler.emit(Op::NewSlotArray, {}, Capacity{site.element_capacity});
    assembler.store(object, field::kElements, elements);
  }
  set(instruction_.a, object);
}

// Initialising a literal twice does no harm, so it needs no new checkpoint.
void Builder::build_init_field() {
  Node* object = get(instruction_.a);
  if (object->op != Op::NewObject) return build_generic();
  const String* name = object->object_layout().shape->name_at(instruction_.c);
  assembler.store_slot(place_of_property(object, name, Object::bytes_for(instruction_.c)), get(instruction_.b));
  assembler.likely_fields[{object, name}] = get(instruction_.b);
}

void Builder::build_init_elements() {
  Node* object = get(instruction_.a);
  Values values = operand_values(instruction_.a + 1);
  if (object->op != Op::NewObject || values.open_count != nullptr) return build_generic();
  if (values.size() == 0) return;
  int64_t last = instruction_.x + std::ssize(values.fixed) - 1;
  Node* elements = assembler.load(object, field::kElements);
  if_else(
      assembler.emit(Op::UnsignedLess, {assembler.integer(last), assembler.load(elements, field::kCapacity)}),
      [&] {
        int64_t index = instruction_.x;
        for (Node* value : values.fixed)
          assembler.store_slot(place_of_element(elements, assembler.integer(index++)), value);
        assembler.store(elements, field::kBorderHint, assembler.integer(last));
        return nullptr;
      },
      [&] {
        call_slow_path();
        return nullptr;
      });
}

Node* Builder::lacks_override(Node* object, Override which) {
  Node* overrides = assembler.load(assembler.load(object, field::kShape), field::kOverrides);
  return assembler.identical(assembler.emit(Op::IntAnd, {overrides, assembler.integer(override_bit(which))}),
                             assembler.integer(0));
}

Node* Builder::lacks_metatable(Node* table) {
  Node* flags = assembler.load(assembler.load(table, field::kShape), field::kShapeFlags);
  return assembler.equals(assembler.emit(Op::IntAnd, {flags, assembler.integer(Shape::kHasMetatable)}), 0);
}

// A table that is only ever asked at a known slot need not be allocated.
Node* Builder::load_metatable(Node* table, uint16_t expected_slot) {
  Node* shape = assembler.load(table, field::kShape);
  Node* slot = assembler.load(shape, field::kMetatableSlot);
  Node* is_inline = assembler.emit(Op::IntLess, {slot, assembler.load(shape, field::kInlineCapacity)});
  auto load_at = [&](Node* index) {
    return assembler.load_slot(place_of_metatable(table, assembler.runtime.metatable_name(), index));
  };
  if (expected_slot != Shape::kNoMetatableSlot) {
    guard(assembler.both(assembler.equals(slot, expected_slot), is_inline));
    return load_at(assembler.integer(expected_slot));
  }
  return if_else(
      is_inline, [&] { return load_at(slot); }, [&] { return assembler.call(helper::metatable(), {table}); });
}

Node* Builder::load_element(Node* object, Node* key, bool may_miss) {
  Node* elements = assembler.load(object, field::kElements);
  Node* is_inside = assembler.emit(Op::UnsignedLess, {key, assembler.load(elements, field::kCapacity)});
  auto load = [&] { return assembler.load_slot(place_of_element(elements, key)); };
  if (may_miss) return if_else(is_inside, load, [&] { return assembler.call(helper::get_integer(), {object, key}); });
  guard(is_inside);
  return load();
}

void Builder::store_element(Node* object, Node* key, Node* value, bool may_miss) {
  Node* elements = assembler.load(object, field::kElements);
  Node* is_inside = assembler.emit(Op::UnsignedLess, {key, assembler.load(elements, field::kCapacity)});
  auto store = [&] {
    assembler.store_slot(place_of_element(elements, key), value);
    return nullptr;
  };
  if (may_miss) {
    if_else(is_inside, store, [&] {
      guard(assembler.call(helper::set_integer(), {object, key, value}));
      return nullptr;
    });
  } else {
    guard(is_inside);
    store();
  }
  did_effect();
}

Node* Builder::load_any_key(Node* object, Node* key) {
  if (key->is(type::kInteger)) return load_element(object, key, true);
  return if_else(
      assembler.has_type(key, type::kInteger),
      [&] { return load_element(object, assembler.cast(key, type::kInteger), true); },
      [&] { return assembler.call(helper::get(), {object, key}); });
}

Node* Builder::expected_handler(String* name) {
  Object* metatable = code_.override_site_of(feedback<Profile>()).metatable;
  if (metatable == nullptr || !may_guess()) return nullptr;
  Value handler = constant_field(assembler.runtime, *metatable, name, assembler.request.dependent);
  return handler.is_function() ? assembler.constant(handler) : nullptr;
}

Node* Builder::call_handler(Node* holder, Node* handler, const Values& arguments) {
  OverrideSite site = code_.override_site_of(feedback<Profile>());
  Node* metatable = load_metatable(check_type(holder, type::kObject), site.inline_slot);
  guard(assembler.identical(metatable, assembler.constant(site.metatable)));
  return assembler.is_reachable() ? call_accessor(handler, arguments) : assembler.nil();
}

// Null unless every key has been an integer, or a float that is one, as `n / 2` may be.
Node* Builder::integer_key() {
  const auto& profile = feedback<Profile>();
  if (!is_subset(profile.right, type::kNumber) || (profile.events & Profile::kUnusual) != 0) return nullptr;
  bool saw_integers = profile.common || profile.second_common;
  return exact_integer(*this, check_type(get(instruction_.c), profile.right | (saw_integers ? type::kInteger : 0)));
}

void Builder::build_get_index() {
  const auto& profile = feedback<Profile>();
  if (!profile.common && profile.left == 0) return exit(ExitReason::kUnreached);
  if (!is_subset(profile.left, type::kObject) || !may_guess()) return build_generic();
  Node* object = check_type(get(instruction_.b), type::kObject);
  Node* value = nullptr;
  if (Node* index = integer_key()) {
    value = load_element(object, index, (profile.events & Profile::kMiss) != 0);
    if (profile.events == 0) return set(instruction_.a, check_type(value, type::kPresent));
  } else if (profile.common || (profile.right & type::kInteger) != 0) {
    value = load_any_key(object, get(instruction_.c));
  } else {
    value = assembler.call(helper::get(), {object, get(instruction_.c)});
  }
  auto when_missing = [&] {
    if ((profile.events & Profile::kOverride) == 0) {
      guard(lacks_override(object, Override::Index));
      return value;
    }
    Node* handler = expected_handler(assembler.runtime.override_name(Override::Index));
    if (handler == nullptr) return generic_value();
    return if_else(
        lacks_override(object, Override::Index), [&] { return value; },
        [&] { return call_handler(object, handler, {{object, get(instruction_.c)}}); });
  };
  set(instruction_.a, if_else(assembler.is_nil(value), when_missing, [&] { return value; }));
}

void Builder::build_set_index() {
  const auto& profile = feedback<Profile>();
  if (!profile.common && profile.left == 0) return exit(ExitReason::kUnreached);
  if (!is_subset(profile.left, type::kObject) || !may_guess()) return build_generic();
  if ((profile.events & Profile::kOverride) != 0) {
    Node* handler = profile.common ? nullptr : expected_handler(assembler.runtime.override_name(Override::NewIndex));
    if (handler == nullptr) return build_generic();
    guess_from_here();
    Node* object = check_type(get(instruction_.b), type::kObject);
    guard(assembler.is_nil(load_any_key(object, get(instruction_.c))));
    call_handler(object, handler, {{object, get(instruction_.c), get(instruction_.a)}});
    return did_effect();
  }
  Node* key = integer_key();
  if (key == nullptr) return build_generic();
  Node* object = check_type(get(instruction_.b), type::kObject);
  if (profile.second_common || profile.events != 0) {
    guess_from_here();  // An object with the override may go unnoticed by the lower tiers while it has no holes.
    guard(lacks_override(object, Override::NewIndex));
    guess_.reset();
    return store_element(object, key, get(instruction_.a), (profile.events & Profile::kMiss) != 0);
  }
  // A number in place of another needs no barrier, and often no tag.
  Type stored = profile.element_kind == Profile::kMixedKinds ? type::kAny : profile.element_kind;
  Node* value = check_type(get(instruction_.a), stored);
  Node* old = check_type(load_element(object, key, false), stored & ~type::kNil);
  assembler.store_slot(place_of_element(assembler.load(object, field::kElements), key), value)->old_type = old->type;
  did_effect();
}

}  // namespace weft::jit
