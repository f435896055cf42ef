// Array literals, rest parameters, `arguments` and spreading.
//
// Where a list's length can be guessed, its elements are loaded one by one. If it was made in this very code, the
// passes then find each value without the list, and never make it.
#include "jit/js/builder.h"
#include "vm/js/execution/arguments.h"

namespace weft::jit {
namespace {

constexpr size_t kMaxGuessedLength = 8;

Node* new_elements(Compilation& assembler, size_t count) {
  if (count == 0) return assembler.pointer(Annex::empty());
  return assembler.emit(Op::NewSlotArray, {}, Capacity{static_cast<uint32_t>(count)});
}

void fill_elements(Compilation& assembler, Node* list, Node* elements, const std::vector<Node*>& values) {
  for (int64_t index = 0; Node * value : values)
    assembler.store_slot(place_of_element(elements, assembler.integer(index++)), value);
  assembler.first_elements[list] = values;
}

Node* array_with(Builder& builder, Node* elements, Node* length) {
  Compilation& assembler = builder.assembler;
  Node* array = assembler.emit(Op::NewCell, {}, CellLayout{CellKind::Array, sizeof(js::Array)});
  assembler.store(array, field::kShape, assembler.shape(realm_of(builder).array_shape));
  assembler.store(array, field::kElements, elements);
  assembler.store(array, kArrayLength, length);
  return array;
}

Place arguments_slot(Builder& builder, Node* object, const Shape& shape, js::ArgumentsSlot slot) {
  return builder.slot_place(object, shape, slot, shape.name_at(slot));
}

Node* arguments_with(Builder& builder, bool is_strict, Node* elements, Node* length) {
  Compilation& assembler = builder.assembler;
  Thread& thread = thread_of(builder);
  Shape& shape = *js::arguments_shape(thread, is_strict);
  Node* object = new_js_object(builder, shape);
  assembler.store(object, field::kElements, elements);
  assembler.store_slot(arguments_slot(builder, object, shape, js::kLengthSlot), length);
  assembler.store_slot(arguments_slot(builder, object, shape, js::kCalleeSlot),
                       is_strict ? assembler.constant(js::poisoned_callee(thread)) : builder.function());
  assembler.store_slot(arguments_slot(builder, object, shape, js::kIteratorSlot),
                       assembler.constant(realm_of(builder)[js::Intrinsic::ArrayValues]));
  return object;
}

// Nothing unless their count is known, or has always been the same.
std::optional<std::vector<Node*>> likely_varargs(Builder& builder) {
  Compilation& assembler = builder.assembler;
  if (const std::vector<Node*>* known = builder.known_varargs()) return *known;
  std::optional<size_t> count = profiled_count(builder.feedback<Profile>());
  if (!count || !builder.may_guess()) return std::nullopt;
  builder.guard(assembler.equals(assembler.load(assembler.address(builder.slot_of(0)), field::kVarargCount),
                                 static_cast<int64_t>(*count)));
  std::vector<Node*> values;
  for (int64_t slot = builder.code().description.parameter_count; values.size() < *count; slot++)
    values.push_back(assembler.emit(Op::LoadRegister, {assembler.argument_address(slot)}));
  return values;
}

// Gives how many there are, or -1 if the list is not plain or they would not fit.
int64_t put_on_stack(Thread* thread, Value* first, Value list) {
  std::optional<std::span<const Slot>> slots = js::plain_arguments_in(*thread, list);
  if (!slots || slots->size() >= Thread::kSpareSlots) return -1;
  std::ranges::transform(*slots, first, &Slot::get);
  return std::ssize(*slots);
}

}  // namespace

Node* new_array(Builder& builder, const std::vector<Node*>& values) {
  Compilation& assembler = builder.assembler;
  if (SlotArray::bytes_for(values.size()) > gc::Heap::kMaxInlineBytes) return nullptr;
  Node* elements = new_elements(assembler, values.size());
  Node* array = array_with(builder, elements, assembler.integer(std::ssize(values)));
  fill_elements(assembler, array, elements, values);
  return array;
}

std::optional<size_t> profiled_count(const Profile& profile) {
  bool is_known = profile.events == 0 && profile.element_kind != 0 && profile.element_kind <= kMaxGuessedLength + 1;
  return is_known ? std::optional<size_t>(profile.element_kind - 1) : std::nullopt;
}

std::optional<std::vector<Node*>> likely_elements(Builder& builder, Node* list, std::optional<size_t> profiled) {
  Compilation& assembler = builder.assembler;
  auto made = assembler.first_elements.find(unchecked(list));
  bool is_made_here = made != assembler.first_elements.end() && made->second.size() <= 2 * kMaxGuessedLength;
  bool is_arguments = is_made_here && made->first->op == Op::NewObject;
  // An array may have been made empty, and then filled.
  if (!profiled && (!is_made_here ||
                    (made->second.empty() && !is_arguments && builder.instruction().opcode != Opcode::JsCallSpread)))
    return std::nullopt;
  auto count =
      static_cast<int64_t>(is_made_here && (!profiled || !made->second.empty()) ? made->second.size() : *profiled);
  if (is_made_here) builder.guess_from_here();

  Node* object = is_arguments ? made->first : check_array(builder, list);
  Shape* shape = is_arguments ? object->object_layout().shape : nullptr;
  if (is_arguments) builder.check_shapes(object, {shape});
  Node* length = is_arguments ? assembler.load_slot(arguments_slot(builder, object, *shape, js::kLengthSlot))
                              : assembler.load(object, kArrayLength);
  builder.guard(assembler.equals(length, count));
  builder.guess_from_here();
  Node* elements = assembler.load(object, field::kElements);
  builder.guard(
      assembler.emit(Op::IntLessEqual, {assembler.integer(count), assembler.load(elements, field::kCapacity)}));
  std::vector<Node*> values;
  for (int64_t index = 0; index < count; index++)
    values.push_back(
        builder.check_type(assembler.load_slot(place_of_element(elements, assembler.integer(index))), type::kPresent));
  return values;
}

Values spread_arguments(Builder& builder, Node* receiver, Node* list, int64_t slot, std::optional<size_t> profiled) {
  static const Helper kPut("put_on_stack", put_on_stack, Helper::writing({&family::kValueStack}));
  Compilation& assembler = builder.assembler;
  if (auto elements = builder.may_guess() ? likely_elements(builder, list, profiled) : std::nullopt) {
    elements->insert(elements->begin(), receiver);
    return {*elements};
  }
  builder.guess_from_here();
  Node* count = assembler.call(kPut, {assembler.address(slot + 1), list});
  builder.guard(assembler.emit(Op::IntLessEqual, {assembler.integer(0), count}));
  return {{receiver}, count, slot + 1};
}

void build_js_collect_varargs(Builder& builder) {
  Compilation& assembler = builder.assembler;
  const Instruction& instruction = builder.instruction();
  auto form = static_cast<js::VarargsAs>(instruction.b);
  std::optional<std::vector<Node*>> values = likely_varargs(builder);
  if (!values) return builder.build_generic();
  values->erase(values->begin(), values->begin() + std::min<ptrdiff_t>(instruction.x, std::ssize(*values)));
  Node* elements = new_elements(assembler, values->size());
  Node* length = assembler.integer(std::ssize(*values));
  Node* list = form == js::VarargsAs::Array
                   ? array_with(builder, elements, length)
                   : arguments_with(builder, form == js::VarargsAs::StrictArguments, elements, length);
  fill_elements(assembler, list, elements, *values);
  builder.set(instruction.a, list);
}

}  // namespace weft::jit
