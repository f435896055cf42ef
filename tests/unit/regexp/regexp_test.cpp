#include "vm/js/regexp/regexp.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace weft::js::regexp {
namespace {

using namespace std::literals;

std::unique_ptr<Pattern> compile(std::u16string_view source, std::u16string_view flags = u"") {
  const char* error = nullptr;
  auto pattern = Pattern::compile(source, *Flags::parse(flags), error);
  EXPECT_STREQ(error, nullptr);
  return pattern;
}

template <class Unit>
std::u16string groups_of(const Pattern& pattern, const std::vector<Unit>& subject) {
  std::vector<int32_t> registers(pattern.register_count());
  if (pattern.match(std::span(subject), 0, false, registers.data()) != Outcome::Matched) return u"no match";
  std::u16string text;
  for (uint32_t group = 0; group < pattern.group_count(); ++group) {
    if (group) text += ',';
    int32_t start = registers[2 * group], end = registers[2 * group + 1];
    text += start == Pattern::kUnset ? u"?" : std::u16string(subject.begin() + start, subject.begin() + end);
  }
  return text;
}

// The groups joined by commas, with "?" for an unset one. A subject that fits Latin-1 is matched in both encodings.
std::u16string exec(std::u16string_view source, std::u16string_view subject, std::u16string_view flags = u"") {
  auto pattern = compile(source, flags);
  if (!pattern) return u"error";
  std::u16string result = groups_of(*pattern, std::vector(subject.begin(), subject.end()));
  if (std::ranges::all_of(subject, [](char16_t unit) { return unit <= 0xFF; })) {
    EXPECT_EQ(groups_of(*pattern, std::vector<uint8_t>(subject.begin(), subject.end())), result);
  }
  return result;
}

bool is_invalid(std::u16string_view source, std::u16string_view flags = u"") {
  return syntax_error(source, *Flags::parse(flags)) != nullptr;
}

TEST(RegExp, Flags) {
  EXPECT_EQ(Flags::parse(u"ysmigdu")->to_string(), "dgimsuy");
  for (auto letters : {u"gg", u"uv", u"x"}) EXPECT_FALSE(Flags::parse(letters));
}

TEST(RegExp, TriesChoicesInOrder) {
  EXPECT_EQ(exec(u"((a)|(ab))((c)|(bc))", u"abc"), u"abc,a,a,?,bc,?,bc");
  EXPECT_EQ(exec(u"a[a-z]{2,4}", u"abcdefghi"), u"abcde");
  EXPECT_EQ(exec(u"a[a-z]{2,4}?", u"abcdefghi"), u"abc");
  EXPECT_EQ(exec(u"(.*)b(.+?)d", u"abcbxdd"), u"abcbxd,abc,x");
  EXPECT_EQ(exec(u"(ab){2,3}?c", u"ababababc"), u"abababc,ab");
  EXPECT_EQ(exec(u"(?:ab)+?$", u"abab"), u"abab");
}

TEST(RegExp, LoopsClearTheirGroupsAndMustAdvance) {
  EXPECT_EQ(exec(u"(z)((a+)?(b+)?(c))*", u"zaacbbbcac"), u"zaacbbbcac,z,ac,a,?,c");
  EXPECT_EQ(exec(u"(a*)*", u"b"), u",?");
  EXPECT_EQ(exec(u"(a*)+", u"b"), u",");
  EXPECT_EQ(exec(u"(a*)b\\1+", u"baaaac"), u"b,");
}

TEST(RegExp, Lookaround) {
  EXPECT_EQ(exec(u"(?=(a+))a*b\\1", u"baaabac"), u"aba,a");
  EXPECT_EQ(exec(u"(.*?)a(?!(a+)b\\2c)\\2(.*)", u"baaabaac"), u"baaabaac,ba,?,abaac");
  EXPECT_EQ(exec(u"(?<=(\\d+)(\\d+))$", u"1053"), u",1,053");
  EXPECT_EQ(exec(u"(?<=\\1(a))b", u"aab"), u"b,a");
  EXPECT_EQ(exec(u"(?<!\\$)\\b\\d+", u"$10 20"), u"20");
}

TEST(RegExp, CaseAndModifiers) {
  EXPECT_EQ(exec(u"[^a]", u"Ab", u"i"), u"b");
  EXPECT_EQ(exec(u"k", u"\u212A", u"i"), u"no match");
  EXPECT_EQ(exec(u"k", u"\u212A", u"iu"), u"\u212A");
  EXPECT_EQ(exec(u"\u03C3+", u"\u03A3\u03C2", u"i"), u"\u03A3\u03C2");
  EXPECT_EQ(exec(u"(?i:a)b(?-s:.)", u"ABxAb\nAby", u"s"), u"Aby");
}

TEST(RegExp, CodePointsAndClassSets) {
  EXPECT_EQ(exec(u"^.$", u"\U0001F600"), u"no match");
  EXPECT_EQ(exec(u"^(.+)(.)$", u"a\U0001F600", u"u"), u"a\U0001F600,a,\U0001F600");
  EXPECT_EQ(exec(u"\\ude00", u"\U0001F600", u"u"), u"no match");
  EXPECT_EQ(exec(u"\\p{Script=Greek}+", u"a\u03B1\u03B2", u"u"), u"\u03B1\u03B2");
  EXPECT_EQ(exec(u"[\\p{L}--[a-c]]+", u"abcde", u"v"), u"de");
  EXPECT_EQ(exec(u"[a\\q{abc|ab}]", u"abc", u"v"), u"abc");
}

TEST(RegExp, NamesMayRepeatAcrossAlternatives) {
  EXPECT_EQ(exec(u"(?:(?<x>a)|(?<x>b))\\k<x>", u"bb"), u"bb,?,b");
  EXPECT_TRUE(is_invalid(u"(?<x>a)(?<x>b)"));
  EXPECT_TRUE(is_invalid(u"(?:(?<x>a)|b)(?:c|(?<x>d))"));
}

TEST(RegExp, AnnexBAppliesOnlyWithoutUnicode) {
  for (auto source : {u"a{", u"]", u"\\8", u"\\01", u"\\c", u"[\\d-x]", u"(?=a)*", u"\\k", u"\\u12", u"\\p{Nope}"}) {
    EXPECT_FALSE(is_invalid(source));
    EXPECT_TRUE(is_invalid(source, u"u"));
  }
  for (auto source : {u"(", u")", u"[", u"*", u"a**", u"{1}", u"a{2,1}", u"[b-a]", u"\\", u"(?<=a)*", u"(?ii:a)"}) {
    EXPECT_TRUE(is_invalid(source));
  }
}

TEST(RegExp, AFailedLeadingSpanIsNotTriedAgain) {
  EXPECT_EQ(exec(u"(\\s+)$", std::u16string(1'000'000, ' ') + u"x "), u" , ");
  EXPECT_EQ(exec(u"(a+)b\\1$", u"aaaba"), u"aba,a");
}

TEST(RegExp, LimitsAreReported) {
  EXPECT_TRUE(is_invalid(std::u16string(100000, '(') + std::u16string(100000, ')')));
  EXPECT_TRUE(is_invalid(std::u16string(100000, '['), u"v"));

  std::u16string subject(60, 'a');
  int32_t registers[16];
  auto outcome = [&](std::u16string_view source, const Host& host) {
    return compile(source)->match<char16_t>(subject, 0, false, registers, host);
  };
  EXPECT_EQ(outcome(u"(?:){1000000000}", {}), Outcome::OutOfStack);
  EXPECT_EQ(outcome(u"(a+)+\\1b", {.is_interrupted = [](void*) { return true; }}), Outcome::Interrupted);
}

}  // namespace
}  // namespace weft::js::regexp
