// Reads the binary format. The first flaw is remembered with its offset, and from then on there is nothing left to read
// and every number is zero. So a caller need only see that its loops end, and that it indexes nothing unchecked.
#pragma once

#include <cstring>

#include "gc/base.h"
#include "vm/wasm/operators.h"

namespace weft::wasm {

// A block has no result, or one, or the parameters and results of a signature.
struct BlockType {
  ValueType result = ValueType::Unknown;  // Known only in the second case.
  std::optional<uint32_t> index = {};     // Of the signature, among the module's types.
};

struct CatchClause {
  std::optional<uint32_t> tag;  // With no tag, it catches every exception.
  bool gives_reference;
  uint32_t label;
};

// An operator with its immediates. Which members mean anything depends on Operator::immediates.
struct Decoded {
  const Operator* row = nullptr;
  uint32_t offset = 0;                   // In the module.
  uint32_t index = 0, second_index = 0;  // For an address, the offset and the alignment.
  uint8_t lane = 0;
  ValueType type = ValueType::Unknown;
  uint64_t bits = 0, high_bits = 0;  // A constant. One of 32 bits has its sign extended.
  BlockType block;
  std::vector<uint32_t> labels;  // The default is last.
  std::vector<CatchClause> catches;
};

class Reader {
 public:
  Reader(std::string_view module, size_t begin, size_t end)
      : module_(reinterpret_cast<const uint8_t*>(module.data())), cursor_(module_ + begin), end_(module_ + end) {}

  uint32_t offset() const { return static_cast<uint32_t>(cursor_ - module_); }
  size_t left() const { return static_cast<size_t>(end_ - cursor_); }
  bool is_at_end() const { return cursor_ == end_; }
  uint8_t peek() const { return is_at_end() ? 0 : *cursor_; }

  bool has_failed() const { return !error_.empty(); }
  const std::string& error() const { return error_; }
  WEFT_COLD void fail(std::string_view flaw) { fail_at(offset(), flaw); }
  WEFT_COLD void fail_at(uint32_t where, std::string_view flaw);
  WEFT_COLD void refuse_proposal(std::string_view proposal);

  WEFT_INLINE uint8_t byte() {
    if (is_at_end()) [[unlikely]]
      return fail("unexpected end"), 0;
    return *cursor_++;
  }
  WEFT_INLINE uint32_t u32() {
    if (!is_at_end() && *cursor_ < 0x80) [[likely]]
      return *cursor_++;
    return static_cast<uint32_t>(long_integer(32, false));
  }
  WEFT_INLINE int64_t signed_integer(unsigned bits) {
    if (!is_at_end() && *cursor_ < 0x80) [[likely]]
      return static_cast<int8_t>(*cursor_++ << 1) >> 1;
    return static_cast<int64_t>(long_integer(bits, true));
  }
  template <class Number>
  Number fixed() {
    Number number{};
    if (std::string_view raw = bytes(sizeof number); !raw.empty()) std::memcpy(&number, raw.data(), sizeof number);
    return number;
  }
  std::string_view bytes(size_t count);
  std::string_view name();                                // Checked to be UTF-8.
  uint32_t count(std::string_view what, uint32_t limit);  // Of things that take at least a byte each.
  uint32_t index(std::string_view what, size_t limit);    // It fails if that is not below the limit.
  ValueType value_type();
  ValueType reference_type();

  WEFT_INLINE void instruction(Decoded& decoded) {
    decoded.offset = offset();
    uint32_t code = byte();
    decoded.row = &kOperators[code];
    if (decoded.row->action == Action::Invalid) [[unlikely]]
      decoded.row = &prefixed_operator(code);
    // These few are most of any module.
    switch (decoded.row->immediates) {
      case Immediates::None: return;
      case Immediates::Index: decoded.index = u32(); return;
      case Immediates::I32: decoded.bits = signed_integer(32); return;
      case Immediates::I64: decoded.bits = signed_integer(64); return;
      case Immediates::Address: return address(decoded);
      default: return rare_immediates(decoded);
    }
  }

 private:
  WEFT_INLINE void address(Decoded& decoded) {
    constexpr uint32_t kNamesMemory = 0x40;
    decoded.second_index = u32();
    if (decoded.second_index >= kNamesMemory) [[unlikely]]
      refuse_proposal("multiple memories");
    decoded.index = u32();
  }
  uint64_t long_integer(unsigned bits, bool is_signed);
  const Operator& prefixed_operator(uint32_t first_byte);
  void rare_immediates(Decoded& decoded);
  BlockType block_type();
  void memory_index();  // It must be 0.

  const uint8_t* module_;
  const uint8_t* cursor_;
  const uint8_t* end_;
  std::string error_;
};

}  // namespace weft::wasm
