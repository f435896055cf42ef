#include "vm/object/string.h"

#include <cstring>

#include "vm/object/hashing.h"
#include "vm/object/space.h"

namespace weft {

namespace {

// The fractions of the square roots of 2 and 3.
constexpr uint64_t kFirstSalt = 0x6a09e667f3bcc909;
constexpr uint64_t kSecondSalt = 0xbb67ae8584caa73b;

template <class Word>
WEFT_INLINE uint64_t load(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof(word));
  return word;
}

}  // namespace

// Takes sixteen bytes a step. The last two words may overlap, which spares a loop over single bytes.
uint32_t String::hash_of(std::string_view text) {
  const char* next = text.data();
  const char* end = next + text.size();
  uint64_t state = kSecondSalt + text.size() * kGoldenRatio;
  uint64_t first = 0, second = 0;
  if (text.size() >= 8) {
    for (; end - next > 16; next += 16)
      state = folded_product(load<uint64_t>(next) ^ kFirstSalt, load<uint64_t>(next + 8) ^ state);
    first = load<uint64_t>(std::min(next, end - 8));
    second = load<uint64_t>(end - 8);
  } else if (text.size() >= 4) {
    first = load<uint32_t>(next);
    second = load<uint32_t>(end - 4);
  } else if (!text.empty()) {
    first = load<uint8_t>(next) | load<uint8_t>(next + text.size() / 2) << 8 | load<uint8_t>(end - 1) << 16;
  }
  return std::max(hash_word(folded_product(first ^ kFirstSalt, second ^ state)), 1U);
}

String* Space::allocate_string(size_t length) {
  auto* string = static_cast<String*>(heap.allocate(sizeof(String) + length + 1));
  if (!string) return nullptr;
  string->kind = static_cast<uint8_t>(CellKind::String);
  string->length = static_cast<uint32_t>(length);
  return string;
}

String* Space::long_string(size_t length) { return length <= String::kMaxLength ? allocate_string(length) : nullptr; }

String* Space::string(std::string_view text) {
  if (text.size() == 1) return character(text[0]);
  if (text.size() > String::kMaxInternedLength) {
    String* string = long_string(text.size());
    if (string) text.copy(string->data(), text.size());
    return string;
  }
  uint32_t hash = String::hash_of(text);
  if (String* known = interned_.find(hash, [&](const String& other) { return other.view() == text; })) return known;
  String* string = allocate_string(text.size());
  text.copy(string->data(), text.size());
  string->cached_hash = hash;
  interned_.insert(string, hash);
  heap.track(*string);
  return string;
}

void Space::forget_string(gc::Heap& heap, gc::Cell& cell) {
  auto& string = static_cast<String&>(cell);
  of(heap).interned_.erase(&string, string.cached_hash);
}

}  // namespace weft
