// Both compilers, behind the interface that the VM declares.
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

// A process has these once, for all its runtimes, and any thread may use them. To make them costs nothing: LLVM starts
// on first use. They must last until the process ends, as the options must.
class Compilers {
 public:
  explicit Compilers(const Options& options);
  Compilers(const Compilers&) = delete;
  Compilers& operator=(const Compilers&) = delete;
  ~Compilers();

  std::string open_files();  // Those that the options name. Gives an error's text, or nothing.
  std::unique_ptr<Jit> make_jit(Runtime& runtime);

  JitStatistics statistics();              // Of all runtimes together.
  std::string explain(const Jit& jit);     // The report of --explain: for this runtime, and those that have ended.
  std::vector<std::string> file_errors();  // Why each file that could not be written could not.

 private:
  std::unique_ptr<Shared> shared_;
};

}  // namespace weft::jit
