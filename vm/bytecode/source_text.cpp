#include "vm/bytecode/source_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include "vm/support/utf8.h"

namespace weft {
namespace {

constexpr size_t kMaxPrintedLength = 120;

bool is_letter_like(char byte) { return byte == '\n' || byte == '\r' || byte == '\t' || (byte >= ' ' && byte <= '~'); }

}  // namespace

bool has_extension(std::string_view path, std::string_view extension) {
  auto to_lower = [](char byte) { return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte; };
  return path.size() >= extension.size() &&
         std::ranges::equal(path.substr(path.size() - extension.size()), extension, {}, to_lower);
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

// Without a mark, UTF-16 shows by the zero beside each of the first two characters.
std::string_view encoding_complaint(std::string_view text) {
  using namespace std::string_view_literals;
  if (text.starts_with("\xff\xfe\0\0"sv) || text.starts_with("\0\0\xfe\xff"sv))
    return "it is saved as UTF-32; save it as UTF-8";
  auto alternates = [&](size_t letter, size_t zero) {
    return text.size() >= 4 && is_letter_like(text[letter]) && is_letter_like(text[letter + 2]) && text[zero] == 0 &&
           text[zero + 2] == 0;
  };
  bool is_utf16 = text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") || alternates(0, 1) || alternates(1, 0);
  return is_utf16 ? "it is saved as UTF-16; save it as UTF-8" : "";
}

std::string_view indented_line_of_text(std::string_view text, int line) {
  if (line < 1) return {};
  for (int number = 1; number < line; number++) {
    size_t end = text.find_first_of("\r\n");
    if (end == std::string_view::npos) return {};
    std::string_view ending = text.substr(end, 2);
    text.remove_prefix(end + (ending == "\r\n" || ending == "\n\r" ? 2 : 1));
  }
  return text.substr(0, text.find_first_of("\r\n"));
}

std::string_view line_of_text(std::string_view text, int line) {
  text = indented_line_of_text(text, line);
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

std::string printable(std::string_view text) {
  size_t length = std::min(text.size(), kMaxPrintedLength);
  while (length > 0 && length < text.size() && is_continuation_byte(text[length])) length--;  // Whole UTF-8 sequences.
  std::string shown;
  for (char byte : text.substr(0, length)) {
    auto code = static_cast<uint8_t>(byte == '\t' ? ' ' : byte);
    shown += code < ' ' || code == 0x7f ? fmt::format("\\x{:02x}", code) : std::string(1, static_cast<char>(code));
  }
  return length < text.size() ? shown + " ..." : shown;
}

}  // namespace weft
