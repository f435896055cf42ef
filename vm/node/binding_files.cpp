// The system's calls on paths and descriptors. None is inherited by a child process unless it is passed on.
#include <dirent.h>
#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <termios.h>
#include <unistd.h>
#include <uv.h>

#include <climits>
#include <cstdio>

#include "vm/node/binding.h"
#include "vm/node/files.h"

namespace weft::js::node {
namespace {

int open_file(const char* path, int flags, mode_t mode) { return open(path, flags | O_CLOEXEC, mode); }

// The script tries again, which lets whatever the signal asked for happen first.
ssize_t again_if_interrupted(ssize_t count) {
  if (count < 0 && errno == EINTR) errno = EAGAIN;
  return count;
}

// A negative position is the current one. What has been printed comes first, since it may be a prompt.
ssize_t read_bytes(int file, Bytes bytes, off_t position) {
  std::fflush(stdout);
  return again_if_interrupted(position < 0 ? read(file, bytes.data(), bytes.size())
                                           : pread(file, bytes.data(), bytes.size(), position));
}

ssize_t write_bytes(int file, Bytes bytes, off_t position) {
  std::fflush(stdout);
  return again_if_interrupted(position < 0 ? write(file, bytes.data(), bytes.size())
                                           : pwrite(file, bytes.data(), bytes.size(), position));
}

ssize_t send_bytes(int socket, Bytes bytes) { return send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

int end_sending(int socket) { return shutdown(socket, SHUT_WR); }

int set_blocking(int descriptor) { return fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) & ~O_NONBLOCK); }

// The second never blocks.
Value create_socket_pair(Thread& thread) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) return last_failure();
  fcntl(ends[1], F_SETFL, O_NONBLOCK);
  return array_of(thread, ends[0], ends[1]);
}

int open_notifier() { return inotify_init1(IN_NONBLOCK | IN_CLOEXEC); }

