// Lua's answers to the debugger and the profilers.
#pragma once

#include "vm/stack/inspection/inspector.h"

namespace weft::lua {

class LuaInspector final : public Inspector {
 public:
  constexpr LuaInspector()
      : Inspector({.member_signs = ".:", .globals_name = "_G", .environment_name = "_ENV", .lists_varargs = true}) {}

  // values.cpp
  std::optional<Outline> outline(Thread& thread, Value value) const override;
  std::string describe(Thread& thread, Value value) const override;
  void list_children(Thread& thread, Value value, inspection::ChildList& list) const override;
  Value ancestor_of(Thread& thread, Value value) const override;
  Value globals(Thread& thread) const override;
  std::optional<CellLabel> label(Thread& thread, gc::Cell& cell) const override;
  bool is_telling_name(std::string_view name) const override;

  // frames.cpp
  size_t offset_in_source(const Code& code) const override;
  void complete_variables(Runtime& runtime, Frame& frame, std::vector<inspection::Variable>& variables) const override;
  Readings readings_of(std::string_view text, Use use) const override;
  Compiled compile(Thread& thread, const std::string& text, std::vector<std::string> names) const override;
  std::span<const Opcode> reading_opcodes() const override;
  bool catches_errors(std::string_view builtin) const override;
  Thrower thrower_of(const Frame& frame) const override;
  bool can_be_dropped(std::string_view builtin) const override;
};

}  // namespace weft::lua
