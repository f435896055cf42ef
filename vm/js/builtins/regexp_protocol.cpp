// The methods of RegExp that String's match, matchAll, replace, search and split call. Each has a direct form for a
// pristine expression, and the specification's for any other object.
#include "vm/js/builtins/regexp.h"
#include "vm/js/runtime/memory.h"

namespace weft::js {
namespace {

Result<String*> begin_method(Thread& thread, Arguments arguments) {
  TRY(require_object(thread, arguments.receiver()));
  return to_string(thread, arguments[0]);
}

Result<String*> read_flags(Thread& thread, Value regexp) {
  return to_flat_string(thread, TRY(get(thread, regexp, names(thread).flags)));
}

// How a global search steps past an empty match.
struct Stride {
  explicit Stride(const String& flags)
      : is_global(has_flag(StringView(flags), 'g')),
        by_code_point(has_flag(StringView(flags), 'u') || has_flag(StringView(flags), 'v')) {}

  bool is_global, by_code_point;
};

Result<uint64_t> read_last_index(Thread& thread, Value regexp) {
  return to_length(thread, TRY(get(thread, regexp, names(thread).last_index)));
}

Result<void> write_last_index(Thread& thread, Value regexp, uint64_t index) {
  return set(thread, regexp, names(thread).last_index, index_value(index));
}

// Gives the text of a match, and steps `lastIndex` past it if that is empty.
Result<String*> step_past(Thread& thread, Value regexp, String* subject, Value result, Stride stride) {
  String* matched = TRY(to_string(thread, TRY(get_index(thread, result, 0))));
  if (matched->length == 0) {
    uint64_t index = TRY(read_last_index(thread, regexp));
    TRY(write_last_index(thread, regexp, advance_index(units_of(thread, subject), index, stride.by_code_point)));
  }
  return matched;
}

Result<Value> match_every(Thread& thread, RegExp& regexp, String* subject) {
  TRY(regexp.set_last_index(thread, 0));
  RegExpMatcher matcher(thread, regexp, subject);
  if (!TRY(matcher.find(0, regexp.flags().sticky))) return Value::null();
  Array* matches = Array::create(thread);
  do TRY(append_within_limit(thread, *matches, matcher.capture(0)));
  while (TRY(matcher.find_after_match()));
  return matches;
}

Result<Value> match(Thread& thread, Arguments arguments) {
  Value regexp = arguments.receiver();
  String* subject = TRY(begin_method(thread, arguments));
  if (RegExp* pristine = RegExp::if_pristine(thread, regexp)) {
    return pristine->flags().global ? match_every(thread, *pristine, subject) : regexp_exec(thread, regexp, subject);
  }
  Stride stride(*TRY(read_flags(thread, regexp)));
  if (!stride.is_global) return regexp_exec(thread, regexp, subject);
  TRY(write_last_index(thread, regexp, 0));
  Array* matches = Array::create(thread);
  for (Value result; !(result = TRY(regexp_exec(thread, regexp, subject))).is_null();) {
    matches->append(thread, TRY(step_past(thread, regexp, subject, result, stride)));
  }
  return matches->length == 0 ? Value::null() : matches;
}

struct MatchIterator : Object {
  static const ObjectClass kClass;

  void visit_references(gc::Visitor& visitor) {
    visitor.slot(regexp);
    visitor.pointer(subject);
  }

