#include "jit/explain/spelling.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/bytecode/liveness.h"
#include "vm/bytecode/source_text.h"
#include "vm/js/instructions/operation_table.h"

namespace weft::jit {
namespace {

using enum Opcode;

constexpr int kMaxDepth = 3;
constexpr const char* kUnknown = "...";

// By the instruction's name without its language, its sense and its kind of operand.
std::string_view symbol_of(Opcode opcode) {
  static constexpr std::pair<std::string_view, std::string_view> kSymbols[] = {{"Add", "+"},
                                                                               {"Subtract", "-"},
                                                                               {"Multiply", "*"},
                                                                               {"Divide", "/"},
                                                                               {"FloorDivide", "//"},
                                                                               {"Modulo", "%"},
                                                                               {"Remainder", "%"},
                                                                               {"And", "&"},
                                                                               {"Or", "|"},
                                                                               {"ShiftLeft", "<<"},
                                                                               {"ShiftRight", ">>"},
                                                                               {"ShiftRightUnsigned", ">>>"},
                                                                               {"Negate", "-"},
                                                                               {"Complement", "~"},
                                                                               {"Length", "#"},
                                                                               {"Increment", "++"},
                                                                               {"Decrement", "--"},
                                                                               {"ToNumber", "+"},
                                                                               {"Equal", "=="},
                                                                               {"LooseEqual", "=="},
                                                                               {"StrictEqual", "==="},
                                                                               {"Less", "<"},
                                                                               {"LessEqual", "<="},
                                                                               {"Greater", ">"},
                                                                               {"GreaterEqual", ">="},
                                                                               {"InstanceOf", "instanceof"}};
  std::string_view name = info(opcode).name;
  bool is_lua = name.starts_with("Lua");
  for (std::string_view prefix : {"Lua", "Js", "If", "Unless"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  name = name.substr(0, name.find("Constant"));
  if (name == "Power") return is_lua ? "^" : "**";
  if (name == "Xor") return is_lua ? "~" : "^";
  const auto* found = std::ranges::find(kSymbols, name, [](const auto& entry) { return entry.first; });
  return found != std::end(kSymbols) ? found->second : "";
}

std::string_view phrase_for(js::Operation operation) {
  switch (operation) {
    case js::Operation::TypeOf: return "`typeof`";
    case js::Operation::ToString:
    case js::Operation::Concatenate: return "building this string";
    case js::Operation::HasProperty: return "asking for a key, as `in` and each turn of `for...in` do,";
    case js::Operation::Delete: return "`delete`";
    case js::Operation::NewRegExp: return "making this regular expression";
    case js::Operation::CallWithArray:
    case js::Operation::AppendSpread:
    case js::Operation::CopyProperties: return "spreading with `...`";
    case js::Operation::NewClass: return "defining this class";
    case js::Operation::FindBinding:
    case js::Operation::GetBinding:
    case js::Operation::SetBinding: return "a name that `with` or `eval` may have bound";
    case js::Operation::MapArguments: return "`arguments`";
    case js::Operation::Enumerate: return "starting this `for...in`";
    case js::Operation::NewGenerator: return "starting this generator";
    case js::Operation::NewAsyncCall: return "starting this async function";
    case js::Operation::SettleAsyncCall: return "ending this async function";
    case js::Operation::GetIterator:
    case js::Operation::GetAsyncIterator: return "starting this iteration";
    case js::Operation::Await: return "`await`";
    case js::Operation::DirectEval: return "`eval`";
    default: return "a step of this line";
  }
}

std::string_view phrase_for(const Instruction& instruction) {
  if (activity_of(instruction.opcode) == Activity::Loop) return "this loop";
  switch (instruction.opcode) {
    case LuaConcat: return "joining with `..`";
    case LuaMarkToClose:
    case LuaClose: return "closing a variable";
    case NewObject:
    case InitField:
    case InitElements:
    case JsNewObject:
    case JsNewArray: return "this literal";
    case NewClosure:
    case JsNewClosure: return "making this closure";
    case LoadVarargs:
    case JsCollectVarargs: return "collecting the arguments";
    case JsSuspend: return "suspending this function";
    case JsThrow: return "`throw`";
    case JsOperation: return phrase_for(static_cast<js::Operation>(instruction.x));
    default: return "a step of this line";
  }
}

class Speller {
 public:
  Speller(const Code& code, uint32_t index, int depth)
      : code_(code), index_(index), in_(code.at(index)), depth_(depth) {}

  // Empty if the instruction is no expression.
  std::string expression() const {
    switch (activity_of(in_.opcode)) {
      case Activity::Field: return field();
      case Activity::Element: return fmt::format("{}[{}]", value_in(in_.b), value_in(in_.c));
      case Activity::Operator: return operation();
      case Activity::Call: return value_in(in_.a) + "(...)";
      default: break;
    }
    switch (in_.opcode) {
      case Move:
      case GetBox:
      case JsToNumeric: return value_in(in_.b);
      case JsToKey: return value_in(in_.c);
      case JsPrepareNew: return "new " + value_in(in_.a);
      case GetCapture:
      case JsGetCapture: return code_.description.captures[in_.b].name;
      case NewObject:
      case JsNewObject: return "{...}";
      case LoadInteger: return std::to_string(in_.x);
      case LoadConstant: return constant(in_.x);
      default: return {};
    }
  }

 private:
  std::string constant(size_t index) const {
    Value value = code_.constants()[index];
    if (value.is_string()) return fmt::format("\"{}\"", value.as_string()->view());
    if (value.is_integer()) return std::to_string(value.as_integer());
    return value.is_number() ? fmt::format("{}", value.as_float()) : kUnknown;
  }

  std::string field() const {
    if (info(in_.opcode).x != Operand::Constant) return fmt::format("{}.{}", value_in(in_.b), value_in(in_.c));
    std::string name(code_.constants()[in_.x].as_string()->view());
    Operands operands = operands_of(in_);
    if (!operands.first && !operands.capture) return name;
    std::string holder = operands.capture ? code_.description.captures[in_.b].name : value_in(in_.b);
    return holder == "_ENV" ? name : fmt::format("{}{}{}", holder, in_.opcode == GetMethod ? ':' : '.', name);
  }

  std::string operation() const {
    const OpcodeInfo& opcode = info(in_.opcode);
    Operands operands = operands_of(in_);
    std::string first = value_in(*operands.first);
    std::string second = operands.second                 ? value_in(*operands.second)
                         : opcode.b == Operand::Constant ? constant(in_.b)
                         : opcode.x == Operand::Constant ? constant(in_.x)
                                                         : "";
    if (in_.opcode == JsIncrement || in_.opcode == JsDecrement) return first.append(symbol_of(in_.opcode));
    if (second.empty()) return fmt::format("{}{}", symbol_of(in_.opcode), first);
    std::string text = fmt::format("{} {} {}", first, symbol_of(in_.opcode), second);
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
    return reg == 0 && in_.opcode >= JsAdd && depth_ < kMaxDepth ? "this" : kUnknown;
  }

  // As the second arm of `a or b` is.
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
  Instruction in_;
  int depth_;
};

}  // namespace

Activity activity_of(Opcode opcode) {
  switch (opcode) {
    case GetIndex:
    case SetIndex:
    case JsGetIndex:
    case JsSetIndex: return Activity::Element;
    case LuaForPrepare:
    case LuaForLoop:
    case LuaIterate:
    case JsOpenIterator:
    case JsNextElement:
    case JsCloseIterator: return Activity::Loop;
    default: break;
  }
  if (info(opcode).feedback == FeedbackKind::Property) return Activity::Field;
  if (info(opcode).feedback == FeedbackKind::Call) return Activity::Call;
  return symbol_of(opcode).empty() ? Activity::Other : Activity::Operator;
}

Operands operands_of(const Instruction& instruction) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  auto if_used = [](Operand kind, uint32_t reg) { return kind == Operand::Use ? std::optional(reg) : std::nullopt; };
  switch (activity_of(instruction.opcode)) {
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
  Instruction instruction = code.at(index);
  Activity activity = activity_of(instruction.opcode);
  if (activity == Activity::Loop || activity == Activity::Other) return std::string(phrase_for(instruction));
  return '`' + printable(Speller(code, index, 0).expression()) + '`';
}

}  // namespace weft::jit
