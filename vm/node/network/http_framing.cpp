#include "vm/node/network/http_framing.h"

#include <algorithm>
#include <array>

namespace weft::js::node {
namespace {

constexpr size_t kMaxExtensionBytes = 16 << 10;

constexpr HttpFault kBareReturn{"HPE_LF_EXPECTED", "Missing expected LF after CR"};
constexpr HttpFault kBareLineFeed{"HPE_CR_EXPECTED", "Missing expected CR before LF"};
constexpr HttpFault kBadStartLine{"HPE_INVALID_URL", "Invalid character in the first line"};
constexpr HttpFault kBadName{"HPE_INVALID_HEADER_TOKEN", "Invalid header token"};
constexpr HttpFault kBadValue{"HPE_INVALID_HEADER_TOKEN", "Invalid header value char"};
constexpr HttpFault kBadSize{"HPE_INVALID_CHUNK_SIZE", "Invalid character in chunk size"};
constexpr HttpFault kBadExtension{"HPE_STRICT", "Invalid character in chunk extensions"};
constexpr HttpFault kLongExtension{"HPE_CHUNK_EXTENSIONS_OVERFLOW", "Chunk extensions overflow"};
constexpr HttpFault kLongChunk{"HPE_STRICT", "Expected CRLF after chunk data"};

constexpr std::array<bool, 256> set_of(std::string_view members) {
  std::array<bool, 256> set{};
  for (char member : members) set[static_cast<uint8_t>(member)] = true;
  return set;
}

constexpr auto kIsHexadecimal = set_of("0123456789abcdefABCDEF");
constexpr auto kIsToken = set_of("!#$%&'*+-.^_`|~0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");

constexpr bool is_control(uint8_t byte) { return (byte < ' ' && byte != '\t') || byte == 0x7f; }

}  // namespace

const HttpFault* FramingGuard::check(std::string_view bytes) {
  for (char byte : bytes) {
    if (follows_return_) {
      if (byte != '\n') return &kBareReturn;
      follows_return_ = false;
      end_line();
    } else if (byte == '\r') {
      if (part_ == Part::Name && length_ > 0) return &kBadName;  // The line has no colon.
      follows_return_ = true;
    } else if (byte == '\n') {
      return &kBareLineFeed;
    } else if (const HttpFault* fault = check_within_line(byte)) {
      return fault;
    }
  }
  return nullptr;
}

const HttpFault* FramingGuard::check_within_line(uint8_t byte) {
  length_++;
  switch (part_) {
    case Part::StartLine: return is_control(byte) ? &kBadStartLine : nullptr;
    case Part::Name:
      if (byte != ':' || length_ == 1) return kIsToken[byte] ? nullptr : &kBadName;
      expect(Part::Value);
      return nullptr;
    case Part::Value: return is_control(byte) ? &kBadValue : nullptr;
    case Part::ChunkSize:
      if (byte != ';') return kIsHexadecimal[byte] ? nullptr : &kBadSize;
      expect(Part::ChunkExtension);
      return nullptr;
    case Part::ChunkExtension:
      if (length_ > kMaxExtensionBytes) return &kLongExtension;
      return is_control(byte) ? &kBadExtension : nullptr;
    case Part::ChunkEnd: return &kLongChunk;
  }
}

// A line that gives a size is followed by data, after which the parser says what to expect, or else by trailers.
void FramingGuard::end_line() {
  if (part_ == Part::StartLine && length_ == 0) return;
  expect(part_ == Part::ChunkEnd ? Part::ChunkSize : Part::Name);
}

bool equals_ignoring_case(std::string_view text, std::string_view lower_case) {
  return std::ranges::equal(text, lower_case, [](char given, char wanted) {
    return (given >= 'A' && given <= 'Z' ? given - 'A' + 'a' : given) == wanted;
  });
}

}  // namespace weft::js::node
