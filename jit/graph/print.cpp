// The graph's text form, for --dump=graph and for the tests of passes, which read it back.
//
//   v7: integer = CheckType<integer> v5 [@3 function=v1 r0=v5] guess
//
// That is the node's number and type, its operation and payload, its inputs, the frames that an exit rebuilds
// (innermost first, each with its instruction), and what the exit teaches. Addresses are in hexadecimal.
#include "jit/graph/print.h"

#include <fmt/core.h>

#include "jit/graph/simplify.h"

namespace weft::jit {
namespace {

uint64_t bits_of(const void* address) { return reinterpret_cast<uint64_t>(address); }

void append_item(std::string& list, std::string_view item, char separator = ',') {
  if (!list.empty()) list += separator;
  list += item;
}

std::string print_payload(std::monostate) { return ""; }
std::string print_payload(Bits bits) { return fmt::format("{:x}", bits.value); }
std::string print_payload(StackSlot slot) { return std::to_string(slot.index); }
std::string print_payload(Wanted wanted) { return print_type(wanted.type); }
std::string print_payload(const Helper* helper) { return helper->name; }
std::string print_payload(Capacity capacity) { return std::to_string(capacity.slots); }
std::string print_payload(PollKind kind) {
  return kind.charges_turns ? "charges_turns" : kind.is_at_entry ? "at_entry" : "";
}
std::string print_payload(CallKind kind) { return kind.is_tail ? "tail" : ""; }
std::string print_payload(SlowInstruction instruction) { return info(instruction.opcode).name; }

std::string print_payload(PrimitiveUse use) {
  return fmt::format("{},variant={}{}", use.primitive->name, use.variant, use.may_fault ? ",may_fault" : "");
}

std::string print_payload(const TagTable* table) {
  std::string text;
  for (size_t tag = 0; tag < kTagLimit; tag++) {
    if (table->bits[tag] != 0)
      append_item(text, fmt::format("{}={:x}", print_type(tag_bit(static_cast<Tag>(tag))), table->bits[tag]));
  }
  return text;
}

std::string print_payload(FieldAccess access) {
  return access.offset == 0 ? access.field->name : fmt::format("{},offset={}", access.field->name, access.offset);
}

std::string print_payload(SlotAccess access) {
  std::string text = fmt::format("{},offset={}", access.family->name, access.offset);
  return access.name == nullptr ? text : fmt::format("{},name={:x}", text, bits_of(access.name));
}

std::string print_payload(RawType raw) {
  const char* form = raw.form == RawType::kFloat ? "float" : raw.form == RawType::kSigned ? "signed" : "unsigned";
  return fmt::format("{},bytes={}", form, raw.bytes);
}

std::string print_payload(ObjectLayout layout) {
  return fmt::format("shape={:x},slots={}", bits_of(layout.shape), layout.inline_capacity);
}

std::string print_payload(CellLayout layout) {
  return fmt::format("kind={},bytes={}", static_cast<int>(layout.kind), layout.bytes);
}

std::string print_payload(ClosureLayout layout) {
  return fmt::format("code={:x},kind={}", bits_of(layout.code), layout.function_kind);
}

std::string print_payload(const Cases* cases) {
  std::string text;
  for (int64_t value : *cases) append_item(text, std::to_string(value));
  return text;
}

std::string print_use(const Node* node) {
  if (node == nullptr) return "home";
  if (!node->is_constant()) return fmt::format("v{}", node->id);
  uint64_t bits = node->bits().value;
  if (node->type == type::kInteger) return std::to_string(node->integer());
  if (node->type == type::kFloat) return fmt::format("{:#}", std::bit_cast<double>(bits));
  bool is_named_by_type = bits == 0 && !is_machine(node->type);
  return is_named_by_type ? print_type(node->type) : fmt::format("{}:{:x}", print_type(node->type), bits);
}

std::string print_frame(const FrameState& frame) {
  std::string text = fmt::format(" [@{} function={}", frame.instruction, print_use(frame.function));
  for (const FrameState::Register& live : frame.registers)
    text += fmt::format(" r{}={}", live.index, print_use(live.value));
  for (const Node* value : frame.varargs) text += " vararg=" + print_use(value);
  return text + "]";
}

const char* print_reason(ExitReason::Kind kind) {
  switch (kind) {
    case ExitReason::kFeedback: return "";
    case ExitReason::kUnreached: return " unreached";
    case ExitReason::kGuess: return " guess";
    case ExitReason::kPlanned: return " planned";
  }
}

}  // namespace

std::string print_type(Type type) {
  std::string text;
  for (auto [part, name] : type::kNames) {
    if (!is_subset(part, type)) continue;
    append_item(text, name, '|');
    type &= ~part;
  }
  return text.empty() ? "none" : text;
}

std::string print(const Node& node) {
  bool has_result = node.type != type::kNone || has_type_of_inputs(node.op);
  std::string text = has_result ? fmt::format("v{}: {} = ", node.id, print_type(node.type)) : "";
  text += node.info().name;
  std::string payload = std::visit([](auto each) { return print_payload(each); }, node.payload);
  if (!payload.empty()) text += '<' + payload + '>';
  for (const Node* input : node.inputs) text += " " + print_use(input);
  if (node.old_type != type::kAny) text += " over=" + print_type(node.old_type);
  if (node.is_young) text += " young";
  for (const FrameState* frame = node.state; frame != nullptr; frame = frame->caller) text += print_frame(*frame);
  for (const VirtualCell& cell : node.virtual_cells) {
    text += fmt::format(" {{v{}:", cell.allocation->id);
    for (const Node* field : cell.fields) text += " " + print_use(field);
    text += "}";
  }
  return node.state != nullptr ? text + print_reason(node.reason.kind) : text;
}

std::string print(const Graph& graph) {
  std::string text = fmt::format("graph {}\n", graph.name);
  for (const Block* block : graph.blocks) {
    text += fmt::format("b{}{}:", block->index, block->is_loop_header() ? " loop" : "");
    for (const Block* predecessor : block->predecessors) text += fmt::format(" <-b{}", predecessor->index);
    for (const Node* phi : block->phis) text += "\n  " + print(*phi);
    for (const Node* node : block->nodes) text += "\n  " + print(*node);
    for (const Block* successor : block->successors) text += fmt::format(" ->b{}", successor->index);
    text += "\n";
  }
  return text;
}

}  // namespace weft::jit
