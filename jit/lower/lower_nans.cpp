// A slot cannot hold every NaN: see vm/object/packing.h. But arithmetic on floats that it can hold gives only such
// floats. So a float is made storable where it enters a computation that ends in a store, and most never need that,
// because they come from slots themselves.
#include <cmath>
#include <limits>

#include "jit/lower/lowering.h"

namespace weft::jit {
namespace {

// The inputs whose NaNs may come out of the node. Nothing if it has NaNs from elsewhere.
std::optional<std::span<Node* const>> nan_sources(const Node& node) {
  std::span<Node* const> inputs = node.inputs;
  switch (node.op) {
    case Op::LoadSlot: return inputs.first(0);
    case Op::Select: return inputs.subspan(1);
    case Op::Cast: {
      bool keeps_a_float = inputs[0]->is(type::kNumber) && inputs[0]->may_be(type::kFloat);
      return keeps_a_float ? std::optional(inputs) : std::nullopt;
    }
    case Op::CheckType: {
      bool has_numbers_only = inputs[0]->is(type::kNumber) || unchecked(inputs[0])->op == Op::LoadSlot;
      return has_numbers_only ? std::optional(inputs) : std::nullopt;
    }
    case Op::Phi:
    case Op::ToFloat:
    case Op::Narrow:
    case Op::FloatAdd:
    case Op::FloatSubtract:
    case Op::FloatMultiply:
    case Op::FloatDivide:
    case Op::FloatNegate:
    case Op::FloatAbsolute:
    case Op::FloatFloor:
    case Op::FloatCeiling:
    case Op::FloatSquareRoot: return inputs;
    default: return std::nullopt;
  }
}

bool is_nan_constant(const Node& node) {
  return node.is_constant() && node.type == type::kFloat && std::isnan(node.constant().as_float());
}

}  // namespace

void Lowering::find_storable_floats() {
  std::vector<const Node*> wanted;
  for (const Block* block : graph_.blocks) {
    for (const Node* node : block->nodes) {
      bool stores = node->op == Op::StoreSlot || node->op == Op::NewBox;
      if (stores && node->inputs.back()->is(type::kNumber)) wanted.push_back(node->inputs.back());
    }
  }
  // A float that starts as a constant NaN cannot be mended on its way, so then each store tests its own.
  std::vector<bool> is_reached(graph_.node_count());
  std::vector<const Node*> entries;
  while (!wanted.empty()) {
    const Node& node = *wanted.back();
    wanted.pop_back();
    if (is_reached[node.id] || !node.may_be(type::kFloat)) continue;
    is_reached[node.id] = true;
    if (is_nan_constant(node) && (node.bits().value & packing::kBitsClearedInNan) != 0) return;
    if (node.is_constant() || is_packed(&node)) continue;
    if (auto sources = nan_sources(node))
      wanted.insert(wanted.end(), sources->begin(), sources->end());
    else
      entries.push_back(&node);
  }
  is_storable_ = std::move(is_reached);
  for (const Node* entry : entries) is_made_storable_[entry->id] = true;
}

llvm::Value* Lowering::storable(llvm::Value* number) {
  constexpr auto kQuietNan = std::bit_cast<uint64_t>(std::numeric_limits<double>::quiet_NaN());
  auto mend = [&] {
    llvm::Value* bits = ir_.CreateOr(ir_.CreateBitCast(number, i64_), kQuietNan);
    return ir_.CreateBitCast(opaque(ir_.CreateAnd(bits, ~packing::kBitsClearedInNan)), double_);
  };
  return rarely(ir_.CreateFCmpUNO(number, number), mend, number);
}

Lowering::Lowered Lowering::made_storable(const Node& node, Lowered value) {
  if (node.type == type::kFloat) return {nullptr, storable(float_of(&node))};
  llvm::Value* payload = word_of(&node);
  auto mend = [&] { return ir_.CreateBitCast(storable(float_of(&node)), i64_); };
  llvm::Value* is_nan =
      ir_.CreateAnd(test_type(&node, type::kFloat), ir_.CreateFCmpUNO(float_of(&node), float_of(&node)));
  return {value.tag, rarely(is_nan, mend, payload)};
}

}  // namespace weft::jit