void write_standard(int descriptor, Bytes bytes) {
  write_output(descriptor, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

int flush_output() { return std::fflush(stdout); }

// In the order of lib/internal/fs/entries.js.
Value status_at(Thread& thread, int directory, const char* path, int flags) {
  struct statx status{};
  if (statx(directory, path, flags, STATX_BASIC_STATS | STATX_BTIME, &status) < 0) return last_failure();
  auto milliseconds = [](statx_timestamp time) { return static_cast<double>(time.tv_sec) * 1e3 + time.tv_nsec / 1e6; };
  return array_of(thread, makedev(status.stx_dev_major, status.stx_dev_minor), status.stx_mode, status.stx_nlink,
                  status.stx_uid, status.stx_gid, makedev(status.stx_rdev_major, status.stx_rdev_minor),
                  status.stx_blksize, status.stx_ino, status.stx_size, status.stx_blocks,
                  milliseconds(status.stx_atime), milliseconds(status.stx_mtime), milliseconds(status.stx_ctime),
                  milliseconds(status.stx_btime));
}

template <int kFlags>
Value status_of_path(Thread& thread, const char* path) {
  return status_at(thread, AT_FDCWD, path, kFlags);
}

Value status_of_descriptor(Thread& thread, int file) { return status_at(thread, file, "", AT_EMPTY_PATH); }

// Pairs of a name and the bits of a mode that give a file's type.
Value list_directory(Thread& thread, const char* path) {
  DIR* directory = opendir(path);
  if (!directory) return last_failure();
  Array* entries = Array::create(thread);
  while (const dirent* entry = readdir(directory)) {  // NOLINT(concurrency-mt-unsafe): the stream is our own.
    std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    struct stat status{.st_mode = static_cast<mode_t>(DTTOIF(entry->d_type))};
    if (entry->d_type == DT_UNKNOWN) fstatat(dirfd(directory), entry->d_name, &status, AT_SYMLINK_NOFOLLOW);
    entries->append(thread, array_of(thread, name, status.st_mode & S_IFMT));
  }
  closedir(directory);
  return entries;
}

Value read_link(Thread& thread, const char* path) {
  char target[PATH_MAX];
  ssize_t length = readlink(path, target, sizeof target);
  return length < 0 ? last_failure() : from_utf8(thread, {target, static_cast<size_t>(length)});
}

Value resolve_links(Thread& thread, const char* path) {
  char resolved[PATH_MAX];
  return realpath(path, resolved) ? from_utf8(thread, resolved) : last_failure();
}

Value make_temporary_directory(Thread& thread, std::string& pattern) {
  return mkdtemp(pattern.data()) ? from_utf8(thread, pattern) : last_failure();
}

timespec to_timespec(double seconds) {
  constexpr double kFarthest = 1e15;
  double whole = 0, fraction = std::modf(std::clamp(seconds, 0.0, kFarthest), &whole);
  return {static_cast<time_t>(whole), std::min<int64_t>(std::lround(fraction * 1e6), 999'999) * 1000};
}

template <int kFlags>
int set_times_of_path(const char* path, double accessed, double modified) {
  return utimensat(AT_FDCWD, path, std::array{to_timespec(accessed), to_timespec(modified)}.data(), kFlags);
}

int set_times_of_descriptor(int file, double accessed, double modified) {
  return futimens(file, std::array{to_timespec(accessed), to_timespec(modified)}.data());
}

bool is_terminal(int file) { return isatty(file) != 0; }

Value window_size(Thread& thread, int terminal) {
  winsize size{};
  ioctl(terminal, TIOCGWINSZ, &size);
  return array_of(thread, size.ws_col, size.ws_row);
}

int set_raw_mode(int terminal, bool is_raw) {
  constexpr tcflag_t kEditing = ICANON | ECHO | ISIG | IEXTEN, kTranslation = ICRNL | IXON;
  termios mode{};
  if (tcgetattr(terminal, &mode) < 0) return -1;
  mode.c_lflag = is_raw ? mode.c_lflag & ~kEditing : mode.c_lflag | kEditing;
  mode.c_iflag = is_raw ? mode.c_iflag & ~kTranslation : mode.c_iflag | kTranslation;
  return tcsetattr(terminal, TCSADRAIN, &mode);
}

template <auto kDescribe>
std::string describe_failure(int negative_errno) {
  char text[128];
  return kDescribe(negative_errno, text, sizeof text);
}

constexpr Native kFunctions[] = {
    {"access", bound<access>},
    {"chmod", bound<chmod>},
    {"chown", bound<chown>},
    {"close", bound<close>},
    {"errorName", bound<describe_failure<uv_err_name_r>>},
    {"errorText", bound<describe_failure<uv_strerror_r>>},
    {"fchmod", bound<fchmod>},
    {"fchown", bound<fchown>},
    {"flush", bound<flush_output>},
    {"fstat", bound<status_of_descriptor>},
    {"fsync", bound<fsync>},
    {"ftruncate", bound<ftruncate>},
    {"futime", bound<set_times_of_descriptor>},
    {"inotifyAdd", bound<inotify_add_watch>},
    {"inotifyOpen", bound<open_notifier>},
    {"isatty", bound<is_terminal>},
    {"lchown", bound<lchown>},
    {"link", bound<link>},
    {"lstat", bound<status_of_path<AT_SYMLINK_NOFOLLOW>>},
    {"lutime", bound<set_times_of_path<AT_SYMLINK_NOFOLLOW>>},
    {"mkdir", bound<mkdir>},
    {"mkdtemp", bound<make_temporary_directory>},
    {"open", bound<open_file>},
    {"read", bound<read_bytes>},
    {"readdir", bound<list_directory>},
    {"readlink", bound<read_link>},
    {"realpath", bound<resolve_links>},
    {"rename", bound<rename>},
    {"rmdir", bound<rmdir>},
    {"send", bound<send_bytes>},
    {"setRawMode", bound<set_raw_mode>},
    {"endSending", bound<end_sending>},
    {"setBlocking", bound<set_blocking>},
    {"socketPair", bound<create_socket_pair>},
    {"stat", bound<status_of_path<0>>},
    {"symlink", bound<symlink>},
    {"unlink", bound<unlink>},
    {"utime", bound<set_times_of_path<0>>},
    {"windowSize", bound<window_size>},
    {"write", bound<write_bytes>},
    {"writeOutput", bound<write_standard>},
};

}  // namespace

std::span<const Native> file_functions() { return kFunctions; }

}  // namespace weft::js::node
