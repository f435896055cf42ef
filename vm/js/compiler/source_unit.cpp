#include "vm/js/compiler/source_unit.h"

#include <cstring>

#include "vm/js/compiler/source_text.h"
#include "vm/support/utf8.h"

namespace weft::js::compiler {

namespace {

constexpr uint32_t kBytesPerCheckpoint = 256;

// Whether eight bytes are all ASCII, and above the line terminators.
bool is_plain_word(const char* bytes) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return ((word | (word - kOnes * ('\r' + 1))) & kOnes * 0x80) == 0;
}

uint32_t count_code_units(std::string_view text) {
  uint32_t count = 0;
  for (uint8_t byte : text) count += byte >= 0xf0 ? 2 : !is_continuation_byte(byte);
  return count;
}

}  // namespace

size_t SourceUnit::size_in_bytes() const {
  constexpr size_t kMapNodeBytes = 32;
  return sizeof *this + text.size() + atoms.size_in_bytes() + summary_arena.size_in_bytes() +
         summaries.size() * (sizeof(FunctionSummary) + kMapNodeBytes);
}

// Blanks stand for the types, so that a function's text can be run again as JavaScript.
const std::string& SourceUnit::text_as_javascript() const {
  if (skipped_types.empty()) return text;
  if (!text_without_types_.empty()) return text_without_types_;
  text_without_types_ = text;
  for (auto [begin, end] : skipped_types) {
    for (uint32_t at = begin; at < end; at++)
      if (text[at] != '\n' && text[at] != '\r') text_without_types_[at] = ' ';
  }
  // No line break may come before `=>`, so the closing parenthesis moves to the end of a return type.
  for (auto [begin, end] : skipped_types) {
    bool is_return_type = begin > 0 && text[begin] == ':' && text_without_types_[begin - 1] == ')';
    if (is_return_type && text.find('\n', begin) < end)
      std::swap(text_without_types_[begin - 1], text_without_types_[end - 1]);
  }
  return text_without_types_;
}

std::string_view SourceUnit::text_of(const FunctionHeader& header) const {
  // A function in the text has a parameter list, which cannot begin where the text does, unless it is an arrow's.
  bool is_body = body_parameters && header.form == Form::Plain && header.parameters_begin == 0;
  if (!is_body) return std::string_view(text_as_javascript()).substr(header.begin, header.end - header.begin);
  if (body_as_function_.empty())
    body_as_function_ = "function (" + *body_parameters + ") {\n" + text_as_javascript() + "\n}";
  return body_as_function_;
}

void SourceUnit::find_lines() const {
  line_starts_.push_back(0);
  for (const char *cursor = text.data(), *end = cursor + text.size(); cursor < end;) {
    while (end - cursor > 8 && is_plain_word(cursor)) cursor += 8;
    while (static_cast<signed char>(*cursor) > '\r') cursor++;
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

// A minified program is one line of megabytes, so columns are not counted from the start of the line.
uint32_t SourceUnit::code_units_before(uint32_t offset) const {
  std::string_view bytes = text;
  size_t checkpoint = offset / kBytesPerCheckpoint;
  while (checkpoints_.size() <= checkpoint) {
    size_t begin = (checkpoints_.size() - 1) * kBytesPerCheckpoint;
    checkpoints_.push_back(checkpoints_.back() + count_code_units(bytes.substr(begin, kBytesPerCheckpoint)));
  }
  return checkpoints_[checkpoint] +
         count_code_units(bytes.substr(checkpoint * kBytesPerCheckpoint, offset % kBytesPerCheckpoint));
}

SourcePosition SourceUnit::position_of(uint32_t offset) const {
  int line = line_of(offset);
  uint32_t start = line_starts_[line - 1];
  uint32_t before = offset - start < kBytesPerCheckpoint
                        ? count_code_units(std::string_view(text).substr(start, offset - start))
                        : code_units_before(offset) - code_units_before(start);
  return {line, static_cast<int>(before) + 1};
}

}  // namespace weft::js::compiler
