// Assembles one Code. A front end emits instructions in order and fills in the description.
#pragma once

#include <optional>
#include <vector>

#include "vm/bytecode/code.h"
#include "vm/bytecode/counting.h"

namespace weft {

class Space;

class CodeBuilder {
 public:
  CodeBuilder();

  // Returns its index.
  uint32_t emit(Instruction instruction, int line) {
    instructions_.push_back(instruction);
    lines_.push_back(line);
    return next_index() - 1;
  }
  uint32_t next_index() const { return static_cast<uint32_t>(instructions_.size()); }
  Instruction& at(uint32_t index) { return instructions_[index]; }
  int& line_at(uint32_t index) { return lines_[index]; }
  void set_target(uint32_t jump, uint32_t target) {
    at(jump).x = static_cast<int32_t>(target - jump);
    if (target == next_index()) last_site_.reset();
  }
  // The next index, as the target of a backward jump that is still to be emitted.
  uint32_t loop_head() {
    last_site_.reset();
    return next_index();
  }

  // Says that a statement starts with the next instruction. An earlier statement that emitted nothing is forgotten.
  void begin_statement(int line, StatementStart::Kind kind = StatementStart::kPlain, uint32_t offset = 0);
  // Begins a statement on the line of a loop's header, so that a debugger stops there again after the loop's body.
  void return_to_loop_header(int line, uint32_t offset = 0);
  bool starts_statement(uint32_t index) const;

  // Adds a coverage site at the next instruction. If this returns true, the caller must emit a Count next. Otherwise
  // the site shares the previous site's counter.
  [[nodiscard]] bool add_site(const CountedSite& site);

  // Identical values share an index. No collection may come between this and `finish`.
  uint32_t constant(Value value);

  // `entry` is the interpreter's. The checked build verifies the result: verifier.cpp has the rules.
  Code* finish(Space& space, Entry entry);
  static Code* make_empty(Space& space, Entry entry, CodeDescription description);  // It has no instructions.

  CodeDescription description;
  CountedText* counted_text = nullptr;  // Receives the coverage sites. Null without coverage.

 private:
  uint32_t& bucket_for(Value value);
  size_t lay_out_feedback(FeedbackLayout& layout);

  std::vector<Instruction> instructions_;
  std::vector<int> lines_;
  std::vector<Value> constants_;
  std::vector<uint32_t> buckets_;  // An open hash table of constants: each index plus one, or 0.
  std::vector<SiteCounter> sites_;
  uint32_t counter_count_ = 0;
  std::optional<uint32_t> last_site_;  // The latest site's instruction. Empty if a jump may land after it.
};

}  // namespace weft
