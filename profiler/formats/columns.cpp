#include "profiler/formats/columns.h"

#include <algorithm>
#include <cstdlib>

#include "vm/support/files.h"
#include "vm/support/utf8.h"

namespace weft::profiler {
namespace {

bool begins_character(char byte) { return !is_continuation_byte(byte); }

size_t width_for(const Output& output) {
  constexpr size_t kDefaultWidth = 120, kLeastWidth = 60;
  const char* columns = std::getenv("COLUMNS");
  int width = output.terminal_width() > 0 ? output.terminal_width() : columns != nullptr ? std::atoi(columns) : 0;
  return width > 0 ? std::max<size_t>(width, kLeastWidth) : kDefaultWidth;
}

}  // namespace

size_t width_of(std::string_view text) { return std::ranges::count_if(text, begins_character); }

std::string fitted(std::string_view text, size_t width) {
  if (width_of(text) <= width) return std::string(text).append(width - width_of(text), ' ');
  for (size_t excess = width_of(text) - width + 2; excess > 0 || !begins_character(text[0]); text.remove_prefix(1)) {
    if (begins_character(text[0])) excess--;
  }
  return ".." + std::string(text);
}

Page::Page(Output& output) : width(width_for(output)), is_file(output.path().ends_with(".txt")), output_(output) {}

void Page::line(std::string_view text) { output_.print("{}\n", text.substr(0, text.find_last_not_of(' ') + 1)); }

std::string Page::shortened(const std::string& place) const {
  std::string folder = current_directory() + '/';
  return !is_file && folder.size() > 2 && place.starts_with(folder) ? place.substr(folder.size()) : place;
}

void Page::share_room(size_t taken, size_t& name_width, size_t& place_width) const {
  constexpr size_t kLeastColumn = 4;
  size_t room = std::max(width - std::min(width, taken), 2 * kLeastColumn);
  if (is_file || name_width + place_width <= room) return;
  name_width = std::min(name_width, std::max(room / 2, room - std::min(room, place_width)));
  place_width = room - name_width;
}

}  // namespace weft::profiler
