// The system's calls on paths and descriptors, for `fs`. Each runs at once, or on the thread pool if it gets a
// callback.
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <csignal>
#include <cstdio>

#include "vm/js/runtime/bigint.h"
#include "vm/node/fs/answers.h"
#include "vm/node/fs/bundled.h"
#include "vm/node/fs/open_files.h"
#include "vm/node/fs/watchers.h"
#include "vm/node/granted_natives.h"
#include "vm/node/offload.h"
#include "vm/support/bundled_files.h"
#include "vm/support/written_files.h"

namespace weft::js::node {
namespace {

// For a call that is made through libuv. Without a loop and a callback, libuv makes it at once.
struct DirectRequest : uv_fs_t {
  DirectRequest() : uv_fs_t{} {}
  ~DirectRequest() { uv_fs_req_cleanup(this); }
};

// libuv gives the negative of errno, where the system gives -1.
int as_system_result(int result) {
  if (result < 0) errno = -result;
  return std::max(result, -1);
}

// The flags of `open`. They also tell the thread pool whose file it will be, if that is a guest's.
struct Opening {
  int flags;
  const Runtime* owner;
};

bool from_script(Thread& thread, Value value, Opening& opening) {
  opening.owner = is_guest() || Host::of(thread).options.worker ? thread.runtime : nullptr;
  return node::from_script(thread, value, opening.flags);
}

int open_file(const char* path, Opening opening, mode_t mode) {
  int file = bundled::open(path, opening.flags | O_CLOEXEC, mode);
  if (file >= 0) written_files::note_opened(file);
  if (file >= 0 && opening.owner != nullptr) open_files::note(file, *opening.owner);
  return file;
}

int rename_file(const char* from, const char* to) {
  int result = bundled::rename(from, to);
  if (result == 0) written_files::note_renamed(from, to);
  return result;
}

int link_file(const char* existing, const char* path) {
  int result = link(existing, path);
  if (result == 0) written_files::note_made(path);
  return result;
}

// The descriptor is closed even if a signal interrupts, so it must not be tried again.
int close_file(int file) {
  open_files::forget(file);
  return close(file) < 0 && errno != EINTR ? -1 : 0;
}

// Where in a file to read or write, from a number or a bigint. A negative one is the current position.
struct Position {
  off_t offset;
};

bool from_script(Thread& thread, Value value, Position& position) {
  if (!value.is_bigint()) return node::from_script(thread, value, position.offset);
  std::optional<int64_t> offset = bigint_to_int64(value.as_bigint());
  position.offset = offset.value_or(0);
  return offset.has_value();
}

ssize_t read_bytes(int file, Bytes bytes, size_t start, size_t end, Position position) {
  bytes = part_of(bytes, start, end);
  return position.offset < 0 ? read(file, bytes.data(), bytes.size())
                             : pread(file, bytes.data(), bytes.size(), position.offset);
}

// Goes on after a short write, as Node does. A failure after some progress is left for the next call to report.
ssize_t write_parts(int file, std::span<iovec> parts, off_t offset) {
  ssize_t total = 0;
  do {
    auto count = static_cast<int>(std::min<size_t>(parts.size(), IOV_MAX));
    ssize_t written =
        offset < 0 ? writev(file, parts.data(), count) : pwritev(file, parts.data(), count, offset + total);
    if (written < 0) return total > 0 ? total : -1;
    total += written;
    size_t rest = written, parts_before = parts.size();
    for (; !parts.empty() && parts[0].iov_len <= rest; parts = parts.subspan(1)) rest -= parts[0].iov_len;
    if (written == 0 && parts.size() == parts_before) break;
    if (rest > 0) parts[0] = {static_cast<char*>(parts[0].iov_base) + rest, parts[0].iov_len - rest};
  } while (!parts.empty());
  return total;
}

ssize_t write_bytes(int file, Bytes bytes, size_t start, size_t end, Position position) {
  bytes = part_of(bytes, start, end);
  iovec part{bytes.data(), bytes.size()};
  return write_parts(file, {&part, 1}, position.offset);
}

std::vector<iovec> parts_of(const std::vector<HeldBytes>& buffers) {
  std::vector<iovec> parts;
  for (const HeldBytes& buffer : buffers) parts.push_back({buffer.bytes.data(), buffer.bytes.size()});
  return parts;
}

ssize_t read_buffers(int file, const std::vector<HeldBytes>& buffers, Position position) {
  std::vector<iovec> parts = parts_of(buffers);
  auto count = static_cast<int>(std::min<size_t>(parts.size(), IOV_MAX));
  return position.offset < 0 ? readv(file, parts.data(), count) : preadv(file, parts.data(), count, position.offset);
}

ssize_t write_buffers(int file, const std::vector<HeldBytes>& buffers, Position position) {
  std::vector<iovec> parts = parts_of(buffers);
  return write_parts(file, parts, position.offset);
}

// Flushes what Lua has printed before the call. If the call is a read, that output may be a prompt.
template <auto kFunction>
Result<Value> after_printing(Thread& thread, Arguments arguments) {
  std::fflush(stdout);
  return offloadable<kFunction>(thread, arguments);
}

template <auto kStat, class Subject>
std::optional<FileStatus> status_of(Subject subject, bool wants_bigints) {
  if constexpr (std::is_pointer_v<Subject>)
    if (bundled::holds(subject)) return bundled_status(subject, kStat == uv_fs_stat, wants_bigints);
  DirectRequest request;
  if (as_system_result(kStat(nullptr, &request, subject, nullptr)) < 0) return std::nullopt;
  return FileStatus{request.statbuf, wants_bigints};
}

std::optional<FileSystemStatus> status_of_file_system(const char* path, bool wants_bigints) {
  DirectRequest request;
  if (as_system_result(uv_fs_statfs(nullptr, &request, path, nullptr)) < 0) return std::nullopt;
  return FileSystemStatus{*static_cast<uv_statfs_t*>(request.ptr), wants_bigints};
}

// libuv would empty and remove the target before it found that the source is a directory.
int copy_file(const char* source, const char* target, int flags) {
  if (bundled::holds(target)) return as_system_result(UV_EROFS);
  if (bundled::holds(source))
    return with_bundled_copy(source, [&](const char* copy) { return copy_file(copy, target, flags); });
  struct stat status{};
  if (stat(source, &status) == 0 && S_ISDIR(status.st_mode)) return as_system_result(UV_EISDIR);
  DirectRequest request;
  int result = uv_fs_copyfile(nullptr, &request, source, target, flags, nullptr);
  if (result == 0) written_files::note_made(target);
  return as_system_result(result);
}

uv_dirent_type_t type_of_entry(int directory, const dirent64& entry) {
  struct stat status{.st_mode = static_cast<mode_t>(DTTOIF(entry.d_type))};
  if (entry.d_type == DT_UNKNOWN) fstatat(directory, entry.d_name, &status, AT_SYMLINK_NOFOLLOW);
  switch (status.st_mode & S_IFMT) {
    case S_IFREG: return UV_DIRENT_FILE;
    case S_IFDIR: return UV_DIRENT_DIR;
    case S_IFLNK: return UV_DIRENT_LINK;
    case S_IFIFO: return UV_DIRENT_FIFO;
    case S_IFSOCK: return UV_DIRENT_SOCKET;
    case S_IFCHR: return UV_DIRENT_CHAR;
    case S_IFBLK: return UV_DIRENT_BLOCK;
    default: return UV_DIRENT_UNKNOWN;
  }
}

// The next entries of an open directory: at least `wanted`, unless it has ended.
std::optional<Listing> read_entries(int directory, size_t wanted) {
  constexpr size_t kTypicalEntrySize = 32, kLargestBatch = 1024;
  alignas(dirent64) char batch[sizeof(dirent64) + kLargestBatch * kTypicalEntrySize];
  size_t batch_size = sizeof(dirent64) + std::min(wanted, kLargestBatch) * kTypicalEntrySize;
  Listing listing;
  while (listing.entries.size() < wanted) {
    ssize_t size = getdents64(directory, batch, batch_size);
    if (size == 0 || (size < 0 && errno == ENOENT)) break;  // A directory that was removed has ended too.
    if (size < 0) return errno == ENOTDIR ? bundled_listing(directory) : std::nullopt;
    for (const char* next = batch; next < batch + size;) {
      const auto& entry = *reinterpret_cast<const dirent64*>(next);
      std::string_view name = entry.d_name;
      if (name != "." && name != "..") listing.entries.emplace_back(name, type_of_entry(directory, entry));
      next += entry.d_reclen;
    }
  }
  return listing;
}

std::optional<Listing> list_directory(const char* path) {
  int directory = open_file(path, {O_RDONLY | O_DIRECTORY, nullptr}, 0);
  if (directory < 0) return std::nullopt;
  std::optional<Listing> listing = read_entries(directory, SIZE_MAX);
  close(directory);
  if (listing) std::ranges::sort(listing->entries);
  return listing;
}

std::optional<FileName> read_link(const char* path) {
  if (bundled::holds(path)) return bundled_link_target(path);
  char target[PATH_MAX];
  ssize_t length = readlink(path, target, sizeof target);
  if (length < 0) return std::nullopt;
  return FileName{std::string(target, length)};
}

std::optional<FileName> resolve_links(const char* path) {
  if (bundled::holds(path)) return bundled_real_path(path);
  char resolved[PATH_MAX];
  if (!realpath(path, resolved)) return std::nullopt;
  return FileName{resolved};
}

std::optional<FileName> make_temporary_directory(const char* pattern) {
  FileName name{pattern};
  if (!mkdtemp(name.bytes.data())) return std::nullopt;
  return name;
}

// To the nearest microsecond, since a double of today's seconds has no more digits.
timespec to_timespec(double seconds) {
  constexpr double kFarthest = 1e15;
  seconds = std::isnan(seconds) ? 0 : std::clamp(seconds, -kFarthest, kFarthest);
  double whole = std::floor(seconds);
  return {static_cast<time_t>(whole), std::min<int64_t>(std::lround((seconds - whole) * 1e6), 999'999) * 1000};
}

template <int kFlags>
int set_times_of_path(const char* path, double accessed, double modified) {
  return utimensat(AT_FDCWD, path, std::array{to_timespec(accessed), to_timespec(modified)}.data(), kFlags);
}

int set_times_of_descriptor(int file, double accessed, double modified) {
  return futimens(file, std::array{to_timespec(accessed), to_timespec(modified)}.data());
}

// A signal ends it early.
void sleep_briefly(double milliseconds) { usleep(static_cast<useconds_t>(std::clamp(milliseconds, 0.0, 1e3) * 1e3)); }

// Most have the name that Node's errors give as `syscall`.
constexpr Native kFunctions[] = {
    {"access", offloadable<bundled::access>},
    {"chmod", offloadable<chmod>},
    {"chown", offloadable<chown>},
    {"close", offloadable<close_file>},
    {"copyfile", offloadable<copy_file>},
    {"fchmod", offloadable<fchmod>},
    {"fchown", offloadable<fchown>},
    {"fdatasync", offloadable<fdatasync>},
    {"fstat", offloadable<status_of<uv_fs_fstat, int>>},
    {"fsync", offloadable<fsync>},
    {"ftruncate", offloadable<ftruncate>},
    {"futime", offloadable<set_times_of_descriptor>},
    {"lchown", offloadable<lchown>},
    {"link", offloadable<link_file>},
    {"lstat", offloadable<status_of<uv_fs_lstat, const char*>>},
    {"lutime", offloadable<set_times_of_path<AT_SYMLINK_NOFOLLOW>>},
    {"mkdir", offloadable<bundled::mkdir>},
    {"mkdtemp", offloadable<make_temporary_directory>},
    {"open", offloadable<open_file>},
    {"read", after_printing<read_bytes>},
    {"readdir", offloadable<read_entries>},
    {"readlink", offloadable<read_link>},
    {"readv", after_printing<read_buffers>},
    {"realpath", offloadable<resolve_links>},
    {"rename", offloadable<rename_file>},
    {"rmdir", offloadable<bundled::rmdir>},
    {"scandir", offloadable<list_directory>},
    {"sleep", bound<sleep_briefly>},
    {"stat", offloadable<status_of<uv_fs_stat, const char*>>},
    {"statfs", offloadable<status_of_file_system>},
    {"symlink", offloadable<symlink>},
    {"unlink", offloadable<bundled::unlink>},
    {"utime", offloadable<set_times_of_path<0>>},
    {"write", after_printing<write_bytes>},
    {"writev", after_printing<write_buffers>},
};

// A write beyond the limit on a file's size is to fail with EFBIG, and not end the process. A handler does that, and
// unlike ignoring the signal it does not pass to children.
void survive_large_files() {
  struct sigaction action{};
  if (sigaction(SIGXFSZ, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
  action.sa_handler = [](int) {};
  sigaction(SIGXFSZ, &action, nullptr);
}

// The calls are in an object of their own, so that only a program that uses `fs` pays for making them.
Value create_file_calls(Thread& thread) {
  if (!is_guest()) survive_large_files();
  Object* calls = Object::create(thread, nullptr);
  define_granted_natives(thread, *calls, kFunctions, kGrantFiles);
  define_granted_natives(thread, *calls, watcher_functions(), kGrantFiles);
  return calls;
}

constexpr Native kEntrance[] = {{"createFileCalls", bound<create_file_calls>}};

}  // namespace

std::span<const Native> file_system_functions() { return kEntrance; }

}  // namespace weft::js::node
