#include "vm/js/builtins/array_twins.h"

#include "vm/bytecode/builder.h"
#include "vm/js/builtins/intrinsic_ids.h"
#include "vm/js/execution/function_info.h"
#include "vm/js/execution/operations.h"
#include "vm/js/runtime/memory.h"
#include "vm/ops/interpreter.h"

namespace weft::js {
namespace {

enum class Method : uint8_t { Every, Filter, Find, FindIndex, ForEach, Map, Reduce, Some };

namespace id = intrinsic_id;
constexpr std::pair<const IntrinsicId*, Method> kMethods[] = {
    {&id::kArrayEvery, Method::Every},         {&id::kArrayFilter, Method::Filter},   {&id::kArrayFind, Method::Find},
    {&id::kArrayFindIndex, Method::FindIndex}, {&id::kArrayForEach, Method::ForEach}, {&id::kArrayMap, Method::Map},
    {&id::kArrayReduce, Method::Reduce},       {&id::kArraySome, Method::Some}};

struct Twins final : RealmPart {
  static constexpr Id kId = Id::Twins;

  void visit_roots(gc::RootVisitor& visitor) override {
    for (Function* twin : functions) visitor.root(twin);
  }

  std::array<Function*, std::size(kMethods)> functions{};
};

// Writes a twin's bytecode. Every twin is the same loop:
//
//   length = this.length;  begin();
//   for (index = 0; index < length; index++) if (element is there) use(callback(element, index, this));
//   return result;
class TwinWriter {
 public:
  TwinWriter(Thread& thread, Method method) : thread_(thread), method_(method) {}

  Code* write(const Native& builtin) {
    describe(builtin);
    emit(Opcode::Enter, kLength, static_cast<uint16_t>(Tag::Undefined));
    emit(Opcode::JsGetLength, kLength, kThis, 0, constant(names(thread_).length.name()));
    begin();
    emit(Opcode::LoadInteger, kIndex);
    uint32_t head = emit(Opcode::JsUnlessLess, kIndex, kLength);
    fetch_element();
    call_back();
    use_answer();
    for (uint32_t jump : skips_) builder_.set_target(jump, builder_.next_index());
    emit(Opcode::JsIncrement, kIndex, kIndex);
    builder_.set_target(emit(Opcode::Loop), head);
    builder_.set_target(head, builder_.next_index());
    if (method_ == Method::Reduce) require_result();
    emit(Opcode::Return, kResult);
    Code* code = builder_.finish(*thread_.runtime, enter_interpreter);
    give_feedback(*code);
    return code;
  }

 private:
  // kExtra is `thisArg`, or the initial value. A call's frame begins at kAnswer.
  enum Register : uint16_t { kThis, kCallback, kExtra, kLength, kResult, kCount, kIndex, kElement, kAnswer };
  static constexpr uint16_t kMostArguments = 5;

  uint32_t emit(Opcode opcode, uint16_t a = 0, uint16_t b = 0, uint16_t c = 0, int32_t x = 0) {
    return builder_.emit({.opcode = opcode, .a = a, .b = b, .c = c, .x = x}, 0);
  }
  int32_t constant(Value value) { return static_cast<int32_t>(builder_.constant(value)); }
  void load(uint16_t to, Value value) { emit(Opcode::LoadConstant, to, 0, 0, constant(value)); }
  uint16_t copy_to(uint16_t first, std::initializer_list<uint16_t> registers) {
    for (uint16_t to = first; uint16_t from : registers) emit(Opcode::Move, to++, from);
    return static_cast<uint16_t>(registers.size());
  }
  void operate(Operation operation, uint16_t first, std::initializer_list<uint16_t> inputs) {
    emit(Opcode::JsOperation, first, copy_to(first, inputs), 0, static_cast<int32_t>(operation));
  }

  void describe(const Native& builtin) {
    CodeDescription& description = builder_.description;
    description.set_realm(Realm::of(thread_));
    description.source = std::make_shared<Source>(Source{.display_name = "<built-in>"});
    description.name = builtin.name;
    description.twin_of = &builtin;
    description.parameter_count = kLength;
    description.frame_size = kAnswer + kHeaderSlots + kMostArguments;
    description.padding = Tag::Undefined;
    description.captures = {{"(built-in)", false, 0}};
    description.language_data = std::make_unique<FunctionInfo>();
  }

  // Sets kResult to what the method returns if the loop runs to its end.
  void begin() {
    switch (method_) {
      case Method::Every:
      case Method::Some: return load(kResult, Value::boolean(method_ == Method::Every));
      case Method::Find:
      case Method::ForEach: return load(kResult, Value::undefined());
      case Method::FindIndex: return load(kResult, Value::integer(-1));
      case Method::Map: return operate(Operation::NewArrayOfLength, kResult, {kLength});
      case Method::Reduce: return void(copy_to(kResult, {kExtra}));
      case Method::Filter: emit(Opcode::JsNewArray, kResult); emit(Opcode::LoadInteger, kCount);
    }
  }

