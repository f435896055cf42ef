#include "cli/compare/written_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <functional>
#include <map>

#include "vm/support/files.h"
#include "vm/support/written_files.h"

namespace weft::cli {
namespace {

constexpr size_t kMaxBytesKept = 16 << 20, kChunkBytes = 1 << 16;

std::string content_of(const written_files::Entry& entry) {
  std::FILE* file = std::fopen(entry.path.c_str(), "rbe");
  if (file == nullptr) return fmt::format("(it cannot be read: {})\n", std::strerror(errno));
  fseeko(file, static_cast<off_t>(entry.start), SEEK_SET);
  std::string content, chunk(kChunkBytes, '\0');
  size_t size = 0, hash = 0;
  while (size_t count = std::fread(chunk.data(), 1, chunk.size(), file)) {
    size += count;
    hash = hash * 31 + std::hash<std::string_view>()({chunk.data(), count});
    if (size <= kMaxBytesKept) content.append(chunk, 0, count);
  }
  std::fclose(file);
  return size <= kMaxBytesKept ? content : fmt::format("({} bytes, whose hash is {:016x})\n", size, hash);
}

}  // namespace

std::vector<WrittenFile> read_written_files(std::string_view journal) {
  std::string prefix = current_directory() + '/';
  std::vector<WrittenFile> files;
  for (const written_files::Entry& entry : written_files::read_journal(journal)) {
    if (is_file(entry.path))
      files.push_back({entry.path.substr(entry.path.starts_with(prefix) ? prefix.size() : 0), content_of(entry)});
  }
  return files;
}

std::vector<const WrittenFile*> pair_files(const std::vector<WrittenFile>& expected,
                                           const std::vector<WrittenFile>& actual) {
  std::map<std::string_view, size_t> indices;
  for (size_t index = 0; index < expected.size(); index++) indices[expected[index].name] = index;
  std::vector<const WrittenFile*> pairs(expected.size()), unmatched;
  for (const WrittenFile& file : actual) {
    auto found = indices.find(file.name);
    (found != indices.end() ? pairs[found->second] : unmatched.emplace_back()) = &file;
  }
  auto next = unmatched.begin();
  for (const WrittenFile*& pair : pairs) {
    if (pair == nullptr && next != unmatched.end()) pair = *next++;
  }
  pairs.insert(pairs.end(), next, unmatched.end());
  return pairs;
}

}  // namespace weft::cli
