// What a run has left in the files that its scripts wrote.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::cli {

struct WrittenFile {
  std::string name;     // Relative, if it is below the current folder.
  std::string content;  // If the run only appended, just that. For a large file, one line with its size and hash.
};

// From a journal of vm/support/written_files.h. A file that is gone by now was temporary, and is left out.
std::vector<WrittenFile> read_written_files(std::string_view journal);

// Gives the counterpart in `actual` of each expected file, or null, followed by the rest of `actual`. Files are paired
// by name. A name may be random, so the files that remain are paired in the order in which they were written.
std::vector<const WrittenFile*> pair_files(const std::vector<WrittenFile>& expected,
                                           const std::vector<WrittenFile>& actual);

}  // namespace weft::cli
