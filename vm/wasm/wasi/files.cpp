// The functions on descriptors. What one may be used for is settled when it is opened, and the kernel enforces that.
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include <algorithm>
#include <climits>
#include <cstdio>

#include "vm/wasm/wasi/call.h"

namespace weft::wasm::wasi {
namespace {

constexpr int kDescriptorFlags[] = {O_APPEND, O_DSYNC, O_NONBLOCK, O_RSYNC, O_SYNC};  // By WASI's bits.

uint8_t type_of_file(mode_t mode) {
  constexpr mode_t kTypes[] = {0, S_IFBLK, S_IFCHR, S_IFDIR, S_IFREG, 0, S_IFSOCK, S_IFLNK};
  return static_cast<uint8_t>((std::ranges::find(kTypes, mode & S_IFMT) - kTypes) % std::ssize(kTypes));
}

struct GuestBuffer {
  uint32_t address, size;
};

constexpr int64_t kCurrentPosition = -1;

template <bool kWrites>
int transfer(Call& call, OpenFile* file, Records<GuestBuffer> buffers, int64_t position, Place<uint32_t> transferred) {
  std::vector<iovec> parts;
  for (uint32_t i = 0; i < std::min<uint32_t>(buffers.count, IOV_MAX); i++)
    parts.push_back({call.bytes_at(buffers.get(i).address, buffers.get(i).size), buffers.get(i).size});
  if (call.error != 0) return call.error;
  if (!file->owned) std::fflush(stdout);  // What a script has printed comes first.
  int number = file->number;
  ssize_t count = call.despite_signals([&] {
    return (kWrites ? pwritev2 : preadv2)(number, parts.data(), static_cast<int>(parts.size()), position, 0);
  });
  return count < 0 ? errno : transferred.set(static_cast<uint32_t>(count));
}

template <bool kWrites>
int transfer_at(Call& call, OpenFile* file, Records<GuestBuffer> buffers, int64_t position,
                Place<uint32_t> transferred) {
  return position < 0 ? EINVAL : transfer<kWrites>(call, file, buffers, position, transferred);
}

template <bool kWrites>
int transfer_next(Call& call, OpenFile* file, Records<GuestBuffer> buffers, Place<uint32_t> transferred) {
  return transfer<kWrites>(call, file, buffers, kCurrentPosition, transferred);
}

int fd_seek(Call&, OpenFile* file, int64_t offset, uint32_t whence, Place<uint64_t> position) {
  if (whence > SEEK_END) return EINVAL;
  off_t reached = lseek(file->number, offset, static_cast<int>(whence));
  return reached < 0 ? errno : position.set(reached);
}

int fd_tell(Call& call, OpenFile* file, Place<uint64_t> position) { return fd_seek(call, file, 0, SEEK_CUR, position); }

int fd_advise(Call&, OpenFile* file, int64_t offset, int64_t size, uint32_t advice) {
  constexpr int kAdvice[] = {POSIX_FADV_NORMAL,   POSIX_FADV_SEQUENTIAL, POSIX_FADV_RANDOM,
                             POSIX_FADV_WILLNEED, POSIX_FADV_DONTNEED,   POSIX_FADV_NOREUSE};
  return advice < std::size(kAdvice) ? posix_fadvise(file->number, offset, size, kAdvice[advice]) : EINVAL;
}

int fd_allocate(Call&, OpenFile* file, int64_t offset, int64_t size) {
  return posix_fallocate(file->number, offset, size);
}
int fd_datasync(Call&, OpenFile* file) { return outcome_of(fdatasync(file->number)); }
int fd_sync(Call&, OpenFile* file) { return outcome_of(fsync(file->number)); }
int fd_close(Call&, OpenFile* file) { return *file = {}, 0; }

int fd_renumber(Call&, OpenFile* from, OpenFile* to) {
  if (from != to) *to = std::exchange(*from, {});
  return 0;
}

struct DescriptorStatus {
  uint16_t type;  // One byte, and padding.
  uint16_t flags;
  uint32_t padding;
  uint64_t rights, inherited_rights;
};

// wasi-libc's `isatty` looks for a character device with no right to seek, so a terminal is denied that right.
int fd_fdstat_get(Call&, OpenFile* file, Place<DescriptorStatus> place) {
  constexpr uint64_t kAllRights = (1 << 30) - 1, kRightsToSeek = 1 << 2 | 1 << 5;
  struct stat status{};
  int flags = fcntl(file->number, F_GETFL);
  if (flags < 0 || fstat(file->number, &status) < 0) return errno;
  DescriptorStatus given{type_of_file(status.st_mode), 0, 0, kAllRights, S_ISDIR(status.st_mode) ? kAllRights : 0};
  for (size_t bit = 0; bit < std::size(kDescriptorFlags); bit++)
    if ((flags & kDescriptorFlags[bit]) == kDescriptorFlags[bit]) given.flags |= 1 << bit;
  if ((flags & O_ACCMODE) != O_RDWR) given.rights &= (flags & O_ACCMODE) == O_RDONLY ? ~kRightToWrite : ~kRightToRead;
  if (isatty(file->number) != 0) given.rights &= ~kRightsToSeek;
  return place.set(given);
}

// A standard stream is refused: its flags are shared with whatever else has it open, such as the shell.
int fd_fdstat_set_flags(Call&, OpenFile* file, uint16_t flags) {
  return file->owned ? outcome_of(fcntl(file->number, F_SETFL, open_flags_for(flags))) : ENOTSUP;
}

int fd_fdstat_set_rights(Call&, OpenFile*) { return ENOTSUP; }
int fd_filestat_get(Call&, OpenFile* file, Place<FileStatus> status) { return give_status(file->number, status); }
int fd_filestat_set_size(Call&, OpenFile* file, int64_t size) { return outcome_of(ftruncate(file->number, size)); }

int fd_filestat_set_times(Call&, OpenFile* file, uint64_t accessed, uint64_t modified, uint16_t flags) {
  return file->owned ? set_times(file->number, accessed, modified, flags) : kNotCapable;
}

int fd_prestat_get(Call&, OpenFile* file, Place<std::array<uint32_t, 2>> kind_and_length) {
  return file->grant ? kind_and_length.set({0, static_cast<uint32_t>(file->grant->size())}) : EBADF;
}

int fd_prestat_dir_name(Call&, OpenFile* file, Bytes name) {
  if (!file->grant || name.count < file->grant->size()) return file->grant ? ENAMETOOLONG : EBADF;
  std::ranges::copy(*file->grant, name.bytes);
  return 0;
}

int list_folder(OpenFile& folder) {
  int number = openat(folder.number, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  DIR* stream = number >= 0 ? fdopendir(number) : nullptr;
  if (stream == nullptr) return errno;
  folder.listing.clear();
  while (const dirent* entry = readdir(stream))
    folder.listing.push_back({entry->d_name, entry->d_ino, type_of_file(DTTOIF(entry->d_type))});
  return outcome_of(closedir(stream));
}

// The last entry is cut off where the buffer ends, which tells the guest that there are more.
int fd_readdir(Call&, OpenFile* folder, Bytes buffer, uint64_t next, Place<uint32_t> used) {
  struct Heading {
    uint64_t next, inode;
    uint32_t name_size, type;
  };
  if (!folder->owned) return ENOTDIR;
  if (int error = next == 0 || folder->listing.empty() ? list_folder(*folder) : 0) return error;
  std::string bytes;
  for (; next < folder->listing.size() && bytes.size() < buffer.count; next++) {
    const OpenFile::Entry& entry = folder->listing[next];
    Heading heading{next + 1, entry.inode, static_cast<uint32_t>(entry.name.size()), entry.type};
    bytes.append(reinterpret_cast<const char*>(&heading), sizeof heading).append(entry.name);
  }
  return used.set(static_cast<uint32_t>(bytes.copy(reinterpret_cast<char*>(buffer.bytes), buffer.count)));
}

constexpr System::Function kFunctions[] = {
    {"fd_advise", bound<fd_advise>},
    {"fd_allocate", bound<fd_allocate>},
    {"fd_close", bound<fd_close>},
    {"fd_datasync", bound<fd_datasync>},
    {"fd_fdstat_get", bound<fd_fdstat_get>},
    {"fd_fdstat_set_flags", bound<fd_fdstat_set_flags>},
    {"fd_fdstat_set_rights", bound<fd_fdstat_set_rights>},
    {"fd_filestat_get", bound<fd_filestat_get>},
    {"fd_filestat_set_size", bound<fd_filestat_set_size>},
    {"fd_filestat_set_times", bound<fd_filestat_set_times>},
    {"fd_pread", bound<transfer_at<false>>},
    {"fd_prestat_dir_name", bound<fd_prestat_dir_name>},
    {"fd_prestat_get", bound<fd_prestat_get>},
    {"fd_pwrite", bound<transfer_at<true>>},
    {"fd_read", bound<transfer_next<false>>},
    {"fd_readdir", bound<fd_readdir>},
    {"fd_renumber", bound<fd_renumber>},
    {"fd_seek", bound<fd_seek>},
    {"fd_sync", bound<fd_sync>},
    {"fd_tell", bound<fd_tell>},
    {"fd_write", bound<transfer_next<true>>},
};

}  // namespace

std::span<const System::Function> file_functions() { return kFunctions; }

int give_status(int descriptor, Place<FileStatus> status) {
  struct stat found{};
  if (fstat(descriptor, &found) < 0) return errno;
  return status.set({found.st_dev, found.st_ino, type_of_file(found.st_mode), found.st_nlink,
                     static_cast<uint64_t>(found.st_size), nanoseconds_in(found.st_atim), nanoseconds_in(found.st_mtim),
                     nanoseconds_in(found.st_ctim)});
}

// Each time has two flags: to set it to what is given, and to set it to now.
int set_times(int descriptor, uint64_t accessed, uint64_t modified, uint16_t flags) {
  constexpr unsigned kGiven = 1, kNow = 2, kBoth = 3;
  auto time_for = [](uint64_t time, unsigned how) {
    return how == kGiven ? time_of(time) : timespec{0, how == kNow ? UTIME_NOW : UTIME_OMIT};
  };
  unsigned for_accessed = flags & kBoth, for_modified = flags >> 2 & kBoth;
  if (for_accessed == kBoth || for_modified == kBoth) return EINVAL;
  const timespec times[] = {time_for(accessed, for_accessed), time_for(modified, for_modified)};
  return outcome_of(utimensat(descriptor, "", times, AT_EMPTY_PATH));
}

int open_flags_for(uint16_t descriptor_flags) {
  int flags = 0;
  for (size_t bit = 0; bit < std::size(kDescriptorFlags); bit++)
    if ((descriptor_flags >> bit & 1) != 0) flags |= kDescriptorFlags[bit];
  return flags;
}

}  // namespace weft::wasm::wasi
