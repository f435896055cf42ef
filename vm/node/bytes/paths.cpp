// The inner loop of lib/path.js.
#include <algorithm>

#include "vm/node/binding.h"

namespace weft::js::node {
namespace {

// Drops repeated separators and each ".", and each name with the ".." that follows it. The result has no separator at
// either end. At the root, a ".." that has no name to drop is dropped itself. A "/" always separates.
template <class Unit>
size_t simplify(std::basic_string_view<Unit> path, Unit separator, bool starts_at_root, Unit* result) {
  size_t length = 0;
  size_t floor = 0;  // The end of the leading ".." parts, which must stay.
  for (size_t start = 0, end = 0; start < path.size(); start = ++end) {
    while (end < path.size() && path[end] != '/' && path[end] != separator) end++;
    std::basic_string_view<Unit> name = path.substr(start, end - start);
    if (name.empty() || (name.size() == 1 && name[0] == '.')) continue;
    bool goes_up = name.size() == 2 && name[0] == '.' && name[1] == '.';
    if (goes_up && length > floor) {
      while (length > floor && result[--length] != separator) continue;
    } else if (!goes_up || !starts_at_root) {
      if (length > 0) result[length++] = separator;
      length = std::ranges::copy(name, result + length).out - result;
      if (goes_up) floor = length;
    }
  }
  return length;
}

template <class Unit>
Value simplified(Thread& thread, std::basic_string_view<Unit> path, Unit separator, bool starts_at_root) {
  std::basic_string<Unit> result(path.size() + 1, separator);
  size_t length = starts_at_root + simplify(path, separator, starts_at_root, result.data() + starts_at_root);
  return make_string(thread, std::basic_string_view<Unit>(result.data(), length));
}

// A path that starts at the root keeps one separator there.
Value simplify_path(Thread& thread, StringView path, bool is_for_windows, bool starts_at_root) {
  char separator = is_for_windows ? '\\' : '/';
  return path.is_wide() ? simplified<char16_t>(thread, path.wide(), separator, starts_at_root)
                        : simplified<char>(thread, path.narrow(), separator, starts_at_root);
}

constexpr Native kFunctions[] = {{"simplifyPath", bound<simplify_path>}};

}  // namespace

std::span<const Native> path_functions() { return kFunctions; }

}  // namespace weft::js::node
