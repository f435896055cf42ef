// Data breakpoints. The value is compared at each statement of the functions that could change it, so all others run
// at full speed. For a variable or a field, those are the functions that spell its name; for an element, they are all.
// A field that is stored under a computed name, or by a built-in, asks for a comparison at the next poll.
#pragma once

#include <list>

#include "debugger/engine/variables.h"
#include "vm/bytecode/traps.h"

namespace weft::debugger {

struct WatchTarget {
  Value read() const;  // For a variable in a register, the frame must still exist.
  void visit_roots(gc::RootVisitor& visitor) const;

  std::string text;  // As the user knows it.
  const Language* language = nullptr;
  Value object = {}, key = {};  // A field or an element,
  Box* box = nullptr;           // or a variable that is captured,
  FrameHandle frame = {};       // or one in a register.
  Variable variable = {};
  Code* code = nullptr;  // Of the frame that sees the variable.
};

class Watches {
 public:
  struct Verdict {
    std::vector<int> changed;
    std::string text;  // What has changed, and how.
    std::string log;
  };

  void add(Runtime& runtime, int id, WatchTarget target);
  void clear();
  bool is_empty() const { return all_.empty(); }
  bool concerns(const Code& code) const;
  void add_traps(const Code& code, Traps& traps) const;
  bool has_news() const;  // Something has changed, or may have.
  Verdict check(Thread& thread, Frame& frame);
  void visit_roots(gc::RootVisitor& visitor) const;

 private:
  struct Alarm;
  struct Entry {
    int id;
    WatchTarget target;
    Value seen;
    std::shared_ptr<Alarm> alarm = {};  // For a field.
  };

  static void set_alarm(Entry& entry);

  std::list<Entry> all_;
};

}  // namespace weft::debugger
