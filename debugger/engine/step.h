// One step, from its request to its stop. It sets traps only in the function that it is in, and in the callers once
// that function is about to leave. So whatever it steps over runs at full speed.
#pragma once

#include <map>
#include <set>

#include "debugger/engine/frames.h"
#include "vm/bytecode/traps.h"

namespace weft::debugger {

class Step {
 public:
  enum class Kind : uint8_t { Into, Over, Out, Pause };  // The last stops at any instruction.

  struct Manner {
    bool stops_within_lines = false;
    int first_line = 0;                           // In the starting function, the step does not stop before this line.
    bool wants_line = false;                      // Nor does it stop after that line.
    std::vector<std::string> skipped_files = {};  // A pattern does not count if the step begins in such a file.
  };

  struct Return {
    uint32_t call;                  // The instruction that has just ended.
    std::vector<uint32_t> results;  // Its registers.
  };

  // With no frame it stops at the next statement that runs anywhere.
  Step(Kind kind, Manner manner, Thread& thread, std::optional<Frame> frame);

  // At a trap, the debugger calls these three in order. The first two find reasons to stop, and `go_on` comes just
  // before the instruction runs.
  std::optional<Return> find_return(Thread& thread, Frame& frame) const;
  bool has_arrived(Thread& thread, Frame& frame);
  void go_on(Thread& thread, Frame& frame);
  void on_poll(Thread& thread);
  void on_throw(Thread& thread);
  void on_switch(Thread& thread);

  bool wants_every_poll() const { return kind_ == Kind::Into; }
  void add_traps(Code& code, Traps& traps) const;
  std::vector<Code*> codes() const;
  void visit_roots(gc::RootVisitor& visitor) const;

  std::set<Code*> changed;  // The functions whose traps must be set again.

 private:
  enum class Reach : uint8_t { Exits, Statements, Everything };  // Each includes those before it.
  struct Armed {
    Reach reach = Reach::Exits;
    std::set<uint32_t> statements;
  };

  bool skips(const Code& code) const;
  void follow(Thread& thread, const Frame& frame);
  void arm(Code& code, Reach reach);
  void arm_callers();
  bool is_resuming(Frame& frame, uint32_t index) const;

  Kind kind_;
  Manner manner_;
  FrameHandle frame_;
  Value awaited_;                            // The object that holds the frame, while that is suspended.
  std::map<const void*, uint32_t> callers_;  // By frame address: the call that each caller is waiting in.
  std::map<Code*, Armed> armed_;
};

}  // namespace weft::debugger
