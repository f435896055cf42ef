#include <new>
#include <optional>

#include "gc/base.h"
#include "vm/lua/library/pattern.h"
#include "vm/support/one_of.h"

namespace weft::lua {
namespace {

using Kind = PatternStep::Kind;

// What "%" and this character stand for.
WEFT_INLINE ByteSet escaped_set(char escaped) {
  ByteSet set;
  switch (kUpperCase.contains(escaped) ? escaped | 0x20 : escaped) {
    case 'a': set = kLetters; break;
    case 'c': set = kControls; break;
    case 'd': set = kDigits; break;
    case 'g': set = kGraphics; break;
    case 'l': set = kLowerCase; break;
    case 'p': set = kPunctuation; break;
    case 's': set = kSpaces; break;
    case 'u': set = kUpperCase; break;
    case 'w': set = kAlphanumerics; break;
    case 'x': set = kHexDigits; break;
    case 'z': set = ByteSet::of('\0'); break;  // Deprecated since Lua 5.2, and still there.
    default: return ByteSet::of(escaped);
  }
  return kUpperCase.contains(escaped) ? ~set : set;
}

// The inside of brackets, without any '^'.
WEFT_INLINE ByteSet listed_set(std::string_view list) {
  ByteSet set;
  for (size_t i = 0; i < list.size(); i++) {
    if (list[i] == '%') {
      set = set | escaped_set(++i < list.size() ? list[i] : ']');
    } else if (i + 2 < list.size() && list[i + 1] == '-') {
      set = set | ByteSet::range(list[i], list[i + 2]);
      i += 2;
    } else {
      set = set | ByteSet::of(list[i]);
    }
  }
  return set;
}

class Compiler {
 public:
  Compiler(Pattern& pattern, std::string_view source)
      : pattern_(pattern), rest_(source), first_(reinterpret_cast<PatternStep*>(&pattern + 1)), next_(first_) {}

  void compile() {
    while (!rest_.empty() && error_ == PatternError::None) compile_item();
    if (error_ == PatternError::None && open_count_ > 0) error_ = PatternError::UnfinishedCapture;
    emit(
        {.kind = error_ == PatternError::None ? Kind::Accept : Kind::Fail, .operand = error_operand_, .error = error_});
    look_ahead();
  }

 private:
  void emit(const PatternStep& step) { *next_++ = step; }

