#include "vm/support/written_files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "vm/support/files.h"

namespace weft::written_files {
namespace {

int journal_descriptor = -1;

// A record is three texts, each ended by a zero: the path, the path that it had before, if any, and the start.
void note(const std::string& path, std::string_view former_path, off_t start) {
  if (path.starts_with("/proc/") || path.starts_with("/sys/")) return;  // These only look like files.
  std::string record = fmt::format("{1}{0}{2}{0}{3}{0}", '\0', path, former_path, start);
  [[maybe_unused]] ssize_t written = write(journal_descriptor, record.data(), record.size());
}

std::string take_text(std::string_view& journal) {
  std::string text(journal.substr(0, journal.find('\0')));
  journal.remove_prefix(std::min(text.size() + 1, journal.size()));
  return text;
}

// Links are followed in all but its last part, which need not exist.
std::string place_of(const char* name) {
  std::string path = join_path(current_directory(), name);
  return join_path(real_path(directory_of(path)), path.substr(path.rfind('/') + 1));
}

}  // namespace

bool begin_journal(const char* path) {
  journal_descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
  return journal_descriptor >= 0;
}

void note_opened(int descriptor) {
  if (journal_descriptor < 0) return;
  int flags = fcntl(descriptor, F_GETFL);
  struct stat status{};
  if ((flags & O_ACCMODE) == O_RDONLY || fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return;
  note(real_path(fmt::format("/proc/self/fd/{}", descriptor)), "", (flags & O_APPEND) != 0 ? status.st_size : 0);
}

void note_made(const char* path) {
  if (journal_descriptor >= 0) note(real_path(path), "", 0);
}

void note_renamed(const char* from, const char* to) {
  if (journal_descriptor >= 0) note(place_of(to), place_of(from), 0);
}

std::vector<Entry> read_journal(std::string_view journal) {
  struct Known {
    size_t turn;
    uint64_t start;
  };
  std::map<std::string, Known> files;
  for (size_t turn = 0; !journal.empty(); turn++) {
    std::string path = take_text(journal);
    std::string former = take_text(journal);
    uint64_t start = std::strtoull(take_text(journal).c_str(), nullptr, 10);
    if (auto moved = files.extract(former)) {
      files.insert_or_assign(path, moved.mapped());
      continue;
    }
    Known& known = files.try_emplace(path, Known{turn, start}).first->second;
    known.start = std::min(known.start, start);
    if (former.empty() || path.starts_with(former + '/') || path == former) continue;
    // It may be a folder, which takes its files along.
    former += '/';
    for (auto inner = files.lower_bound(former); inner != files.end() && inner->first.starts_with(former);) {
      files.insert_or_assign(path + '/' + inner->first.substr(former.size()), inner->second);
      inner = files.erase(inner);
    }
  }
  std::vector<Entry> entries;
  for (const auto& [path, known] : files) entries.push_back({path, known.start});
  std::ranges::sort(entries, {}, [&](const Entry& entry) { return files[entry.path].turn; });
  return entries;
}

}  // namespace weft::written_files
