// Local rewriting, used both while the graph is built and whenever a pass has learnt more.
#pragma once

#include "jit/graph/graph.h"

namespace weft::jit {

Type infer_type(const Node& node);  // From its operation, its payload and its inputs' types.
constexpr bool has_type_of_inputs(Op op) { return op == Op::Phi || op == Op::CheckType || op == Op::Select; }
// Gives these nodes the least types that fit their inputs, which may be each other.
void find_least_types(std::span<Node* const> nodes);

// An existing node or a constant with the same value, or null. A guard that must hold becomes the constant true.
Node* simplify(Graph& graph, Node& node);

}  // namespace weft::jit
