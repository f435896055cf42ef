#include "profiler/coverage/family.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <thread>
#include <vector>

#include "profiler/output.h"
#include "profiler/text.h"
#include "vm/support/files.h"

namespace weft::profiler::coverage {
namespace {

// A child that got the same signal, or was killed just before the end, needs a moment to write.
constexpr std::chrono::milliseconds kPatience{2000}, kPause{5};
constexpr std::string_view kWhole = ".counts";
// Most forks go on to become another program, so nothing is amiss if one leaves no counts.
constexpr std::string_view kOfFork = "/fork-", kOfProgram = "/weft-";

std::vector<std::string> files_in(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
    paths.push_back(entry->path());
  return paths;
}

// A file that is gone has just been renamed, and will be in the next listing.
bool is_awaited(const std::string& path) {
  if (path.ends_with(kWhole)) return false;
  int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return errno == ENOENT;
  bool is_locked = flock(descriptor, LOCK_SH | LOCK_NB) != 0;
  close(descriptor);
  return is_locked;
}

}  // namespace

std::string Parent::open() {
  const char* chosen = std::getenv("TMPDIR");
  std::string place = join_path(current_directory(), chosen != nullptr && *chosen != '\0' ? chosen : "/tmp");
  folder_ = place + "/weft-coverage-XXXXXX";
  if (mkdtemp(folder_.data()) == nullptr)
    return fmt::format("--coverage cannot make a folder in {}: {}", printable(place), std::strerror(errno));
  setenv(kFolderVariable, folder_.c_str(), 1);
  return {};
}

size_t Parent::collect(Counts& sum) {
  auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (std::ranges::any_of(files_in(folder_), is_awaited) && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(kPause);

  size_t missing = 0;
  for (const std::string& path : files_in(folder_)) {
    std::optional<Counts> counts = path.ends_with(kWhole) ? decode(read_file(path).value_or("")) : std::nullopt;
    if (counts) add(sum, std::move(*counts));
    if (!counts && (is_awaited(path) || !path.substr(folder_.size()).starts_with(kOfFork))) missing++;
  }
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
  return missing;
}

// The descriptor is never closed, and holds the lock until the process ends.
std::optional<Child> Child::join(const std::string& folder, bool is_fork) {
  Child child;
  child.folder_ = folder;
  child.path_ = fmt::format("{}{}XXXXXX", folder, is_fork ? kOfFork : kOfProgram);
  int descriptor = folder.starts_with('/') ? mkostemp(child.path_.data(), O_CLOEXEC) : -1;
  if (descriptor < 0) return std::nullopt;
  flock(descriptor, LOCK_EX);
  return child;
}

std::string Child::hand_in(const Counts& counts) const {
  std::string error;
  if (std::unique_ptr<Output> output = Output::open(path_, error)) {
    output->write(encode(counts));
    error = output->finish();
  }
  if (error.empty()) std::rename(path_.c_str(), (path_ + std::string(kWhole)).c_str());
  return is_directory(folder_) ? error : "";  // Otherwise the parent has ended, and has said so.
}

}  // namespace weft::profiler::coverage
