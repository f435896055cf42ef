#include "jit/perf_map.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace weft::jit {

void PerfMap::add(const LinkedCode& linked, std::string name) {
  std::lock_guard lock(mutex_);
  if (!error_.empty()) return;
  std::string path = fmt::format("/tmp/perf-{}.map", getpid());  // perf looks for it by this name.
  if (file_ == nullptr) {
    unlink(path.c_str());
    file_ = fdopen(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), "w");
  }
  std::ranges::replace_if(name, [](unsigned char byte) { return byte < ' '; }, ' ');
  std::string line = fmt::format("{:x} {:x} {}\n", reinterpret_cast<uintptr_t>(linked.start()), linked.size(), name);
  if (file_ == nullptr || std::fputs(line.c_str(), file_) == EOF || std::fflush(file_) == EOF)
    error_ = fmt::format("cannot write {}: {}", path, std::strerror(errno));
}

std::string PerfMap::error() {
  std::lock_guard lock(mutex_);
  return error_;
}

}  // namespace weft::jit
