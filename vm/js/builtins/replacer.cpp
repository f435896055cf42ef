#include "vm/js/builtins/string.h"

namespace weft::js {
namespace {

constexpr std::string_view kDollar = "$", kClosingBracket = ">";

// Reads $n or $nn, whose first digit is at `at`. Gives 0, and leaves `at` unchanged, if there is no such group.
size_t take_group_number(StringView text, size_t& at, size_t group_count) {
  size_t number = 0, end = at;
  while (end < std::min(at + 2, text.size()) && text[end] >= '0' && text[end] <= '9') {
    size_t longer = number * 10 + (text[end] - '0');
    if (longer >= group_count) break;
    number = longer;
    ++end;
  }
  if (number != 0) at = end;
  return number;
}

}  // namespace

Result<Value> to_replacement(Thread& thread, Value value) {
  return is_callable(value) ? value : Value(TRY(to_flat_string(thread, value)));
}

Replacer::Replacer(Thread& thread, String* subject, Value replacement)
    : thread_(thread),
      subject_(subject),
      replacement_(replacement),
      is_plain_(replacement.is_string() && find_string(StringView(*replacement.as_string()), kDollar, 0) == kNotFound),
      result_(thread) {}

void Replacer::skip(size_t begin, size_t end) {
  result_.append(units_of(thread_, subject_).slice(copied_, begin));
  copied_ = end;
}

void Replacer::replace_plainly(size_t begin, size_t end) {
  skip(begin, end);
  result_.append(replacement_.as_string());
}

// A script's own `exec` can give a match that lies before the last one. Its replacement is worked out, and dropped.
Result<void> Replacer::replace(size_t position, std::span<const Value> captures, Value groups) {
  StringBuilder dropped(thread_);
  StringBuilder& out = position < copied_ ? dropped : result_;
  if (position >= copied_) skip(position, position + captures[0].as_string()->length);
  if (replacement_.is_string()) return expand(out, position, captures, groups);
  out.append(TRY(call_function(position, captures, groups)));
  return {};
}

Result<String*> Replacer::call_function(size_t position, std::span<const Value> captures, Value groups) {
  call_arguments_.truncate(0);
  for (Value capture : captures) call_arguments_.append(thread_, capture);
  call_arguments_.append(thread_, index_value(position));
  call_arguments_.append(thread_, subject_);
  if (!groups.is_undefined()) call_arguments_.append(thread_, groups);
  return to_string(thread_, TRY(call(thread_, replacement_, Value::undefined(), call_arguments_)));
}

// #sec-getsubstitution
Result<void> Replacer::expand(StringBuilder& out, size_t position, std::span<const Value> captures, Value groups) {
  if (!groups.is_undefined()) groups = TRY(to_object(thread_, groups));
  StringView text(*replacement_.as_string()), subject = units_of(thread_, subject_);
  for (size_t at = 0; at < text.size();) {
    size_t dollar = std::min(find_string(text, kDollar, at), text.size());
    out.append(text.slice(at, dollar));
    if (dollar == text.size()) break;
    char16_t sign = dollar + 1 < text.size() ? text[dollar + 1] : 0;
    size_t name_end = sign == '<' && !groups.is_undefined() ? find_string(text, kClosingBracket, dollar) : kNotFound;
    at = dollar + 2;
    if (sign == '$') {
      out.append_unit('$');
    } else if (sign == '&') {
      out.append(captures[0].as_string());
    } else if (sign == '`') {
      out.append(subject.slice(0, position));
    } else if (sign == '\'') {
      out.append(subject.slice(std::min(position + captures[0].as_string()->length, subject.size()), subject.size()));
    } else if (name_end != kNotFound) {
      PropertyKey name = PropertyKey::from_string(thread_, make_string(thread_, text.slice(at, name_end)));
      Value capture = TRY(get(thread_, groups, name));
      if (!capture.is_undefined()) out.append(TRY(to_string(thread_, capture)));
      at = name_end + 1;
    } else if (size_t group = take_group_number(text, --at, captures.size())) {
      if (captures[group].is_string()) out.append(captures[group].as_string());
    } else {
      out.append_unit('$');
    }
  }
  return {};
}

Result<Value> Replacer::finish() {
  if (result_.size() == 0 && !result_.is_too_long())
    return substring(thread_, subject_, std::min<size_t>(copied_, subject_->length), subject_->length);
  if (copied_ < subject_->length) skip(subject_->length, subject_->length);
  return TRY(result_.finish());
}

}  // namespace weft::js
