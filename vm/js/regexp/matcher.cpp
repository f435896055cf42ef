#include <unicode/utf16.h>

#include <bit>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "gc/base.h"
#include "vm/js/regexp/machine.h"
#include "vm/js/regexp/x86_64/prefix_scan.h"

namespace weft::js::regexp {
namespace {

bool is_line_terminator(char32_t unit) { return unit == '\n' || unit == '\r' || unit == 0x2028 || unit == 0x2029; }

bool is_word_character(char32_t unit, bool folds) {
  if (unit >= 0x80) return folds && canonicalize(unit, true) < 0x80;
  return (unit >= '0' && unit <= '9') || ((unit | 0x20) >= 'a' && (unit | 0x20) <= 'z') || unit == '_';
}

// A step is one backtrack, and each may follow a scan of the whole subject. So a long subject is checked more often.
int32_t steps_between_checks(size_t length) {
  constexpr int32_t kMostSteps = 1 << 12, kMostUnits = 1 << 26;
  return std::clamp(kMostUnits >> std::bit_width(length), 1, kMostSteps);
}

// kPairs: whether a surrogate pair is one character.
template <class Unit, bool kPairs>
class Matcher : Machine {
 public:
  Matcher(const Program& program, std::span<const Unit> subject, int32_t* registers, const Host& host)
      : Machine{.callbacks = &kCallbacks,
                .text = subject.data(),
                .registers = registers,
                .bottom = first_entries_,
                .end = std::end(first_entries_),
                .length = int32_t(subject.size()),
                .steps_left = steps_between_checks(subject.size())},
        program_(program),
        text_(subject.data()),
        length_(subject.size()),
        host_(host) {}
  Matcher(const Matcher&) = delete;
  ~Matcher() {
    if (bottom != first_entries_) std::free(bottom);
  }

  Outcome search(int32_t start, bool sticky) {
    if (splits_pair(start)) --start;
    std::fill_n(registers, program_.register_count, Pattern::kUnset);
    if (sticky || program_.anchored)
      return program_.start_filter.has(upcoming(start)) ? attempt(start) : Outcome::Failed;
    for (;; ++start) {
      start = next_candidate(start);
      if (start > length_) return Outcome::Failed;
      if (splits_pair(start)) continue;
      if (Outcome outcome = attempt(start); outcome != Outcome::Failed) return outcome;
      if (program_.leading_set) consume_many(program_.sets[*program_.leading_set], start, kUnbounded);
    }
  }

  // Counted in backtracks, each of which takes about as long as an attempt or a few matched units.
  int64_t work() const { return work_ + steps_between_checks(length_) - steps_left; }

 private:
  static constexpr int32_t kNoMatch = -1;
  static constexpr size_t kFewEntries = 1 << 14, kMaxEntries = 1 << 24;

  static Matcher& of(Machine& machine) { return static_cast<Matcher&>(machine); }
  static constexpr Callbacks kCallbacks{
      .run_rare = [](Machine& self, const Instruction& rare) { return of(self).run_rare(rare, self.at, self.top); },
      .grow = [](Machine& self) { return of(self).grow(); },
      .is_interrupted = [](Machine& self) { return of(self).is_interrupted(); }};

  Outcome attempt(int32_t start) {
    NativeCode native = program_.native[sizeof(Unit) > 1].entry();
    return native ? native(this, start) : run(start);
  }

  WEFT_COLD Entry* grow() {
    size_t size = end - bottom;
    if (size >= kMaxEntries) return nullptr;
    if (size >= kFewEntries && host_.room && 4 * size * sizeof(Entry) > host_.room(host_.context)) return nullptr;
    bool is_first = bottom == first_entries_;
    auto* larger = static_cast<Entry*>(std::realloc(is_first ? nullptr : bottom, 4 * size * sizeof(Entry)));
    if (!larger) return nullptr;
    if (is_first) std::memcpy(larger, first_entries_, sizeof first_entries_);
    bottom = larger;
    end = larger + 4 * size;
    return larger + size;
  }

  bool splits_pair(int32_t at) const {
    return kPairs && at > 0 && at < length_ && U16_IS_TRAIL(text_[at]) && U16_IS_LEAD(text_[at - 1]);
  }
  uint32_t upcoming(int32_t at) const { return at < length_ ? Filter::entry_for(text_[at]) : Filter::kEnd; }

  char32_t read(int32_t& at) const {
    char32_t unit = text_[at++];
    return splits_pair(at) ? U16_GET_SUPPLEMENTARY(unit, text_[at++]) : unit;
  }
  char32_t read_backward(int32_t& at) const {
    char32_t unit = text_[--at];
    return splits_pair(at) ? U16_GET_SUPPLEMENTARY(text_[--at], unit) : unit;
  }

