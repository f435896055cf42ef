// string.find, match, gmatch and gsub.
//
// A compiled pattern is a Userdata whose one value is its source. The four share a small cache of them as their
// upvalue.
#include <fmt/core.h>

#include <algorithm>

#include "vm/lua/library/parts.h"
#include "vm/lua/library/pattern.h"
#include "vm/lua/library/positions.h"
#include "vm/lua/library/support.h"
#include "vm/lua/library/text_buffer.h"
#include "vm/stack/call.h"
#include "vm/stack/scanned_call.h"

namespace weft::lua {
namespace {

constexpr unsigned kCacheBits = 8;
constexpr size_t kMaxCachedLength = 200;

const Pattern& pattern_in(Userdata& compiled) { return *static_cast<const Pattern*>(compiled.data()); }

Result<Userdata*> compile(Thread& thread, String* source, bool may_anchor) {
  Userdata* compiled = Userdata::create(*thread.runtime, Pattern::bytes_for(source->view()), 1);
  if (!compiled) return raise_out_of_memory(thread);
  compiled->values()[0].initialize(thread.runtime->heap, source);
  Pattern::compile(compiled->data(), source->view(), may_anchor);
  return compiled;
}

// Two neighbouring entries serve each address, so that two patterns of one loop do not evict each other.
WEFT_INLINE Result<Userdata*> compile_cached(Thread& thread, Arguments arguments, String* source) {
  size_t index = std::bit_cast<uint64_t>(source) * 0x9e3779b97f4a7c15 >> (64 - kCacheBits) & ~size_t{1};
  Userdata& cache = *upvalue(arguments, 0).get().as_userdata();
  Slot* entries = cache.values() + index;
  for (const Slot& entry : std::span(entries, 2)) {
    if (entry.is_nil()) continue;
    Userdata* compiled = entry.get().as_userdata();
    if (compiled->values()[0].get().as_string() == source) [[likely]]
      return compiled;
  }
  Userdata* compiled = TRY(compile(thread, source, true));
  if (source->length <= kMaxCachedLength) {
    cache.set_value(thread.runtime->heap, index + 1, entries[0].get());
    cache.set_value(thread.runtime->heap, index, compiled);
  }
  return compiled;
}

WEFT_COLD Thrown raise_invalid_capture(Thread& thread, unsigned number) {
  return raise_error(thread, fmt::format("invalid capture index %{}", number));
}

WEFT_COLD Thrown raise_pattern_error(Thread& thread, const Matcher& matcher) {
  switch (matcher.error()) {
    case PatternError::EndsWithEscape: return raise_error(thread, "malformed pattern (ends with '%')");
    case PatternError::MissingBracket: return raise_error(thread, "malformed pattern (missing ']')");
    case PatternError::MissingBalanceArguments:
      return raise_error(thread, "malformed pattern (missing arguments to '%b')");
    case PatternError::MissingFrontierSet: return raise_error(thread, "missing '[' after '%f' in pattern");
    case PatternError::InvalidCaptureIndex: return raise_invalid_capture(thread, matcher.error_operand());
    case PatternError::UnopenedCapture: return raise_error(thread, "invalid pattern capture");
    case PatternError::UnfinishedCapture: return raise_error(thread, "unfinished capture");
    case PatternError::TooManyCaptures: return raise_error(thread, "too many captures");
    case PatternError::Interrupted: return Thrown{};
    case PatternError::TooComplex:
    case PatternError::None: break;
  }
  return raise_error(thread, "pattern too complex");
}

bool poll_throws(void* context) {
  auto& thread = *static_cast<Thread*>(context);
  if (!thread.is_poll_due()) return false;
  return scanned(thread, [&] { return thread.runtime->poll(thread); }).threw();
}

WEFT_INLINE Result<bool> search(Thread& thread, Matcher& matcher, const char* from,
                                const char* previous_end = nullptr) {
  if (matcher.search(from, previous_end, {poll_throws, &thread})) return true;
  if (matcher.error() != PatternError::None) return raise_pattern_error(thread, matcher);
  return false;
}

// In a pattern without captures, the first is the whole match.
WEFT_INLINE Result<Value> capture_value(Thread& thread, const Matcher& matcher, size_t index) {
  if (matcher.pattern().capture_count == 0) return make_string(thread, matcher.whole());
  if (matcher.pattern().is_position(index)) return Value::integer(matcher.position_of(matcher.capture(index).data()));
  return make_string(thread, matcher.capture(index));
}

Result<void> push_captures(Thread& thread, const Matcher& matcher) {
  for (size_t i = 0; i < matcher.pattern().capture_count; i++) thread.push(TRY(capture_value(thread, matcher, i)));
  return {};
}

WEFT_INLINE Returned return_captures(Thread& thread, Arguments arguments, const Matcher& matcher) {
  if (matcher.pattern().capture_count <= 1) return capture_value(thread, matcher, 0);
  Value* first_result = thread.stack_end();
  TRY(push_captures(thread, matcher));
  return arguments.results_in(pushed_since(thread, first_result));
}

bool has_special_characters(std::string_view pattern) {
  static constexpr ByteSet kSpecials("^$*+?.([%-");
  return std::ranges::any_of(pattern, [](char c) { return kSpecials.contains(c); });
}

// Negative if it is not there. memmem takes longer to start, but is linear.
int64_t find_plain(std::string_view subject, std::string_view text, size_t start) {
  constexpr size_t kShortSubject = 256;
  if (subject.size() - start <= kShortSubject || text.size() <= 2)
    return static_cast<int64_t>(subject.find(text, start));
  const void* found = memmem(subject.data() + start, subject.size() - start, text.data(), text.size());
  return found != nullptr ? static_cast<const char*>(found) - subject.data() : -1;
}

Returned string_find(Thread& thread, Arguments arguments) {
  std::string_view subject = TRY(check_text(thread, arguments, 0));
  String* source = TRY(check_string(thread, arguments, 1));
  size_t start = start_offset(TRY(optional_integer(thread, arguments, 2, 1)), subject.size());
  if (start > subject.size()) return Value::nil();

  if (is_true(arguments[3]) || !has_special_characters(source->view())) {
    auto offset = find_plain(subject, source->view(), start);
    return offset < 0 ? Value::nil()
                      : arguments.results(Value::integer(offset + 1), Value::integer(offset + source->length));
  }

  Matcher matcher(pattern_in(*TRY(compile_cached(thread, arguments, source))), subject);
  if (!TRY(search(thread, matcher, subject.data() + start))) return Value::nil();
  Value* first_result = thread.stack_end();
  thread.push(Value::integer(matcher.position_of(matcher.whole().begin())));
  thread.push(Value::integer(matcher.position_of(matcher.whole().end()) - 1));
  TRY(push_captures(thread, matcher));
  return arguments.results_in(pushed_since(thread, first_result));
}

Returned string_match(Thread& thread, Arguments arguments) {
  std::string_view subject = TRY(check_text(thread, arguments, 0));
  String* source = TRY(check_string(thread, arguments, 1));
  size_t start = start_offset(TRY(optional_integer(thread, arguments, 2, 1)), subject.size());
  if (start > subject.size()) return Value::nil();
  Matcher matcher(pattern_in(*TRY(compile_cached(thread, arguments, source))), subject);
  if (!TRY(search(thread, matcher, subject.data() + start))) return Value::nil();
  return return_captures(thread, arguments, matcher);
}

// The upvalue of a gmatch iterator. Its two values keep the subject and the pattern alive.
struct Scan {
  const Pattern* pattern;
  std::string_view subject;
  const char* from;
  const char* previous_end;
};

Returned gmatch_step(Thread& thread, Arguments arguments) {
  auto& scan = upvalue_data<Scan>(arguments, 0);
  Matcher matcher(*scan.pattern, scan.subject);
  if (!TRY(search(thread, matcher, scan.from, scan.previous_end))) return Returned::none();
  scan.from = scan.previous_end = matcher.whole().end();
  return return_captures(thread, arguments, matcher);
}

constexpr Builtin kGmatchStep = showing_captures({"string.gmatch.step", gmatch_step});

Returned string_gmatch(Thread& thread, Arguments arguments) {
  std::string_view subject = TRY(check_text(thread, arguments, 0));
  String* source = TRY(check_string(thread, arguments, 1));
  size_t start = start_offset(TRY(optional_integer(thread, arguments, 2, 1)), subject.size());
  Userdata* compiled =
      TRY(source->view().starts_with('^') ? compile(thread, source, false) : compile_cached(thread, arguments, source));

  const char* from = subject.data() + std::min(start, subject.size() + 1);
  Userdata* scan = new_userdata(thread, Scan{&pattern_in(*compiled), subject, from, nullptr}, 2);
  scan->values()[0].initialize(thread.runtime->heap, arguments[0]);
  scan->values()[1].initialize(thread.runtime->heap, compiled);
  return Value(new_builtin(thread, kGmatchStep, {scan}));
}

Result<void> append_template(Thread& thread, TextBuffer& out, const Matcher& matcher, std::string_view text) {
  const Pattern& pattern = matcher.pattern();
  for (const char* next = text.begin(); next != text.end();) {
    char c = *next++;
    if (c != '%') {
      out.append(c);
      continue;
    }
    c = next == text.end() ? '\0' : *next++;
    size_t number = c - '0';
    if (c == '%') {
      out.append(c);
    } else if (!kDigits.contains(c)) {
      return raise_error(thread, "invalid use of '%' in replacement string");
    } else if (number == 0 || (number == 1 && pattern.capture_count == 0)) {
      out.append(matcher.whole());
    } else if (number > pattern.capture_count) {
      return raise_invalid_capture(thread, number);
    } else if (pattern.is_position(number - 1)) {
      out.append_number(TRY(capture_value(thread, matcher, number - 1)));
    } else {
      out.append(matcher.capture(number - 1));
    }
  }
  return {};
}

Result<Value> look_up_replacement(Thread& thread, const Matcher& matcher, Value source) {
  if (!source.is_function() && !source.is_callable_instance())
    return get(thread, source, TRY(capture_value(thread, matcher, 0)));
  if (matcher.pattern().capture_count <= 1) return call(thread, source, {TRY(capture_value(thread, matcher, 0))});
  Value* first_capture = thread.stack_end();
  TRY(push_captures(thread, matcher));
  std::span<Value> results = TRY(call_for_all(thread, source, pushed_since(thread, first_capture)));
  Value replacement = results.empty() ? Value::nil() : results[0];
  thread.pop_to(first_capture);
  return replacement;
}

// Returns whether there was a replacement; otherwise the match stays as it is.
Result<bool> append_replacement(Thread& thread, TextBuffer& out, const Matcher& matcher, Value source) {
  if (source.is_string()) {
    TRY(append_template(thread, out, matcher, source.as_string()->view()));
    return true;
  }
  Value replacement = TRY(look_up_replacement(thread, matcher, source));
  if (replacement.is_string()) {
    out.append(replacement.as_string()->view());
  } else if (replacement.is_number()) {
    out.append_number(replacement);
  } else if (replacement.is_nil_or_false()) {
    out.append(matcher.whole());
  } else {
    return raise_error(thread, fmt::format("invalid replacement value (a {})", type_name(replacement)));
  }
  return is_true(replacement);
}

Returned string_gsub(Thread& thread, Arguments arguments) {
  std::string_view subject = TRY(check_text(thread, arguments, 0));
  String* source = TRY(check_string(thread, arguments, 1));
  int64_t limit = TRY(optional_integer(thread, arguments, 3, INT64_MAX));
  if (arguments[2].is_number()) TRY(check_string(thread, arguments, 2));
  Value replacement = arguments[2];
  if (!replacement.is_string() && !replacement.is_function() && !replacement.is_object() && !replacement.is_instance())
    return raise_argument_type_error(thread, arguments, 2, "string/function/table");

  Userdata* compiled = TRY(compile_cached(thread, arguments, source));
  thread.push(compiled);  // A callback may evict it from the cache.
  Matcher matcher(pattern_in(*compiled), subject);
  if (matcher.pattern().is_anchored) limit = std::min<int64_t>(limit, 1);

  TextBuffer out;
  const char* done = subject.begin();
  int64_t count = 0;
  bool changed = false;
  for (; count < limit && !out.has_failed() && TRY(search(thread, matcher, done, count > 0 ? done : nullptr));
       count++) {
    out.append({done, matcher.whole().begin()});
    changed |= TRY(append_replacement(thread, out, matcher, replacement));
    done = matcher.whole().end();
  }
  if (!changed) return arguments.results(arguments[0], Value::integer(count));
  out.append({done, subject.end()});
  return arguments.results(TRY(out.finish(thread)), Value::integer(count));
}

constexpr Builtin kFunctions[] = {
    {"string.find", string_find},
    {"string.gmatch", string_gmatch},
    {"string.gsub", string_gsub},
    {"string.match", string_match},
};

}  // namespace

void add_string_patterns(Thread& thread, Object& string) {
  Userdata* cache = Userdata::create(*thread.runtime, 0, 1 << kCacheBits);
  WEFT_CHECK(cache != nullptr);
  register_builtins(thread, string, kFunctions, {cache});
}

}  // namespace weft::lua
