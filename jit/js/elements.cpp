// Arrays and strings, and access by computed key.
#include "jit/js/builder.h"
#include "vm/js/runtime/strings.h"

namespace weft::jit {
namespace {

constexpr Field kWideUnit{"wide_unit", sizeof(String), sizeof(char16_t), type::kInteger, Field::kImmutable};
constexpr Field kRopeLeft{"rope_left", offsetof(js::Rope, left), 8, type::kString};
constexpr Field kRopeRight{"rope_right", offsetof(js::Rope, right), 8, type::kPointer};

// Makes room for an index that is near the end of a dense Array or an ordinary object. False for any other.
bool grow_array(Thread* thread, js::Object* object, uint64_t index) {
  constexpr uint64_t kSpareElements = 16;
  bool is_plain = object->has_kind(CellKind::Array) || object->object_class().methods == nullptr;
  if (!is_plain || object->hash() != nullptr || object->shape->has(Shape::kSparse)) return false;
  uint64_t capacity = object->elements->capacity;
  return index < capacity + js::Object::kMaxGap &&
         object->grow_dense(*thread, std::max(index + 1, capacity + kSpareElements));
}

Node* is_inside(Compilation& assembler, Node* elements, Node* index) {
  return assembler.emit(Op::UnsignedLess, {index, assembler.load(elements, field::kCapacity)});
}

// What an index that is a hole, or beyond the elements, reads as.
Node* load_missing(Builder& builder, Node* object, Node* index) {
  Compilation& assembler = builder.assembler;
  if ((builder.feedback<Profile>().events & Profile::kOverride) != 0 || !builder.may_guess() ||
      !assume_holes_are_plain(builder)) {
    bool has_needed_more = (builder.feedback<Profile>().events & Profile::kUnusual) != 0;
    return unless_nil(builder, peek_value(builder, object, index), has_needed_more);
  }
  builder.guess_from_here();
  Node* flags = assembler.load(assembler.load(object, field::kShape), field::kShapeFlags);
  builder.guard(assembler.equals(assembler.emit(Op::IntAnd, {flags, assembler.integer(Shape::kSparse)}), 0));
  builder.guard(assembler.both(assembler.has_kind(object, CellKind::Array),
                               assembler.has_null_payload(assembler.load(assembler.annex_of(object), field::kHash))));
  builder.guard(assembler.emit(Op::IntLessEqual, {assembler.integer(0), index}));
  return assembler.undefined();
}

Node* load_element(Builder& builder, Node* object, Node* index) {
  Compilation& assembler = builder.assembler;
  Node* elements = assembler.load(object, field::kElements);
  auto load = [&] { return assembler.load_slot(place_of_element(elements, index)); };
  if (builder.feedback<Profile>().events == 0 && builder.may_guess()) {
    builder.guard(is_inside(assembler, elements, index));
    return builder.check_type(load(), type::kPresent);
  }
  Node* value = builder.if_else(is_inside(assembler, elements, index), load, [&] { return assembler.nil(); });
  return builder.if_else(
      assembler.is_nil(value), [&] { return load_missing(builder, object, index); }, [&] { return value; });
}

Node* load_character(Builder& builder, Node* string, Node* index) {
  Compilation& assembler = builder.assembler;
  Node* is_in_string = assembler.emit(Op::UnsignedLess, {index, assembler.load(string, field::kStringLength)});
  auto load = [&] { return string_of_unit(builder, code_unit_at(builder, string, index)); };
  auto load_outside = [&] {
    if (!assume_holes_are_plain(builder)) return builder.generic_value();
    return builder.if_else(
        assembler.emit(Op::IntLess, {index, assembler.integer(0)}), [&] { return builder.generic_value(); },
        [&] { return assembler.undefined(); });
  };
  if (builder.feedback<Profile>().events != 0) return builder.if_else(is_in_string, load, load_outside);
  builder.guard(is_in_string);
  return load();
}

// The types that an access has seen. A typed array does not count among the receivers that had elements.
struct Subscript {
  explicit Subscript(const Profile& profile)
      : receivers(profile.left | (profile.common ? type::kInstance : 0)),
        keys(profile.right | (profile.common ? type::kInteger : 0)),
        is_typed(profile.element_kind != 0),
        is_only_typed(!profile.common && (profile.events & ~Profile::kMiss) == 0 &&
                      is_inline_element_kind(profile.element_kind)) {}

