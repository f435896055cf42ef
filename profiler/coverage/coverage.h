// --coverage, for every runtime of this process. It reads no heap and runs no script, so it can finish at any time.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "profiler/coverage/covered_text.h"
#include "profiler/coverage/family.h"
#include "profiler/output.h"
#include "vm/stack/fork_observer.h"

namespace weft::profiler::coverage {

// It must outlive every runtime.
class Coverage final : public CoverageProbe, ForkObserver {
 public:
  static bool is_asked_by_parent();
  // A file is left out if its path has one of these in it.
  explicit Coverage(std::vector<std::string_view> library_folders) : library_folders_(std::move(library_folders)) {}

  // Opens the reports at once, so that a bad name is known before the program runs. An empty name is the table on
  // standard error. With no names, this process only counts for its parent. Gives an error's text, or nothing.
  std::string open(const std::vector<std::string>& files);
  CountedText* text_for(const Source& source, int form) override;
  // Writes the reports, and gives a message for each file that could not be written. Only the first call does anything.
  std::vector<std::string> finish();
  void abandon();  // Leaves nothing behind, and reports nothing.

 private:
  void before_fork() override { mutex_.lock(); }
  void after_fork(bool is_child) override;
  bool is_library(std::string_view path) const;
  Counts own_counts();

  std::vector<std::string_view> library_folders_;
  std::string first_folder_;  // The working directory at the start, which the program may change.
  std::vector<std::unique_ptr<Output>> outputs_;
  std::optional<Parent> as_parent_;
  std::optional<Child> as_child_;

  std::mutex mutex_;  // For the texts, and all that they hold.
  std::map<std::tuple<std::string, int, std::string_view>, std::unique_ptr<CoveredText>>
      texts_;  // Path, form and text.
};

}  // namespace weft::profiler::coverage
