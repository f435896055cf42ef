#include "jit/explain/spelling.h"

#include <fmt/core.h>

#include <algorithm>

#include "jit/graph/front_end.h"
#include "vm/bytecode/liveness.h"
#include "vm/bytecode/source_text.h"

namespace weft::jit {
namespace {

using enum Opcode;

constexpr int kMaxDepth = 3;
constexpr const char* kUnknown = "...";

Spelling spelling_of(const Code& code, const Instruction& instruction) {
  if (info(instruction.opcode).feedback == FeedbackKind::Property) return {Activity::Field};
  switch (instruction.opcode) {
    case GetIndex:
    case SetIndex: return {Activity::Element};
    case Move:
    case GetBox: return {.operand = instruction.b};
    case NewObject:
    case InitField:
    case InitElements: return {.phrase = "this literal"};
    case NewClosure: return {.phrase = "making this closure"};
    case LoadVarargs: return {.phrase = "collecting the arguments"};
    default: break;
  }
  Spelling spelling = front_end_of(code).spelling_of(instruction);
  if (spelling.activity == Activity::Other && info(instruction.opcode).feedback == FeedbackKind::Call)
    spelling.activity = Activity::Call;
  return spelling;
}

class Speller {
 public:
  Speller(const Code& code, uint32_t index, int depth)
      : code_(code),
        index_(index),
        instruction_(code.at(index)),
        spelling_(spelling_of(code, instruction_)),
        vocabulary_(front_end_of(code).vocabulary()),
        depth_(depth) {}

  // Empty if the instruction is no expression.
  std::string expression() const {
    switch (spelling_.activity) {
      case Activity::Field: return field();
      case Activity::Element: return fmt::format("{}[{}]", value_in(instruction_.b), value_in(instruction_.c));
      case Activity::Operator: return operation();
      case Activity::Call: return value_in(instruction_.a) + "(...)";
      default: break;
    }
    const OpcodeInfo& form = info(instruction_.opcode);
    if (spelling_.operand) return std::string(spelling_.symbol) + value_in(*spelling_.operand);
    if (form.a == Operand::Def && form.b == Operand::Capture) return code_.description.captures[instruction_.b].name;
    if (form.x == Operand::Template) return "{...}";
    if (instruction_.opcode == LoadInteger) return std::to_string(instruction_.x);
    return instruction_.opcode == LoadConstant ? constant(instruction_.x) : "";
  }

 private:
  std::string constant(size_t index) const {
    Value value = code_.constants()[index];
    if (value.is_string()) return fmt::format("\"{}\"", value.as_string()->view());
    if (value.is_integer()) return std::to_string(value.as_integer());
    return value.is_number() ? fmt::format("{}", value.as_float()) : kUnknown;
  }

  std::string field() const {
    if (info(instruction_.opcode).x != Operand::Constant)
      return fmt::format("{}.{}", value_in(instruction_.b), value_in(instruction_.c));
    std::string name(code_.constants()[instruction_.x].as_string()->view());
    Operands operands = operands_of(code_, instruction_);
    if (!operands.first && !operands.capture) return name;
    std::string holder = operands.capture ? code_.description.captures[instruction_.b].name : value_in(instruction_.b);
    if (holder == vocabulary_.globals) return name;
    return fmt::format("{}{}{}", holder, instruction_.opcode == GetMethod ? vocabulary_.method_separator : '.', name);
  }

  std::string operation() const {
    const OpcodeInfo& opcode = info(instruction_.opcode);
    Operands operands = operands_of(code_, instruction_);
    std::string first = value_in(*operands.first);
    std::string second = operands.second                 ? value_in(*operands.second)
                         : opcode.b == Operand::Constant ? constant(instruction_.b)
                         : opcode.x == Operand::Constant ? constant(instruction_.x)
                                                         : "";
    if (spelling_.is_postfix) return first.append(spelling_.symbol);
    if (second.empty()) return fmt::format("{}{}", spelling_.symbol, first);
    std::string text = fmt::format("{} {} {}", first, spelling_.symbol, second);
    return depth_ == 0 ? text : '(' + text + ')';
  }

  // A variable's name, or the expression that last wrote the register.
  std::string value_in(uint32_t reg) const {
    for (const LocalVariable& local : code_.description.locals) {
      if (local.reg == reg && local.begin <= index_ && index_ < local.end) return local.name;
    }
    for (uint32_t earlier = index_; depth_ < kMaxDepth && earlier-- > 0;) {
      if (std::ranges::count(register_effects(code_, code_.at(earlier)).defs, reg) == 0) continue;
      std::string text = is_skippable(earlier) ? "" : Speller(code_, earlier, depth_ + 1).expression();
      return text.empty() ? kUnknown : text;
    }
    bool is_receiver = reg == 0 && !vocabulary_.receiver.empty() && depth_ < kMaxDepth;
    return std::string(is_receiver ? vocabulary_.receiver : kUnknown);
  }

  // Whether a jump can pass over this definition on the way here, as it passes over `b` in `a or b`.
  bool is_skippable(uint32_t definition) const {
    for (uint32_t earlier = 0; earlier < definition; earlier++) {
      Instruction instruction = code_.at(earlier);
      uint32_t target = earlier + instruction.x;
      if (jumps(instruction.opcode) && definition < target && target <= index_) return true;
    }
    return false;
  }

  const Code& code_;
  uint32_t index_;
  Instruction instruction_;
  Spelling spelling_;
  Vocabulary vocabulary_;
  int depth_;
};

}  // namespace

Activity activity_of(const Code& code, const Instruction& instruction) {
  return spelling_of(code, instruction).activity;
}

Operands operands_of(const Code& code, const Instruction& instruction) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  auto if_used = [](Operand kind, uint32_t reg) { return kind == Operand::Use ? std::optional(reg) : std::nullopt; };
  switch (activity_of(code, instruction)) {
    case Activity::Field:
      if (opcode.b == Operand::Capture) return {.capture = instruction.b};
      return {if_used(opcode.b, instruction.b)};
    case Activity::Operator:
      if (jumps(instruction.opcode)) return {instruction.a, if_used(opcode.b, instruction.b)};
      [[fallthrough]];
    case Activity::Element: return {instruction.b, if_used(opcode.c, instruction.c)};
    case Activity::Call: return {instruction.a};
    default: return {};
  }
}

std::string spell(const Code& code, uint32_t index) {
  Spelling spelling = spelling_of(code, code.at(index));
  if (spelling.activity == Activity::Loop) return "this loop";
  if (spelling.activity == Activity::Other) return std::string(spelling.phrase);
  return '`' + printable(Speller(code, index, 0).expression()) + '`';
}

}  // namespace weft::jit
