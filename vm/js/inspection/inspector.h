// JavaScript's answers to the debugger and the profilers.
#pragma once

#include "vm/js/runtime/realm.h"
#include "vm/stack/inspection/inspector.h"

namespace weft::js {

class JsInspector final : public Inspector {
 public:
  constexpr JsInspector()
      : Inspector({.signs_in_names = "$#",
                   .globals_name = "globalThis",
                   .has_event_loop = true,
                   .hoists_names = true,
                   .nil_is_no_value = true,
                   .is_native_to_devtools = true}) {}

  // values.cpp
  std::string type_name(Thread& thread, Value value) const override;
  std::optional<Outline> outline(Thread& thread, Value value) const override;
  std::string describe(Thread& thread, Value value) const override;
  std::string quote(Thread& thread, String& string, size_t max_characters) const override;
  std::string text_of(Thread& thread, String& string) const override;
  std::optional<CellLabel> label(Thread& thread, gc::Cell& cell) const override;

  // children.cpp
  void list_children(Thread& thread, Value value, inspection::ChildList& list) const override;
  bool assign_child(Thread& thread, Value object, Value key, Value value) const override;
  Value ancestor_of(Thread& thread, Value value) const override;
  Value globals(Thread& thread) const override;
  std::vector<inspection::Child> declared_globals(Thread& thread) const override;

  // frames.cpp
  bool is_hosts_own(const Code& code) const override;
  bool is_top_level(const Code& code) const override;
  size_t offset_in_source(const Code& code) const override;
  int column_of(const Code& code, uint32_t instruction) const override;
  int column_at(const Code& code, size_t offset) const override;
  std::vector<Awaiter> awaiters(Thread& thread, size_t limit) const override;
  Box* box_of_text(Thread& thread, const Source& source, uint16_t capture) const override;
  Result<Code*> compile_lazy(Thread& thread, Code& lazy) const override;
  void complete_variables(Runtime& runtime, Frame& frame, std::vector<inspection::Variable>& variables) const override;
  Value unused_receiver(Frame& frame) const override;
  std::string_view inherited_receiver(const Code& code) const override;
  Suspending why_it_suspends(const Instruction& instruction) const override;
  std::string_view why_not_restart(const Code& code) const override;
  bool can_restart_from_parameters(Frame& frame) const override;
  std::optional<Value> stand_in_for(uint32_t parameter) const override;

  // evaluation.cpp
  Readings readings_of(std::string_view text, Use use) const override;
  Compiled compile(Thread& thread, const std::string& text, std::vector<std::string> names) const override;
  Result<std::vector<Value>> call(Thread& thread, Code& compiled, std::span<Box* const> captures,
                                  std::span<const Value> varargs) const override;
  Result<Value> wait_for(Thread& thread, Value pending) const override;
  Value provide(Thread& thread, const Source* source, std::string_view name) const override;
  std::span<const Opcode> reading_opcodes() const override;
  Thrown raise_error(Thread& thread, std::string_view message) const override;

  // console.cpp
  std::string_view family_of(Value value) const override;
  std::string describe_fully(Thread& thread, Value value) const override;
  std::pair<Value, Value> getter_and_setter(Value accessor) const override;
  Result<std::optional<Entry>> run_entry(Thread& thread, const std::string& text) const override;
  void call_tools_when_settled(Thread& thread, Value promise) const override;
  std::optional<Settlement> settlement_of(Value promise) const override;

  // catching.cpp
  Fate fate_in_script(Frame& frame, uint32_t instruction) const override;
  bool catches_errors(std::string_view builtin) const override { return builtin == "Promise"; }
  Fate fate_in_receiver(Value promise) const override;
  Thrower thrower_of(const Frame& frame) const override;
};

struct Collection;
Collection* as_map_or_set(Value value);  // Null for any other value.

}  // namespace weft::js
