// The start of an executable that --bundle has made.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/command_line.h"

namespace weft::cli::bundle {

bool is_this_a_bundle();

// Mounts the bundle's files, and makes the command line that runs its script. Ends the process if it is damaged.
class Launch {
 public:
  explicit Launch(std::span<char* const> words);
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;

  CommandLine command_line;

 private:
  void parse(std::span<char* const> arguments);

  std::vector<std::string> own_words_;  // Those that come before the user's.
  std::vector<char*> pointers_;
};

}  // namespace weft::cli::bundle
