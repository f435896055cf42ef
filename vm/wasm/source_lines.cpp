#include "vm/wasm/source_lines.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/support/files.h"
#include "vm/support/grants.h"
#include "vm/wasm/names.h"

namespace weft::wasm {
namespace {

std::shared_ptr<const Source> source_for(const Module& module) {
  std::string name = without_controls(!module.path.empty()  ? module.path
                                      : module.name.empty() ? "<wasm>"
                                                            : std::string(module.name));
  return std::make_shared<Source>(Source{"wasm:" + name, name, ""});
}

}  // namespace

LineTable (*read_line_table)(const Module& module) = nullptr;

// Code that is of no line, or of another file, stays on the line before.
int SourceLines::Cursor::line_at(uint32_t offset) {
  for (; !rows_.empty() && rows_.front().offset <= offset; rows_ = rows_.subspan(1))
    if (rows_.front().file == file_ && rows_.front().line != 0) line_ = rows_.front().line;
  return line_ != 0 ? line_ : static_cast<int>(offset);
}

SourceLines::SourceLines(const Module& module, bool is_for_debugger)
    : whole(source_for(module)), module_(module), is_for_debugger_(is_for_debugger) {
  if (read_line_table != nullptr && std::ranges::count(module.custom_sections, ".debug_line", &CustomSection::name) > 0)
    table_ = read_line_table(module);
  files_.resize(table_.files.size());
}

// The function's rows, from the first that has a line. Empty if DWARF does not cover it.
std::span<const LineTable::Row> SourceLines::rows_of(const FunctionDeclaration& function) const {
  auto from = [&](uint32_t offset) {
    return std::ranges::lower_bound(table_.rows, offset, {}, &LineTable::Row::offset);
  };
  auto end = from(function.end);
  return {std::find_if(from(function.begin), end, [](const LineTable::Row& row) { return row.line != 0; }), end};
}

const std::shared_ptr<const Source>& SourceLines::source_of(uint32_t file) {
  if (!files_[file]) {
    std::string path = without_controls(table_.files[file]);
    bool wants_text = is_for_debugger_ && is_granted(kGrantFiles) && is_file(path);
    files_[file] = std::make_shared<Source>(Source{'@' + path, path, wants_text ? read_file(path).value_or("") : ""});
  }
  return files_[file];
}

void SourceLines::describe_briefly(const FunctionDeclaration& function, CodeDescription& description) {
  std::span<const LineTable::Row> rows = rows_of(function);
  description.source = rows.empty() ? whole : source_of(rows.front().file);
  description.first_line = rows.empty() ? static_cast<int>(function.begin) : rows.front().line;
  description.last_line = rows.empty() ? static_cast<int>(function.end) : rows.front().line;
  for (const LineTable::Row& row : rows)
    if (row.file == rows.front().file) description.last_line = std::max(description.last_line, row.line);
}

bool SourceLines::has_line(const FunctionDeclaration& function, int line) const {
  std::span<const LineTable::Row> rows = rows_of(function);
  return std::ranges::any_of(rows,
                             [&](const LineTable::Row& row) { return row.file == rows[0].file && row.line == line; });
}

SourceLines::Cursor SourceLines::describe(const FunctionDeclaration& function, CodeDescription& description) {
  describe_briefly(function, description);
  Cursor cursor;
  cursor.rows_ = rows_of(function);
  if (cursor.rows_.empty() && is_for_debugger_) {
    std::string name = fmt::format("{}/{}", whole->display_name, description.name);
    description.source = std::make_shared<Source>(
        Source{"wasm:" + name, name, list_function(module_, function, description.name, cursor.listed_)});
    description.first_line = 1;
    description.last_line = cursor.listed_.back().line;
    cursor.rows_ = cursor.listed_;
  }
  if (!cursor.rows_.empty()) cursor.file_ = cursor.rows_.front().file, cursor.line_ = description.first_line;
  return cursor;
}

}  // namespace weft::wasm
