// Regular expressions. The input is a line of flags, a line with the pattern, and the subject. The quick check of the
// syntax must agree with the compiler, and the matcher for Latin-1 with that for UTF-16.
#include <algorithm>

#include "tests/fuzz/support.h"
#include "vm/js/compiler/source_text.h"
#include "vm/js/regexp/regexp.h"

namespace weft::fuzzing {
namespace {

using namespace js::regexp;

// The groups, or none if it fails. Nothing if it takes too long.
template <class Unit>
std::optional<std::vector<int32_t>> match(const Pattern& pattern, const std::u16string& text, bool sticky) {
  std::vector<Unit> subject(text.begin(), text.end());
  std::vector<int32_t> registers(pattern.register_count());
  int asks_left = 1;
  Outcome outcome = pattern.match<Unit>(subject, 0, sticky, registers.data(), {&asks_left, has_run_out});
  if (outcome != Outcome::Matched && outcome != Outcome::Failed) return std::nullopt;
  registers.resize(outcome == Outcome::Matched ? 2 * pattern.group_count() : 0);
  for (int32_t position : registers) WEFT_CHECK(position >= Pattern::kUnset && position <= std::ssize(subject));
  return registers;
}

}  // namespace

void fuzz(std::string_view input) {
  using js::compiler::decode_source;
  auto [letters, rest] = split(input);
  auto [source, subject] = split(rest);
  Flags flags = Flags::parse(decode_source(letters)).value_or(Flags{});
  const char* error = nullptr;
  std::unique_ptr<Pattern> pattern = Pattern::compile(decode_source(source), flags, error);
  WEFT_CHECK((pattern == nullptr) == (syntax_error(decode_source(source), flags) != nullptr));
  if (!pattern) return;

  std::u16string text = decode_source(subject);
  auto wide = match<char16_t>(*pattern, text, flags.sticky);
  if (std::ranges::any_of(text, [](char16_t unit) { return unit > 0xff; })) return;
  auto narrow = match<uint8_t>(*pattern, text, flags.sticky);
  WEFT_CHECK(!wide || !narrow || wide == narrow);
}

}  // namespace weft::fuzzing
