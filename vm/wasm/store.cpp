#include "vm/wasm/store.h"

#include <fmt/core.h>

#include "gc/system_memory.h"
#include "vm/wasm/instance.h"

namespace weft::wasm {
namespace {

// The furthest that an access can reach: an address plus an offset, each of 32 bits, and then up to 16 bytes.
constexpr uint64_t kReachableBytes = (uint64_t{1} << 33) + kPageBytes;

// Tries first for all the reachable addresses, so that an access out of bounds faults. Failing that, it reserves as
// much room to grow as it can get, and code must check each address.
std::shared_ptr<Memory::Block> reserve(Limits limits, bool may_catch_faults) {
  auto attempt = [](uint64_t bytes, bool catches_faults) {
    std::shared_ptr<Memory::Block> block(new Memory::Block{{std::max(bytes, kPageBytes), catches_faults}});
    return block->region.begin() != nullptr ? block : nullptr;
  };
  std::optional<size_t> addresses = gc::address_space_limit();
  std::shared_ptr<Memory::Block> block = may_catch_faults && !addresses ? attempt(kReachableBytes, true) : nullptr;
  uint64_t pages =
      std::min<uint64_t>(limits.maximum.value_or(kMaxPages), addresses.value_or(SIZE_MAX) / 4 / kPageBytes);
  for (; !block && pages > limits.initial; pages /= 2) block = attempt(pages * kPageBytes, false);
  return block ? block : attempt(limits.initial * kPageBytes, false);
}

}  // namespace

StoredModule& StoredModule::create(Thread& thread, const Home& home, std::shared_ptr<const Module> module) {
  auto& stored = Stored::create<StoredModule>(thread, home);
  stored.charge.add(thread.runtime->heap,
                    module->bytes.size() + module->functions.size() * sizeof(FunctionDeclaration));
  stored.module = std::move(module);
  return stored;
}

Result<Memory*> Memory::create(Thread& thread, const Home& home, Limits limits) {
  auto& memory = Stored::create<Memory>(thread, home);
  memory.maximum = limits.maximum;
  memory.block = reserve(limits, thread.runtime->options.may_catch_faults);
  if (memory.block) memory.data = memory.block->region.begin();
  if (memory.block && memory.grow(thread, limits.initial)) return &memory;
  return home.raise(thread, Failure::Range,
                    fmt::format("not enough memory for {} pages of WebAssembly", limits.initial));
}

// The charge is for a page more, so that even empty memories are collected before the addresses run out.
bool Memory::grow(Thread& thread, uint32_t added_pages) {
  uint64_t wanted = size + added_pages * kPageBytes;
  if (wanted > std::min(maximum.value_or(kMaxPages) * kPageBytes, block->region.size()) ||
      !block->charge.grow_to(thread.runtime->heap, wanted + kPageBytes))
    return false;
  if (!block->region.open(wanted)) {
    block->charge.remove(wanted - size);
    return false;
  }
  size = wanted;
  home.host->note_growth(*this);
  return true;
}

Table::Element Table::Element::of(Value value, ValueType type) {
  const FunctionInfo* info = type == ValueType::FuncRef ? FunctionInfo::of_funcref(value) : nullptr;
  return {value, info != nullptr ? info->signature : nullptr};
}

Result<Table*> Table::create(Thread& thread, const Home& home, TableType type, Value initial) {
  auto& table = Stored::create<Table>(thread, home);
  table.type = type.element;
  table.maximum = type.limits.maximum;
  if (table.grow(thread, type.limits.initial, initial)) return &table;
  return home.raise(thread, Failure::Range, fmt::format("a table of {} elements is too large", type.limits.initial));
}

bool Table::grow(Thread& thread, uint32_t added, Value value) {
  uint64_t wanted = size + added;
  if (wanted > std::min(maximum.value_or(kMaxTableSize), kMaxTableSize) ||
      !charge_.grow_to(thread.runtime->heap, wanted * sizeof(Element)))
    return false;
  storage_.resize(wanted, Element::of(value, type));
  elements = storage_.data();
  size = wanted;
  return true;
}

void Table::visit_roots(gc::RootVisitor& visitor) const {
  Stored::visit_roots(visitor);
  for (const Element& element : storage_) visit_root(visitor, element.value);
}

Global& Global::create(Thread& thread, const Home& home, GlobalType type) {
  auto& global = Stored::create<Global>(thread, home);
  global.type = type;
  return global;
}

ExceptionTag& ExceptionTag::create(Thread& thread, const Home& home, SignatureRef signature) {
  auto& tag = Stored::create<ExceptionTag>(thread, home);
  tag.signature = std::move(signature);
  return tag;
}

Result<Value> ExceptionTag::payload_of(Thread& thread, Userdata& exception, size_t index) {
  Types types = of(exception).signature->parameters;
  return of(exception).home.from_wasm(thread, exception.values()[registers_for(types.first(index))].get(),
                                      types[index]);
}

// A number is stored as the integer with its bits, since a slot does not preserve the bits of a NaN.
Userdata& ExceptionTag::create_exception(Thread& thread, std::span<const Value> registers) {
  Userdata& exception = *Userdata::create_holder(*thread.runtime, *this, static_cast<uint32_t>(registers.size()));
  size_t next = 0;
  for (ValueType type : signature->parameters) {
    for (size_t end = next + registers_for(type); next < end; next++)
      exception.set_value(thread.runtime->heap, next,
                          is_reference(type) ? registers[next] : Value(Tag::Integer, registers[next].payload()));
  }
  return exception;
}

}  // namespace weft::wasm