  bool accept(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  uint8_t take() {
    auto byte = static_cast<uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    return byte;
  }

  void fail(PatternError error) { error_ = error; }

  void compile_item() {
    if (starts_with_plain_byte()) return compile_plain_byte();
    if (accept("(")) return compile_open();
    if (accept(")")) return compile_close();
    if (rest_ == "$" && accept("$")) return emit({.kind = Kind::End});
    if (accept("%b")) return compile_balance();
    if (accept("%f")) return compile_frontier();
    if (rest_.size() > 1 && rest_[0] == '%' && kDigits.contains(rest_[1])) return compile_reference();
    compile_repetition();
  }

  // A pattern that is built at run time is compiled for one use, and is mostly plain text. So this path is kept short.
  bool starts_with_plain_byte() const {
    static constexpr ByteSet kMagic("$()%.["), kQuantifiers("*+-?");
    return !kMagic.contains(rest_[0]) && (rest_.size() == 1 || !kQuantifiers.contains(rest_[1]));
  }

  void compile_plain_byte() { (new (next_++) PatternStep{.kind = Kind::One})->set.add(static_cast<char>(take())); }

  void compile_open() {
    if (pattern_.capture_count == kMaxCaptures) return fail(PatternError::TooManyCaptures);
    uint8_t capture = pattern_.capture_count++;
    emit({.kind = Kind::Open, .operand = capture});
    open_[open_count_++] = capture;
    if (rest_.starts_with(')')) pattern_.position_captures |= 1U << capture;
  }

  void compile_close() {
    if (open_count_ == 0) return fail(PatternError::UnopenedCapture);
    uint8_t capture = open_[--open_count_];
    closed_captures_ |= 1U << capture;
    emit({.kind = Kind::Close, .operand = capture});
  }

  void compile_balance() {
    if (rest_.size() < 2) return fail(PatternError::MissingBalanceArguments);
    emit({.kind = Kind::Balance, .operand = take(), .closer = take()});
  }

  void compile_frontier() {
    if (!rest_.starts_with('[')) return fail(PatternError::MissingFrontierSet);
    if (std::optional<ByteSet> set = read_set()) emit({.set = *set, .kind = Kind::Frontier});
  }

  void compile_reference() {
    take();
    auto number = static_cast<uint8_t>(take() - '0');
    if (number == 0 || (closed_captures_ >> (number - 1) & 1) == 0) {
      error_operand_ = number;
      return fail(PatternError::InvalidCaptureIndex);
    }
    auto capture = static_cast<uint8_t>(number - 1);
    // No text equals a position, and no byte is in the empty set.
    emit({.kind = pattern_.is_position(capture) ? Kind::One : Kind::Reference, .operand = capture});
  }

  void compile_repetition() {
    std::optional<ByteSet> set = read_set();
    if (!set) return;
    Kind kind = Kind::One;
    if (accept("+")) {
      emit({.set = *set, .kind = Kind::One});
      kind = Kind::Greedy;
    } else if (accept("*")) {
      kind = Kind::Greedy;
    } else if (accept("-")) {
      kind = Kind::Lazy;
    } else if (accept("?")) {
      kind = Kind::Optional;
    }
    emit({.set = *set, .kind = kind});
  }

  WEFT_INLINE std::optional<ByteSet> read_set() {
    if (accept(".")) return ~ByteSet();
    if (accept("[")) return read_brackets();
    if (accept("%")) {
      if (!rest_.empty()) return escaped_set(static_cast<char>(take()));
      fail(PatternError::EndsWithEscape);
      return std::nullopt;
    }
    return ByteSet::of(static_cast<char>(take()));
  }

  WEFT_INLINE std::optional<ByteSet> read_brackets() {
    bool is_complement = accept("^");
    // A ']' that comes first is a member.
    size_t end = 0;
    while (end < rest_.size() && (end == 0 || rest_[end] != ']')) end += rest_[end] == '%' ? 2 : 1;
    if (end >= rest_.size()) {
      fail(PatternError::MissingBracket);
      return std::nullopt;
    }
    ByteSet set = listed_set(rest_.substr(0, end));
    rest_.remove_prefix(end + 1);
    return is_complement ? ~set : set;
  }

  // Tells each step what follows it. Backtracking over a byte helps only if the following steps could start with it.
  void look_ahead() {
    const PatternStep* test = next_ - 1;
    ByteSet followers;        // The bytes with which the steps from `test` on can start.
    bool always_ends = true;  // Those steps match wherever they start, so `followers` does not matter.
    for (PatternStep* step = next_ - 1; step-- != first_;) {
      step->to_next_test = static_cast<uint8_t>(test - step);
      if (step->kind == Kind::Open || step->kind == Kind::Close) continue;
      test = step;
      if (step->kind == Kind::Greedy && (always_ends || (step->set & followers).is_empty()))
        step->kind = Kind::Possessive;

      bool may_be_empty = is_one_of(step->kind, Kind::Optional, Kind::Greedy, Kind::Possessive, Kind::Lazy);
      always_ends = always_ends && may_be_empty;
      if (may_be_empty) {
        followers = followers | step->set;
      } else if (step->kind == Kind::One || step->kind == Kind::End) {
        followers = step->set;
      } else {
        followers = ~ByteSet();
      }
    }
    pattern_.first_test = test;
  }

  Pattern& pattern_;
  std::string_view rest_;
  PatternStep* first_;
  PatternStep* next_;
  std::array<uint8_t, kMaxCaptures> open_{};
  size_t open_count_ = 0;
  uint32_t closed_captures_ = 0;
  PatternError error_ = PatternError::None;
  uint8_t error_operand_ = 0;
};

}  // namespace

Pattern* Pattern::compile(void* memory, std::string_view source, bool may_anchor) {
  auto* pattern = new (memory) Pattern;
  pattern->is_anchored = may_anchor && source.starts_with('^');
  Compiler(*pattern, source.substr(pattern->is_anchored ? 1 : 0)).compile();
  return pattern;
}

}  // namespace weft::lua
