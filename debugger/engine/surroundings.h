// The variables of the functions around a frame's, which that function may not have captured.
//
// Under Options::keeps_scopes, the function's keepers hold them all. Otherwise a variable is still alive if the call
// that declared it has not returned, or if another closure has captured it. But each call of a function makes its own
// variables, so a match by name may belong to another call. A closure or a frame therefore counts only if it is *kin*:
// it shares a box with the stopped frame's function, or with other kin.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "debugger/engine/variables.h"

namespace weft::debugger {

struct Declaration {
  std::string name;
  const Ancestor* function = nullptr;  // Null if the whole text captures it.
  uint16_t index = 0;                  // Of its register, or of that capture.
  uint32_t begin = 0, end = UINT32_MAX;
  bool is_constant = false;
  bool is_per_turn = false;  // Declared in a loop, so each turn may have made one.
  bool is_receiver = false;  // Of the function around.

  bool is_unique() const;  // There has only ever been one such variable.
};

std::vector<Declaration> declarations_around(const Code& code);  // Innermost first, and each name once.

struct Whereabouts {
  Variable variable;  // It has no home if it is gone.
  FrameHandle frame;  // In which to use it.
  std::string why_gone = {};
};

// Finds such variables for one frame. It holds cells that the collector does not see, so it is valid only until script
// runs.
class Surroundings {
 public:
  enum class Effort : bool { Cheap, SearchHeap };

  Surroundings(Thread& running, FrameHandle frame, Effort effort);
  Whereabouts find(const Declaration& declaration);

 private:
  struct Holding {
    Function* function;
    uint16_t capture;
    Box* box() const { return function->captures()[capture]; }
  };
  using Holdings = std::unordered_multimap<std::string_view, Holding>;  // By the variable's name.
  struct Kin {
    std::set<Function*> functions;
    std::set<Box*> boxes;
  };

  void add_own(Function& function);
  void search_heap();
  const Kin& kin_in(const Ancestor& ancestor);
  std::optional<Whereabouts> find_in_frames(const Declaration& declaration);
  std::optional<Whereabouts> find_in_others(const Declaration& declaration, bool& is_doubtful);
  Whereabouts in_box(const Declaration& declaration, Box* box) const;

  Thread& running_;
  FrameHandle frame_;
  Effort effort_;
  const Code* code_;
  std::vector<Function*> own_;  // The frame's function, and its keepers.
  Holdings own_holdings_;
  bool has_searched_ = false;
  std::vector<Function*> others_;  // Every live closure of the same text.
  Holdings other_holdings_;
  std::map<const Ancestor*, Kin> kin_;
};

}  // namespace weft::debugger
