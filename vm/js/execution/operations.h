// The bodies of the operations that vm/js/instructions/operation_table.h lists. A comment on each definition lists its
// inputs.
#pragma once

#include "vm/bytecode/code.h"
#include "vm/js/instructions/operation_table.h"
#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/operations.h"

namespace weft::js {

struct Inputs {
  Value operator[](size_t index) const { return values[index]; }
  bool flag(size_t index) const { return values[index].tag() == Tag::True; }
  Object& object(size_t index) const { return *as_instance(values[index]); }
  PropertyKey name(size_t index) const { return PropertyKey::from_name(values[index].as_string()); }

  std::span<const Value> values;
  Profile& profile;  // Has the types of the first two inputs. kOverride means that the operation took its slow path.
  const Code& code;
  const Instruction* instruction;
};

using OperationBody = Result<Value> (*)(Thread& thread, const Inputs& inputs);

namespace operations {
#define WEFT_OPERATION(name, function) Result<Value> function(Thread& thread, const Inputs& inputs);
WEFT_JS_OPERATIONS(WEFT_OPERATION)
#undef WEFT_OPERATION
}  // namespace operations

}  // namespace weft::js
