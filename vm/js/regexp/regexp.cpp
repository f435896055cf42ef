#include "vm/js/regexp/regexp.h"

#include <algorithm>

#include "vm/js/regexp/program.h"
#include "vm/js/regexp/syntax.h"

namespace weft::js::regexp {
namespace {

struct Letter {
  char letter;
  bool Flags::* flag;
};

constexpr Letter kLetters[] = {{'d', &Flags::has_indices},  {'g', &Flags::global},  {'i', &Flags::ignore_case},
                               {'m', &Flags::multiline},    {'s', &Flags::dot_all}, {'u', &Flags::unicode},
                               {'v', &Flags::unicode_sets}, {'y', &Flags::sticky}};

}  // namespace

std::optional<Flags> Flags::parse(std::u16string_view letters) {
  Flags flags;
  for (char16_t letter : letters) {
    auto* found = std::ranges::find(kLetters, letter, &Letter::letter);
    if (found == std::end(kLetters) || flags.*found->flag) return std::nullopt;
    flags.*found->flag = true;
  }
  if (flags.unicode && flags.unicode_sets) return std::nullopt;
  return flags;
}

std::string Flags::to_string() const {
  std::string letters;
  for (auto [letter, flag] : kLetters) {
    if (this->*flag) letters += letter;
  }
  return letters;
}

const char* syntax_error(std::u16string_view pattern, Flags flags) {
  flags.ignore_case = false;  // It has no bearing on syntax, and closing sets over case takes time.
  return parse(pattern, flags).error;
}

std::unique_ptr<Pattern> Pattern::compile(std::u16string_view source, Flags flags, const char*& error) {
  Tree tree = parse(source, flags);
  error = tree.error;
  if (error) return nullptr;
  return std::make_unique<Pattern>(std::make_shared<Program>(generate(std::move(tree), flags)));
}

Pattern::Pattern(std::shared_ptr<Program> program) : program_(std::move(program)) {}

uint32_t Pattern::group_count() const { return program_->group_count; }
uint32_t Pattern::register_count() const { return program_->register_count; }
std::span<const GroupName> Pattern::names() const { return program_->names; }

size_t Pattern::size_in_bytes() const {
  size_t bytes =
      sizeof(Program) + program_->code.capacity() * sizeof(Instruction) + program_->filters.capacity() * sizeof(Filter);
  for (const SetMatcher& matcher : program_->sets)
    bytes += sizeof matcher + std::span(matcher.set.ranges()).size_bytes();
  return bytes;
}

}  // namespace weft::js::regexp
