#include "vm/object/string.h"

#include <sys/auxv.h>

#include <bit>
#include <cstring>

#include "vm/object/hashing.h"
#include "vm/object/space.h"

namespace weft {

namespace {

template <class Word>
WEFT_INLINE uint64_t load(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof(word));
  return word;
}

// For up to kMaxInternedLength wide units, which is too few to pay for a call.
WEFT_INLINE bool have_same_bytes(const char* left, const char* right, size_t count) {
  if (count < 4)
    return count == 0 ||
           (left[0] == right[0] && left[count / 2] == right[count / 2] && left[count - 1] == right[count - 1]);
  if (count < 8)
    return load<uint32_t>(left) == load<uint32_t>(right) &&
           load<uint32_t>(left + count - 4) == load<uint32_t>(right + count - 4);
  for (size_t done = 0; done + 8 < count; done += 8)
    if (load<uint64_t>(left + done) != load<uint64_t>(right + done)) return false;
  return load<uint64_t>(left + count - 8) == load<uint64_t>(right + count - 8);
}

// If a word of the text equals its salt, a product in the hash is zero whatever else the text holds. So the salts are
// secret. They come from the random bytes that the kernel gives each process, mixed because the C library uses those
// too.
uint64_t make_salt(size_t first, size_t second) {
  const auto* random = std::bit_cast<const char*>(getauxval(AT_RANDOM));
  return folded_product(load<uint64_t>(random + first), load<uint64_t>(random + second) ^ kGoldenRatio);
}

}  // namespace

const uint64_t kFirstSalt = make_salt(0, 8), kSecondSalt = make_salt(8, 0);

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

String* Space::allocate_string(size_t length, CellKind kind) {
  size_t bytes = kind == CellKind::WideString ? 2 * length : length + 1;
  auto* string = static_cast<String*>(heap.allocate(sizeof(String) + bytes, sizeof(String)));
  if (!string) return nullptr;
  if (kind != CellKind::WideString) string->data()[length] = '\0';
  string->kind = static_cast<uint8_t>(kind);
  string->length = static_cast<uint32_t>(length);
  return string;
}

String* Space::long_string(size_t length) { return length <= String::kMaxLength ? allocate_string(length) : nullptr; }

String* Space::long_wide_string(size_t length) {
  return length <= String::kMaxLength ? allocate_string(length, CellKind::WideString) : nullptr;
}

WEFT_INLINE String* Space::intern(std::string_view bytes, size_t length, CellKind kind) {
  uint32_t hash = String::hash_of(bytes);
  auto is_same = [&](const String& other) {
    return other.length == length && other.kind == static_cast<uint8_t>(kind) &&
           have_same_bytes(other.data(), bytes.data(), bytes.size());
  };
  if (String* known = interned_.find(hash, is_same)) return known;
  String* string = allocate_string(length, kind);
  bytes.copy(string->data(), bytes.size());
  string->cached_hash = hash;
  interned_.insert(string, hash);
  heap.track(*string);
  return string;
}

String* Space::string(std::string_view text) {
  if (text.size() == 1) return character(text[0]);
  if (text.size() > String::kMaxInternedLength) {
    String* string = long_string(text.size());
    if (string) text.copy(string->data(), text.size());
    return string;
  }
  return intern(text, text.size(), CellKind::String);
}

String* Space::wide_string(std::u16string_view text) {
  std::string_view bytes(reinterpret_cast<const char*>(text.data()), 2 * text.size());
  if (text.size() <= String::kMaxInternedLength) return intern(bytes, text.size(), CellKind::WideString);
  String* string = long_wide_string(text.size());
  if (string) bytes.copy(string->data(), bytes.size());
  return string;
}

String* Space::intern_long(String& flat) {
  auto is_same = [&](const String& other) {
    return &other == &flat || (other.kind == flat.kind && other.bytes() == flat.bytes());
  };
  if (String* known = interned_.find(flat.hash(), is_same)) return known;
  interned_.insert(&flat, flat.hash());
  heap.track(flat);
  return &flat;
}

void Space::forget_string(gc::Heap& heap, gc::Cell& cell) {
  auto& string = static_cast<String&>(cell);
  of(heap).interned_.erase(&string, string.cached_hash);
}

}  // namespace weft
