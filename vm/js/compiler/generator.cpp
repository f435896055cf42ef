// Emitting instructions, and allocating registers.
#include "vm/js/compiler/generator.h"

#include <cstdio>

#include "vm/bytecode/dump.h"
#include "vm/ops/interpreter.h"

namespace weft::js::compiler {
namespace {

constexpr uint32_t kMaxRegisters = 65000;
constexpr uint32_t kMaxInstructions = 1 << 24;

FunctionKind kind_of(const FunctionHeader& header) {
  if (header.is_generator) return header.is_async ? FunctionKind::AsyncGenerator : FunctionKind::Generator;
  if (header.is_async) return FunctionKind::Async;
  if (header.is_class_constructor()) return FunctionKind::Constructor;
  return header.is_constructor() ? FunctionKind::Normal : FunctionKind::Method;
}

FunctionInfo& start_description(CodeBuilder& builder, CodeDescription description) {
  builder.description = std::move(description);
  return static_cast<FunctionInfo&>(*builder.description.language_data);
}

}  // namespace

CodeDescription describe_function(Compilation& compilation, const FunctionHeader& header, Identity identity) {
  auto info = std::make_unique<FunctionInfo>();
  info->unit = compilation.unit.get();
  info->header = header;
  info->kind = kind_of(header);
  info->name_begin = identity.name_begin;
  info->expected_slots = identity.field_count;
  CodeDescription description;
  description.set_realm(compilation.realm);
  description.source = compilation.unit;
  description.name = std::move(identity.name);
  description.first_line = compilation.unit->line_of(header.begin);
  description.last_line = compilation.unit->line_of(header.end);
  description.padding = Tag::Undefined;
  description.captures = std::move(identity.captures);
  description.language_data = std::move(info);
  return description;
}

Generator::Generator(Compilation& compilation, Function& function, Identity identity)
    : compilation_(compilation),
      thread_(compilation.thread),
      function_(function),
      body_(*function.body),
      info_(start_description(builder_, describe_function(compilation, function.header, std::move(identity)))),
      position_(function.header.begin),
      is_strict_(function.header.is_strict),
      scope_(body_.scope) {
  builder_.counted_text = compilation.unit->counted;
}

void Generator::fail(const char* message) {
  if (!compilation_.error) compilation_.error = {CompileError::kTooComplex, position_, message};
}

bool Generator::is_too_deep() {
  if (compilation_.stack.is_spent()) fail("Maximum call stack size exceeded");
  return compilation_.error.has_value();
}

uint32_t Generator::emit(Opcode opcode, uint32_t a, uint32_t b, uint32_t c, int32_t x) {
  if (here() == kMaxInstructions) fail("Function is too large to compile");
  info_.positions.push_back(position_);
  Instruction instruction{.opcode = opcode, .a = Reg(a), .b = Reg(b), .c = Reg(c), .x = x};
  return builder_.emit(instruction, compilation_.unit->line_of(position_));
}

void Generator::jump(Opcode opcode, Label& label, uint32_t a, uint32_t b, uint32_t c) {
  label.jumps.push_back(emit(opcode, a, b, c));
}

void Generator::jump_on_type(bool sense, Reg value, TypeSet types, Label& label) {
  jump(sense ? Opcode::JsIfType : Opcode::JsUnlessType, label, value, types & 0xffff, types >> 16);
}

void Generator::jump_on_equal(bool sense, Reg value, Value other, Label& label) {
  jump_on_constant(sense ? Opcode::JsIfStrictEqual : Opcode::JsUnlessStrictEqual, value, other, label);
}

void Generator::jump_on_constant(Opcode with_register, Reg value, Value other, Label& label) {
  int32_t index = constant(other);
  if (index < kOpen) return jump(with_constant(with_register), label, value, index);
  Temporaries temporaries(*this);
  Reg right = allocate();
  load_value(right, other);
  jump(with_register, label, value, right);
}

void Generator::loop_to(uint32_t head) { builder_.set_target(emit(Opcode::Loop), head); }

void Generator::bind(Label& label) {
  for (uint32_t jump : label.jumps) builder_.set_target(jump, here());
  label.jumps.clear();
}

Generator::Reg Generator::allocate(uint32_t count) {
  if (top_ + count > kMaxRegisters) {
    fail("Function has too many variables or arguments");
    return 0;
  }
  top_ += count;
  builder_.description.frame_size = std::max(builder_.description.frame_size, top_);
  return top_ - count;
}

void Generator::move(Reg to, Reg from) {
  if (to != from) emit(Opcode::Move, to, from);
}

void Generator::load_value(Reg to, Value value) {
  if (value.is_nil()) {
    emit(Opcode::LoadNil, to, 1);
  } else if (value.is_boolean()) {
    emit(Opcode::LoadBoolean, to, value.tag() == Tag::True);
  } else if (value.is_integer() && value.as_integer() == static_cast<int32_t>(value.as_integer())) {
    emit(Opcode::LoadInteger, to, 0, 0, static_cast<int32_t>(value.as_integer()));
  } else {
    emit(Opcode::LoadConstant, to, 0, 0, constant(value));
  }
}

void Generator::push_input(const Input& input) {
  if (const Reg* reg = std::get_if<Reg>(&input)) return move(allocate(), *reg);
  if (const Value* value = std::get_if<Value>(&input)) return load_value(allocate(), *value);
  uint32_t position = position_;
  push(**std::get_if<Node*>(&input));
  position_ = position;
}

void Generator::operate(Operation operation, std::optional<Reg> to, std::initializer_list<Input> inputs) {
  Temporaries temporaries(*this);
  const Reg* first = inputs.size() > 0 ? std::get_if<Reg>(inputs.begin()) : nullptr;
  bool is_in_place = first != nullptr && to == *first && is_temporary(*first) && *first + 1 == top_;
  Reg base = top_ - is_in_place;
  for (const Input& input : std::span(inputs).subspan(is_in_place)) push_input(input);
  finish_operation(operation, base);
  if (to) move(*to, base);
}

// Its inputs are the registers from `base` up.
void Generator::finish_operation(Operation operation, Reg base) {
  emit(Opcode::JsOperation, base, top_ - base, 0, static_cast<int32_t>(operation));
  top_ = base;
  allocate();
}

void Generator::throw_error(Intrinsic type, std::string_view message) {
  operate(Operation::ThrowError, {}, {Value::integer(static_cast<int64_t>(type)), Value(string(message))});
}

// For the next instruction.
void Generator::note_subject(uint32_t begin, uint32_t end) { info_.subjects.push_back({here(), begin, end}); }

void Generator::note_subject(Node* node) {
  std::string_view text = node ? path_text(*node) : "";
  auto begin = static_cast<uint32_t>(text.data() - compilation_.unit->text.data());
  if (!text.empty()) note_subject(begin, begin + static_cast<uint32_t>(text.size()));
}

// The source of a name, or of a path such as `this.a.b`. Empty for any other expression.
std::string_view Generator::path_text(Node& node) const {
  auto is_dotted = [](Node& part) {
    return part.is_bare(Kind::Member) && part.as<Member>().key->is(Kind::String) &&
           part.as<Member>().key->position == part.position;
  };
  Node* first = &node;
  while (is_dotted(*first)) first = first->as<Member>().object;
  if (!first->is_bare(Kind::Identifier)) return {};
  Atom& name = *first->as<Identifier>().name;
  if (name.is_hidden() && name.word != Word::This) return {};
  std::string_view last = first != &node     ? node.as<Member>().key->as<Text>().value
                          : name.is_hidden() ? "this"
                                             : name.text;
  return std::string_view(compilation_.unit->text)
      .substr(first->position, node.position + last.size() - first->position);
}

Code* Generator::finish() {
  if (compilation_.error) return nullptr;
  info_.expected_slots += stored_on_this_.size();
  info_.positions.shrink_to_fit();
  Code* code = builder_.finish(*thread_.runtime, enter_interpreter);
  if (thread_.runtime->options.dump_bytecode) std::fputs(dump_bytecode(*code, Nested::Omit).c_str(), stderr);
  return code;
}

}  // namespace weft::js::compiler
