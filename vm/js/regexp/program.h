// What the matcher runs.
//
// Its state is a position in the subject and some registers: the groups' bounds, then loop counters and marks. One
// stack holds both the choices that are left to try and the old values of registers, which failure puts back.
// Every choice has filters, which tell from the next code unit alone that a path must fail; so most are never pushed.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "vm/js/regexp/syntax.h"
#include "vm/stack/routine.h"

namespace weft::js::regexp {

// A set of what can come next: each Latin-1 unit, all wider units as one, and the end of the subject.
class Filter {
 public:
  static constexpr uint32_t kWide = 256, kEnd = 257;

  static Filter everything();
  static Filter of(const CharacterSet& set);
  static uint32_t entry_for(char32_t unit) { return std::min<uint32_t>(unit, kWide); }

  bool has(uint32_t entry) const { return words_[entry / 64] >> (entry % 64) & 1; }
  void add(uint32_t entry) { words_[entry / 64] |= uint64_t{1} << (entry % 64); }
  std::optional<uint32_t> only_entry() const;
  Filter operator|(Filter other) const;
  Filter operator&(Filter other) const;
  auto operator<=>(const Filter&) const = default;

 private:
  std::array<uint64_t, 5> words_ = {};
};

struct SetMatcher {
  Filter filter;  // Exact for Latin-1.
  CharacterSet set;
  bool has_all_wide = false;

  bool contains(char32_t character) const {
    return character < Filter::kWide ? filter.has(character) : has_all_wide || set.contains(character);
  }
};

enum class Op : uint8_t {
  Unit,               // Consumes the code unit `operand`.
  Set,                // Consumes a member of set `operand`.
  SetBackward,        // The same, leftwards.
  Span,               // Consumes from `min` to `max` members of set `operand`. Skips the GiveBack that follows it.
  GiveBack,           // Reached by backtracking: shortens the span to where `filter` passes.
  PossessiveSpan,     // A Span that shortening could never help.
  LazySpan,           // Consumes members of set `operand` until `filter` passes; backtracking consumes one and repeats.
  TakeMore,           // Follows a LazySpan, which skips it.
  Fork,               // Goes on if `filter` passes, leaving `target` as a choice if `target_filter` does.
  Jump,               // To `target`.
  Assert,             // Checks the Assertion `operand`.
  Mark,               // Sets register `operand` to the position.
  Clear,              // Unsets the registers from `min` up to `max`.
  ResetCount,         // Sets register `operand` to 0.
  CountedLoop,        // By the count in register `operand`: goes on below `min`, to `target` at `max`, else skips one.
  Increment,          // Adds 1 to register `operand`.
  CheckProgress,      // Fails at the position in register `operand`, unless the count in register `max` is below `min`.
  BackReference,      // Consumes the text of group `operand` again.
  BeginLook,          // Notes the stack's height and the position in register `operand` and the next.
  EndLook,            // Drops the choices made since then, and goes back to that position.
  BeginNegativeLook,  // Notes the height only, and leaves `target` as a choice.
  EndNegativeLook,    // Undoes all since then, that choice included, and fails.
  Match,
};

struct Instruction {
  Op op;
  bool backward = false;     // BackReference, BeginLook.
  bool ignore_case = false;  // BackReference, Assert.
  int32_t operand = 0;
  int32_t target = 0;  // For BeginLook: what follows its EndLook.
  int32_t min = 0, max = 0;
  uint32_t filter = 0, target_filter = 0;
};

struct Machine;
using NativeCode = Outcome (*)(Machine* machine, int32_t start);

struct Program {
  std::vector<Instruction> code;
  std::vector<SetMatcher> sets;
  std::vector<Filter> filters;
  std::vector<GroupName> names;
  uint32_t group_count = 0;
  uint32_t register_count = 0;
  bool unicode = false;

  // Where a match can begin.
  bool anchored = false;
  Filter start_filter;
  std::u16string prefix;
  // The set of a leading unbounded span, as in /\w+x/. After a failed attempt, the search skips the run of its members.
  std::optional<int32_t> leading_set;

  // The machine code, for narrow subjects and then for wide ones. The rest of a Program never changes, so another
  // thread may compile it.
  struct Native : Routine {
    NativeCode entry() const { return reinterpret_cast<NativeCode>(code); }

    const Program* program = nullptr;  // Set when the program is first reported to the JIT.
  };
  std::array<Native, 2> native;
};

Program generate(Tree tree, Flags flags);

// Gives each choice its filters, and the program its start filter.
void add_filters(Program& program);

}  // namespace weft::js::regexp
