// A file in memory, which a child process opens by its path. Nothing is left behind, however the parent ends.
#pragma once

#include <string>
#include <string_view>

namespace weft::cli {

class ScratchFile {
 public:
  ScratchFile();
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  std::string path() const;
  std::string read() const;
  void replace(std::string_view text) const;

 private:
  int descriptor_;
};

// Ends the process with an error if a system call that --compare depends on has failed.
void require(bool is_granted, const char* action);

}  // namespace weft::cli
