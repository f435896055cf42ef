// The results of file system calls, and their conversion to a script's values.
#pragma once

#include <uv.h>

#include "vm/node/binding.h"

namespace weft::js::node {

// A string if it is UTF-8, and otherwise a Uint8Array, so that no byte is lost.
struct FileName {
  std::string bytes;
};

// An Array in which each name is followed by libuv's number for the type of that file.
struct Listing {
  std::vector<std::pair<std::string, uv_dirent_type_t>> entries;
};

// Arrays in the order of lib/internal/fs/stats.js.
struct FileStatus {
  uv_stat_t numbers;
  bool wants_bigints;
};
struct FileSystemStatus {
  uv_statfs_t numbers;
  bool wants_bigints;
};

Result<Value> to_script(Thread& thread, const FileName& name);
Result<Value> to_script(Thread& thread, const Listing& listing);
Value to_script(Thread& thread, const FileStatus& status);
Value to_script(Thread& thread, const FileSystemStatus& status);

}  // namespace weft::js::node
