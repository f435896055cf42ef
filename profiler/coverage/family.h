// How the counts of other processes reach the one that reports.
//
// The reporting process makes a folder and names it in the environment, which its descendants inherit. Each weft among
// them makes a file there and keeps it locked while it lives. At its end, it fills the file and renames it.
#pragma once

#include <string>

#include "profiler/coverage/counts.h"

namespace weft::profiler::coverage {

inline constexpr const char* kFolderVariable = "WEFT_COVERAGE";

class Parent {
 public:
  std::string open();  // An error's text, or nothing.
  const std::string& folder() const { return folder_; }
  // Waits a little for children that are still running, and removes the folder. Gives how many left no counts.
  size_t collect(Counts& sum);

 private:
  std::string folder_;
};

class Child {
 public:
  // Nothing if there is no such folder any more, or if it is another user's.
  static std::optional<Child> join(const std::string& folder, bool is_fork);
  const std::string& folder() const { return folder_; }
  std::string hand_in(const Counts& counts) const;  // An error's text, or nothing.

 private:
  std::string folder_, path_;
};

}  // namespace weft::profiler::coverage
