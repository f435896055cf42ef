// The baseline compiler and the optimizer, as the rest of weft sees them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "vm/stack/jit_interface.h"

namespace weft {
class Runtime;
}

namespace weft::jit {

struct Shared;

// A process has one Compilers for all its runtimes, and any thread may use it. It is cheap to construct, since LLVM
// starts on first use. It must last until the process ends, and so must the options.
class Compilers {
 public:
  explicit Compilers(const Options& options);
  Compilers(const Compilers&) = delete;
  Compilers& operator=(const Compilers&) = delete;
  ~Compilers();

  std::string open_files();  // Opens the files that the options name. Gives an error's text, or nothing.
  std::unique_ptr<Jit> make_jit(Runtime& runtime);

  JitStatistics statistics();              // Of all runtimes together.
  std::string explain(const Jit& jit);     // The report of --explain: for this runtime, and those that have ended.
  std::vector<std::string> file_errors();  // A message for each file that could not be written.

 private:
  std::unique_ptr<Shared> shared_;
};

}  // namespace weft::jit
