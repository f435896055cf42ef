// What JavaScript's instructions have in common.
#pragma once

#include "vm/js/runtime/array.h"
#include "vm/js/runtime/realm.h"
#include "vm/ops/operands.h"

namespace weft::ops {

// For an instruction that has no fast path.
struct AlwaysSlow {
  template <class Tier>
  WEFT_INLINE static Step run(Tier&) {
    return Step::Slow;
  }
};

WEFT_INLINE js::Realm& realm_of(const State& state) { return *static_cast<js::Realm*>(state.code.description.realm); }

WEFT_INLINE bool has_kind(const Value& value, CellKind kind) {
  return value.is_instance() && js::as_instance(value)->has_kind(kind);
}

WEFT_INLINE js::Function* as_js_function(const Value& value) {
  return static_cast<js::Function*>(js::as_instance(value));
}
WEFT_INLINE js::Array* as_js_array(const Value& value) { return static_cast<js::Array*>(js::as_instance(value)); }

}  // namespace weft::ops
