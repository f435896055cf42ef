// Base64 with AVX2, eight groups at a time. The method is Muła's and Lemire's: https://arxiv.org/abs/1704.00605.
#include <immintrin.h>

#include <algorithm>
#include <cstring>

#include "vm/support/base64.h"

// The C library has asked the processor already. Asking again is slow in a virtual machine.
#define _Bool bool
#include <sys/platform/x86.h>
#undef _Bool

namespace weft::base64 {
namespace {

constexpr size_t kGroups = 8, kBytes = 3 * kGroups, kDigitCount = 4 * kGroups;

using Table = std::array<int8_t, 16>;

[[gnu::target("avx2")]] __m256i in_both_halves(const Table& table) {
  return _mm256_broadcastsi128_si256(_mm_loadu_si128(reinterpret_cast<const __m128i*>(table.data())));
}

[[gnu::target("avx2")]] size_t print_blocks(std::span<const uint8_t> bytes, std::string_view alphabet, char* digits) {
  // What to add to a value to get its digit. Small letters are at 0, the values from 52 at 1 to 12, capitals at 13.
  Table distances = {'a' - 26};
  for (int value = 52; value < 64; value++) distances[value - 51] = static_cast<int8_t>(alphabet[value] - value);
  distances[13] = 'A';
  const __m256i distance_table = in_both_halves(distances);
  const __m256i spread = in_both_halves({1, 0, 2, 1, 4, 3, 5, 4, 7, 6, 8, 7, 10, 9, 11, 10});

  size_t blocks = (bytes.size() - 4) / kBytes;  // The second load takes four bytes too many.
  for (size_t block = 0; block < blocks; block++) {
    const uint8_t* from = bytes.data() + block * kBytes;
    __m256i halves = _mm256_loadu2_m128i(reinterpret_cast<const __m128i_u*>(from + kBytes / 2),
                                         reinterpret_cast<const __m128i_u*>(from));
    // Each group gets a word, and multiplications shift its four values into a byte each.
    __m256i words = _mm256_shuffle_epi8(halves, spread);
    __m256i values = _mm256_mulhi_epu16(words & _mm256_set1_epi32(0x0fc0fc00), _mm256_set1_epi32(0x04000040)) |
                     _mm256_mullo_epi16(words & _mm256_set1_epi32(0x003f03f0), _mm256_set1_epi32(0x01000010));
    __m256i is_capital = _mm256_cmpgt_epi8(_mm256_set1_epi8(26), values);
    __m256i places = _mm256_subs_epu8(values, _mm256_set1_epi8(51)) | (is_capital & _mm256_set1_epi8(13));
    _mm256_storeu_si256(reinterpret_cast<__m256i_u*>(digits + block * kDigitCount),
                        _mm256_add_epi8(values, _mm256_shuffle_epi8(distance_table, places)));
  }
  return blocks * kGroups;
}

// For each low half of a byte, a bit for each high half with which it makes a digit.
constexpr Table kHighHalves = [] {
  Table table{};
  for (int byte = 0; byte < 128; byte++)
    if (kValues[byte] >= 0) table[byte & 15] = static_cast<int8_t>(table[byte & 15] | 1 << (byte >> 4));
  return table;
}();

[[gnu::target("avx2")]] size_t parse_blocks(std::string_view digits, std::span<uint8_t> bytes) {
  const __m256i high_halves = in_both_halves(kHighHalves);
  const __m256i bit_table = in_both_halves({1, 2, 4, 8, 16, 32, 64, -128});
  // What to add to a digit to get its value. Its high half decides, but "+", "-" and "/" go by the low, and "_" is at
  // 0.
  const __m256i distances = in_both_halves(
      {63 - '_', 0, 0, 52 - '0', -'A', -'A', 26 - 'a', 26 - 'a', 0, 0, 0, 62 - '+', 0, 62 - '-', 0, 63 - '/'});
  const __m256i gather = in_both_halves({2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12});

  size_t block = 0;
  for (size_t blocks = std::min(digits.size() / kDigitCount, bytes.size() / kBytes); block < blocks; block++) {
    __m256i text = _mm256_loadu_si256(reinterpret_cast<const __m256i_u*>(digits.data() + block * kDigitCount));
    __m256i low = text & _mm256_set1_epi8(15), high = _mm256_srli_epi16(text, 4) & _mm256_set1_epi8(15);
    __m256i matches = _mm256_shuffle_epi8(high_halves, low) & _mm256_shuffle_epi8(bit_table, high);
    if (_mm256_movemask_epi8(_mm256_cmpeq_epi8(matches, _mm256_setzero_si256())) != 0) break;
    __m256i places = _mm256_blendv_epi8(high, low, _mm256_cmpeq_epi8(high, _mm256_set1_epi8(2)));
    places &= ~_mm256_cmpeq_epi8(text, _mm256_set1_epi8('_'));
    __m256i values = _mm256_add_epi8(text, _mm256_shuffle_epi8(distances, places));
    // Multiplications join the values in pairs, and the pairs in groups.
    __m256i pairs = _mm256_maddubs_epi16(values, _mm256_set1_epi16(0x0140));
    __m256i groups = _mm256_shuffle_epi8(_mm256_madd_epi16(pairs, _mm256_set1_epi32(0x00011000)), gather);
    __m256i packed = _mm256_permutevar8x32_epi32(groups, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0));
    std::memcpy(bytes.data() + block * kBytes, &packed, kBytes);
  }
  return block * kGroups;
}

}  // namespace

size_t print_with_vectors(std::span<const uint8_t> bytes, std::string_view alphabet, char* digits) {
  return bytes.size() >= 2 * kBytes && CPU_FEATURE_ACTIVE(AVX2) ? print_blocks(bytes, alphabet, digits) : 0;
}

size_t parse_with_vectors(std::string_view digits, std::span<uint8_t> bytes) {
  return digits.size() >= kDigitCount && CPU_FEATURE_ACTIVE(AVX2) ? parse_blocks(digits, bytes) : 0;
}

}  // namespace weft::base64
