// What a nested function remembers of the function around it, so that a debugger can list the enclosing variables.
//
// A Code does not keep alive the Code that it was defined in, and a file's top level is freed soon after it has run. So
// an Ancestor refers to its Code while that lives. When the Code dies, `outlive` takes over the few fields it needs.
#pragma once

#include "vm/bytecode/code.h"

namespace weft {

class Ancestor {
 public:
  static void adopt_children_of(Code& parent);  // Gives each nested function its Lineage.

  explicit Ancestor(const Code& code) : code_(&code) {}
  void outlive(Code& code);

  const Code* code() const { return code_; }  // Null once it has been freed.
  const Lineage& lineage() const { return code_ ? code_->lineage : lineage_; }
  std::span<const LocalVariable> locals() const { return code_ ? code_->description.locals : locals_; }
  std::span<const Capture> captures() const { return code_ ? code_->description.captures : captures_; }
  bool has_run_once() const { return (code_ ? code_->entries : entries_) <= 1; }

 private:
  const Code* code_;
  Lineage lineage_;
  std::vector<LocalVariable> locals_;
  std::vector<Capture> captures_;
  uint32_t entries_ = 0;
};

}  // namespace weft
