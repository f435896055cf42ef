#include "debugger/protocol/program.h"

#include "vm/stack/runtime.h"

namespace weft::debugger {

void RuntimeList::add(Runtime& runtime) {
  std::lock_guard lock(mutex_);
  runtimes_[runtime.number] = &runtime;
}

void RuntimeList::remove(Runtime& runtime) {
  std::lock_guard lock(mutex_);
  runtimes_.erase(runtime.number);
}

std::vector<uint32_t> RuntimeList::numbers(size_t limit) {
  std::lock_guard lock(mutex_);
  std::vector<uint32_t> oldest;
  for (auto each = runtimes_.begin(); each != runtimes_.end() && oldest.size() < limit; ++each)
    oldest.push_back(each->first);
  return oldest;
}

void RuntimeList::call_all() {
  std::lock_guard lock(mutex_);
  for (auto [number, runtime] : runtimes_) runtime->call_tools();
}

}  // namespace weft::debugger
