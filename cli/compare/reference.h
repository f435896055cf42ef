// What a program does with the JIT off. A line that differs among those runs, such as a time or an address, is
// *unsteady*, and is ignored when other runs are compared.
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
  explicit Reference(Run first) : first_(std::move(first)), unsteady_files_(first_.files.size()) {}

  void add(const Run& run);  // Adds another run with the JIT off.
  std::optional<Difference> first_difference(const Run& run) const;
  std::vector<std::string> unsteady_places() const;
  std::vector<std::string> compared_files() const;

 private:
  struct UnsteadyFile {
    bool may_be_missing = false, may_be_renamed = false;
    std::set<size_t> lines;
  };

  void add_files(const Run& run);
  std::optional<Difference> first_difference_in_files(const Run& run) const;

  Run first_;
  std::array<std::set<size_t>, 2> unsteady_lines_;  // Of each stream, from 1.
  bool is_status_unsteady_ = false;
  std::vector<UnsteadyFile> unsteady_files_;  // For each of the first run's.
  bool may_write_more_files_ = false;
};

std::vector<std::string_view> split_lines(std::string_view text);  // Each keeps its line break.

}  // namespace weft::cli