  Slot regexp;  // Nil at the end.
  String* subject;
  std::optional<Stride> stride;
};

constinit const ObjectClass MatchIterator::kClass = define_class<MatchIterator>("RegExp String Iterator");

Result<Value> match_all(Thread& thread, Arguments arguments) {
  Value regexp = arguments.receiver();
  String* subject = TRY(begin_method(thread, arguments));
  Value constructor = TRY(species_constructor(thread, regexp, Intrinsic::RegExp));
  String* flags = TRY(read_flags(thread, regexp));
  Value copy = TRY(construct(thread, constructor, {regexp, flags}));
  TRY(write_last_index(thread, copy, TRY(read_last_index(thread, regexp))));
  auto* iterator = create<MatchIterator>(thread, intrinsic(thread, Intrinsic::RegExpStringIteratorPrototype));
  iterator->regexp.initialize(heap_of(thread), copy);
  iterator->subject = subject;
  iterator->stride.emplace(*flags);
  return iterator;
}

Result<Value> next_match(Thread& thread, Value receiver) {
  auto* iterator = as<MatchIterator>(receiver);
  if (!iterator) return throw_is_not(thread, receiver, "a RegExp String Iterator");
  Value regexp = iterator->regexp.get();
  if (regexp.is_nil()) return Value::nil();
  Value result = TRY(regexp_exec(thread, regexp, iterator->subject));
  if (result.is_null() || !iterator->stride->is_global) {
    iterator->regexp.set(heap_of(thread), *iterator, Value::nil());
  } else {
    TRY(step_past(thread, regexp, iterator->subject, result, *iterator->stride));
  }
  return result.is_null() ? Value::nil() : result;
}

// A function that replaces cannot tell that later matches are found after it ran: the matcher has its own state.
Result<Value> replace_directly(Thread& thread, RegExp& regexp, String* subject, Replacer& replacer) {
  regexp::Flags flags = regexp.flags();
  RegExpMatcher matcher(thread, regexp, subject);
  if (flags.global) TRY(regexp.set_last_index(thread, 0));
  bool found =
      TRY(flags.global ? matcher.find(0, flags.sticky) : matcher.execute(regexp, TRY(regexp.last_index(thread))));
  for (ValueList captures; found; found = flags.global && TRY(matcher.find_after_match())) {
    if (replacer.is_plain()) {
      replacer.replace_plainly(matcher.begin(), matcher.end());
      continue;
    }
    captures.truncate(0);
    for (size_t group = 0; group < matcher.group_count(); ++group) captures.append(thread, matcher.capture(group));
    TRY(replacer.replace(matcher.begin(), captures, matcher.named_groups({})));
  }
  return replacer.finish();
}

Result<void> replace_result(Thread& thread, Value result, String* subject, Replacer& replacer) {
  uint64_t length = TRY(length_of_array_like(thread, result));
  ValueList captures;
  captures.append(thread, TRY(to_string(thread, TRY(get_index(thread, result, 0)))));
  uint64_t position = TRY(to_clamped_index(thread, TRY(get(thread, result, names(thread).index)), subject->length, 0));
  if (length > kMaxStringLength / 64) return throw_range_error(thread, "Too many captures");
  for (uint64_t group = 1; group < length; ++group) {
    Value capture = TRY(get_index(thread, result, group));
    captures.append(thread, capture.is_undefined() ? capture : TRY(to_string(thread, capture)));
  }
  return replacer.replace(position, captures, TRY(get(thread, result, names(thread).groups)));
}

Result<Value> replace(Thread& thread, Arguments arguments) {
  Value regexp = arguments.receiver();
  String* subject = TRY(begin_method(thread, arguments));
  Replacer replacer(thread, subject, TRY(to_replacement(thread, arguments[1])));
  if (RegExp* pristine = RegExp::if_pristine(thread, regexp))
    return replace_directly(thread, *pristine, subject, replacer);

  Stride stride(*TRY(read_flags(thread, regexp)));
  if (stride.is_global) TRY(write_last_index(thread, regexp, 0));
  ValueList results;
  for (Value result; !(result = TRY(regexp_exec(thread, regexp, subject))).is_null();) {
    results.append(thread, result);
    if (!stride.is_global) break;
    TRY(step_past(thread, regexp, subject, result, stride));
  }
  for (size_t index = 0; index < results.size(); ++index)
    TRY(replace_result(thread, results[index], subject, replacer));
  return replacer.finish();
}

Result<Value> search(Thread& thread, Arguments arguments) {
  Value regexp = arguments.receiver();
  String* subject = TRY(begin_method(thread, arguments));
  if (RegExp* pristine = RegExp::if_pristine(thread, regexp)) {
    RegExpMatcher matcher(thread, *pristine, subject);
    return TRY(matcher.find(0, pristine->flags().sticky)) ? index_value(matcher.begin()) : Value::integer(-1);
  }
  PropertyKey last_index = names(thread).last_index;
  Value previous = TRY(get(thread, regexp, last_index));
  if (!same_value(thread, previous, Value::integer(0))) TRY(write_last_index(thread, regexp, 0));
  Value result = TRY(regexp_exec(thread, regexp, subject));
  if (!same_value(thread, TRY(get(thread, regexp, last_index)), previous))
    TRY(set(thread, regexp, last_index, previous));
  return result.is_null() ? Value::integer(-1) : get(thread, result, names(thread).index);
}

// The specification tries a sticky copy at each position in turn. That is just a search.
Result<Value> split_directly(Thread& thread, RegExp& splitter, String* subject, uint32_t limit) {
  RegExpMatcher matcher(thread, splitter, subject);
  Array* parts = Array::create(thread);
  size_t begin = 0, from = 0;
  while (parts->length < limit && TRY(matcher.find(from, false)) && matcher.begin() < subject->length) {
    if (matcher.end() == begin) {
      from = advance_index(units_of(thread, subject), from, splitter.flags().by_code_point());
      continue;
    }
    TRY(append_within_limit(thread, *parts, substring(thread, subject, begin, matcher.begin())));
    for (size_t group = 1; group < matcher.group_count() && parts->length < limit; ++group) {
      parts->append(thread, matcher.capture(group));
    }
    from = begin = matcher.end();
  }
  if (parts->length < limit) parts->append(thread, substring(thread, subject, begin, subject->length));
  return parts;
}

Result<Value> split_by_exec(Thread& thread, Value splitter, String* subject, uint32_t limit, Stride stride) {
  Array* parts = Array::create(thread);
  uint64_t begin = 0, from = 0;
  while (parts->length < limit && from < subject->length) {
    TRY(write_last_index(thread, splitter, from));
    Value result = TRY(regexp_exec(thread, splitter, subject));
    uint64_t end =
        result.is_null() ? begin : std::min<uint64_t>(TRY(read_last_index(thread, splitter)), subject->length);
    if (end == begin) {
      from = advance_index(units_of(thread, subject), from, stride.by_code_point);
      continue;
    }
    parts->append(thread, substring(thread, subject, begin, from));
    uint64_t length = parts->length < limit ? TRY(length_of_array_like(thread, result)) : 0;
    for (uint64_t group = 1; group < length && parts->length < limit; ++group) {
      parts->append(thread, TRY(get_index(thread, result, group)));
    }
    from = begin = end;
  }
  if (parts->length < limit) parts->append(thread, substring(thread, subject, begin, subject->length));
  return parts;
}

Result<Value> split(Thread& thread, Arguments arguments) {
  Value regexp = arguments.receiver();
  String* subject = TRY(begin_method(thread, arguments));
  RegExp* pristine = RegExp::if_pristine(thread, regexp);
  if (pristine && RegExp::has_usual_species(thread) && !is_object(arguments[1]) && subject->length > 0) {
    return split_directly(thread, *pristine, subject, TRY(to_split_limit(thread, arguments[1])));
  }
  Value constructor = TRY(species_constructor(thread, regexp, Intrinsic::RegExp));
  String* flags = TRY(read_flags(thread, regexp));
  if (!has_flag(StringView(*flags), 'y'))
    flags = flatten(thread, TRY(concatenate(thread, flags, from_code_unit(thread, 'y'))));
  Value splitter = TRY(construct(thread, constructor, {regexp, flags}));
  uint32_t limit = TRY(to_split_limit(thread, arguments[1]));
  if (limit == 0 || (subject->length == 0 && !TRY(regexp_exec(thread, splitter, subject)).is_null())) {
    return Array::create(thread);
  }
  return split_by_exec(thread, splitter, subject, limit, Stride(*flags));
}

constexpr Native kMethods[] = {
    {"RegExp.prototype[Symbol.matchAll]", match_all, 1},
    {"RegExp.prototype[Symbol.replace]", replace, 2},
    {"RegExp.prototype[Symbol.search]", search, 1},
    {"RegExp.prototype[Symbol.split]", split, 2},
};
constexpr NativeNext kNext("RegExpStringIterator.prototype.next", next_match);

}  // namespace

constinit const Native kRegExpMatch("RegExp.prototype[Symbol.match]", match, 1);

void install_regexp_protocol(Thread& thread, Object& prototype) {
  define_native(thread, prototype, kRegExpMatch);
  define_natives(thread, prototype, kMethods);
  define_iterator_prototype(thread, Intrinsic::RegExpStringIteratorPrototype, kNext, MatchIterator::kClass);
}

}  // namespace weft::js
