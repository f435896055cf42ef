// Arrays and strings, and access by computed key.
#include "jit/js/builder.h"
#include "vm/js/runtime/strings.h"

namespace weft::jit {
namespace {

using enum Helper::Parameter;

constexpr CellKind kArrayKind = CellKind::Array;

// Makes room for an index that is near the end of a dense Array. False for any other.
bool grow_array(Thread* thread, js::Object* object, uint64_t index) {
  constexpr uint64_t kSpareElements = 16;
  if (!object->has_kind(CellKind::Array) || object->hash != nullptr || object->shape->has(Shape::kSparse)) return false;
  uint64_t capacity = object->elements->capacity;
  uint64_t wanted = capacity + capacity / 2 + kSpareElements;
  return index < wanted && wanted <= HashPart::kMaxIndex && object->resize_dense(*thread, wanted);
}

Node* is_inside(Compilation& as, Node* elements, Node* index) {
  return as.test(Op::UnsignedLess, index, as.load(elements, field::kCapacity));
}

// What an index that is a hole, or beyond the elements, reads as.
Node* load_missing(Builder& builder, Node* object, Node* index) {
  Compilation& as = builder.as;
  if ((builder.feedback<Profile>().events & Profile::kOverride) != 0 || !builder.may_guess() ||
      !assume_holes_are_plain(builder)) {
    return builder.generic_value();
  }
  builder.guess_from_here();
  builder.guard(as.both(as.has_kind(object, CellKind::Array), as.has_null_payload(as.load(object, field::kHash))));
  builder.guard(as.test(Op::IntLessEqual, as.integer(0), index));
  return as.undefined();
}

Node* load_element(Builder& builder, Node* object, Node* index) {
  Compilation& as = builder.as;
  Node* elements = as.load(object, field::kElements);
  auto load = [&] { return as.load_slot(Builder::element_place(elements, index)); };
  if (builder.feedback<Profile>().events == 0 && builder.may_guess()) {
    builder.guard(is_inside(as, elements, index));
    return builder.check_type(load(), kPresent);
  }
  Node* value = builder.if_else(is_inside(as, elements, index), load, [&] { return as.nil(); });
  return builder.if_else(as.is_nil(value), [&] { return load_missing(builder, object, index); }, [&] { return value; });
}

Node* load_character(Builder& builder, Node* string, Node* index) {
  Compilation& as = builder.as;
  Node* is_in_string = as.test(Op::UnsignedLess, index, as.load(string, field::kStringLength));
  auto load = [&] { return string_of_unit(builder, code_unit_at(builder, string, index)); };
  if (builder.feedback<Profile>().events != 0)
    return builder.if_else(is_in_string, load, [&] { return builder.generic_value(); });
  builder.guard(is_in_string);
  return load();
}

// The types that an access has seen. A typed array does not count among the receivers that had elements.
struct Subscript {
  explicit Subscript(const Profile& profile)
      : receivers(profile.left | (profile.common ? type::kJsObject : 0)),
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

// For a site that has seen other keys or receivers too: an element that is there needs no slow path.
Node* load_any(Builder& builder, Node* receiver, Node* key) {
  Compilation& as = builder.as;
  auto nothing = [&] { return as.nil(); };
  Node* value = builder.if_else(
      as.both(as.has_type(receiver, type::kJsObject), as.has_type(key, type::kInteger)),
      [&] {
        Node* elements = as.load(as.as(receiver, type::kJsObject), field::kElements);
        Node* index = as.as(key, type::kInteger);
        return builder.if_else(
            is_inside(as, elements, index), [&] { return as.load_slot(Builder::element_place(elements, index)); },
            nothing);
      },
      nothing);
  return builder.if_else(as.is_nil(value), [&] { return builder.generic_value(); }, [&] { return value; });
}

}  // namespace

bool assume_holes_are_plain(Builder& builder) {
  js::Realm& realm = realm_of(builder);
  if (!realm.agent->prototypes_have_indices) realm.agent->first_prototype_index.add(builder.as.request.dependent);
  return !realm.agent->prototypes_have_indices;
}

Node* check_array(Builder& builder, Node* value) {
  Node* object = builder.check_type(value, type::kJsObject);
  builder.guard(builder.as.has_kind(object, CellKind::Array));
  return object;
}

// Null if it is too long to allocate inline.
Node* new_array(Builder& builder, const std::vector<Node*>& values) {
  Compilation& as = builder.as;
  js::Realm& realm = realm_of(builder);
  if (SlotArray::bytes_for(values.size()) > gc::Heap::kMaxInlineBytes) return nullptr;
  Node* array = as.emit(Op::NewCell, type::kJsObject, {}, sizeof(js::Array), &kArrayKind);
  Node* elements = values.empty() ? as.pointer(&SlotArray::kEmpty)
                                  : as.emit(Op::NewSlotArray, type::kPointer, {}, std::ssize(values));
  as.store(array, field::kShape, as.shape(realm.array_shape));
  as.store(array, field::kMetatable, as.constant(realm[js::Intrinsic::ArrayPrototype]));
  as.store(array, field::kElements, elements);
  as.store(array, kArrayLength, as.integer(std::ssize(values)));
  for (int64_t index = 0; Node * value : values)
    as.store_slot(Builder::element_place(elements, as.integer(index++)), value);
  return array;
}

void store_in_hole(Builder& builder, Node* object, Node* index, Node* value, bool may_grow) {
  static const Helper kGrow{
      "grow_array", helper::address_of(grow_array), {kThread, kWord, kWord}, type::kBoolean, {&field::kElements}};
  Compilation& as = builder.as;
  auto nothing = [] { return nullptr; };
  Node* fits = is_inside(as, as.load(object, field::kElements), index);
  if (may_grow) {
    builder.guess_from_here();
    builder.if_else(fits, nothing, [&] {
      builder.guard(as.call(kGrow, {object, index}));
      return nullptr;
    });
  } else {
    builder.guard(fits);
  }
  as.store_slot(Builder::element_place(as.load(object, field::kElements), index), value);
  as.if_else(
      as.has_kind(object, CellKind::Array),
      [&] {
        Node* length = as.load(object, kArrayLength);
        as.store(object, kArrayLength,
                 as.select(as.test(Op::IntLess, index, length), length, as.integer(Op::IntAdd, index, as.integer(1))));
        return nullptr;
      },
      nothing);
  builder.did_effect();
}

Node* code_unit_at(Builder& builder, Node* string, Node* index) {
  constexpr auto kFunction =
      +[](Thread* thread, String* any, size_t at) -> int64_t { return js::view_of(*thread, any)[at]; };
  static const Helper kCodeUnit{"code_unit_at", helper::address_of(kFunction), {kThread, kWord, kWord}, type::kInteger};
  Compilation& as = builder.as;
  return builder.if_else(
      as.has_kind(string, CellKind::String),
      [&] {
        return as.emit(Op::LoadImmutable, type::kInteger, {as.emit(Op::IntAdd, type::kPointer, {string, index})}, 0,
                       &field::kByte);
      },
      [&] { return as.call(kCodeUnit, {string, index}); });
}

Node* longest_sure_string(Compilation& as) {
  constexpr int64_t kNeverRefused = 1 << 15;
  return as.integer(as.runtime.heap.limit() == SIZE_MAX ? js::kMaxStringLength : kNeverRefused);
}

Node* string_of_unit(Builder& builder, Node* unit) {
  static const Helper kFromUnit{
      "from_code_unit", helper::address_of(js::from_code_unit), {kThread, kWord}, type::kString};
  Compilation& as = builder.as;
  return builder.if_else(
      as.test(Op::UnsignedLess, unit, as.integer(std::ssize(as.runtime.characters()))),
      [&] { return as.character(unit); }, [&] { return as.call(kFromUnit, {unit}); });
}

void build_js_get_index(Builder& builder) {
  const Instruction& in = builder.instruction();
  const auto& profile = builder.feedback<Profile>();
  Subscript seen(profile);
  if (seen.receivers == 0) return builder.exit(ExitReason::kUnreached);
  bool is_plain = only_tag(seen.receivers) && is_subset(seen.receivers, type::kJsObject | type::kString) &&
                  is_subset(seen.keys, type::kNumber) && seen.is_typed == seen.is_only_typed && builder.may_guess();
  if (!is_plain)
    return builder.set(
        in.a, profile.common ? load_any(builder, builder.get(in.b), builder.get(in.c)) : builder.generic_value());

  Node* receiver = builder.check_type(builder.get(in.b), seen.receivers);
  Node* index = check_index(builder, seen.keys);
  auto* load = seen.is_typed ? load_typed_element : seen.receivers == type::kString ? load_character : load_element;
  builder.set(in.a, load(builder, receiver, index));
}

void build_js_set_index(Builder& builder) {
  Compilation& as = builder.as;
  const Instruction& in = builder.instruction();
  const auto& profile = builder.feedback<Profile>();
  Subscript seen(profile);
  if (seen.receivers == 0) return builder.exit(ExitReason::kUnreached);
  bool fills_holes = !seen.is_typed && (profile.second_common || profile.events != 0);
  if (seen.receivers != type::kJsObject || !is_subset(seen.keys, type::kNumber) ||
      seen.is_typed != seen.is_only_typed || (profile.events & Profile::kOverride) != 0 || !builder.may_guess() ||
      (fills_holes && !assume_holes_are_plain(builder))) {
    return builder.build_generic();
  }
  Node* object = builder.check_type(builder.get(in.b), type::kJsObject);
  Node* index = check_index(builder, seen.keys);
  if (seen.is_typed) return store_typed_element(builder, object, index, builder.get(in.a));
  if (fills_holes) return store_in_hole(builder, object, index, builder.get(in.a), profile.events != 0);
  Type old = load_element(builder, object, index)->type;
  as.store_slot(Builder::element_place(as.load(object, field::kElements), index), builder.get(in.a))->old_type = old;
  builder.did_effect();
}

}  // namespace weft::jit
