#include "vm/js/intl/date_pattern.h"

#include <unicode/udat.h>

#include <map>
#include <mutex>

#include "vm/js/builtins/builtins.h"

namespace weft::js::intl {
namespace {

constexpr std::u16string_view kHourLetters = u"KhHk";
constexpr std::string_view kHourCycles[] = {"h11", "h12", "h23", "h24"};

struct Component {
  std::string_view name, value, letters;
};

// In the order in which the options are read. Where a value has several rows, skeletons use the first, and a pattern
// may have any.
constexpr Component kComponents[] = {
    {"weekday", "narrow", "EEEEE"},
    {"weekday", "long", "EEEE"},
    {"weekday", "short", "E"},
    {"weekday", "short", "EE"},
    {"weekday", "short", "EEE"},
    {"weekday", "narrow", "ccccc"},
    {"weekday", "long", "cccc"},
    {"weekday", "short", "ccc"},
    {"era", "narrow", "GGGGG"},
    {"era", "long", "GGGG"},
    {"era", "short", "G"},
    {"era", "short", "GGG"},
    {"year", "2-digit", "yy"},
    {"year", "numeric", "y"},
    {"year", "numeric", "yyyy"},
    {"year", "numeric", "r"},
    {"year", "numeric", "U"},
    {"month", "narrow", "MMMMM"},
    {"month", "long", "MMMM"},
    {"month", "short", "MMM"},
    {"month", "2-digit", "MM"},
    {"month", "numeric", "M"},
    {"month", "narrow", "LLLLL"},
    {"month", "long", "LLLL"},
    {"month", "short", "LLL"},
    {"month", "2-digit", "LL"},
    {"month", "numeric", "L"},
    {"day", "2-digit", "dd"},
    {"day", "numeric", "d"},
    {"dayPeriod", "narrow", "BBBBB"},
    {"dayPeriod", "long", "BBBB"},
    {"dayPeriod", "short", "B"},
    {"hour", "2-digit", "HH"},
    {"hour", "numeric", "H"},
    {"hour", "2-digit", "hh"},
    {"hour", "numeric", "h"},
    {"hour", "2-digit", "KK"},
    {"hour", "numeric", "K"},
    {"hour", "2-digit", "kk"},
    {"hour", "numeric", "k"},
    {"minute", "2-digit", "mm"},
    {"minute", "numeric", "m"},
    {"second", "2-digit", "ss"},
    {"second", "numeric", "s"},
    {"fractionalSecondDigits", "", "S"},
    {"fractionalSecondDigits", "", "SS"},
    {"fractionalSecondDigits", "", "SSS"},
    {"timeZoneName", "short", "z"},
    {"timeZoneName", "long", "zzzz"},
    {"timeZoneName", "shortOffset", "O"},
    {"timeZoneName", "longOffset", "OOOO"},
    {"timeZoneName", "shortGeneric", "v"},
    {"timeZoneName", "longGeneric", "vvvv"},
};
// clang-format on

// Calls `action` with the place and the length of each run of one character that is not in quotes.
template <class Action>
void for_each_run(std::u16string_view pattern, Action action) {
  bool is_quoted = false;
  for (size_t begin = 0, end = 0; begin < pattern.size(); begin = end) {
    end =
        pattern[begin] == '\'' ? begin + 1 : std::min(pattern.find_first_not_of(pattern[begin], begin), pattern.size());
    is_quoted ^= pattern[begin] == '\'';
    if (!is_quoted) action(begin, end - begin);
  }
}

std::u16string with_hour_cycle(std::u16string pattern, std::string_view hour_cycle) {
  char16_t letter = kHourLetters[std::ranges::find(kHourCycles, hour_cycle) - std::begin(kHourCycles)];
  for_each_run(pattern, [&](size_t begin, size_t length) {
    if (kHourLetters.find(pattern[begin]) != kHourLetters.npos) std::fill_n(&pattern[begin], length, letter);
  });
  return pattern;
}

bool has_twelve_hours(std::string_view hour_cycle) { return hour_cycle == "h11" || hour_cycle == "h12"; }

UDateFormatStyle style_named(std::string_view name) {
  return look_up<UDateFormatStyle>(
      name,
      {{"", UDAT_NONE}, {"full", UDAT_FULL}, {"long", UDAT_LONG}, {"medium", UDAT_MEDIUM}, {"short", UDAT_SHORT}});
}

// ICU 72 alone gives Canada the American order. Programs ask for "en-CA" to get dates in the order of ISO 8601.
std::u16string mend_canadian_dates(const std::string& locale, std::u16string pattern) {
  constexpr std::pair<std::u16string_view, std::u16string_view> kMends[] = {
      {u"MM/", u"M/"},     {u"/dd", u"/d"},   {u"M/d/yy", u"yy-MM-dd"}, {u"M/d/y", u"y-MM-dd"},
      {u"M/yy", u"yy-MM"}, {u"M/y", u"y-MM"}, {u"M/d", u"MM-dd"}};
  if (U_ICU_VERSION_MAJOR_NUM != 72 || !locale.starts_with("en_CA")) return pattern;
  for (auto [wrong, right] : kMends)
    if (size_t place = pattern.find(wrong); place != pattern.npos) pattern.replace(place, wrong.size(), right);
  return pattern;
}

}  // namespace

std::shared_ptr<UDateTimePatternGenerator> pattern_generator(const std::string& locale, Status& status) {
  constexpr size_t kMostKept = 32;
  using Generator = Owned<UDateTimePatternGenerator, udatpg_close>;
  [[clang::no_destroy]] static std::mutex mutex;
  [[clang::no_destroy]] static std::multimap<std::string, Generator> idle;
  std::unique_lock lock(mutex);
  auto kept = idle.extract(locale);
  lock.unlock();
  UDateTimePatternGenerator* generator = kept ? kept.mapped().release() : udatpg_open(locale.c_str(), status);
  if (!generator) return nullptr;
  return {generator, [locale](UDateTimePatternGenerator* used) {
            std::lock_guard again(mutex);
            if (idle.size() >= kMostKept) idle.clear();
            idle.emplace(locale, Generator(used));
          }};
}

std::string default_hour_cycle(const std::string& locale) {
  Status status;
  std::shared_ptr<UDateTimePatternGenerator> generator = pattern_generator(locale, status);
  return std::string(generator ? kHourCycles[udatpg_getDefaultHourCycle(generator.get(), status)] : "h23");
}

std::u16string time_separator(const std::string& locale, Status& status) {
  return best_pattern(locale, u"mmss", "h23", status) == u"mm.ss" ? u"." : u":";
}

Result<void> DateComponents::read(const Options& options) {
  for (std::span<const Component> rest = kComponents; !rest.empty();) {
    std::string_view name = rest[0].name;
    std::span<const Component> rows = rest.first(std::ranges::count(rest, name, &Component::name));
    rest = rest.subspan(rows.size());
    if (rows[0].value.empty()) {
      skeleton_.append(TRY(options.number(name, 1, static_cast<int>(rows.size()))).value_or(0), 'S');
    } else if (Value value = TRY(options.get(name)); !value.is_undefined()) {
      std::string text = TRY(to_utf8_string(*options.thread, value));
      auto row = std::ranges::find(rows, text, &Component::value);
      if (row == rows.end()) return options.throw_invalid(name, text);
      skeleton_ += row->letters;
    }
  }
  return {};
}

void DateComponents::show(std::u16string_view pattern, Settings& settings) {
  Texts runs;
  for_each_run(pattern, [&](size_t begin, size_t length) {
    if (pattern[begin] < 0x80) runs.push_back(narrow(pattern.substr(begin, length)));
  });
  for (std::string_view shown; const Component& row : kComponents) {
    if (row.name == shown || std::ranges::count(runs, row.letters) == 0) continue;
    settings.add(shown = row.name,
                 row.value.empty() ? Settings::Setting(static_cast<int>(row.letters.size())) : std::string(row.value));
  }
}

std::u16string best_pattern(const std::string& locale, std::u16string skeleton, std::string_view hour_cycle,
                            Status& status) {
  skeleton = with_hour_cycle(skeleton, has_twelve_hours(hour_cycle) ? "h12" : "h23");
  std::shared_ptr<UDateTimePatternGenerator> generator = pattern_generator(locale, status);
  std::u16string pattern = read_text(status, [&](char16_t* buffer, int32_t capacity, UErrorCode* code) {
    return udatpg_getBestPatternWithOptions(generator.get(), skeleton.c_str(), -1, UDATPG_MATCH_HOUR_FIELD_LENGTH,
                                            buffer, capacity, code);
  });
  return with_hour_cycle(mend_canadian_dates(locale, pattern), hour_cycle);
}

std::u16string pattern_for_styles(const std::string& locale, std::string_view date_style, std::string_view time_style,
                                  std::string_view hour_cycle, Status& status) {
  Owned<UDateFormat, udat_close> format(
      udat_open(style_named(time_style), style_named(date_style), locale.c_str(), u"UTC", -1, nullptr, 0, status));
  std::u16string pattern = read_text(status, [&](char16_t* buffer, int32_t capacity, UErrorCode* code) {
    return udat_toPattern(format.get(), false, buffer, capacity, code);
  });
  if (std::u16string mended = mend_canadian_dates(locale, pattern); mended != pattern)
    pattern = mended.starts_with(u"yy-") ? mended.substr(1) : mended;  // Canada's short style has the whole year.
  if (time_style.empty() || has_twelve_hours(hour_cycle_of(pattern)) == has_twelve_hours(hour_cycle))
    return with_hour_cycle(pattern, hour_cycle);
  std::u16string skeleton = skeleton_of(pattern, status);
  std::erase_if(skeleton, [](char16_t letter) { return letter == 'a' || letter == 'b' || letter == 'B'; });
  return best_pattern(locale, skeleton, hour_cycle, status);
}

std::u16string skeleton_of(const std::u16string& pattern, Status& status) {
  return read_text(status, [&](char16_t* buffer, int32_t capacity, UErrorCode* code) {
    return udatpg_getSkeleton(nullptr, pattern.c_str(), -1, buffer, capacity, code);
  });
}

std::string_view hour_cycle_of(std::u16string_view pattern) {
  std::string_view cycle;
  for_each_run(pattern, [&](size_t begin, size_t) {
    if (size_t index = kHourLetters.find(pattern[begin]); index != kHourLetters.npos) cycle = kHourCycles[index];
  });
  return cycle;
}

}  // namespace weft::js::intl
