#include "vm/support/bundled_files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>
#include <map>
#include <mutex>

#include "vm/support/files.h"

namespace weft::bundled {
namespace {

const Tree* mounted = nullptr;  // Never freed, since other threads may read while the process ends.

template <class Outcome>
Outcome fail(int error, Outcome outcome) {
  errno = error;
  return outcome;
}

bool is_under_root(std::string_view path) {
  return path.starts_with(kRoot) && (path.size() == kRoot.size() || path[kRoot.size()] == '/');
}

// A program may name a bundled file relative to the current directory, as `path.relative` does.
std::string from_root(std::string_view path) {
  return is_under_root(path) ? std::string(path) : join_path(path.starts_with('/') ? "/" : current_directory(), path);
}

std::span<const Entry> entries_from(std::string_view path) {
  return {std::ranges::lower_bound(mounted->entries, path, {}, &Entry::path), mounted->entries.end()};
}

const Entry* entry_at(std::string_view path) {
  std::span<const Entry> entries = entries_from(path);
  return !entries.empty() && entries[0].path == path ? entries.data() : fail(ENOENT, nullptr);
}

// The name is the one that /proc shows.
int copy_to_memory(const Entry& entry, std::string_view bytes) {
  constexpr size_t kLongestName = 200;
  int file = memfd_create(std::string(entry.name().substr(0, kLongestName)).c_str(), MFD_CLOEXEC | MFD_ALLOW_SEALING);
  if (file < 0) return -1;
  for (size_t done = 0; done < bytes.size();) {
    ssize_t count = pwrite(file, bytes.data() + done, bytes.size() - done, static_cast<off_t>(done));
    if (int error = errno; count < 0) {
      close(file);
      return fail(error, -1);
    }
    done += count;
  }
  fchmod(file, entry.mode() & ALLPERMS);
  fcntl(file, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK);
  return file;
}

int refuse_change(const char* path) { return find(path, false) ? fail(EROFS, -1) : -1; }

}  // namespace

// They look writable, so that a copy is.
mode_t Entry::mode() const {
  switch (kind) {
    case Kind::File: return S_IFREG | 0644;
    case Kind::Program: return S_IFREG | 0755;
    case Kind::Folder: return S_IFDIR | 0755;
    case Kind::Link: return S_IFLNK | 0777;
  }
}

void mount(Tree tree) { mounted = new Tree(std::move(tree)); }

bool is_mounted() { return mounted != nullptr; }

bool holds(std::string_view path) {
  return mounted && path.find(kRoot.substr(1)) != path.npos && is_under_root(from_root(path));
}

std::vector<std::string> search_places(std::string_view list) {
  std::vector<std::string> places;
  if (!mounted) return places;
  for (const SearchPlace& each : mounted->search_places)
    if (each.list == list) places.push_back(each.place);
  return places;
}

const Entry* find(std::string_view path, bool follows_last_link) {
  std::string whole = from_root(path);
  const Entry* entry = entry_at(kRoot);
  for (size_t begin = kRoot.size() + 1; entry && begin <= whole.size();) {
    if (entry->kind != Kind::Folder) return fail(ENOTDIR, nullptr);
    std::string_view name = std::string_view(whole).substr(begin, whole.find('/', begin) - begin);
    begin += name.size() + 1;
    entry = entry_at(join_path(entry->path, name));
    if (entry && entry->kind == Kind::Link && (follows_last_link || begin <= whole.size()))
      entry = entry_at(entry->bytes);
  }
  return entry;
}

std::optional<std::string_view> read(std::string_view path) {
  const Entry* entry = find(path);
  if (!entry) return std::nullopt;
  if (entry->kind == Kind::Folder) return fail(EISDIR, std::nullopt);
  mounted->check(*entry);
  return entry->bytes;
}

uint64_t serial_number(const Entry& entry) { return &entry - mounted->entries.data() + 1; }

std::vector<const Entry*> children_of(const Entry& folder) {
  std::string prefix = std::string(folder.path) + '/';
  std::vector<const Entry*> children;
  for (const Entry& entry : entries_from(prefix)) {
    if (!entry.path.starts_with(prefix)) break;
    if (entry.path.rfind('/') < prefix.size()) children.push_back(&entry);
  }
  return children;
}

// An open folder is a file that holds the folder's path.
std::optional<std::vector<const Entry*>> read_folder(int descriptor) {
  if (!mounted || fcntl(descriptor, F_GET_SEALS) < 0) return fail(ENOTDIR, std::nullopt);
  char path[PATH_MAX];
  ssize_t length = ::read(descriptor, path, sizeof path);
  if (length == 0) return std::vector<const Entry*>();
  const Entry* folder = length > 0 ? entry_at({path, static_cast<size_t>(length)}) : nullptr;
  if (!folder) return fail(ENOTDIR, std::nullopt);
  return children_of(*folder);
}

int open(const char* path, int flags, mode_t mode) {
  if (!holds(path)) return ::open(path, flags, mode);
  if ((flags & O_ACCMODE) != O_RDONLY || (flags & (O_CREAT | O_TRUNC)) != 0) return fail(EROFS, -1);
  const Entry* entry = find(path);
  if (!entry) return -1;
  if ((flags & O_DIRECTORY) != 0)
    return entry->kind == Kind::Folder ? copy_to_memory(*entry, entry->path) : fail(ENOTDIR, -1);
  std::optional<std::string_view> bytes = read(entry->path);
  return bytes ? copy_to_memory(*entry, *bytes) : -1;
}

std::FILE* fopen(const char* path, const char* mode) {
  if (!holds(path)) return std::fopen(path, mode);
  int file = open(path, mode[0] == 'r' && !std::strchr(mode, '+') ? O_RDONLY : O_RDWR, 0);
  if (file < 0) return nullptr;
  std::FILE* stream = fdopen(file, "r");
  if (!stream) close(file);
  return stream;
}

int access(const char* path, int mode) {
  if (!holds(path)) return ::access(path, mode);
  const Entry* entry = find(path);
  if (!entry) return -1;
  if ((mode & W_OK) != 0) return fail(EROFS, -1);
  return (mode & X_OK) != 0 && entry->kind == Kind::File ? fail(EACCES, -1) : 0;
}

int mkdir(const char* path, mode_t mode) {
  return holds(path) ? fail(find(path, false) ? EEXIST : EROFS, -1) : ::mkdir(path, mode);
}

int rmdir(const char* path) { return holds(path) ? refuse_change(path) : ::rmdir(path); }

int unlink(const char* path) { return holds(path) ? refuse_change(path) : ::unlink(path); }

int rename(const char* from, const char* to) {
  return holds(from) ? refuse_change(from) : holds(to) ? fail(EROFS, -1) : std::rename(from, to);
}

// The descriptor stays open, since the system knows a loaded library by its path.
std::string path_for_loading(const std::string& path) {
  const Entry* entry = holds(path) ? find(path) : nullptr;
  if (!entry) return path;
  static std::mutex mutex;
  static auto& descriptors = *new std::map<const Entry*, int>;
  std::lock_guard lock(mutex);
  int& descriptor = descriptors.try_emplace(entry, -1).first->second;
  if (descriptor < 0) descriptor = open(path.c_str(), O_RDONLY, 0);
  return descriptor < 0 ? path : fmt::format("/proc/self/fd/{}", descriptor);
}

}  // namespace weft::bundled
