#include "cli/compare/scratch_file.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

namespace weft::cli {

void require(bool is_granted, const char* action) {
  if (is_granted) return;
  std::fprintf(stderr, "weft: --compare cannot %s: %s\n", action, std::strerror(errno));
  std::exit(EXIT_FAILURE);
}

ScratchFile::ScratchFile() : descriptor_(memfd_create("weft-compare", 0)) {
  require(descriptor_ >= 0, "make a temporary file");
}

ScratchFile::~ScratchFile() { close(descriptor_); }

std::string ScratchFile::path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

std::string ScratchFile::read() const {
  std::string text(lseek(descriptor_, 0, SEEK_END), '\0');
  require(pread(descriptor_, text.data(), text.size(), 0) == std::ssize(text), "read a temporary file");
  return text;
}

void ScratchFile::replace(std::string_view text) const {
  require(ftruncate(descriptor_, 0) == 0 && pwrite(descriptor_, text.data(), text.size(), 0) == std::ssize(text),
          "write a temporary file");
}

}  // namespace weft::cli
