// The graph's text form, for --dump=graph.
#include <fmt/core.h>

#include "jit/graph/graph.h"
#include "jit/graph/memory.h"

namespace weft::jit {
namespace {

std::string print_type(Type type) {
  constexpr std::pair<Type, const char*> kNames[] = {{type::kAny, "any"},
                                                     {type::kAny & ~type::kNil, "present"},
                                                     {type::kBoolean, "boolean"},
                                                     {type::kNil, "nil"},
                                                     {type::kFalse, "false"},
                                                     {type::kTrue, "true"},
                                                     {type::kInteger, "integer"},
                                                     {type::kFloat, "float"},
                                                     {type::kPointer, "pointer"},
                                                     {type::kString, "string"},
                                                     {type::kObject, "object"},
                                                     {type::kFunction, "function"},
                                                     {type::kUserdata, "userdata"},
                                                     {type::kThread, "thread"},
                                                     {type::kBox, "box"},
                                                     {type::kUndefined, "undefined"},
                                                     {type::kNull, "null"},
                                                     {type::kJsObject, "js_object"},
                                                     {type::kSymbol, "symbol"},
                                                     {type::kBigInt, "bigint"},
                                                     {type::kNewTarget, "new_target"},
                                                     {type::kAbsent, "absent"}};
  std::string text;
  for (auto [part, name] : kNames) {
    if (!is_subset(part, type)) continue;
    text += text.empty() ? name : fmt::format("|{}", name);
    type &= ~part;
  }
  return text;
}

std::string print_use(const Node* node) {
  if (node == nullptr) return "home";
  if (!node->is_constant()) return fmt::format("v{}", node->id);
  Value value = node->constant();
  if (value.is_integer()) return fmt::format("{}", value.as_integer());
  if (value.is_float()) return fmt::format("{:#}", value.as_float());
  return value.payload() == 0 ? print_type(node->type)
                              : fmt::format("{}:{:x}", print_type(node->type), value.payload());
}

std::string print_detail(const Node& node) {
  switch (node.op) {
    case Op::Load:
    case Op::LoadImmutable:
    case Op::Store: return fmt::format(" .{}", node.pointer_as<Field>()->name);
    case Op::PureHelper:
    case Op::CallHelper: return fmt::format(" {}", node.pointer_as<Helper>()->name);
    case Op::HasType: return " " + print_type(static_cast<Type>(node.number));
    case Op::Address:
    case Op::ArgumentAddress:
    case Op::LoadSlot:
    case Op::StoreSlot: return fmt::format(" +{}", node.number);
    default: return "";
  }
}

std::string print_node(const Node& node) {
  std::string text = node.type != 0 ? fmt::format("  v{}: {} = ", node.id, print_type(node.type)) : "  ";
  text += name_of(node.op) + print_detail(node);
  for (const Node* input : node.inputs) text += " " + print_use(input);
  if (node.is_young) text += " young";
  for (const FrameState* frame = node.state; frame != nullptr; frame = frame->caller) {
    text += fmt::format(" [@{}", frame->instruction);
    for (const FrameState::Register& live : frame->registers)
      text += fmt::format(" r{}={}", live.index, print_use(live.value));
    text += "]";
  }
  for (const VirtualCell& cell : node.virtual_cells) {
    text += fmt::format(" {{v{}:", cell.allocation->id);
    for (const Node* field : cell.fields) text += " " + print_use(field);
    text += "}";
  }
  return text;
}

}  // namespace

std::string print(const Graph& graph) {
  std::string text = fmt::format("graph {}\n", graph.name);
  for (const Block* block : graph.blocks) {
    text += fmt::format("b{}{}:", block->index, block->is_loop_header() ? " loop" : "");
    for (const Block* predecessor : block->predecessors) text += fmt::format(" <-b{}", predecessor->index);
    for (const Node* phi : block->phis) text += "\n" + print_node(*phi);
    for (const Node* node : block->nodes) text += "\n" + print_node(*node);
    for (const Block* successor : block->successors) text += fmt::format(" ->b{}", successor->index);
    text += "\n";
  }
  return text;
}

}  // namespace weft::jit
