#include "cli/compare/reference.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/bytecode/source_text.h"
#include "vm/support/utf8.h"

namespace weft::cli {
namespace {

constexpr const char* kStreamNames[] = {"standard output", "standard error"};
constexpr size_t kContextBytes = 40, kMaxNumbersListed = 8;

// Removes the first line from the text, and returns it. It is empty only at the end.
std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

// For as long as `visit` returns true.
template <class Visit>
void for_each_differing_line(std::string_view expected, std::string_view actual, Visit visit) {
  for (size_t number = 1; !expected.empty() || !actual.empty(); number++) {
    std::string_view left = take_line(expected), right = take_line(actual);
    if (left != right && !visit(number, left, right)) return;
  }
}

// A long line is shown from a little before the place where it departs from the other.
std::string show(std::string_view line, std::string_view other) {
  if (line.empty()) return "(no such line)";
  size_t same = std::ranges::mismatch(line, other).in1 - line.begin();
  size_t begin = same > 2 * kContextBytes ? same - kContextBytes : 0;
  while (begin > 0 && is_continuation_byte(line[begin])) begin--;
  bool is_ended = line.ends_with('\n');
  return fmt::format("{}{}{}", begin > 0 ? "... " : "", printable(line.substr(begin, line.size() - is_ended - begin)),
                     !is_ended && same == line.size() ? " (with no line break)" : "");
}

void add_differing_lines(std::set<size_t>& numbers, std::string_view expected, std::string_view actual) {
  for_each_differing_line(expected, actual, [&](size_t number, auto, auto) {
    numbers.insert(number);
    return true;
  });
}

std::optional<Difference> first_differing_line(std::string_view expected, std::string_view actual,
                                               const std::set<size_t>& unsteady, std::string_view name) {
  std::optional<Difference> found;
  for_each_differing_line(expected, actual, [&](size_t number, auto ours, auto theirs) {
    if (unsteady.contains(number)) return true;
    found = {fmt::format("line {} of {}", number, name), show(ours, theirs), show(theirs, ours)};
    return false;
  });
  return found;
}

std::string title_of(const WrittenFile& file) { return "the file " + printable(file.name); }

std::string list_lines(const std::set<size_t>& numbers) {
  std::string text = numbers.size() == 1 ? "line" : "lines";
  size_t listed = 0;
  for (size_t number : numbers) {
    if (listed == kMaxNumbersListed) return fmt::format("{} and {} more", text, numbers.size() - listed);
    text += fmt::format("{} {}", listed++ == 0 ? "" : ",", number);
  }
  return text;
}

}  // namespace

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) lines.push_back(take_line(text));
  return lines;
}

void Reference::add(const Run& run) {
  is_status_unsteady_ |= run.status != first_.status;
  for (size_t stream = 0; stream < run.streams.size(); stream++)
    add_differing_lines(unsteady_lines_[stream], first_.streams[stream], run.streams[stream]);
  add_files(run);
}

void Reference::add_files(const Run& run) {
  std::vector<const WrittenFile*> pairs = pair_files(first_.files, run.files);
  may_write_more_files_ |= pairs.size() > first_.files.size();
  for (size_t index = 0; index < first_.files.size(); index++) {
    UnsteadyFile& unsteady = unsteady_files_[index];
    unsteady.may_be_missing |= pairs[index] == nullptr;
    if (pairs[index] == nullptr) continue;
    unsteady.may_be_renamed |= pairs[index]->name != first_.files[index].name;
    add_differing_lines(unsteady.lines, first_.files[index].content, pairs[index]->content);
  }
}

std::optional<Difference> Reference::first_difference_in_files(const Run& run) const {
  constexpr const char* kPlace = "which files are written";
  constexpr const char* kNone = "(no such file)";
  std::vector<const WrittenFile*> pairs = pair_files(first_.files, run.files);
  for (size_t index = 0; index < first_.files.size(); index++) {
    const WrittenFile &ours = first_.files[index], *theirs = pairs[index];
    const UnsteadyFile& unsteady = unsteady_files_[index];
    if (unsteady.may_be_missing) continue;
    if (theirs == nullptr || (theirs->name != ours.name && !unsteady.may_be_renamed))
      return Difference{kPlace, printable(ours.name), theirs != nullptr ? printable(theirs->name) : kNone};
    if (auto found = first_differing_line(ours.content, theirs->content, unsteady.lines, title_of(ours))) return found;
  }
  if (may_write_more_files_ || pairs.size() == first_.files.size()) return std::nullopt;
  return Difference{kPlace, kNone, printable(pairs[first_.files.size()]->name)};
}

std::optional<Difference> Reference::first_difference(const Run& run) const {
  std::optional<Difference> found;
  for (size_t stream = 0; stream < run.streams.size() && !found; stream++)
    found = first_differing_line(first_.streams[stream], run.streams[stream], unsteady_lines_[stream],
                                 kStreamNames[stream]);
  if (!found) found = first_difference_in_files(run);
  if (found || is_status_unsteady_ || run.status == first_.status) return found;
  return Difference{"the exit status", std::to_string(first_.status), std::to_string(run.status)};
}

std::vector<std::string> Reference::unsteady_places() const {
  std::vector<std::string> places;
  for (size_t stream = 0; stream < unsteady_lines_.size(); stream++) {
    if (!unsteady_lines_[stream].empty())
      places.push_back(fmt::format("{} of {}", list_lines(unsteady_lines_[stream]), kStreamNames[stream]));
  }
  if (is_status_unsteady_) places.emplace_back("the exit status");
  if (may_write_more_files_) places.emplace_back("any file that the first run did not write");
  for (size_t index = 0; index < first_.files.size(); index++) {
    const UnsteadyFile& unsteady = unsteady_files_[index];
    std::string title = title_of(first_.files[index]);
    if (unsteady.may_be_missing) {
      places.push_back(title + ", which not every run writes");
      continue;
    }
    if (unsteady.may_be_renamed) places.push_back("the name of " + title);
    if (!unsteady.lines.empty()) places.push_back(fmt::format("{} of {}", list_lines(unsteady.lines), title));
  }
  return places;
}

std::vector<std::string> Reference::compared_files() const {
  std::vector<std::string> names;
  for (size_t index = 0; index < first_.files.size(); index++) {
    if (!unsteady_files_[index].may_be_missing) names.push_back(first_.files[index].name);
  }
  return names;
}

}  // namespace weft::cli
