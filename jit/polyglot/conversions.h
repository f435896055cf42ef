// Converts values between the languages, in the graph. This mirrors vm/js/crossing/values.h, and most of it folds away
// once the types are known.
#pragma once

#include "jit/graph/builder.h"

namespace weft::jit {

// Each may emit guards, so call Builder::guess_from_here first.
Node* to_lua(Builder& builder, Node* value);
Node* to_javascript(Builder& builder, Node* value);

// For a site's first compilation. It exits at a float that is a whole number, so that a chain of float operations never
// waits for that test.
Node* to_lua_keeping_floats(Builder& builder, Node* value);

}  // namespace weft::jit
