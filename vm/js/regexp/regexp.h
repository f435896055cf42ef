// ECMAScript's regular expressions, independent of the VM.
//
// A pattern is parsed to a tree (syntax.h), in which case-insensitivity and Unicode properties have become plain sets.
// The tree is compiled to a program (program.h) for a backtracking matcher. Neither the parser nor the matcher can
// exhaust the machine stack: nesting is limited, and choices are kept on a bounded stack of their own.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft::js::regexp {

struct Flags {
  bool has_indices = false;
  bool global = false;
  bool ignore_case = false;
  bool multiline = false;
  bool dot_all = false;
  bool unicode = false;
  bool unicode_sets = false;
  bool sticky = false;

  // Nothing if a letter is unknown or repeated, or if both `u` and `v` are there.
  static std::optional<Flags> parse(std::u16string_view letters);
  std::string to_string() const;
  bool by_code_point() const { return unicode || unicode_sets; }
  bool operator==(const Flags&) const = default;
};

// What is wrong with a pattern, or null. Cheaper than compiling it.
const char* syntax_error(std::u16string_view pattern, Flags flags);

// Groups in different alternatives may share a name.
struct GroupName {
  std::u16string name;
  std::vector<uint32_t> groups;
};

enum class Outcome : uint8_t { Failed, Matched, Interrupted, OutOfStack };

struct Program;

// What a match needs of the VM.
struct Host {
  void* context = nullptr;
  bool (*is_interrupted)(void* context) = nullptr;  // Asked now and then during a long match.
  // Asked before the stack of choices grows large: how many bytes it may take.
  size_t (*room)(void* context) = nullptr;
  // Called each time that the matcher has done `work_between_reports` for a program. It may compile the program.
  void (*on_work)(void* context, const std::shared_ptr<Program>& program, bool is_wide) = nullptr;
  int64_t work_between_reports = INT64_MAX;
};

class Pattern {
 public:
  static constexpr int32_t kUnset = -1;

  // Gives nothing, and sets `error`, if the pattern is invalid.
  static std::unique_ptr<Pattern> compile(std::u16string_view source, Flags flags, const char*& error);
  explicit Pattern(std::shared_ptr<Program> program);

  uint32_t group_count() const;  // The whole match is group 0.
  uint32_t register_count() const;
  std::span<const GroupName> names() const;  // In order of first appearance.
  size_t size_in_bytes() const;

  // Finds the first match at `start` or, unless `sticky`, after it. `registers` has room for register_count() numbers;
  // after a match it begins with each group's start and end, or kUnset. Unit is uint8_t (Latin-1) or char16_t.
  template <class Unit>
  Outcome match(std::span<const Unit> subject, uint32_t start, bool sticky, int32_t* registers,
                const Host& host = {}) const;

 private:
  std::shared_ptr<Program> program_;
};

}  // namespace weft::js::regexp
