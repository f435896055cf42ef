// A map names identifiers, not functions. So each word of a function's name is looked for in the generated text, near
// the definition, and the map is asked about that place.
#include "vm/stack/inspection/original_name.h"

#include <algorithm>
#include <cctype>

#include "vm/stack/inspection/inspector.h"
#include "vm/stack/inspection/places.h"

namespace weft::inspection {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr size_t kLongestHeader = 200, kLongestClass = 1 << 16;

bool is_in_word(char byte) {
  auto code = static_cast<unsigned char>(byte);
  return std::isalnum(code) != 0 || byte == '_' || byte == '$' || byte == '#' || code >= 0x80;
}

class Renamer {
 public:
  Renamer(const Code& code, const SourceMap& map)
      : code_(code),
        map_(map),
        text_(code.description.source->text),
        definition_(std::min(inspector_of(code).offset_in_source(code), text_.size())) {}

  std::string_view original_of(std::string_view word, bool is_qualifier) const {
    size_t offset = find_in_header(word, is_qualifier);
    if (offset == kNowhere && is_qualifier) offset = find_class(word);
    std::string_view original = offset != kNowhere ? name_at(offset) : "";
    return original.empty() ? word : original;
  }

 private:
  size_t back_from_definition(size_t distance) const { return definition_ - std::min(definition_, distance); }

  // The last place between these two at which the phrase stands apart from other words.
  size_t find_last(std::string_view phrase, size_t begin, size_t end) const {
    for (size_t at = 0; (at = text_.substr(begin, end - begin).rfind(phrase)) != kNowhere;) {
      size_t after = begin + at + phrase.size();
      bool is_joined =
          (begin + at > 0 && is_in_word(text_[begin + at - 1])) || (after < text_.size() && is_in_word(text_[after]));
      if (!is_joined) return begin + at;
      end = after - 1;
    }
    return kNowhere;
  }

  // In `function NAME(`, or else in what leads up to the definition, such as `QUALIFIER.NAME = `.
  size_t find_in_header(std::string_view word, bool is_qualifier) const {
    std::string_view after = text_.substr(definition_, kLongestHeader);
    size_t own = find_last(word, definition_, definition_ + std::min(after.find_first_of("({="), after.size()));
    if (own != kNowhere && !is_qualifier) return own;
    size_t begin = back_from_definition(kLongestHeader);
    begin += text_.substr(begin, definition_ - begin).find_last_of(";{},\n") + 1;
    return find_last(word, begin, definition_);
  }

  size_t find_class(std::string_view word) const {
    constexpr std::string_view kKeyword = "class ";
    size_t begin = back_from_definition(kLongestClass);
    std::string name(word);
    for (const char* assignment : {"=class", " = class"}) {
      if (size_t at = find_last(name + assignment, begin, definition_); at != kNowhere) return at;
    }
    size_t at = find_last(name.insert(0, kKeyword), begin, definition_);
    return at != kNowhere ? at + kKeyword.size() : kNowhere;
  }

  std::string_view name_at(size_t offset) const {
    auto [from, to] = std::minmax(offset, definition_);
    auto lines = static_cast<int>(std::ranges::count(text_.substr(from, to - from), '\n'));
    int line = generated_place_of_definition(code_).line + (offset < definition_ ? -lines : lines);
    int column = inspector_of(code_).column_at(code_, offset);
    if (column == 0) column = static_cast<int>(offset - text_.substr(0, offset).rfind('\n'));
    auto place_of = [](const SourceMap::Segment& segment) { return std::pair(segment.line, segment.column); };
    for (const SourceMap::Segment& segment :
         std::ranges::equal_range(map_.segments, std::pair(line, column), {}, place_of)) {
      if (segment.name >= 0) return map_.names[segment.name];
    }
    return {};
  }

  const Code& code_;
  const SourceMap& map_;
  std::string_view text_;
  size_t definition_;
};

}  // namespace

std::string original_name_of(const Code& code) {
  const SourceMap* map = SourceMap::of(*code.description.source);
  if (map == nullptr || map->names.empty()) return code.description.name;
  Renamer renamer(code, *map);
  std::string name;
  for (std::string_view rest = code.description.name; !rest.empty();) {
    size_t length = std::ranges::find_if_not(rest, is_in_word) - rest.begin();
    name += length == 0 ? rest.substr(0, 1) : renamer.original_of(rest.substr(0, length), length < rest.size());
    rest.remove_prefix(std::max<size_t>(length, 1));
  }
  return name;
}

}  // namespace weft::inspection
