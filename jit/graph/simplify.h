// Local rewriting, used both while the graph is built and whenever a pass has learnt more.
#pragma once

#include "jit/graph/graph.h"

namespace weft::jit {

Type infer_type(const Node& node);  // From its inputs' types, for the operations whose type depends on them.

// An existing node or a constant with the same value, or null. A guard that must hold becomes the constant true.
Node* simplify(Graph& graph, Node& node);

}  // namespace weft::jit
