// Which variables of a program are needed, until when, and when each is next wanted in a register.
#pragma once

#include "jit/quick/program.h"

namespace weft::jit::quick {

class Lifetimes {
 public:
  // Turns the instructions that nothing needs into Nothing.
  explicit Lifetimes(Program& program);

  bool is_needed(Id id) const { return lives_[id].is_needed; }
  uint32_t end_of(Id id) const { return lives_[id].end; }
  void keep_for_ever(Id id) { lives_[id].end = kNever; }
  Id parameter_fed_by(Id id) const { return lives_[id].feeds; }
  // The first use at or after `now`, which must not decrease from call to call. Uses in rare blocks and frame states do
  // not count, since a stack slot will do for them.
  uint32_t next_use(Id id, uint32_t now);
  // The variables that a dead end uses but does not define. A jump to the dead end counts as a use of each.
  std::span<const Id> inputs_of(uint32_t dead_end) const {
    return std::span(outer_ids_).subspan(outer_[dead_end].first, outer_[dead_end].count);
  }

 private:
  struct Life {
    bool is_needed = false;
    uint32_t end = 0;
    uint32_t wanted_until = 0;            // By the next turn of a loop.
    uint32_t next_use = 0, last_use = 0;  // In `uses_`.
    Id feeds = kNoId;
  };
  struct Use {
    uint32_t position, next;
  };

  template <class Visit>
  void for_each_input(const Instruction& instruction, Visit visit) const;
  void remove_dead_code();
  void nest_loops();
  void find_uses();
  void note_use(Id id, uint32_t position, bool wants_register);

  Program& program_;
  std::vector<Life> lives_;
  std::vector<Use> uses_{{kNever, 0}};
  std::vector<const Block*> open_loops_;  // Outermost first.
  std::vector<Range> outer_;
  std::vector<Id> outer_ids_;
};

}  // namespace weft::jit::quick
