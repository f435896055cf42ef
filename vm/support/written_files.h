// A journal of the files that scripts write, from which --compare learns what to read. Unless one has been begun,
// nothing is noted. Any thread may note a file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weft::written_files {

struct Entry {
  std::string path;    // The real one.
  uint64_t start = 0;  // If the program only appended, the size that the file had before.
};

bool begin_journal(const char* path);  // Sets errno on failure.
void note_opened(int descriptor);      // Only a regular file that is open for writing counts.
void note_made(const char* path);
void note_renamed(const char* from, const char* to);  // Of a file or a folder, once that is done.

// Each file once, under its last name, in the order in which they were first written.
std::vector<Entry> read_journal(std::string_view journal);

}  // namespace weft::written_files
