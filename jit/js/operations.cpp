// The JsOperations that can do without their slow paths. Each gives null where it cannot.
#include "jit/js/builder.h"
#include "vm/js/instructions/operation_table.h"
#include "vm/js/runtime/peek.h"
#include "vm/js/runtime/pristine.h"

namespace weft::jit {
namespace {

using js::Operation;

constexpr size_t kMaxJoinedElements = 16;

Node* type_of(Builder& builder, Node* value) {
  Compilation& assembler = builder.assembler;
  TagTable names{type::kString};
  for (size_t tag = 0; tag < kTagLimit; tag++) {
    Value sample(static_cast<Tag>(tag) == Tag::Instance ? Tag::Null : static_cast<Tag>(tag), 0);
    names.bits[tag] = std::bit_cast<uint64_t>(js::type_of(thread_of(builder), sample));
  }
  Node* by_tag = assembler.emit(Op::LookUpByTag, {value}, assembler.graph().add(names));
  auto of_instance = [&] {
    return assembler.select(assembler.has_kind(assembler.cast(value, type::kInstance), CellKind::CallableInstance),
                            assembler.constant(realm_of(builder).agent->names.function.name()), by_tag);
  };
  return builder.if_else(assembler.has_type(value, type::kInstance), of_instance, [&] { return by_tag; });
}

// For a conversion that leaves the `kept` types as they are. It checks for those, if only they have come so far.
Node* keep_if(Builder& builder, Node* value, Type kept) {
  if (value->is(kept)) return value;
  Type seen = builder.feedback<Profile>().left;
  return is_subset(seen, kept) && builder.may_guess() ? builder.check_type(value, seen) : nullptr;
}

// No script can see a literal until it is whole, so a longer array may take its place.
Node* extend_literal(Builder& builder, Node* literal, std::span<Node* const> added) {
  std::vector<Node*> values = builder.assembler.first_elements.at(literal);
  values.insert(values.end(), added.begin(), added.end());
  return new_array(builder, values);
}

bool is_short_literal(Builder& builder, Node* array) {
  auto known = builder.assembler.first_elements.find(array);
  return known != builder.assembler.first_elements.end() && known->second.size() <= kMaxJoinedElements;
}

Node* append_spread(Builder& builder, Node* literal, Node* source) {
  if (!is_short_literal(builder, literal) || unchecked(source)->op == Op::NewObject ||
      !js::is_pristine(thread_of(builder), js::Pristine::ArrayIteration, builder.assembler.request.dependent))
    return nullptr;
  auto elements = likely_elements(builder, source, profiled_count(builder.feedback<Profile>()));
  if (!elements) return nullptr;
  builder.check_shapes(builder.check_type(source, type::kInstance), {realm_of(builder).array_shape});
  return extend_literal(builder, literal, *elements);
}

Node* take_rest(Builder& builder, Node* array, Node* cursor) {
  if (!cursor->is_constant() || !cursor->is(type::kInteger)) return nullptr;
  auto elements = likely_elements(builder, array, profiled_count(builder.feedback<Profile>()));
  if (!elements) return nullptr;
  return new_array(builder, {elements->begin() + std::min(cursor->integer(), std::ssize(*elements)), elements->end()});
}

Node* enumerate(Builder& builder, Node* object) {
  static const Helper kKeys("keys_for_in", js::peek_keys_for_in, Helper::allocating());
  Node* keys = builder.assembler.call(kKeys, {builder.check_type(object, type::kInstance)});
  builder.guard(builder.assembler.negate(builder.assembler.has_null_payload(keys)));
  return keys;
}

Node* find_element(Builder& builder, Node* array, Node* index) {
  Compilation& assembler = builder.assembler;
  Node* elements = assembler.load(builder.check_type(array, type::kInstance), field::kElements);
  index = builder.check_type(index, type::kInteger);
  Node* is_inside = assembler.emit(Op::UnsignedLess, {index, assembler.load(elements, field::kCapacity)});
  auto load = [&] { return assembler.load_slot(place_of_element(elements, index)); };
  if (builder.feedback<Profile>().events != 0)
    return unless_nil(builder, builder.if_else(is_inside, load, [&] { return assembler.nil(); }), true);
  builder.guard(is_inside);
  return builder.check_type(load(), type::kPresent);
}

Node* has_property(Builder& builder, Node* key, Node* object) {
  const auto& profile = builder.feedback<Profile>();
  if (profile.right != type::kInstance) return nullptr;
  key = expect(builder, key, profile.left, type::kAny);
  Node* answer = peek_presence(builder, builder.check_type(object, type::kInstance), key, Search::Inherited);
  return unless_nil(builder, answer, profile.events != 0);
}

Node* build(Builder& builder, Operation operation, const std::vector<Node*>& inputs) {
  bool was_simple = builder.feedback<Profile>().events == 0;
  switch (operation) {
    case Operation::TypeOf: return type_of(builder, inputs[0]);
    case Operation::ToString: return keep_if(builder, inputs[0], type::kString);
    case Operation::ToObject: return keep_if(builder, inputs[0], type::kInstance);
    case Operation::ToPropertyKey: return keep_if(builder, inputs[0], type::kString | type::kNumber | type::kSymbol);
    case Operation::Append:
      return is_short_literal(builder, inputs[0]) ? extend_literal(builder, inputs[0], std::span(inputs).subspan(1))
                                                  : nullptr;
    default: break;
  }
  if (!builder.may_guess()) return nullptr;
  switch (operation) {
    case Operation::AppendSpread: return append_spread(builder, inputs[0], inputs[1]);
    case Operation::TakeRest: return take_rest(builder, inputs[0], inputs[2]);
    case Operation::Enumerate: return was_simple ? enumerate(builder, inputs[0]) : nullptr;
    case Operation::HasProperty: return has_property(builder, inputs[0], inputs[1]);
    case Operation::NewArrayOfLength: return array_of_length(builder, builder.check_type(inputs[0], type::kInteger));
    case Operation::FindElement: return find_element(builder, inputs[0], inputs[1]);
    case Operation::FillElement:
      store_in_hole(builder, builder.check_type(inputs[0], type::kInstance),
                    builder.check_type(inputs[1], type::kInteger), inputs[2], true);
      return inputs[0];
    default: return nullptr;
  }
}

}  // namespace

void build_js_operation(Builder& builder) {
  const Instruction& instruction = builder.instruction();
  if (!builder.feedback<Profile>().common) return builder.exit(ExitReason::kUnreached);
  Node* result = build(builder, static_cast<Operation>(instruction.x), builder.operand_values(instruction.a).fixed);
  result != nullptr ? builder.set(instruction.a, result) : builder.build_generic();
}

}  // namespace weft::jit
