// A file with no name, for a tool to write what is then sent to a client.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace weft::debugger {

class MemoryFile {
 public:
  MemoryFile();
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  int descriptor() const { return descriptor_; }  // Below zero if the process has none left.
  void read_in_pieces(const std::function<void(std::string_view)>& take) const;

 private:
  int descriptor_;
};

}  // namespace weft::debugger
