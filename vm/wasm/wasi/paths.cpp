// The functions on paths. Only `open_beneath` resolves one. Any other call to the system is given a folder that came
// from there and a single name, which it does not follow.
#include <fcntl.h>
#include <fmt/core.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cstdio>

#include "vm/support/written_files.h"
#include "vm/wasm/wasi/call.h"

namespace weft::wasm::wasi {
namespace {

// Sets errno if it fails. The kernel gives up if a rename elsewhere leaves it unsure about a `..`.
FileDescriptor open_beneath(int folder, const std::string& path, int flags) {
  constexpr int kAttempts = 100;
  open_how how{.flags = static_cast<uint64_t>(flags | O_CLOEXEC),
               .mode = (flags & O_CREAT) != 0 ? DEFFILEMODE : 0U,
               .resolve = RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS};
  for (int attempt = 1;; attempt++) {
    auto number = static_cast<int>(syscall(SYS_openat2, folder, path.c_str(), &how, sizeof how));
    if (number < 0 && errno == EAGAIN && attempt < kAttempts) continue;
    if (number < 0 && errno == EXDEV) errno = kNotCapable;
    return FileDescriptor(number);
  }
}

FileDescriptor find(const PathWithFlags& path) {
  return open_beneath(path.folder, path.text, O_PATH | (path.follows_link ? 0 : O_NOFOLLOW));
}

// Calls `act` with the folder that the path's last name is in, and that name.
template <class Act>
int in_folder_of(const Path& path, Act act) {
  std::string_view text = path.text;
  std::string_view trimmed = text.substr(0, text.find_last_not_of('/') + 1);
  size_t start = trimmed.rfind('/') + 1;
  bool has_no_name = trimmed.substr(start) == ".." || (trimmed.empty() && !text.empty());
  FileDescriptor folder = open_beneath(path.folder, has_no_name ? path.text : std::string(text.substr(0, start)) + ".",
                                       O_PATH | O_DIRECTORY);
  return folder ? act(folder.number(), has_no_name ? "." : text.data() + start) : errno;
}

int path_open(Call& call, const PathWithFlags& path, uint16_t how, uint64_t rights, uint64_t /*inherited_rights*/,
              uint16_t descriptor_flags, Place<uint32_t> descriptor) {
  constexpr int kHow[] = {O_CREAT, O_DIRECTORY, O_EXCL, O_TRUNC};
  int flags = O_NOCTTY | open_flags_for(descriptor_flags) | (path.follows_link ? 0 : O_NOFOLLOW);
  for (size_t bit = 0; bit < std::size(kHow); bit++)
    if ((how >> bit & 1) != 0) flags |= kHow[bit];
  if ((rights & kRightToWrite) != 0 && (flags & O_DIRECTORY) == 0)
    flags |= (rights & kRightToRead) != 0 ? O_RDWR : O_WRONLY;
  FileDescriptor opened;
  if (call.despite_signals([&] { return (opened = open_beneath(path.folder, path.text, flags)).number(); }) < 0)
    return errno;
  written_files::note_opened(opened.number());
  std::vector<OpenFile>& files = call.system.files;
  auto free = std::ranges::find(files, -1, &OpenFile::number);
  if (free == files.end()) free = files.emplace(free);
  *free = {opened.number(), std::move(opened)};
  return descriptor.set(static_cast<uint32_t>(free - files.begin()));
}

int path_filestat_get(Call&, const PathWithFlags& path, Place<FileStatus> status) {
  FileDescriptor file = find(path);
  return file ? give_status(file.number(), status) : errno;
}

int path_filestat_set_times(Call&, const PathWithFlags& path, uint64_t accessed, uint64_t modified, uint16_t flags) {
  FileDescriptor file = find(path);
  return file ? set_times(file.number(), accessed, modified, flags) : errno;
}

int path_readlink(Call&, const Path& path, Bytes buffer, Place<uint32_t> used) {
  FileDescriptor link = find({path});
  if (!link) return errno;
  ssize_t size = readlinkat(link.number(), "", reinterpret_cast<char*>(buffer.bytes), buffer.count);
  return size >= 0 ? used.set(static_cast<uint32_t>(size)) : errno == ENOENT ? EINVAL : errno;
}

int path_create_directory(Call&, const Path& path) {
  return in_folder_of(path,
                      [](int folder, const char* name) { return outcome_of(mkdirat(folder, name, ACCESSPERMS)); });
}

template <int kFlags>
int remove_name(Call&, const Path& path) {
  return in_folder_of(path, [](int folder, const char* name) { return outcome_of(unlinkat(folder, name, kFlags)); });
}

// An absolute link is refused. The guest could not follow it, but the next program to use the folder would.
int path_symlink(Call&, const std::string& target, const Path& path) {
  if (target.starts_with('/')) return EPERM;
  return in_folder_of(
      path, [&](int folder, const char* name) { return outcome_of(symlinkat(target.c_str(), folder, name)); });
}

template <class Act>
int between(const Path& from, const Path& to, Act act) {
  return in_folder_of(from, [&](int old_folder, const char* old_name) {
    return in_folder_of(
        to, [&](int folder, const char* name) { return outcome_of(act(old_folder, old_name, folder, name)); });
  });
}

std::string path_in(int folder, const char* name) { return fmt::format("/proc/self/fd/{}/{}", folder, name); }

int path_rename(Call&, const Path& from, const Path& to) {
  return between(from, to, [](int old_folder, const char* old_name, int folder, const char* name) {
    int result = renameat(old_folder, old_name, folder, name);
    if (result == 0) written_files::note_renamed(path_in(old_folder, old_name).c_str(), path_in(folder, name).c_str());
    return result;
  });
}

// `follows_link` and a final slash are refused: with either, the kernel would follow a link, even out of the folder.
int path_link(Call&, const PathWithFlags& from, const Path& to) {
  if (from.follows_link || from.text.ends_with('/')) return EINVAL;
  return between(from, to, [](auto... places) { return linkat(places..., 0); });
}

constexpr System::Function kFunctions[] = {
    {"path_create_directory", bound<path_create_directory>},
    {"path_filestat_get", bound<path_filestat_get>},
    {"path_filestat_set_times", bound<path_filestat_set_times>},
    {"path_link", bound<path_link>},
    {"path_open", bound<path_open>},
    {"path_readlink", bound<path_readlink>},
    {"path_remove_directory", bound<remove_name<AT_REMOVEDIR>>},
    {"path_rename", bound<path_rename>},
    {"path_symlink", bound<path_symlink>},
    {"path_unlink_file", bound<remove_name<0>>},
};

}  // namespace

std::span<const System::Function> path_functions() { return kFunctions; }

}  // namespace weft::wasm::wasi
