#include "debugger/protocol/memory_file.h"

#include <sys/mman.h>
#include <unistd.h>

namespace weft::debugger {

MemoryFile::MemoryFile() : descriptor_(memfd_create("weft", MFD_CLOEXEC)) {}

MemoryFile::~MemoryFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

void MemoryFile::read_in_pieces(const std::function<void(std::string_view)>& take) const {
  constexpr size_t kPieceBytes = size_t{1} << 18;
  std::string piece(kPieceBytes, '\0');
  off_t offset = 0;
  for (ssize_t count = 0; (count = pread(descriptor_, piece.data(), piece.size(), offset)) > 0; offset += count)
    take({piece.data(), static_cast<size_t>(count)});
}

}  // namespace weft::debugger
