#include "gc/base.h"
#include "vm/lua/library/pattern.h"

namespace weft::lua {
namespace {

using Kind = PatternStep::Kind;

constexpr int kMaxDepth = 200;

}  // namespace

WEFT_INLINE const char* Matcher::skip_members(const ByteSet& set, const char* at) const {
  while (at != subject_end_ && set.contains(*at)) at++;
  return at;
}

// False only if the test is sure to fail there, which spares a call.
WEFT_INLINE bool Matcher::may_start(const PatternStep& test, const char* at) const {
  if (test.kind == Kind::One) return at != subject_end_ && test.set.contains(*at);
  return test.kind != Kind::End || at == subject_end_;
}

bool Matcher::search(const char* from, const char* previous_end, Interrupt interrupt) {
  interrupt_ = interrupt;
  const PatternStep& test = *pattern_.first_test;
  bool can_skip = test.kind == Kind::One && !pattern_.is_anchored;
  for (const char* at = from; at <= subject_end_; at++) {
    if (can_skip) {
      while (at != subject_end_ && !test.set.contains(*at)) at++;
    }
    const char* end = run(pattern_.steps(), at, 1);
    if (end && end != previous_end) {
      whole_ = {at, end};
      return true;
    }
    if (pattern_.is_anchored || error_ != PatternError::None) break;
  }
  return false;
}

WEFT_COLD bool Matcher::must_stop(int depth) {
  tries_left_ = tries_per_interrupt();
  if (depth > kMaxDepth) {
    error_ = PatternError::TooComplex;
  } else if (interrupt_.requested(interrupt_.context)) {
    error_ = PatternError::Interrupted;
  }
  return error_ != PatternError::None;
}

const char* Matcher::run(const PatternStep* step, const char* at, int depth) {
  if ((depth > kMaxDepth || --tries_left_ == 0) && must_stop(depth)) [[unlikely]]
    return nullptr;
  for (;; step++) {
    switch (step->kind) {
      case Kind::One:
        if (at == subject_end_ || !step->set.contains(*at)) return nullptr;
        at++;
        break;
      case Kind::Optional:
        if (at == subject_end_ || !step->set.contains(*at)) break;
        if (const char* end = run(step + 1, at + 1, depth + 1); end || error_ != PatternError::None) return end;
        break;
      case Kind::Greedy:
        if (at == subject_end_ || !step->set.contains(*at)) break;
        return run_greedy(step, at, depth + 1);
      case Kind::Possessive: at = skip_members(step->set, at); break;
      case Kind::Lazy:
        if (at == subject_end_ || !step->set.contains(*at)) break;
        return run_lazy(step, at, depth + 1);
      case Kind::Open: captures_[step->operand].begin = at; break;
      case Kind::Close: captures_[step->operand].end = at; break;
      case Kind::Reference:
        if (!std::string_view(at, subject_end_).starts_with(capture(step->operand))) return nullptr;
        at += capture(step->operand).size();
        break;
      case Kind::Balance:
        at = skip_balanced(*step, at);
        if (!at) return nullptr;
        break;
      case Kind::Frontier:
        if (step->set.contains(at == subject_begin_ ? '\0' : at[-1])) return nullptr;
        if (!step->set.contains(at == subject_end_ ? '\0' : *at)) return nullptr;
        break;
      case Kind::End:
        if (at != subject_end_) return nullptr;
        break;
      case Kind::Accept: return at;
      case Kind::Fail:
        error_ = step->error;
        error_operand_ = step->operand;
        return nullptr;
    }
  }
}

const char* Matcher::run_greedy(const PatternStep* step, const char* at, int depth) {
  const PatternStep& test = step[step->to_next_test];
  for (const char* stop = skip_members(step->set, at);; stop--) {
    if (may_start(test, stop)) {
      if (const char* end = run(step + 1, stop, depth); end || error_ != PatternError::None) return end;
    }
    if (stop == at) return nullptr;
  }
}

const char* Matcher::run_lazy(const PatternStep* step, const char* at, int depth) {
  const PatternStep& test = step[step->to_next_test];
  for (;; at++) {
    if (may_start(test, at)) {
      if (const char* end = run(step + 1, at, depth); end || error_ != PatternError::None) return end;
    }
    if (at == subject_end_ || !step->set.contains(*at)) return nullptr;
  }
}

const char* Matcher::skip_balanced(const PatternStep& step, const char* at) const {
  if (at == subject_end_ || static_cast<uint8_t>(*at++) != step.operand) return nullptr;
  for (size_t unclosed = 1; at != subject_end_;) {
    auto byte = static_cast<uint8_t>(*at++);
    if (byte == step.closer) {
      if (--unclosed == 0) return at;
    } else if (byte == step.operand) {
      unclosed++;
    }
  }
  return nullptr;
}

}  // namespace weft::lua
