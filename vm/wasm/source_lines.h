// The tools want a source for each function, and a line for each instruction. A function gets them in one of three
// ways:
//
// - Where DWARF covers it, it has the file that it was compiled from.
// - Otherwise, for a debugger that was there from the start, it has a listing with an instruction on each line.
// - Otherwise it has the module, and a line is an offset in that.
#pragma once

#include "vm/bytecode/code.h"
#include "vm/wasm/module.h"

namespace weft::wasm {

struct LineTable {
  struct Row {
    uint32_t offset;  // In the module.
    uint32_t file;
    int line;  // 0 where the code is of no line.
  };

  std::vector<std::string> files;
  std::vector<Row> rows;  // By offset. Each holds until the next.
};

// Reading DWARF takes LLVM, which lies above this layer. So whoever wires weft together sets this, before any runtime
// runs.
extern LineTable (*read_line_table)(const Module& module);

class SourceLines {
 public:
  // Gives the lines of one function, at offsets that never go back.
  class Cursor {
   public:
    int line_at(uint32_t offset);

   private:
    friend SourceLines;

    std::span<const LineTable::Row> rows_;
    std::vector<LineTable::Row> listed_;
    uint32_t file_ = 0;
    int line_ = 0;  // 0 if lines are offsets.
  };

  SourceLines(const Module& module, bool is_for_debugger);

  // These fill in the source, and the first and the last line. The brief one is for a function that is not translated
  // yet, and makes no listing.
  void describe_briefly(const FunctionDeclaration& function, CodeDescription& description);
  Cursor describe(const FunctionDeclaration& function, CodeDescription& description);
  // Also true for a line of another function of the same file, which the compiler has inlined.
  bool has_line(const FunctionDeclaration& function, int line) const;

  const std::shared_ptr<const Source> whole;  // The module itself, for the third way.

 private:
  std::span<const LineTable::Row> rows_of(const FunctionDeclaration& function) const;
  const std::shared_ptr<const Source>& source_of(uint32_t file);

  const Module& module_;
  const bool is_for_debugger_;
  LineTable table_;
  std::vector<std::shared_ptr<const Source>> files_;
};

// In listing.cpp. A line for each instruction, after one for the heading.
std::string list_function(const Module& module, const FunctionDeclaration& function, std::string_view name,
                          std::vector<LineTable::Row>& rows);

}  // namespace weft::wasm