  // The next position at which a match may begin, or one beyond the subject's end.
  int32_t next_candidate(int32_t at) const {
    if (at > length_) return at;
    if (!program_.prefix.empty()) return scan_for_prefix(std::span(text_, length_), at, program_.prefix);
    while (at < length_ && !program_.start_filter.has(Filter::entry_for(text_[at]))) ++at;
    return at < length_ || program_.start_filter.has(Filter::kEnd) ? at : at + 1;
  }

  WEFT_INLINE bool consume(const SetMatcher& set, int32_t& at) const {
    int32_t next = at;
    if (at == length_ || !set.contains(read(next))) return false;
    at = next;
    return true;
  }

  // Consumes up to `count` members of a set, and gives their number.
  WEFT_INLINE int32_t consume_many(const SetMatcher& set, int32_t& at, int32_t count) const {
    int32_t start = at;
    if constexpr (kPairs) {
      int32_t taken = 0;
      while (taken < count && consume(set, at)) ++taken;
      return taken;
    }
    int32_t last = at + std::min(count, length_ - at);
    while (at < last && set.contains(text_[at])) ++at;
    return at - start;
  }

  bool holds(const Instruction& instruction, int32_t at) const {
    switch (Assertion assertion = Assertion(instruction.operand)) {
      case Assertion::InputStart: return at == 0;
      case Assertion::InputEnd: return at == length_;
      case Assertion::LineStart: return at == 0 || is_line_terminator(text_[at - 1]);
      case Assertion::LineEnd: return at == length_ || is_line_terminator(text_[at]);
      default:
        bool folds = instruction.ignore_case && program_.unicode;
        bool before = at > 0 && is_word_character(text_[at - 1], folds);
        bool after = at < length_ && is_word_character(text_[at], folds);
        return (before != after) == (assertion == Assertion::WordBoundary);
    }
  }

  // Gives the new position, or kNoMatch.
  [[gnu::noinline]] int32_t match_reference(const Instruction& instruction, int32_t at) const {
    int32_t from = registers[2 * instruction.operand], to = registers[2 * instruction.operand + 1];
    if (from == Pattern::kUnset || to == Pattern::kUnset) return at;
    bool backward = instruction.backward;
    while (from < to) {
      if (at == (backward ? 0 : length_)) return kNoMatch;
      char32_t wanted = backward ? read_backward(to) : read(from);
      char32_t found = backward ? read_backward(at) : read(at);
      if (wanted == found) continue;
      if (!instruction.ignore_case || canonicalize(wanted, program_.unicode) != canonicalize(found, program_.unicode)) {
        return kNoMatch;
      }
    }
    return at;
  }

  WEFT_COLD bool is_interrupted() {
    steps_left = steps_between_checks(length_);
    work_ += steps_left;
    return host_.is_interrupted && host_.is_interrupted(host_.context);
  }

  WEFT_INLINE bool run_rare(const Instruction& instruction, int32_t& at, Entry*& top) {
    const int32_t operand = instruction.operand;
    switch (instruction.op) {
      case Op::BackReference: return (at = match_reference(instruction, at)) != kNoMatch;
      case Op::EndLook:
        top = std::remove_if(bottom + registers[operand], top, [](Entry entry) { return entry.resume >= 0; });
        at = registers[operand + 1];
        return true;
      case Op::EndNegativeLook:
        for (Entry* base = bottom + registers[operand]; top > base;) {
          if ((--top)->resume < 0) registers[~top->resume] = top->value;
        }
        return false;
      default: return holds(instruction, at);
    }
  }

