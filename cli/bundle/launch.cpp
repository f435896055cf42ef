#include "cli/bundle/launch.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "cli/bundle/archive.h"
#include "cli/bundle/options.h"
#include "vm/support/files.h"

namespace weft::cli::bundle {
namespace {

constexpr const char* kOwnFile = "/proc/self/exe";

[[noreturn]] void give_up(const std::string& reason) {
  std::fflush(nullptr);
  std::fprintf(stderr, "%s: %s\n", program_invocation_short_name, reason.c_str());
  std::_Exit(EXIT_FAILURE);
}

// A file is checked when it is read, so that a large bundle starts as soon as a small one.
void check_file(const bundled::Entry& entry) {
  if (checksum_of(entry.bytes) != entry.checksum)
    give_up(fmt::format("this bundle is damaged: {} has changed; copy it or make it again", entry.path));
}

std::string_view map_own_file() {
  int file = open(kOwnFile, O_RDONLY | O_CLOEXEC);
  if (file < 0) file = open(reinterpret_cast<const char*>(getauxval(AT_EXECFN)), O_RDONLY | O_CLOEXEC);  // No /proc.
  struct stat status{};
  void* bytes = file >= 0 && fstat(file, &status) == 0 ? mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                                                       : MAP_FAILED;
  if (bytes == MAP_FAILED) give_up(fmt::format("this bundle cannot read itself: {}", std::strerror(errno)));
  close(file);
  return {static_cast<const char*>(bytes), static_cast<size_t>(status.st_size)};
}

Start mount_own_files() {
  Stamp stamp = own_stamp();
  std::string_view file = map_own_file();
  if (uint64_t size = stamp.index_end + kEnding.size(); file.size() < size) {
    give_up(fmt::format("this bundle is damaged: it was truncated or stripped, and has {} of its {} bytes", file.size(),
                        size));
  }
  std::optional<Index> index = decode_index(file, stamp);
  if (!index) give_up("this bundle is damaged: its list of files has changed; copy it or make it again");
  index->tree.check = check_file;
  bundled::mount(std::move(index->tree));
  return std::move(index->start);
}

// The variable also reaches programs whose command only mentions another's process.execPath.
bool is_called_as_node() {
  const char* executable = std::getenv(kAsNodeVariable);
  bool is_meant = executable && real_path(executable) == real_path(kOwnFile);
  unsetenv(kAsNodeVariable);
  return is_meant;
}

}  // namespace

bool is_this_a_bundle() { return own_stamp().index_end != 0; }

Launch::Launch(std::span<char* const> words) {
  Start start = mount_own_files();
  std::span<char* const> arguments = words.subspan(words.empty() ? 0 : 1);
  if (is_called_as_node()) {
    own_words_ = {"node"};
    std::ranges::copy_if(start.options, std::back_inserter(own_words_), is_for_children_too);
    parse(arguments);
  } else {
    own_words_ = {"weft", "-E"};
    own_words_.insert(own_words_.end(), start.options.begin(), start.options.end());
    own_words_.push_back(start.script);
    parse(arguments);
    // The script sees none of the options, as if it had been started by `NAME script arguments`.
    pointers_.erase(pointers_.begin() + 1, pointers_.begin() + std::ssize(own_words_) - 1);
    command_line.words = pointers_;
    command_line.script_index = 1;
  }
  if (words.empty()) return;
  pointers_[0] = words[0];
  std::string_view path = words[0];
  command_line.program_name = path.substr(path.rfind('/') + 1);
}

void Launch::parse(std::span<char* const> arguments) {
  for (std::string& word : own_words_) pointers_.push_back(word.data());
  pointers_.insert(pointers_.end(), arguments.begin(), arguments.end());
  command_line = CommandLine::parse(pointers_);
}

}  // namespace weft::cli::bundle