  Type receivers, keys;
  bool is_typed, is_only_typed;
};

Node* check_index(Builder& builder, Type seen) {
  return to_index(builder, expect(builder, builder.get(builder.instruction().c), seen, type::kNumber));
}

// For a site that has seen names, or several kinds of receiver.
Node* load_any(Builder& builder, const Subscript& seen) {
  Compilation& assembler = builder.assembler;
  const auto& profile = builder.feedback<Profile>();
  Node* receiver = builder.get(builder.instruction().b);
  Node* key = builder.get(builder.instruction().c);
  // A number or a boolean has no property of its own, so its prototype is searched instead. If that finds a getter, the
  // slow path runs, and passes the true receiver.
  for (Value sample : {Value::integer(0), Value::boolean(false)}) {
    Type kind = sample.is_integer() ? type::kNumber : type::kBoolean;
    if ((seen.receivers & kind) == 0) continue;
    receiver = assembler.select(assembler.has_type(receiver, kind),
                                assembler.constant(realm_of(builder).prototype_of_primitive(sample)), receiver);
  }
  if (!receiver->may_be(type::kInstance | type::kString) || is_subset(seen.receivers, type::kObject))
    return builder.generic_value();
  if (seen.receivers == type::kInstance && seen.keys == type::kString && builder.may_guess()) {
    receiver = builder.check_type(receiver, type::kInstance);
    key = builder.check_type(key, type::kString);
  }
  auto nothing = [&] { return assembler.nil(); };
  auto element = [&] {
    Node* elements = assembler.load(assembler.cast(receiver, type::kInstance), field::kElements);
    Node* index = assembler.cast(key, type::kInteger);
    return builder.if_else(
        is_inside(assembler, elements, index), [&] { return assembler.load_slot(place_of_element(elements, index)); },
        nothing);
  };
  auto peek = [&] {
    return unless_nil(builder, peek_value(builder, receiver, key), (profile.events & Profile::kUnusual) != 0);
  };
  if (!profile.common) return peek();
  Node* value = builder.if_else(
      assembler.both(assembler.has_type(receiver, type::kInstance), assembler.has_type(key, type::kInteger)), element,
      nothing);
  return builder.if_else(assembler.is_nil(value), peek, [&] { return value; });
}

}  // namespace

bool assume_holes_are_plain(Builder& builder) {
  js::Realm& realm = realm_of(builder);
  if (!realm.agent->prototypes_have_indices)
    realm.agent->first_prototype_index.add(builder.assembler.request.dependent);
  return !realm.agent->prototypes_have_indices;
}

Node* check_array(Builder& builder, Node* value) {
  Node* object = builder.check_type(value, type::kInstance);
  builder.guard(builder.assembler.has_kind(object, CellKind::Array));
  return object;
}

Node* array_of_length(Builder& builder, Node* length) {
  constexpr int64_t kMaxLength = 1 << 20, kMaxInlineLength = 16;
  constexpr auto kFunction = +[](Thread* thread, js::Realm* realm, uint64_t count) {
    return js::Array::with_length_in(*thread, *realm, count);
  };
  static const Helper kWithLength("array_with_length", kFunction, Helper::allocating());
  Compilation& assembler = builder.assembler;
  builder.guess_from_here();
  builder.guard(assembler.emit(Op::UnsignedLess, {length, assembler.integer(kMaxLength)}));
  if (length->is_constant() && length->bits().value <= kMaxInlineLength)
    return new_array(builder, std::vector(length->bits().value, assembler.nil()));
  return assembler.call(kWithLength, {assembler.pointer(&realm_of(builder)), length});
}

void store_in_hole(Builder& builder, Node* object, Node* index, Node* value, bool may_grow) {
  static const Helper kGrow("grow_array", grow_array, Helper::writing({&field::kElements}));
  Compilation& assembler = builder.assembler;
  auto nothing = [] { return nullptr; };
  Node* fits = is_inside(assembler, assembler.load(object, field::kElements), index);
  if (may_grow) {
    builder.guess_from_here();
    builder.if_else(fits, nothing, [&] {
      builder.guard(assembler.call(kGrow, {object, index}));
      return nullptr;
    });
  } else {
    builder.guard(fits);
  }
  assembler.store_slot(place_of_element(assembler.load(object, field::kElements), index), value);
  assembler.if_else(
      assembler.has_kind(object, CellKind::Array),
      [&] {
        Node* length = assembler.load(object, kArrayLength);
        assembler.store(object, kArrayLength,
                        assembler.select(assembler.emit(Op::IntLess, {index, length}), length,
                                         assembler.emit(Op::IntAdd, {index, assembler.integer(1)})));
        return nullptr;
      },
      nothing);
  builder.did_effect();
}

Node* code_unit_at(Builder& builder, Node* string, Node* index) {
  constexpr auto kFunction =
      +[](Thread* thread, String* any, size_t at) -> int64_t { return js::view_of(*thread, any)[at]; };
  static const Helper kCodeUnit("code_unit_at", kFunction, Helper::writing({&kRopeLeft, &kRopeRight}));
  Compilation& assembler = builder.assembler;
  auto of_narrow = [&](Node* flat) { return assembler.load_byte(flat, index); };
  auto of_wide = [&](Node* flat) {
    return assembler.load(assembler.emit(Op::Offset, {flat, assembler.emit(Op::IntAdd, {index, index})}), kWideUnit);
  };
  auto of_flattened = [&] {
    Node* flat = assembler.load(string, kRopeLeft);
    return builder.if_else(
        assembler.has_kind(flat, CellKind::String), [&] { return of_narrow(flat); }, [&] { return of_wide(flat); });
  };
  auto of_rope = [&] {
    return builder.if_else(assembler.has_null_payload(assembler.load(string, kRopeRight)), of_flattened,
                           [&] { return assembler.call(kCodeUnit, {string, index}); });
  };
  return builder.if_else(
      assembler.has_kind(string, CellKind::String), [&] { return of_narrow(string); },
      [&] {
        return builder.if_else(assembler.has_kind(string, CellKind::Rope), of_rope, [&] { return of_wide(string); });
      });
}

Node* longest_sure_string(Compilation& assembler) {
  constexpr int64_t kNeverRefused = 1 << 15;
  return assembler.integer(assembler.runtime.heap.limit() == SIZE_MAX ? js::kMaxStringLength : kNeverRefused);
}

Node* string_of_unit(Builder& builder, Node* unit) {
  static const Helper kFromUnit("from_code_unit", js::from_code_unit, Helper::allocating());
  Compilation& assembler = builder.assembler;
  return builder.if_else(
      assembler.emit(Op::UnsignedLess, {unit, assembler.integer(std::ssize(assembler.runtime.characters()))}),
      [&] { return assembler.character(unit); }, [&] { return assembler.call(kFromUnit, {unit}); });
}

void build_js_get_index(Builder& builder) {
  const Instruction& instruction = builder.instruction();
  const auto& profile = builder.feedback<Profile>();
  Subscript seen(profile);
  if (seen.receivers == 0) return builder.exit(ExitReason::kUnreached);
  bool is_plain = only_tag(seen.receivers) && is_subset(seen.receivers, type::kInstance | type::kString) &&
                  is_subset(seen.keys, type::kNumber) && seen.is_typed == seen.is_only_typed && builder.may_guess();
  if (!is_plain) return builder.set(instruction.a, load_any(builder, seen));

  Node* receiver = builder.check_type(builder.get(instruction.b), seen.receivers);
  Node* index = check_index(builder, seen.keys);
  auto* load = seen.is_typed ? load_typed_element : seen.receivers == type::kString ? load_character : load_element;
  builder.set(instruction.a, load(builder, receiver, index));
}

void build_js_set_index(Builder& builder) {
  Compilation& assembler = builder.assembler;
  const Instruction& instruction = builder.instruction();
  const auto& profile = builder.feedback<Profile>();
  Subscript seen(profile);
  if (seen.receivers == 0) return builder.exit(ExitReason::kUnreached);
  bool fills_holes = !seen.is_typed && (profile.second_common || profile.events != 0);
  if (seen.receivers != type::kInstance || !is_subset(seen.keys, type::kNumber) ||
      seen.is_typed != seen.is_only_typed || (profile.events & Profile::kOverride) != 0 || !builder.may_guess() ||
      (fills_holes && !assume_holes_are_plain(builder))) {
    return builder.build_generic();
  }
  Node* object = builder.check_type(builder.get(instruction.b), type::kInstance);
  Node* index = check_index(builder, seen.keys);
  if (seen.is_typed) return store_typed_element(builder, object, index, builder.get(instruction.a));
  if (fills_holes) return store_in_hole(builder, object, index, builder.get(instruction.a), profile.events != 0);
  Type old = load_element(builder, object, index)->type;
  assembler.store_slot(place_of_element(assembler.load(object, field::kElements), index), builder.get(instruction.a))
      ->old_type = old;
  builder.did_effect();
}

}  // namespace weft::jit
