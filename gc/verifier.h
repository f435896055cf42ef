// Recomputes every count from the references that exist, which exposes a missing barrier at the next collection.
#pragma once

#include "gc/finalization.h"

namespace weft::gc {

// Both abort with a description of the first fault.
void verify_counts(const Arena& arena, const Counter& counter, const Finalization& finalization);
void verify_empty(const Arena& arena, const Counter& counter);

}  // namespace weft::gc
