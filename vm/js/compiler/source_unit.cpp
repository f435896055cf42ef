#include "vm/js/compiler/source_unit.h"

#include "vm/js/compiler/source_text.h"

namespace weft::js::compiler {

void SourceUnit::find_lines() const {
  line_starts_.push_back(0);
  for (const char *cursor = text.data(), *end = cursor + text.size(); cursor < end;) {
    if (static_cast<signed char>(*cursor) > '\r') {
      cursor++;
      continue;
    }
    char32_t c = read_code_point(cursor, end);
    if (is_line_terminator(c) && (c != '\r' || *cursor != '\n')) {
      line_starts_.push_back(static_cast<uint32_t>(cursor - text.data()));
    }
  }
  line_starts_.push_back(UINT32_MAX);
}

int SourceUnit::line_of(uint32_t offset) const {
  if (line_starts_.empty()) find_lines();
  if (offset < line_starts_[last_line_ - 1] || offset >= line_starts_[last_line_]) {
    last_line_ = std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin();
  }
  return static_cast<int>(last_line_);
}

SourcePosition SourceUnit::position_of(uint32_t offset) const {
  int line = line_of(offset);
  int column = 1;
  for (uint32_t i = line_starts_[line - 1]; i < offset; i++) {
    auto byte = static_cast<uint8_t>(text[i]);
    column += byte >= 0xf0 ? 2 : (byte & 0xc0) != 0x80;  // In UTF-16 code units.
  }
  return {line, column};
}

std::string_view SourceUnit::line_text(int line) const {
  if (line_starts_.empty()) find_lines();
  std::string_view rest = std::string_view(text).substr(line_starts_[line - 1]);
  return rest.substr(0, rest.find_first_of("\r\n"));
}

}  // namespace weft::js::compiler
