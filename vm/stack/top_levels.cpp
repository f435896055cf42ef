#include "vm/stack/top_levels.h"

#include <atomic>
#include <map>

namespace weft::top_levels {
namespace {

std::atomic<Runtime*> keeping_runtime = nullptr;

std::map<std::string, Box*>& homes() {
  [[clang::no_destroy]] static std::map<std::string, Box*> by_module;
  return by_module;
}

}  // namespace

void begin_keeping(Runtime& runtime) { keeping_runtime = &runtime; }

void end_keeping(Runtime& runtime) {
  keeping_runtime = nullptr;
  for (const auto& [module, home] : std::exchange(homes(), {})) runtime.heap.release(*home);
}

Box* home_for(Runtime& runtime, const std::string& module) {
  if (keeping_runtime != &runtime) return nullptr;
  Box*& home = homes()[module];
  if (home == nullptr) runtime.heap.retain(*(home = Box::create(runtime, Value::nil())));
  return home;
}

void visit_homes(Runtime& runtime, gc::RootVisitor& visitor) {
  if (keeping_runtime != &runtime) return;
  for (const auto& [module, home] : homes()) visitor.root(home);
}

}  // namespace weft::top_levels
