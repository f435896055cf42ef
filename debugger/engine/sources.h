// Which file a piece of code came from. A file is known by its real path, and any other text by a number.
// Any thread may ask.
#pragma once

#include <mutex>
#include <unordered_map>

#include "vm/bytecode/code.h"

namespace weft::debugger {

using SourceRef = std::shared_ptr<const Source>;

struct SourceKey {
  static SourceKey of_file(const std::string& path);
  auto operator<=>(const SourceKey&) const = default;
  bool is_empty() const { return path.empty() && reference == 0; }

  std::string path;
  int reference = 0;
};

class Sources {
 public:
  SourceKey key_of(const SourceRef& source);           // Empty for a text that has not been shown.
  SourceKey key_for_showing(const SourceRef& source);  // Never empty.
  const Source* find(int reference) const;             // May be null.
  // The source itself or one that it was generated from, whichever has the key. Null if none has.
  SourceRef find_part(const SourceRef& source, const SourceKey& key);
  bool is_new(const SourceRef& source);  // True once for each time that a file is loaded.
  void clear();

 private:
  struct Known {
    std::weak_ptr<const Source> source;
    SourceKey key;
    bool is_new = true;
  };

  Known* know(const SourceRef& source, bool even_without_file);

  mutable std::mutex mutex_;
  std::unordered_map<const Source*, Known> known_;
  size_t size_after_sweep_ = 0;
  std::vector<SourceRef> shown_;  // By reference, from 1.
};

}  // namespace weft::debugger
