// JavaScript's instructions and values in the user's terms, for --explain.
#include "jit/js/front_end.h"
#include "jit/js/operator_table.h"
#include "vm/js/instructions/operation_table.h"

namespace weft::jit {
namespace {

std::string_view phrase_for(js::Operation operation) {
  switch (operation) {
    case js::Operation::ToString:
    case js::Operation::Concatenate: return "building this string";
    case js::Operation::HasProperty: return "asking for a key, as `in` and each turn of `for...in` do,";
    case js::Operation::Delete: return "`delete`";
    case js::Operation::NewRegExp: return "making this regular expression";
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
    default: return Spelling().phrase;
  }
}

}  // namespace

Spelling JsFrontEnd::spelling_of(const Instruction& instruction) const {
  switch (instruction.opcode) {
    case Opcode::JsGetIndex:
    case Opcode::JsSetIndex: return {Activity::Element};
    case Opcode::JsOpenIterator:
    case Opcode::JsNextElement:
    case Opcode::JsCloseIterator: return {Activity::Loop};
    case Opcode::JsInstanceOf: return {Activity::Operator, "instanceof"};
    case Opcode::JsToNumeric: return {.operand = instruction.b};
    case Opcode::JsToKey: return {.operand = instruction.c};
    case Opcode::JsPrepareNew: return {.symbol = "new ", .operand = instruction.a};
    case Opcode::JsNewObject:
    case Opcode::JsNewArray: return {.phrase = "this literal"};
    case Opcode::JsNewClosure: return {.phrase = "making this closure"};
    case Opcode::JsCollectVarargs: return {.phrase = "collecting the arguments"};
    case Opcode::JsCallSpread: return {.phrase = "spreading with `...`"};
    case Opcode::JsThrow: return {.phrase = "`throw`"};
    case Opcode::JsOperation: return {.phrase = phrase_for(static_cast<js::Operation>(instruction.x))};
    default: break;
  }
  if (const auto* row = find_operator(kJsArithmetic, instruction.opcode).row) {
    bool is_postfix = row->opcode == Opcode::JsIncrement || row->opcode == Opcode::JsDecrement;
    return {Activity::Operator, row->symbol, is_postfix};
  }
  if (const auto* row = find_operator(kJsComparisons, instruction.opcode).row) return {Activity::Operator, row->symbol};
  return {};
}

Vocabulary JsFrontEnd::vocabulary() const {
  return {.no_value = "undefined",
          .object = "a Lua table",
          .function = "a Lua function",
          .own_objects = type::kInstance,
          .receiver = "this"};
}

}  // namespace weft::jit
