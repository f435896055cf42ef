// What JavaScript asks about Lua's values. vm/polyglot supplies it.
#pragma once

#include "vm/js/runtime/object.h"

namespace weft::js {

class Border {
 public:
  virtual const InternalMethods& methods() const = 0;
  virtual bool is_array(Value foreign) const = 0;
  virtual Returned call(Thread& thread, Value* call_base, uint32_t count) = 0;  // As call_foreign.
  virtual void visit_roots(gc::RootVisitor& visitor) = 0;

 protected:
  ~Border() = default;
};

}  // namespace weft::js
