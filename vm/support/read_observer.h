// From this, --bundle learns which manifests the search for a module has read.
#pragma once

#include <string>

namespace weft {

class ReadObserver {
 public:
  virtual void note_read(const std::string& path) = 0;

  // `read_file` tells it of each file that this thread reads.
  static inline constinit thread_local ReadObserver* current = nullptr;

 protected:
  ~ReadObserver() = default;
};

}  // namespace weft
