// Lua's patterns. The input is a line with the pattern, and the subject, which also serves as a replacement.
#include "tests/fuzz/support.h"
#include "vm/lua/library/pattern.h"

namespace weft::fuzzing {
namespace {

bool ends_soon(std::string_view source, std::string_view subject, bool may_anchor) {
  std::vector<char> memory(lua::Pattern::bytes_for(source));
  lua::Matcher matcher(*lua::Pattern::compile(memory.data(), source, may_anchor), subject);
  int asks_left = 10;
  const char* end = nullptr;
  while (matcher.search(end != nullptr ? end : subject.data(), end, {has_run_out, &asks_left}))
    end = matcher.whole().end();
  return asks_left >= 0;
}

}  // namespace

void fuzz(std::string_view input) {
  constexpr std::string_view kCheck = R"lua(
    local pattern, subject = ...
    local ok, same, count = pcall(string.gsub, subject, pattern, "%0")
    assert(not ok or same == subject)
    if ok and pattern:find "[%^$*+?.([%%-]" then assert((subject:find(pattern) ~= nil) == (count > 0)) end
    pcall(string.gsub, subject, pattern, subject)
    pcall(function() for _ in subject:gmatch(pattern) do end end)
  )lua";
  auto [source, subject] = split(input);
  if (ends_soon(source, subject, true) && ends_soon(source, subject, false)) check_in_lua(kCheck, source, subject);
}

}  // namespace weft::fuzzing