  // Tries one starting position. Failure leaves the groups' registers as they were.
  Outcome run(int32_t start) {  // NOLINT(readability-function-size): one switch keeps its state in registers.
    const Instruction* const code = program_.code.data();
    const SetMatcher* const sets = program_.sets.data();
    const Filter* const filters = program_.filters.data();
    const Instruction* next = code;
    Entry* top = bottom;
    int32_t at = start, limit = 0;

    auto push = [&](Entry entry) __attribute__((always_inline)) {
      *top++ = entry;
      return top != end || (top = grow());
    };
    auto leave_choice = [&](const Instruction* resume)
                            __attribute__((always_inline)) { return push({int32_t(resume - code), at, limit}); };
    auto assign = [&](int32_t index, int32_t value) __attribute__((always_inline)) {
      return push({~index, std::exchange(registers[index], value), 0});
    };

    // In the switch, `continue` goes on and `break` backtracks.
    for (;;) {
      const Instruction& instruction = *next++;
      const int32_t operand = instruction.operand;
      switch (instruction.op) {
        case Op::Unit:
          if (at == length_ || text_[at] != operand) break;
          ++at;
          continue;
        case Op::Set:
          if (!consume(sets[operand], at)) break;
          continue;
        case Op::SetBackward:
          if (at == 0 || !sets[operand].contains(read_backward(at))) break;
          continue;
        case Op::Span:
          if (consume_many(sets[operand], at, instruction.min) < instruction.min) break;
          limit = at;
          consume_many(sets[operand], at, instruction.max - instruction.min);
          if (at > limit && !leave_choice(next)) return Outcome::OutOfStack;
          ++next;
          continue;
        case Op::GiveBack:
          do --at;
          while (at > limit && (!filters[instruction.filter].has(upcoming(at)) || splits_pair(at)));
          if (at > limit && !leave_choice(&instruction)) return Outcome::OutOfStack;
          continue;
        case Op::PossessiveSpan:
          if (consume_many(sets[operand], at, instruction.max) < instruction.min) break;
          ++next;
          continue;
        case Op::LazySpan:
          while (!filters[instruction.filter].has(upcoming(at)) && consume(sets[operand], at)) continue;
          if (!leave_choice(next++)) return Outcome::OutOfStack;
          continue;
        case Op::TakeMore:
          if (!consume(sets[operand], at)) break;
          next = &instruction - 1;
          continue;
        case Op::Fork: {
          uint32_t entry = upcoming(at);
          if (!filters[instruction.filter].has(entry)) {
            next = code + instruction.target;
          } else if (filters[instruction.target_filter].has(entry) && !leave_choice(code + instruction.target)) {
            return Outcome::OutOfStack;
          }
          continue;
        }
        case Op::Jump: next = code + instruction.target; continue;
        case Op::Assert:
          if (!holds(instruction, at)) break;
          continue;
        case Op::Mark:
          if (!assign(operand, at)) return Outcome::OutOfStack;
          continue;
        case Op::Clear:
          for (int32_t index = instruction.min; index < instruction.max; ++index) {
            if (registers[index] != Pattern::kUnset && !assign(index, Pattern::kUnset)) return Outcome::OutOfStack;
          }
          continue;
        case Op::ResetCount:
          if (!assign(operand, 0)) return Outcome::OutOfStack;
          continue;
        case Op::CountedLoop:
          if (registers[operand] < instruction.min) continue;
          next = registers[operand] == instruction.max ? code + instruction.target : next + 1;
          continue;
        case Op::Increment:
          if (!assign(operand, registers[operand] + 1)) return Outcome::OutOfStack;
          continue;
        case Op::CheckProgress:
          if (registers[operand] == at && (instruction.min == 0 || registers[instruction.max] >= instruction.min))
            break;
          continue;
        case Op::BeginLook:
          registers[operand] = top - bottom;
          registers[operand + 1] = at;
          continue;
        case Op::BeginNegativeLook:
          registers[operand] = top - bottom;
          if (!leave_choice(code + instruction.target)) return Outcome::OutOfStack;
          continue;
        case Op::BackReference:
        case Op::EndLook:
        case Op::EndNegativeLook:
          if (!run_rare(instruction, at, top)) break;
          continue;
        case Op::Match:
          registers[0] = start;
          registers[1] = at;
          work_ += 1 + (at - start) / 4;
          return Outcome::Matched;
      }

      if (--steps_left == 0 && is_interrupted()) return Outcome::Interrupted;
      for (;;) {
        if (top == bottom) return Outcome::Failed;
        if ((--top)->resume >= 0) break;
        registers[~top->resume] = top->value;
      }
      next = code + top->resume;
      at = top->value;
      limit = top->limit;
    }
  }

  const Program& program_;
  const Unit* const text_;
  const int32_t length_;
  const Host& host_;
  int64_t work_ = 0;
  Entry first_entries_[256];
};

}  // namespace

template <class Unit>
Outcome Pattern::match(std::span<const Unit> subject, uint32_t start, bool sticky, int32_t* registers,
                       const Host& host) const {
  constexpr bool kIsWide = sizeof(Unit) > 1;
  if (start > subject.size()) return Outcome::Failed;
  auto run = [&](auto&& matcher) {
    Outcome outcome = matcher.search(start, sticky);
    Program::Native& native = program_->native[kIsWide];
    if (!native.code && (native.work += matcher.work()) >= host.work_between_reports)
      host.on_work(host.context, program_, kIsWide);
    return outcome;
  };
  if constexpr (kIsWide) {
    if (program_->unicode) return run(Matcher<Unit, true>(*program_, subject, registers, host));
  }
  return run(Matcher<Unit, false>(*program_, subject, registers, host));
}

template Outcome Pattern::match(std::span<const uint8_t>, uint32_t, bool, int32_t*, const Host&) const;
template Outcome Pattern::match(std::span<const char16_t>, uint32_t, bool, int32_t*, const Host&) const;

}  // namespace weft::js::regexp
