// Assembles one Code. A front end emits instructions in order and fills in the description.
#pragma once

#include <map>
#include <vector>

#include "vm/bytecode/code.h"

namespace weft {

class Space;

class CodeBuilder {
 public:
  uint32_t emit(Instruction instruction, int line);  // Returns its index.
  uint32_t next_index() const { return static_cast<uint32_t>(instructions_.size()); }
  Instruction& at(uint32_t index) { return instructions_[index]; }
  int& line_at(uint32_t index) { return lines_[index]; }
  void set_target(uint32_t jump, uint32_t target) { at(jump).x = static_cast<int32_t>(target - jump); }

  // Identical values share an index. No collection may come between this and `finish`.
  uint32_t constant(Value value);

  // The last instruction must not fall through. `entry` is the interpreter's.
  Code* finish(Space& space, Entry entry);

  CodeDescription description;

 private:
  std::vector<Instruction> instructions_;
  std::vector<int> lines_;
  std::vector<Value> constants_;
  std::map<std::pair<Tag, uint64_t>, uint32_t> constant_indices_;
};

}  // namespace weft
