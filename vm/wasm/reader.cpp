#include "vm/wasm/reader.h"

#include <fmt/core.h>

#include <utility>

#include "vm/support/one_of.h"
#include "vm/support/utf8.h"

namespace weft::wasm {
namespace {

constexpr uint32_t kMaxLabels = 1'000'000, kMaxCatches = 10'000;

std::string_view proposal_of_type(uint8_t code) {
  if (is_one_of(code, 0x63, 0x64)) return "typed function references";
  return code >= 0x6a && code <= 0x74 ? "garbage collection" : "";
}

std::string_view proposal_of_operator(uint32_t code) {
  if (is_one_of(code, 0x14U, 0x15U, 0xd4U, 0xd5U, 0xd6U)) return "typed function references";
  if (is_one_of(code, 0xd3U, 0xfbU)) return "garbage collection";
  if (code >= 0xe0 && code <= 0xe6) return "stack switching";
  if (code >= kFirstMiscellaneous + 0x13 && code <= kFirstMiscellaneous + 0x16) return "wide arithmetic";
  if (code >= kOperatorLimit && code <= kOperatorLimit + 0x13) return "relaxed SIMD";
  return code == 0xfe ? "threads" : "";
}

}  // namespace

void Reader::fail_at(uint32_t where, std::string_view flaw) {
  if (!has_failed()) error_ = fmt::format("{}, at byte {}", flaw, where);
  cursor_ = end_;
}

void Reader::refuse_proposal(std::string_view proposal) {
  fail(fmt::format("it uses the proposal \"{}\", which weft does not support", proposal));
}

uint64_t Reader::long_integer(unsigned bits, bool is_signed) {
  uint64_t number = 0;
  for (unsigned shift = 0; shift < bits; shift += 7) {
    uint8_t next = byte();
    number |= static_cast<uint64_t>(next & 0x7f) << shift;
    if (next >= 0x80) continue;
    // What the last byte has beyond the size must be zeros, or copies of the sign.
    unsigned used = std::min(7U, bits - shift);
    int beyond = is_signed ? static_cast<int8_t>(next << 1) >> used : next >> used;
    if (beyond != 0 && beyond != -1) break;
    unsigned unused = 64 - (shift + used);
    return is_signed ? static_cast<uint64_t>(static_cast<int64_t>(number << unused) >> unused) : number;
  }
  fail(fmt::format("an integer does not fit in {} bits", bits));
  return 0;
}

std::string_view Reader::bytes(size_t count) {
  if (count > left()) return fail("unexpected end"), "";
  return {reinterpret_cast<const char*>(std::exchange(cursor_, cursor_ + count)), count};
}

std::string_view Reader::name() {
  std::string_view text = bytes(u32());
  std::span units(reinterpret_cast<const uint8_t*>(text.data()), text.size());
  for (size_t next = 0; next < units.size();)
    if (take_strict_utf8(units, next) == kBadSequence) return fail("a name is not UTF-8"), "";
  return text;
}

uint32_t Reader::count(std::string_view what, uint32_t limit) {
  uint32_t number = u32();
  if (number > limit) fail(fmt::format("there are {} {}, and the limit is {}", number, what, limit));
  if (number > left()) fail("unexpected end");
  return has_failed() ? 0 : number;
}

uint32_t Reader::index(std::string_view what, size_t limit) {
  uint32_t number = u32();
  if (number >= limit) fail(fmt::format("there is no {} {}", what, number));
  return number;
}

ValueType Reader::value_type() {
  switch (uint8_t code = byte()) {
    case 0x7f: return ValueType::I32;
    case 0x7e: return ValueType::I64;
    case 0x7d: return ValueType::F32;
    case 0x7c: return ValueType::F64;
    case 0x7b: return ValueType::V128;
    case 0x70: return ValueType::FuncRef;
    case 0x6f: return ValueType::ExternRef;
    case 0x69: return ValueType::ExnRef;
    default:
      if (std::string_view proposal = proposal_of_type(code); !proposal.empty()) refuse_proposal(proposal);
      fail(fmt::format("{:#04x} is no type", code));
      return ValueType::I32;
  }
}

ValueType Reader::reference_type() {
  ValueType type = value_type();
  if (!is_reference(type)) fail(fmt::format("{} is no type of reference", name_of(type)));
  return type;
}

const Operator& Reader::prefixed_operator(uint32_t first_byte) {
  constexpr uint32_t kMiscellaneousPrefix = 0xfc, kVectorPrefix = 0xfd, kNone = 0xff;
  uint32_t code = first_byte;
  if (first_byte == kMiscellaneousPrefix) code = kFirstMiscellaneous + std::min(u32(), kNone);
  if (first_byte == kVectorPrefix) code = kFirstVector + std::min(u32(), kOperatorLimit);
  if (code < kOperatorLimit && kOperators[code].action != Action::Invalid) return kOperators[code];
  if (std::string_view proposal = proposal_of_operator(code); !proposal.empty()) refuse_proposal(proposal);
  fail(fmt::format("no instruction begins so ({:#04x})", first_byte));
  return kOperators[kNone];
}

BlockType Reader::block_type() {
  constexpr uint8_t kEmpty = 0x40;
  if (peek() == kEmpty) return byte(), BlockType{};
  if (peek() > kEmpty && peek() < 0x80) return {value_type()};
  int64_t index = signed_integer(33);
  if (index < 0) fail("a block has no such type");
  return {.index = static_cast<uint32_t>(index)};
}

void Reader::memory_index() {
  if (byte() != 0) refuse_proposal("multiple memories");
}

void Reader::rare_immediates(Decoded& decoded) {
  switch (decoded.row->immediates) {
    case Immediates::TwoIndices:
      decoded.index = u32();
      decoded.second_index = u32();
      return;
    case Immediates::IndexAndZero: decoded.index = u32(); return memory_index();
    case Immediates::TwoZeros: memory_index(); return memory_index();
    case Immediates::Zero: return memory_index();
    case Immediates::BlockType: decoded.block = block_type(); return;
    case Immediates::Catches:
      decoded.block = block_type();
      decoded.catches.resize(count("catches", kMaxCatches));
      for (CatchClause& clause : decoded.catches) {
        uint8_t kind = byte();
        if (kind > 3) fail("there is no such kind of catch");
        clause = {kind < 2 ? std::optional(u32()) : std::nullopt, kind % 2 == 1, u32()};
      }
      return;
    case Immediates::Labels:
      decoded.labels.resize(count("labels", kMaxLabels) + 1);
      for (uint32_t& label : decoded.labels) label = u32();
      return;
    case Immediates::Type:
      if (!is_at_end() && peek() < 0x40) refuse_proposal("typed function references");
      decoded.type = reference_type();
      return;
    case Immediates::TypeList:
      if (u32() != 1) fail("a select must name one type");
      decoded.type = value_type();
      return;
    case Immediates::AddressAndLane: address(decoded); [[fallthrough]];
    case Immediates::Lane: decoded.lane = byte(); return;
    case Immediates::F32: decoded.bits = static_cast<int64_t>(fixed<int32_t>()); return;
    case Immediates::F64: decoded.bits = fixed<uint64_t>(); return;
    default: decoded.bits = fixed<uint64_t>(); decoded.high_bits = fixed<uint64_t>();
  }
}

}  // namespace weft::wasm
