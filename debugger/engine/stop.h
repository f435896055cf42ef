// The program while it is held: its frames, scopes and values, as a client sees them.
//
// Frames and references are numbers that are never used twice, so one from an earlier stop is simply unknown.
#pragma once

#include <map>

#include "debugger/engine/restart.h"
#include "debugger/engine/sources.h"
#include "debugger/engine/step.h"
#include "debugger/engine/watches.h"
#include "vm/stack/inspection/children.h"

namespace weft::debugger {

using inspection::Child;
using inspection::ChildCounts;
using inspection::Page;

struct StopCause {
  std::string_view reason;  // As the Debug Adapter Protocol has them.
  std::string text;         // An error's message.
  std::vector<int> breakpoints;
  std::optional<Value> error;
  const Language* error_language = nullptr;
  bool is_caught = false;
  std::optional<uint32_t> call;                     // The top frame's call that has just returned, if any.
  std::vector<std::pair<uint32_t, Value>> results;  // What that call returned, by register.
};

struct ShownFrame {
  int id;
  std::string name;
  SourceRef source;  // Null for a built-in.
  int line = 0, column = 0;
  std::string_view tier;
};

struct ShownValue {
  std::string name, text, type;
  int reference = 0;  // 0 if it has no children.
  ChildCounts counts;
  std::string path;  // An expression for it, if there is one.
};

struct ShownScope {
  enum Kind : uint8_t { kReturned, kError, kBlock, kFunction, kClosure, kEnclosing, kGlobals };

  Kind kind;
  int reference;
  ChildCounts counts;
};

ShownFrame show_frame(const Frame& frame);  // With no id.

class Stop {
 public:
  enum class Filter : uint8_t { All, Indexed, Named };
  static constexpr size_t kMaxChildren = 10'000;  // In one answer.

  Stop(Thread& thread, StopCause cause, int& last_id);

  std::vector<ShownFrame> frames(Thread& subject, Page page, size_t& total);
  Expected<std::vector<ShownScope>> scopes(int frame_id);
  Expected<std::vector<ShownValue>> variables(int reference, Filter filter, Page page);
  Expected<ShownValue> assign(int reference, const std::string& name, std::string_view text);
  Expected<ShownValue> evaluate(std::optional<int> frame_id, std::string_view text);
  Expected<std::vector<std::string>> complete(std::optional<int> frame_id, std::string_view text);

  // stop_changes.cpp
  Expected<ShownValue> assign_to(std::optional<int> frame_id, std::string_view target, std::string_view text);
  Expected<WatchTarget> find_target(std::optional<int> frame_id, std::string_view text);
  Expected<WatchTarget> find_target_in(int reference, const std::string& name);

  // stop_values.cpp
  Expected<const Language*> language_at(int frame_id) const;
  Expected<std::vector<Child>> values_in(int reference);
  Expected<std::vector<Value>> values_of(int frame_id, std::string_view text);
  Expected<Value> value_at(int frame_id, std::string_view path);                     // As `follow_path` finds it.
  Expected<bool> assign_value(int reference, const std::string& name, Value value);  // False if it has no such name.

  // These two choose how the program resumes.
  Expected<bool> request_step(Step::Kind kind, Step::Manner manner, Thread& subject, std::optional<int> frame_id);
  Expected<bool> request_restart(int frame_id);  // Whether it has its original arguments.

  void visit_roots(gc::RootVisitor& visitor) const;

  Thread& thread;
  StopCause cause;
  const Catcher* catcher = nullptr;  // The stop's own.
  std::optional<Step> step;
  std::optional<Restart> restart;
  bool is_evaluating = false;

 private:
  struct Reference {
    FrameHandle frame;                      // In which to evaluate what is assigned.
    std::optional<ShownScope::Kind> scope;  // Nothing if the reference is to an object.
    int depth = 0;
    Value object = {};
    std::string path = {};
  };

  Expected<FrameHandle> find_frame(std::optional<int> id) const;
  Expected<Reference> find_reference(int id) const;
  const Language& language_in(FrameHandle frame) const;
  int refer_to(Reference reference);
  ShownValue show(const Child& child, FrameHandle frame, size_t string_length, const std::string& path = {});
  std::vector<Child> children_in(const Reference& reference, Page page);
  std::vector<Child> variables_in(Frame& frame, int depth);
  std::vector<Child> variables_around(FrameHandle frame);
  bool store(const Reference& reference, const Child& child, Value value);
  Expected<std::vector<Value>> run(FrameHandle frame, std::string_view text);

  int& last_id_;
  std::vector<FrameHandle> awaiters_;  // As they were at the stop: what the client evaluates may run jobs of its own.
  std::map<int, FrameHandle> frames_;
  std::map<int, Reference> references_;
};

}  // namespace weft::debugger
