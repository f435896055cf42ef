// From text to forms.
#include <fmt/core.h>

#include <charconv>

#include "tests/toy/toy.h"

namespace weft::toy {
namespace {

constexpr size_t kMaxDepth = 100;

// Removes a name, a number or a quoted text from the start of `rest`. Nothing if the quotes are not closed.
std::optional<Form> take_atom(std::string_view& rest, int line) {
  Form atom{.kind = Form::Kind::Name, .line = line, .last_line = line};
  if (rest.starts_with('"')) {
    size_t end = rest.find_first_of("\"\n", 1);
    if (end == rest.npos || rest[end] != '"') return std::nullopt;
    atom.kind = Form::Kind::Text;
    atom.text = rest.substr(1, end - 1);
    rest.remove_prefix(end + 1);
    return atom;
  }
  std::string_view word = rest.substr(0, rest.find_first_of("();\" \t\r\n"));
  rest.remove_prefix(word.size());
  auto [end, error] = std::from_chars(word.begin(), word.end(), atom.integer);
  if (error == std::errc() && end == word.end()) atom.kind = Form::Kind::Integer;
  atom.text = word;
  return atom;
}

}  // namespace

Form read_forms(const Source& source, std::string& error) {
  std::vector<Form> open(1);
  int line = 1;
  auto fail = [&](std::string_view message) {
    error = fmt::format("{}:{}: {}", source.display_name, line, message);
    return Form{};
  };
  for (std::string_view rest = source.text; !rest.empty();) {
    char next = rest[0];
    if (next == ';') {
      rest.remove_prefix(std::min(rest.find('\n'), rest.size()));
    } else if (next == '(') {
      if (open.size() > kMaxDepth) return fail("too many nested lists");
      open.push_back({.line = line});
      rest.remove_prefix(1);
    } else if (next == ')') {
      if (open.size() == 1) return fail("unexpected ')'");
      Form list = std::move(open.back());
      open.pop_back();
      list.last_line = line;
      open.back().items.push_back(std::move(list));
      rest.remove_prefix(1);
    } else if (std::string_view(" \t\r\n").find(next) != std::string_view::npos) {
      if (next == '\n') line++;
      rest.remove_prefix(1);
    } else if (std::optional<Form> atom = take_atom(rest, line)) {
      open.back().items.push_back(std::move(*atom));
    } else {
      return fail("unfinished text");
    }
  }
  return open.size() == 1 ? std::move(open[0]) : fail("missing ')'");
}

}  // namespace weft::toy
