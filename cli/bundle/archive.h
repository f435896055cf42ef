// The format of a bundle. It is weft's own executable, and after that the files' bytes, an index, and kEnding. In the
// copy of the executable, the Stamp says where those are. So an ordinary weft learns that it is no bundle from one word
// of its memory, with no call to the system.
//
// Only the weft that wrote an index ever reads it, so the format needs no version.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vm/support/bundled_files.h"

namespace weft::cli::bundle {

inline constexpr std::string_view kEnding = "\nmade by weft --bundle\n";

// Where the index lies, as offsets from the start of the file.
struct Stamp {
  uint64_t index_begin = 0, index_end = 0;  // Both are 0 in an ordinary weft.
  uint64_t index_checksum = 0;
};

Stamp own_stamp();
uint64_t place_of_stamp();  // In this executable's file.

uint32_t checksum_of(std::string_view bytes, uint32_t so_far = 0);

// How the program is started.
struct Start {
  std::vector<std::string> options;
  std::string script;
};

struct StoredEntry {
  std::string path;
  bundled::Kind kind;
  std::string target;  // Of a link.
  uint64_t begin = 0, size = 0;
  uint32_t checksum = 0;
};

std::string encode_index(const Start& start, std::span<const bundled::SearchPlace> places,
                         std::span<const StoredEntry> entries);

struct Index {
  Start start;
  bundled::Tree tree;  // Points into the file's bytes.
};

std::optional<Index> decode_index(std::string_view file, const Stamp& stamp);  // Nothing if it is damaged.

}  // namespace weft::cli::bundle
