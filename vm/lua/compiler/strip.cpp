#include "vm/lua/compiler/strip.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "vm/lua/compiler/parser.h"
#include "vm/stack/runtime.h"

namespace weft::lua {
namespace {

// Equal names stay equal, and none takes a global's, so every name still means what it meant.
class Renamer {
 public:
  void reserve(std::string_view name) { reserved_.insert(name); }

  std::string rename(std::string_view name) {
    if (name == "_ENV" || name == "self") return std::string(name);  // The language itself declares these.
    auto [entry, is_new] = new_names_.try_emplace(name);
    while (is_new && (entry->second.empty() || reserved_.contains(entry->second)))
      entry->second = '_' + std::to_string(++count_);
    return entry->second;
  }

 private:
  std::unordered_set<std::string_view> reserved_;
  std::unordered_map<std::string_view, std::string> new_names_;
  size_t count_ = 0;
};

struct Word {
  std::string_view text;
  int line_breaks_before;
  bool is_own_name;
};

// Of a long string, or of one with an escaped line break. A line ends as the lexer has it: \n, \r, \n\r or \r\n.
int count_line_breaks(std::string_view text) {
  auto is_break = [&](size_t index) { return index < text.size() && (text[index] == '\n' || text[index] == '\r'); };
  int count = 0;
  for (size_t index = 0; index < text.size(); index++) {
    if (!is_break(index)) continue;
    count++;
    if (is_break(index + 1) && text[index + 1] != text[index]) index++;
  }
  return count;
}

std::vector<Word> split_into_words(Runtime& runtime, const CompilationUnit& unit) {
  SyntaxTree tree;
  std::vector<uint32_t>& own_names = tree.own_names.emplace();
  Lexer for_parser(runtime, *unit.source, {.line = unit.text_line});
  Parser(for_parser, tree, nullptr).parse(unit);
  WEFT_CHECK(!for_parser.failed());

  std::vector<Word> words;
  Lexer lexer(runtime, *unit.source, {.line = unit.text_line});
  for (; lexer.token().kind != TokenKind::EndOfFile; lexer.advance()) {
    const Token& token = lexer.token();
    std::string_view text = std::string_view(unit.source->text).substr(token.begin, token.end.offset - token.begin);
    words.push_back({text, token.end.line - count_line_breaks(text) - lexer.consumed().line,
                     std::ranges::binary_search(own_names, token.end.offset)});
  }
  return words;
}

}  // namespace

CompilationUnit strip(Runtime& runtime, const CompilationUnit& unit) {
  std::vector<Word> words = split_into_words(runtime, unit);
  Renamer renamer;
  for (const Word& word : words) {
    if (!word.is_own_name && word.text.starts_with('_')) renamer.reserve(word.text);
  }

  auto source = std::make_shared<Source>("=?", "?", "");
  for (const Word& word : words) {
    source->text.append(std::max(word.line_breaks_before, 1), word.line_breaks_before > 0 ? '\n' : ' ');
    source->text += word.is_own_name ? renamer.rename(word.text) : word.text;
  }
  CompilationUnit stripped = unit;
  stripped.source = std::move(source);
  stripped.name.clear();
  stripped.hides_debug_info = true;
  for (size_t i = 0; i < unit.upvalues.size(); i++) stripped.upvalues[i] = renamer.rename(unit.upvalues[i]);
  for (size_t i = 0; i < unit.constants.size(); i++)
    stripped.constants[i].name = renamer.rename(unit.constants[i].name);
  return stripped;
}

}  // namespace weft::lua
