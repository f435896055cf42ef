#include "cli/bundle/writer.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "vm/support/files.h"

namespace weft::cli::bundle {
namespace {

using Items = std::map<std::string, Layout::Item>;

constexpr const char* kOwnFile = "/proc/self/exe";

bool has_bytes(const Layout::Item& item) {
  return item.kind == bundled::Kind::File || item.kind == bundled::Kind::Program;
}

std::string failure_to(std::string_view action, std::string_view path) {
  return fmt::format("cannot {} {}: {}", action, path, std::strerror(errno));
}

// A file beside the output, which is removed unless it takes the output's place. While it exists, the signals that
// would end the process wait.
class Draft {
 public:
  explicit Draft(const std::string& output) : path_(output.substr(0, output.rfind('/') + 1) + ".weft-bundle-XXXXXX") {
    sigset_t endings;
    sigemptyset(&endings);
    for (int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) sigaddset(&endings, signal);
    pthread_sigmask(SIG_BLOCK, &endings, &former_mask_);
    std::signal(SIGXFSZ, SIG_IGN);
    file_ = mkostemp(path_.data(), O_CLOEXEC);
    if (file_ < 0) error_ = errno;
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (file_ >= 0) close(file_);
    if (file_ >= 0 && !is_kept_) unlink(path_.c_str());
    pthread_sigmask(SIG_SETMASK, &former_mask_, nullptr);
  }

  uint64_t size() const { return size_; }
  void append(std::string_view bytes) { write_at(std::exchange(size_, size_ + bytes.size()), bytes); }

  // The first failure is kept for `become`.
  void write_at(uint64_t place, std::string_view bytes) {
    for (size_t done = 0; error_ == 0 && done < bytes.size();) {
      ssize_t count = pwrite(file_, bytes.data() + done, bytes.size() - done, static_cast<off_t>(place + done));
      if (count < 0) error_ = errno;
      done += count;
    }
  }

  // Sets errno on failure.
  bool become(const std::string& output) {
    mode_t mask = umask(0);
    umask(mask);
    errno = error_;
    is_kept_ = error_ == 0 && fchmod(file_, ACCESSPERMS & ~mask) == 0 && fsync(file_) == 0 &&
               std::rename(path_.c_str(), output.c_str()) == 0;
    return is_kept_;
  }

 private:
  std::string path_;
  sigset_t former_mask_{};
  int file_ = -1;
  int error_ = 0;
  uint64_t size_ = 0;
  bool is_kept_ = false;
};

// Gives the checksum, or sets errno.
std::optional<uint32_t> append_file(Draft& draft, const std::string& path) {
  int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return std::nullopt;
  uint32_t checksum = 0;
  char buffer[1 << 16];
  ssize_t count = 0;
  while ((count = read(file, buffer, sizeof buffer)) > 0) {
    std::string_view bytes(buffer, count);
    draft.append(bytes);
    checksum = checksum_of(bytes, checksum);
  }
  int error = errno;
  close(file);
  errno = error;
  return count == 0 ? std::optional(checksum) : std::nullopt;
}

std::string check_output(const std::string& output, const Items& items) {
  if (access(output.c_str(), F_OK) != 0) return {};
  if (!is_file(output)) return fmt::format("cannot write {}: it is not a regular file", output);
  if (is_same_file(output, kOwnFile)) return fmt::format("{} is weft itself, and would be overwritten", output);
  for (const auto& [path, item] : items) {
    if (has_bytes(item) && is_same_file(output, item.origin))
      return fmt::format("{} is one of the files to bundle, and would be overwritten", output);
  }
  return {};
}

}  // namespace

bool is_same_file(const std::string& one, const std::string& other) {
  struct stat first{}, second{};
  return stat(one.c_str(), &first) == 0 && stat(other.c_str(), &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

bool is_bundle(const std::string& path) {
  int file = is_file(path) ? open(path.c_str(), O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0) return false;
  std::string ending(kEnding.size(), '\0');
  bool is_read = lseek(file, -std::ssize(ending), SEEK_END) >= 0 && read(file, ending.data(), ending.size()) > 0;
  close(file);
  return is_read && ending == kEnding;
}

std::string write_bundle(const std::string& output, const Start& start, const Layout& layout) {
  Items items = layout.items();
  if (std::string error = check_output(output, items); !error.empty()) return error;
  Draft draft(output);
  if (!append_file(draft, kOwnFile)) return failure_to("read", kOwnFile);
  std::vector<StoredEntry> entries;
  for (const auto& [path, item] : items) {
    StoredEntry& entry = entries.emplace_back(StoredEntry{path, item.kind, item.origin, draft.size()});
    if (!has_bytes(item)) continue;
    std::optional<uint32_t> checksum = append_file(draft, item.origin);
    if (!checksum) return failure_to("read", item.origin);
    entry.size = draft.size() - entry.begin;
    entry.checksum = *checksum;
  }
  std::string index = encode_index(start, layout.search_places(), entries);
  Stamp stamp{draft.size(), draft.size() + index.size(), checksum_of(index)};
  draft.append(index);
  draft.append(kEnding);
  draft.write_at(place_of_stamp(), {reinterpret_cast<const char*>(&stamp), sizeof stamp});
  return draft.become(output) ? "" : failure_to("write", output);
}

}  // namespace weft::cli::bundle
