// WebAssembly's types.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft::wasm {

// The validator has Unknown for an operand of code that cannot be reached.
enum class ValueType : uint8_t { I32, I64, F32, F64, V128, FuncRef, ExternRef, ExnRef, Unknown };
using Types = std::span<const ValueType>;

std::string_view name_of(ValueType type);
constexpr bool is_number(ValueType type) { return type < ValueType::V128; }
constexpr bool is_reference(ValueType type) { return type > ValueType::V128 && type != ValueType::Unknown; }
// Whether a value of this type can be passed to or from another language.
constexpr bool can_cross(ValueType type) { return type != ValueType::V128 && type != ValueType::ExnRef; }
constexpr uint32_t registers_for(ValueType type) { return type == ValueType::V128 ? 2 : 1; }
uint32_t registers_for(Types types);
// Extends a list that has a type for each register, and so has a vector twice.
void append_registers(std::vector<ValueType>& by_register, ValueType type);
Types only(ValueType type);  // A list of one, which lasts for ever.

// `of` interns signatures for the whole process, so to compare two of its results is to compare their addresses.
struct Signature {
  static std::shared_ptr<const Signature> of(std::vector<ValueType> parameters, std::vector<ValueType> results);
  auto operator<=>(const Signature&) const = default;
  std::string text() const;  // "(i32, i32) -> (f64)"

  std::vector<ValueType> parameters, results;
};
using SignatureRef = std::shared_ptr<const Signature>;

struct Limits {
  uint32_t initial = 0;
  std::optional<uint32_t> maximum = {};
};

struct TableType {
  ValueType element;
  Limits limits;
};

struct GlobalType {
  bool operator==(const GlobalType&) const = default;

  ValueType type;
  bool is_mutable;
};

enum class ExternalKind : uint8_t { Function, Table, Memory, Global, Tag };  // As the binary format numbers them.
std::string_view name_of(ExternalKind kind);

inline constexpr uint64_t kPageBytes = 65536;
inline constexpr uint32_t kMaxPages = 65536;
inline constexpr uint32_t kMaxTableSize = 10'000'000;

}  // namespace weft::wasm
