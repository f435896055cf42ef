// Values as they cross, in the graph. This mirrors vm/js/crossing/values.h, and most of it folds away with the types.
#pragma once

#include "jit/graph/builder.h"

namespace weft::jit {

// Each may guard, so its builder must be guessing.
Node* to_lua(Builder& builder, Node* value);
Node* to_javascript(Builder& builder, Node* value);

// For a first try. It exits at a float that is whole, so that a chain of floats never waits for a test of one.
Node* to_lua_keeping_floats(Builder& builder, Node* value);

}  // namespace weft::jit
