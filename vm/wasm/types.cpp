#include "vm/wasm/types.h"

#include <map>
#include <mutex>

#include "vm/stack/fork_observer.h"

namespace weft::wasm {
namespace {

struct Signatures {
  static Signatures& get() {
    [[clang::no_destroy]] static Signatures signatures;
    return signatures;
  }

  ForkSafeMutex mutex;
  std::map<Signature, std::weak_ptr<const Signature>> known;
};

// Called when the last reference goes. Another thread may have interned the same signature again meanwhile, and then
// the entry stays.
void forget(const Signature* signature) {
  Signatures& all = Signatures::get();
  std::lock_guard lock(all.mutex);
  if (auto entry = all.known.find(*signature); entry != all.known.end() && entry->second.expired())
    all.known.erase(entry);
  delete signature;
}

std::string text_of(Types types) {
  std::string text;
  for (ValueType type : types) text.append(text.empty() ? "" : ", ").append(name_of(type));
  return '(' + text + ')';
}

}  // namespace

std::string_view name_of(ValueType type) {
  constexpr std::string_view kNames[] = {"i32", "i64", "f32", "f64", "v128", "funcref", "externref", "exnref", "any"};
  return kNames[static_cast<size_t>(type)];
}

std::string_view name_of(ExternalKind kind) {
  constexpr std::string_view kNames[] = {"function", "table", "memory", "global", "tag"};
  return kNames[static_cast<size_t>(kind)];
}

uint32_t registers_for(Types types) {
  uint32_t count = 0;
  for (ValueType type : types) count += registers_for(type);
  return count;
}

void append_registers(std::vector<ValueType>& by_register, ValueType type) {
  by_register.insert(by_register.end(), registers_for(type), type);
}

Types only(ValueType type) {
  using enum ValueType;
  static constexpr ValueType kAll[] = {I32, I64, F32, F64, V128, FuncRef, ExternRef, ExnRef, Unknown};
  return {&kAll[static_cast<size_t>(type)], 1};
}

SignatureRef Signature::of(std::vector<ValueType> parameters, std::vector<ValueType> results) {
  Signatures& all = Signatures::get();
  std::lock_guard lock(all.mutex);
  auto& [signature, known] = *all.known.try_emplace({std::move(parameters), std::move(results)}).first;
  SignatureRef shared = known.lock();
  if (!shared) known = shared = SignatureRef(new Signature(signature), forget);
  return shared;
}

std::string Signature::text() const { return text_of(parameters) + " -> " + text_of(results); }

}  // namespace weft::wasm
