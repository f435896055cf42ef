// Each builds the whole of a call instruction whose one target is a function of the other language.
#pragma once

#include "jit/graph/builder.h"

namespace weft::jit {

void build_call_to_javascript(Builder& builder, Code& target);
void build_call_to_lua(Builder& builder, Code& target);

// These build the current instruction if it reads or writes the other language's objects, and say whether they did.
bool build_access_from_lua(Builder& builder);
bool build_access_from_javascript(Builder& builder);

}  // namespace weft::jit