  void fetch_element() {
    if (method_ == Method::Find || method_ == Method::FindIndex)
      return void(emit(Opcode::JsGetIndex, kElement, kThis, kIndex));
    operate(Operation::FindElement, kElement, {kThis, kIndex});
    skips_.push_back(emit(Opcode::JumpIfNil, kElement));
    if (method_ != Method::Reduce) return;
    uint32_t has_value = emit(Opcode::JumpUnlessNil, kResult);
    copy_to(kResult, {kElement});
    skips_.push_back(emit(Opcode::Jump));
    builder_.set_target(has_value, builder_.next_index());
  }

  void call_back() {
    constexpr uint16_t kReceiver = kAnswer + kHeaderSlots;
    copy_to(kAnswer, {kCallback});
    if (method_ != Method::Reduce)
      return void(emit(Opcode::JsCall, kAnswer, copy_to(kReceiver, {kExtra, kElement, kIndex, kThis})));
    load(kReceiver, Value::undefined());
    emit(Opcode::JsCall, kAnswer, 1 + copy_to(kReceiver + 1, {kResult, kElement, kIndex, kThis}));
  }

  void use_answer() {
    if (method_ == Method::ForEach) return;
    if (method_ == Method::Reduce) return void(copy_to(kResult, {kAnswer}));
    if (method_ == Method::Map) return operate(Operation::FillElement, kAnswer + 1, {kResult, kIndex, kAnswer});
    skips_.push_back(emit(method_ == Method::Every ? Opcode::JsIfTrue : Opcode::JsUnlessTrue, kAnswer));
    if (method_ == Method::Filter) {
      operate(Operation::FillElement, kAnswer, {kResult, kCount, kElement});
      return void(emit(Opcode::JsIncrement, kCount, kCount));
    }
    load(kAnswer, Value::boolean(method_ == Method::Some));
    emit(Opcode::Return, method_ == Method::Find ? kElement : method_ == Method::FindIndex ? kIndex : kAnswer);
  }

  void require_result() {
    uint32_t has_value = emit(Opcode::JumpUnlessNil, kResult);
    load(kAnswer, Value::integer(static_cast<int64_t>(Intrinsic::TypeError)));
    load(kAnswer + 1, from_utf8(thread_, "Reduce of empty array with no initial value"));
    emit(Opcode::JsOperation, kAnswer, 2, 0, static_cast<int32_t>(Operation::ThrowError));
    builder_.set_target(has_value, builder_.next_index());
  }

  // A twin is optimized without ever having run, so it is given the feedback that a usual run would record.
  static void give_feedback(Code& code) {
    constexpr uint32_t kUsualLength = 8;
    constexpr TagSet kUsualAnswers = ~(tag_bit(Tag::BigInt) | tag_bit(Tag::Pointer)) & ((TagSet{1} << kTagLimit) - 1);
    code.entries = 1;
    for (const Instruction& instruction : std::span(code.instructions, code.instruction_count)) {
      Opcode opcode = instruction.opcode;
      bool throws = opcode == Opcode::JsOperation && instruction.x == static_cast<int32_t>(Operation::ThrowError);
      if (info(opcode).feedback == FeedbackKind::Profile && !throws) code.feedback<Profile>(instruction).common = true;
      if (opcode == Opcode::JsIfTrue || opcode == Opcode::JsUnlessTrue)
        code.feedback<Profile>(instruction).left = kUsualAnswers;
      if (opcode == Opcode::JsGetLength) code.feedback<PropertyCache>(instruction).saw_array = true;
      if (opcode == Opcode::JsCall) code.feedback<CallCache>(instruction).calls = kUsualLength;
    }
  }

  Thread& thread_;
  const Method method_;
  CodeBuilder builder_;
  std::vector<uint32_t> skips_;  // The jumps to the next turn.
};

}  // namespace

Function* twin_of(Thread& thread, Function& builtin) {
  const Native* native = builtin.native();
  const auto* row =
      std::ranges::find(kMethods, native ? native->intrinsic : nullptr, &std::pair<const IntrinsicId*, Method>::first);
  if (row == std::end(kMethods) || &Realm::of(thread, builtin.body) != &Realm::of(thread)) return nullptr;
  Function*& twin = Realm::of(thread).part<Twins>().functions[row - kMethods];
  if (twin == nullptr) {
    twin = Function::create(thread, TwinWriter(thread, row->second).write(*native), FunctionKind::Method, 1);
    twin->body.captures()[0] = Box::create(*thread.runtime, &builtin);
  }
  return twin;
}

// The length.
Result<Value> operations::new_array_of_length(Thread& thread, const Inputs& inputs) {
  return TRY(Array::with_length(thread, inputs[0].payload()));
}

// An array, an index. Gives nil if it has no such element and inherits none.
Result<Value> operations::find_element(Thread& thread, const Inputs& inputs) {
  Object& array = inputs.object(0);
  uint64_t index = inputs[1].payload();
  if (index < array.elements->capacity && !(*array.elements)[index].is_nil()) return (*array.elements)[index].get();
  inputs.profile.events |= Profile::kOverride;
  PropertyKey key = PropertyKey::from_index(index);
  return TRY(js::has_property(thread, &array, key)) ? get(thread, &array, key) : Value::nil();
}

// An array that no script has seen, an index at which it has no element, a value.
Result<Value> operations::fill_element(Thread& thread, const Inputs& inputs) {
  TRY(require_memory(thread));
  inputs.object(0).add_own(thread, PropertyKey::from_index(inputs[1].payload()), inputs[2]);
  return inputs[0];
}

}  // namespace weft::js
