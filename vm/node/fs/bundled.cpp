#include "vm/node/fs/bundled.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>

#include "vm/support/bundled_files.h"

namespace weft::js::node {

std::optional<FileStatus> bundled_status(const char* path, bool follows_link, bool wants_bigints) {
  constexpr uint64_t kBlockSize = 512, kBestTransfer = 4096;
  const bundled::Entry* entry = bundled::find(path, follows_link);
  if (!entry) return std::nullopt;
  uv_stat_t numbers{.st_mode = entry->mode(),
                    .st_nlink = 1,
                    .st_ino = bundled::serial_number(*entry),
                    .st_size = entry->bytes.size(),
                    .st_blksize = kBestTransfer,
                    .st_blocks = (entry->bytes.size() + kBlockSize - 1) / kBlockSize};
  return FileStatus{numbers, wants_bigints};
}

std::optional<Listing> bundled_listing(int directory) {
  std::optional<std::vector<const bundled::Entry*>> entries = bundled::read_folder(directory);
  if (!entries) return std::nullopt;
  Listing listing;
  for (const bundled::Entry* entry : *entries) {
    listing.entries.emplace_back(entry->name(), entry->kind == bundled::Kind::Folder ? UV_DIRENT_DIR
                                                : entry->kind == bundled::Kind::Link ? UV_DIRENT_LINK
                                                                                     : UV_DIRENT_FILE);
  }
  return listing;
}

std::optional<FileName> bundled_link_target(const char* path) {
  const bundled::Entry* entry = bundled::find(path, false);
  if (entry && entry->kind == bundled::Kind::Link) return FileName{std::string(entry->bytes)};
  if (entry) errno = EINVAL;
  return std::nullopt;
}

std::optional<FileName> bundled_real_path(const char* path) {
  const bundled::Entry* entry = bundled::find(path);
  return entry ? std::optional(FileName{std::string(entry->path)}) : std::nullopt;
}

int with_bundled_copy(const char* path, const std::function<int(const char*)>& use) {
  int file = bundled::open(path, O_RDONLY, 0);
  if (file < 0) return -1;
  int result = use(fmt::format("/proc/self/fd/{}", file).c_str()), error = errno;
  close(file);
  errno = error;
  return result;
}

}  // namespace weft::js::node
