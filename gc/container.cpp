#include "gc/container.h"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string_view>

namespace weft::gc {
namespace {

// Control groups of version 1 say "no limit" with a number near 2^63.
constexpr size_t kNoLimit = size_t{1} << 60;

using File = std::unique_ptr<std::FILE, decltype([](std::FILE* file) { std::fclose(file); })>;

size_t read_limit(const std::string& path) {
  File file(std::fopen(path.c_str(), "re"));
  size_t bytes = 0;
  return file && std::fscanf(file.get(), "%zu", &bytes) == 1 ? bytes : kNoLimit;
}

// A container often has its own group mounted as the top, so that the folders which `group` names are missing.
size_t least_limit(const std::string& top, std::string group, const char* file) {
  size_t least = read_limit(top + '/' + file);
  for (; group.size() > 1 && group[0] == '/'; group.erase(group.rfind('/')))
    least = std::min(least, read_limit(top + group + '/' + file));
  return least;
}

}  // namespace

std::optional<size_t> container_memory_limit(const std::string& root) {
  constexpr std::string_view kVersion1 = ":memory:", kVersion2 = "0::";
  File groups(std::fopen((root + "/proc/self/cgroup").c_str(), "re"));
  size_t least = kNoLimit;
  for (char buffer[4096]; groups && std::fgets(buffer, sizeof buffer, groups.get());) {
    std::string line(buffer, std::strcspn(buffer, "\n"));
    if (line.starts_with(kVersion2)) {
      least = std::min(least, least_limit(root + "/sys/fs/cgroup", line.substr(kVersion2.size()), "memory.max"));
    } else if (size_t place = line.find(kVersion1); place != std::string::npos) {
      least = std::min(least, least_limit(root + "/sys/fs/cgroup/memory", line.substr(place + kVersion1.size()),
                                          "memory.limit_in_bytes"));
    }
  }
  return least < kNoLimit ? std::optional(least) : std::nullopt;
}

}  // namespace weft::gc
