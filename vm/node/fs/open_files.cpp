#include "vm/node/fs/open_files.h"

#include <unistd.h>

#include <unordered_map>

#include "vm/stack/fork_observer.h"

namespace weft::js::node::open_files {
namespace {

struct Table {
  ForkSafeMutex mutex;
  std::unordered_map<int, const Runtime*> owners;
};

Table& table() {
  [[clang::no_destroy]] static Table table;
  return table;
}

}  // namespace

void note(int descriptor, const Runtime& owner) {
  std::lock_guard lock(table().mutex);
  table().owners[descriptor] = &owner;
}

void forget(int descriptor) {
  std::lock_guard lock(table().mutex);
  table().owners.erase(descriptor);
}

void forget_those_of(const Runtime& owner) {
  std::lock_guard lock(table().mutex);
  std::erase_if(table().owners, [&](const auto& entry) { return entry.second == &owner; });
}

void close_those_of(const Runtime& owner) {
  std::lock_guard lock(table().mutex);
  std::erase_if(table().owners, [&](const auto& entry) {
    if (entry.second == &owner) close(entry.first);
    return entry.second == &owner;
  });
}

}  // namespace weft::js::node::open_files
