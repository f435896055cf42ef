// What the module `weft` asks of the tools that lie above the VM. Each returns an error's text, or nothing.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace weft {

class Thread;

struct ProfileOptions {
  bool samples = false;
  bool samples_allocations = false;             // In place of time.
  std::vector<std::string> files;               // An empty name, or none at all, is the table on standard error.
  std::map<std::string, int> descriptors = {};  // By name, for those that are to go to a file that is open already.
};

class Tools {
 public:
  virtual std::string write_heap_snapshot(Thread& thread, const std::string& path,
                                          std::optional<int> descriptor = {}) = 0;
  virtual std::string start_profile(Thread& thread, const ProfileOptions& options) = 0;
  virtual std::string stop_profile() = 0;

 protected:
  ~Tools() = default;
};

}  // namespace weft
