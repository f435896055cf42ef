// A proxy is laid out as a function whose state is its target and handler. Its kind says whether it can be called.
#pragma once

#include "vm/js/runtime/function.h"

namespace weft::js {

class Proxy : public Function {
 public:
  static const ObjectClass kClass;

  static Result<Proxy*> create(Thread& thread, Value target, Value handler);
  static Proxy* from(Value value) {  // Null for any other value.
    return value.is_instance() && &as_instance(value)->object_class() == &kClass
               ? static_cast<Proxy*>(as_instance(value))
               : nullptr;
  }

  Value target() { return state(0); }
  Value handler() { return state(1); }
  bool is_revoked() { return handler().is_null(); }
  void revoke(Thread& thread);
};

}  // namespace weft::js
