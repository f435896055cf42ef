// A source text, with what the first pass over it has learned.
//
// That pass checks everything, but drops each function's tree as soon as the function ends, and keeps a summary. When a
// function is first called it is parsed again, and the summaries let that pass step over the functions inside it. So no
// byte is parsed more than twice, and no tree is larger than one function.
#pragma once

#include <optional>
#include <unordered_map>

#include "vm/bytecode/code.h"
#include "vm/bytecode/counting.h"
#include "vm/js/compiler/function_header.h"

namespace weft::js {
class Object;
}

namespace weft::js::compiler {

struct FunctionSummary {
  FunctionHeader header;
  std::span<Atom*> free_names;
};

struct SourcePosition {
  int line, column;  // From 1.
};

struct SourceUnit : Source {
  int line_of(uint32_t offset) const;
  SourcePosition position_of(uint32_t offset) const;
  size_t size_in_bytes() const;
  std::string_view text_of(const FunctionHeader& header) const;  // As `toString` gives it.

  bool is_module = false;
  bool is_typescript = false;
  std::vector<std::pair<uint32_t, uint32_t>> skipped_types;  // The start and end offset of each type.
  js::Object* fixed_globals = nullptr;                       // For a script of the host: see host_script.h.
  bool keeps_scopes = false;
  CountedText* counted = nullptr;              // Null unless it is covered.
  std::optional<std::string> body_parameters;  // If the whole text is the body of a function.
  Atoms atoms;
  SyntaxArena summary_arena;
  std::unordered_map<uint32_t, FunctionSummary> summaries;  // By where the parameters begin.
  gc::Charge charge;

 private:
  const std::string& text_as_javascript() const;
  void find_lines() const;
  uint32_t code_units_before(uint32_t offset) const;

  mutable std::string body_as_function_, text_without_types_;
  mutable std::vector<uint32_t> line_starts_;
  mutable std::vector<uint32_t> checkpoints_{0};  // The UTF-16 offsets at regular intervals of bytes.
  mutable size_t last_line_ = 1;                  // The last answer, since the next query is usually close to it.
};

}  // namespace weft::js::compiler
