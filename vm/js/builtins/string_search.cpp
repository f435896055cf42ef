// The methods of String that look for another string, or hand the work to a regular expression.
#include <algorithm>
#include <cstring>
#include <ranges>
#include <vector>

#include "vm/js/builtins/intrinsic_ids.h"
#include "vm/js/builtins/regexp.h"
#include "vm/js/builtins/string.h"
#include "vm/js/runtime/memory.h"

namespace weft::js {
namespace {

bool occurs_at(StringView text, StringView wanted, size_t at) {
  return at + wanted.size() <= text.size() && text.slice(at, at + wanted.size()) == wanted;
}

// Finds the first `wanted` in `text`, in linear time. Trying each position in turn is fastest for a short `wanted`, but
// quadratic for a long one, which gets the method of Knuth, Morris and Pratt.
size_t search_units(const std::ranges::random_access_range auto& text,
                    const std::ranges::random_access_range auto& wanted) {
  constexpr size_t kShort = 64;
  if (wanted.size() <= kShort) {
    auto found = std::search(text.begin(), text.end(), wanted.begin(), wanted.end());
    return found == text.end() ? kNotFound : found - text.begin();
  }
  // For each prefix, the length of the longest shorter one that it ends with.
  std::vector<uint32_t> overlaps(wanted.size());
  auto extend = [&](uint32_t matched, char16_t unit) {
    while (matched > 0 && wanted[matched] != unit) matched = overlaps[matched - 1];
    return matched + (wanted[matched] == unit);
  };
  for (size_t end = 1; end < wanted.size(); end++) overlaps[end] = extend(overlaps[end - 1], wanted[end]);
  uint32_t matched = 0;
  for (size_t at = 0; at < text.size(); at++) {
    if ((matched = extend(matched, text[at])) == wanted.size()) return at + 1 - matched;
  }
  return kNotFound;
}

Value position_value(size_t position) {
  return Value::integer(position == kNotFound ? -1 : static_cast<int64_t>(position));
}

Result<StringView> to_search_string(Thread& thread, Value value) {
  if (!value.is_string() && TRY(is_regexp(thread, value))) {
    return throw_type_error(thread, "The text to search for must not be a regular expression");
  }
  return to_string_view(thread, value);
}

Result<Value> ends_with(Thread& thread, Arguments arguments) {
  StringView text = TRY(this_units(thread, arguments));
  StringView wanted = TRY(to_search_string(thread, arguments[0]));
  uint64_t end = TRY(to_clamped_index(thread, arguments[1], text.size(), text.size()));
  return Value::boolean(wanted.size() <= end && occurs_at(text, wanted, end - wanted.size()));
}

Result<Value> starts_with(Thread& thread, Arguments arguments) {
  StringView text = TRY(this_units(thread, arguments));
  StringView wanted = TRY(to_search_string(thread, arguments[0]));
  return Value::boolean(occurs_at(text, wanted, TRY(to_clamped_index(thread, arguments[1], text.size(), 0))));
}

Result<Value> includes(Thread& thread, Arguments arguments) {
  StringView text = TRY(this_units(thread, arguments));
  StringView wanted = TRY(to_search_string(thread, arguments[0]));
  return Value::boolean(find_string(text, wanted, TRY(to_clamped_index(thread, arguments[1], text.size(), 0))) !=
                        kNotFound);
}

Result<Value> index_of(Thread& thread, Arguments arguments) {
  StringView text = TRY(this_units(thread, arguments));
  StringView wanted(*TRY(to_flat_string(thread, arguments[0])));
  return position_value(find_string(text, wanted, TRY(to_clamped_index(thread, arguments[1], text.size(), 0))));
}

Result<Value> last_index_of(Thread& thread, Arguments arguments) {
  StringView text = TRY(this_units(thread, arguments));
  StringView wanted(*TRY(to_flat_string(thread, arguments[0])));
  double from = TRY(to_number(thread, arguments[1]));
  if (wanted.size() > text.size()) return position_value(kNotFound);
  size_t last = text.size() - wanted.size();
  size_t start = from < last ? static_cast<size_t>(std::max(from, 0.0)) : last;
  if (wanted.empty()) return position_value(start);
  size_t back = text.slice(0, start + wanted.size()).visit([&](auto units) {
    return wanted.visit(
        [&](auto wanted_units) { return search_units(std::views::reverse(units), std::views::reverse(wanted_units)); });
  });
  return position_value(back == kNotFound ? kNotFound : start - back);
}

// If the first argument is an object with this method, calls that to do the work. Otherwise gives nil.
Result<Value> delegate(Thread& thread, Arguments arguments, PropertyKey symbol, size_t count) {
  TRY(require_coercible_receiver(thread, arguments));
  Value pattern = arguments[0];
  if (!is_object(pattern)) return Value::nil();
  const Value passed[] = {arguments.receiver(), arguments[1]};
  Value method = TRY(get_method(thread, pattern, symbol));
  return method.is_undefined() ? Value::nil() : call(thread, method, pattern, std::span(passed, count));
}

Result<void> require_global_if_regexp(Thread& thread, Arguments arguments) {
  TRY(require_coercible_receiver(thread, arguments));
  if (!TRY(is_regexp(thread, arguments[0]))) return {};
  Value flags = TRY(get(thread, arguments[0], names(thread).flags));
  if (!flags.is_nullish() && has_flag(TRY(to_string_view(thread, flags)), 'g')) return {};
  return throw_type_error(thread, "A regular expression that finds all matches must have the flag g");
}

Result<Value> through_regexp(Thread& thread, Arguments arguments, PropertyKey symbol, Value flags) {
  if (Value result = TRY(delegate(thread, arguments, symbol, 1)); !result.is_nil()) return result;
  String* string = TRY(this_string(thread, arguments));
  RegExp* regexp = RegExp::allocate(thread);
  TRY(regexp->initialize(thread, arguments[0], flags));
  return invoke(thread, regexp, symbol, {string});
}

Result<Value> match(Thread& thread, Arguments arguments) {
  return through_regexp(thread, arguments, names(thread).symbol_match, Value::undefined());
}

Result<Value> match_all(Thread& thread, Arguments arguments) {
  TRY(require_global_if_regexp(thread, arguments));
  return through_regexp(thread, arguments, names(thread).symbol_match_all, from_code_unit(thread, 'g'));
}

Result<Value> search(Thread& thread, Arguments arguments) {
  return through_regexp(thread, arguments, names(thread).symbol_search, Value::undefined());
}

template <bool all>
Result<Value> replace(Thread& thread, Arguments arguments) {
  if (all) TRY(require_global_if_regexp(thread, arguments));
  if (Value result = TRY(delegate(thread, arguments, names(thread).symbol_replace, 2)); !result.is_nil()) return result;
  String* subject = TRY(this_string(thread, arguments));
  const Value matched = TRY(to_flat_string(thread, arguments[0]));
  Replacer replacer(thread, subject, TRY(to_replacement(thread, arguments[1])));
  StringView text = units_of(thread, subject), wanted(*matched.as_string());
  for (size_t at = 0; (at = find_string(text, wanted, at)) != kNotFound; at += std::max<size_t>(wanted.size(), 1)) {
    if (replacer.is_plain()) {
      replacer.replace_plainly(at, at + wanted.size());
    } else {
      TRY(replacer.replace(at, {&matched, 1}, Value::undefined()));
    }
    if (!all) break;
  }
  return replacer.finish();
}

Result<Value> split(Thread& thread, Arguments arguments) {
  if (Value result = TRY(delegate(thread, arguments, names(thread).symbol_split, 2)); !result.is_nil()) return result;
  String* string = TRY(this_string(thread, arguments));
  uint32_t limit = TRY(to_split_limit(thread, arguments[1]));
  StringView text = units_of(thread, string), separator = TRY(to_string_view(thread, arguments[0]));
  if (separator.empty()) {
    limit = std::min<size_t>(limit, text.size());
    TRY(require_memory(thread, limit * sizeof(Value)));
    Array* units = Array::create(thread, limit);
    for (size_t at = 0; at < limit; ++at) units->append(thread, from_code_unit(thread, text[at]));
    return units;
  }
  Array* parts = Array::create(thread);
  for (size_t begin = 0; begin <= text.size() && parts->length < limit;) {
    size_t end = arguments[0].is_undefined() ? text.size() : std::min(find_string(text, separator, begin), text.size());
    TRY(append_within_limit(thread, *parts, substring(thread, string, begin, end)));
    begin = end + separator.size();
  }
  return parts;
}

constexpr Native kMethods[] = {
    {"String.prototype.endsWith", ends_with, 1, intrinsic_id::kStringEndsWith},
    {"String.prototype.includes", includes, 1, intrinsic_id::kStringIncludes},
    {"String.prototype.indexOf", index_of, 1, intrinsic_id::kStringIndexOf},
    {"String.prototype.lastIndexOf", last_index_of, 1},
    {"String.prototype.match", match, 1},
    {"String.prototype.matchAll", match_all, 1},
    {"String.prototype.replace", replace<false>, 2},
    {"String.prototype.replaceAll", replace<true>, 2},
    {"String.prototype.search", search, 1},
    {"String.prototype.split", split, 2},
    {"String.prototype.startsWith", starts_with, 1, intrinsic_id::kStringStartsWith},
};

}  // namespace

size_t find_string(StringView text, StringView wanted, size_t from) {
  if (from + wanted.size() > text.size()) return kNotFound;
  if (wanted.empty()) return from;
  if (!text.is_wide() && !wanted.is_wide()) {
    if (wanted.size() == 1) return text.narrow().find(wanted.narrow()[0], from);
    const char* begin = text.narrow().data();
    const void* found = memmem(begin + from, text.size() - from, wanted.narrow().data(), wanted.size());
    return found ? static_cast<const char*>(found) - begin : kNotFound;
  }
  size_t found = text.visit([&](auto units) {
    return wanted.visit([&](auto wanted_units) { return search_units(units.subspan(from), wanted_units); });
  });
  return found == kNotFound ? kNotFound : from + found;
}

void install_string_search(Thread& thread, Object& prototype) { define_natives(thread, prototype, kMethods); }

}  // namespace weft::js
