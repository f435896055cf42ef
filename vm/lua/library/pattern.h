// Lua's patterns, compiled once into a list of steps and then run by backtracking.
//
// Patterns have no alternation, so every successful match passes through every step. Compiling can therefore number
// the captures, and tell each repetition which bytes may follow it; most then never need to backtrack. A malformed
// part becomes a step that fails with a message, since lua5.4 complains only if a match gets that far.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include "vm/lua/library/byte_set.h"

namespace weft::lua {

inline constexpr size_t kMaxCaptures = 32;

enum class PatternError : uint8_t {
  None,
  EndsWithEscape,
  MissingBracket,
  MissingBalanceArguments,
  MissingFrontierSet,
  InvalidCaptureIndex,
  UnopenedCapture,
  UnfinishedCapture,
  TooManyCaptures,
  TooComplex,
  Interrupted,
};

struct PatternStep {
  enum class Kind : uint8_t {
    One,         // A byte of `set`.
    Optional,    // ?
    Greedy,      // *
    Possessive,  // A * that could gain nothing by giving bytes back.
    Lazy,        // -
    Open,        // These three have a capture's number in `operand`.
    Close,
    Reference,
    Balance,  // From `operand` to `closer`.
    Frontier,
    End,  // $
    Accept,
    Fail,  // With `error`.
  };

  ByteSet set;
  Kind kind;
  uint8_t operand = 0;
  uint8_t closer = 0;
  PatternError error = PatternError::None;
  uint8_t to_next_test = 0;  // How far ahead the next step lies that is not Open or Close.
};

// Its steps follow it in memory.
class alignas(PatternStep) Pattern {
 public:
  static size_t bytes_for(std::string_view source) {
    return sizeof(Pattern) + (source.size() + 1) * sizeof(PatternStep);
  }
  // Without `may_anchor`, a leading '^' stands for itself.
  static Pattern* compile(void* memory, std::string_view source, bool may_anchor);

  const PatternStep* steps() const { return reinterpret_cast<const PatternStep*>(this + 1); }
  bool is_position(size_t capture) const { return (position_captures >> capture & 1) != 0; }

  uint32_t position_captures = 0;
  uint8_t capture_count = 0;
  bool is_anchored = false;
  const PatternStep* first_test = nullptr;
};

class Matcher {
 public:
  Matcher(const Pattern& pattern, std::string_view subject)
      : pattern_(pattern), subject_begin_(subject.data()), subject_end_(subject.data() + subject.size()) {}

  // Asked now and then during a long search whether to abandon it.
  struct Interrupt {
    bool (*requested)(void* context);
    void* context;
  };

  // Finds the first match at or after `from` that does not end at `previous_end`. On false, see `error`.
  bool search(const char* from, const char* previous_end, Interrupt interrupt);

  const Pattern& pattern() const { return pattern_; }
  std::string_view whole() const { return {whole_.begin, whole_.end}; }
  std::string_view capture(size_t index) const { return {captures_[index].begin, captures_[index].end}; }
  int64_t position_of(const char* byte) const { return byte - subject_begin_ + 1; }

  PatternError error() const { return error_; }
  unsigned error_operand() const { return error_operand_; }

 private:
  struct Span {
    const char* begin;
    const char* end;
  };

  // Each try may scan the whole subject, so a long one is interrupted after fewer.
  uint32_t tries_per_interrupt() const {
    constexpr uint32_t kMostTries = 1024, kMostBytes = 1 << 26;
    return std::clamp(kMostBytes >> std::bit_width(static_cast<uint32_t>(subject_end_ - subject_begin_)), 1U,
                      kMostTries);
  }
  bool must_stop(int depth);
  // Each returns the end of the match, or null.
  const char* run(const PatternStep* step, const char* at, int depth);
  const char* run_greedy(const PatternStep* step, const char* at, int depth);
  const char* run_lazy(const PatternStep* step, const char* at, int depth);
  const char* skip_balanced(const PatternStep& step, const char* at) const;
  const char* skip_members(const ByteSet& set, const char* at) const;
  bool may_start(const PatternStep& test, const char* at) const;

  const Pattern& pattern_;
  const char* subject_begin_;
  const char* subject_end_;
  PatternError error_ = PatternError::None;
  uint8_t error_operand_ = 0;
  uint32_t tries_left_ = tries_per_interrupt();
  Interrupt interrupt_;
  Span whole_;
  std::array<Span, kMaxCaptures> captures_;
};

}  // namespace weft::lua
