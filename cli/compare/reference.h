// What a program does with the JIT off. A line on which those runs disagree, such as a time or an address, is unsteady,
// and no other run is held to it.
#pragma once

#include <set>

#include "cli/compare/runner.h"

namespace weft::cli {

struct Difference {
  std::string place;  // Such as "line 3 of standard output".
  std::string expected, actual;
};

class Reference {
 public:
  explicit Reference(Run first) : first_(std::move(first)) {}

  void add(const Run& run);  // Another with the JIT off.
  std::optional<Difference> first_difference(const Run& run) const;
  std::vector<std::string> unsteady_places() const;

 private:
  Run first_;
  std::array<std::set<size_t>, 2> unsteady_lines_;  // Of each stream, from 1.
  bool is_status_unsteady_ = false;
};

std::vector<std::string_view> split_lines(std::string_view text);  // Each keeps its line break.

}  // namespace weft::cli
