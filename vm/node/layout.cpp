#include "vm/node/layout.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "vm/js/runtime/strings.h"

namespace weft::js::node {
namespace {

constexpr size_t kGap = 2;  // ", "
constexpr size_t kMinEntriesForColumns = 7;
constexpr size_t kMaxColumns = 15;

bool has_line_break(const std::string& text) { return text.find('\n') != std::string::npos; }

// Aims at a block that looks square, given that a character is 2.5 times as high as it is wide.
size_t column_count(std::span<const size_t> widths, size_t entry_count, size_t room) {
  size_t widest = std::ranges::max(widths), pitch = widest + kGap, total = 0;
  for (size_t width : widths) total += width + kGap;
  bool is_even = total > 5 * pitch || widest <= 6;
  if (3 * pitch >= room || !is_even) return 1;
  double slack = std::sqrt(static_cast<double>(pitch) - static_cast<double>(total) / static_cast<double>(entry_count));
  double typical = std::max(static_cast<double>(pitch) - 3 - slack, 1.0);
  auto square =
      static_cast<size_t>(std::round(std::sqrt(2.5 * typical * static_cast<double>(widths.size())) / typical));
  return std::min({square, room / pitch, kMaxColumns});
}

// False if the entries do not suit columns.
bool set_in_columns(Listing& listing, size_t indentation) {
  if (listing.entries.size() < kMinEntriesForColumns || listing.element_count == 0) return false;
  std::span elements = std::span(listing.entries).first(listing.element_count);
  std::vector<size_t> widths;
  for (const std::string& entry : elements) widths.push_back(display_width(entry));
  size_t room = std::max(listing.line_width, indentation) - indentation;
  size_t columns = std::min(column_count(widths, listing.entries.size(), room), listing.max_columns);
  if (columns <= 1) return false;

  std::vector<size_t> column_widths(columns);
  for (size_t i = 0; i < widths.size(); i++)
    column_widths[i % columns] = std::max(column_widths[i % columns], widths[i]);
  std::vector<std::string> rows((elements.size() + columns - 1) / columns);
  for (size_t i = 0; i < elements.size(); i++) {
    std::string padding(column_widths[i % columns] - widths[i], ' ');
    bool ends_row = (i + 1) % columns == 0 || i + 1 == elements.size();
    std::string& row = rows[i / columns];
    row += listing.aligns_right ? padding + elements[i] : elements[i];
    if (!ends_row) row += listing.aligns_right ? ", " : ", " + padding;
  }
  rows.insert(rows.end(), listing.entries.begin() + static_cast<ptrdiff_t>(elements.size()), listing.entries.end());
  listing.entries = std::move(rows);
  return true;
}

// Removes an escape sequence, if the text begins with one.
bool skip_escape(std::string_view& text) {
  if (!text.starts_with("\x1b[")) return false;
  auto last = std::ranges::find_if(text.substr(2), [](char byte) { return byte >= '@' && byte <= '~'; });
  text.remove_prefix(std::min(static_cast<size_t>(last - text.begin()) + 1, text.size()));
  return true;
}

// As a string's `length`, without its colours.
size_t visible_length(std::string_view text) {
  size_t length = 0;
  while (!text.empty())
    if (!skip_escape(text)) length += take_utf8(text) > 0xffff ? 2 : 1;
  return length;
}

bool fits_one_line(const Listing& listing, size_t indentation) {
  constexpr size_t kMargin = 10;
  if (has_line_break(listing.summary)) return false;
  size_t width = listing.is_packed ? 0 : indentation + listing.opening.size() + listing.summary.size() + kMargin;
  for (const std::string& entry : listing.entries) {
    if (!listing.is_packed && has_line_break(entry)) return false;
    width += visible_length(entry) + (listing.is_packed ? 1 : kGap);
    if (width > listing.line_width) return false;
  }
  return true;
}

size_t width_of(char32_t character) {
  constexpr char32_t kFirstMark = 0x300;
  if (character < kFirstMark) return character < ' ' || (character >= 0x7f && character < 0xa0) ? 0 : 1;
  auto code = static_cast<UChar32>(character);
  if ((U_GET_GC_MASK(code) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) return 0;
  int kind = u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH);
  return kind == U_EA_WIDE || kind == U_EA_FULLWIDTH || u_hasBinaryProperty(code, UCHAR_EMOJI_PRESENTATION) != 0 ? 2
                                                                                                                 : 1;
}

}  // namespace

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty())
    if (!skip_escape(text)) width += width_of(take_utf8(text));
  return width;
}

std::string indent_lines(std::string_view text, size_t indentation) {
  std::string indented;
  for (char byte : text) {
    indented += byte;
    if (byte == '\n') indented.append(indentation, ' ');
  }
  return indented;
}

std::string lay_out(Listing listing, size_t indentation) {
  if (listing.entries.empty()) return listing.opening + listing.closing;
  bool is_one_line = !set_in_columns(listing, indentation) && (listing.may_be_one_line || listing.is_packed) &&
                     fits_one_line(listing, indentation);
  std::string text = listing.opening;
  if (!listing.summary.empty()) text = listing.is_packed ? text + ' ' + listing.summary : listing.summary + ' ' + text;
  std::string margin = '\n' + std::string(indentation, ' '), separator = is_one_line ? " " : margin + "  ";
  text += listing.is_packed && text.size() == 1 ? " " : separator;
  for (const std::string& entry : listing.entries) {
    if (&entry != listing.entries.data()) text.append(",") += separator;
    text += entry;
  }
  text.append(is_one_line || listing.is_packed ? " " : margin) += listing.closing;
  return text;
}

}  // namespace weft::js::node
