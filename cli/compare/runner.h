// Runs the command line's program in a new process, as often as asked, and always with the same seed and input.
//
// Standard input is recorded as it comes and replayed to each run, so it need not end before the first can begin.
#pragma once

#include <array>

#include "cli/command_line.h"
#include "cli/compare/scratch_file.h"
#include "cli/compare/written_file.h"

namespace weft::cli {

struct Run {
  std::array<std::string, 2> streams;  // Standard output and standard error.
  std::vector<WrittenFile> files;
  int status = 0;
  double seconds = 0;
  double seconds_without_input = 0;  // How long it had been sent all the input so far, while more was still to come.
  // From its statistics; 0 if it died before writing them.
  uint64_t peak_bytes = 0, baseline_functions = 0, optimized_functions = 0, deopts = 0;
};

class Runner {
 public:
  explicit Runner(const CommandLine& command_line);

  Run run(Tier tier, const std::string& extra_option = {}) { return run(tier, extra_option, false); }
  Run run_and_show(Tier tier) { return run(tier, {}, true); }

  uint64_t seed() const { return seed_; }

 private:
  Run run(Tier tier, const std::string& extra_option, bool shows_output);
  std::vector<std::string> words_for(Tier tier, const std::string& extra_option) const;
  void read_input();

  const CommandLine& command_line_;
  uint64_t seed_;
  ScratchFile statistics_, journal_;
  std::string input_;
  bool has_input_ended_ = false;
};

}  // namespace weft::cli
