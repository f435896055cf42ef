// #sec-regexp-regular-expression-objects. The methods that String's methods call are in regexp_protocol.cpp.
#include "vm/js/builtins/regexp.h"

#include <unordered_map>

#include "vm/js/runtime/memory.h"
#include "vm/js/runtime/numbers.h"
#include "vm/js/runtime/property_plan.h"
#include "vm/js/runtime/regexp_literal.h"
#include "vm/js/support/number_text.h"
#include "vm/object/access_plan.h"
#include "vm/stack/slowdown.h"

namespace weft::js {

constinit const ObjectClass RegExp::kClass = define_class<RegExp>("RegExp");
constinit const ObjectClass CompiledRegExp::kClass = define_class<CompiledRegExp>("CompiledRegExp");

namespace {

using regexp::Flags;

constexpr Attributes kLastIndexAttributes = kHidden | kPermanent;

constexpr Slowdown kChangedPrototype{
    "`exec` or a flag of RegExp.prototype was changed, so `test`, `replace`, `split` and `match` take the long way",
    "leave it as it is; if this is a polyfill, skip it where the built-in exists"};

struct Verdict : Dependent {
  void invalidate() override {
    if (!std::exchange(is_stale, true)) suspect_slowdown(*runtime, kChangedPrototype);
  }

  Runtime* runtime = nullptr;  // Once it is not stale.
  bool is_stale = true;
  bool is_intact = false;
  bool has_usual_species = false;
};

// Adds the same properties to many new objects. It remembers the resulting shape, so later objects get it in one step.
struct Stamp {
  void apply(Thread& thread, Object& fresh, std::initializer_list<std::pair<PropertyKey, Value>> properties,
             Attributes attributes) {
    if (!shape) {
      for (const auto& [key, value] : properties) fresh.add_own(thread, key, value, attributes);
      if (!fresh.hash()) shape = fresh.shape;
      return;
    }
    fresh.shape = shape;
    fresh.resize_overflow(heap_of(thread), shape->overflow_capacity());
    for (uint32_t index = 0; const auto& [key, value] : properties)
      fresh.slot(index++).initialize(heap_of(thread), value);
  }

  Shape* shape = nullptr;
};

struct RegExpState : RealmPart {
  static constexpr Id kId = Id::RegExp;
  static constexpr size_t kMaxCached = 1024;
  static constexpr size_t kMaxCachedBytes = 16 << 20;

  // No collection empties the cache, so it may take only a small part of the heap's limit.
  void make_room_in_cache(size_t bytes, size_t heap_limit) {
    cached_bytes += bytes;
    if (cache.size() < kMaxCached && cached_bytes <= std::min(kMaxCachedBytes, heap_limit / 8)) return;
    cache.clear();
    cached_bytes = bytes;
  }

  void visit_roots(gc::RootVisitor& visitor) override {
    visitor.root(plain.shape);
    visitor.root(match.shape);
    for (auto [key, compiled] : cache) visitor.root(compiled);
    visitor.root(last_match.compiled);
    visitor.root(last_match.subject);
    visitor.root(last_match.input);
  }

  Stamp plain;  // For a RegExp with the usual prototype: `lastIndex` is in its one slot.
  Stamp match;
  LastMatch last_match;
  std::shared_ptr<Verdict> prototype = std::make_shared<Verdict>();
  std::unordered_map<uint64_t, CompiledRegExp*> cache;  // By hash of the source, and flags.
  size_t cached_bytes = 0;
};

RegExpState& state_of(Thread& thread) { return Realm::of(thread).part<RegExpState>(); }

std::string invalid_flags_message(StringView flags) {
  return "Invalid regular expression flags '" + to_utf8(flags) + "'";
}

std::string invalid_pattern_message(StringView pattern, Flags flags, const char* error) {
  constexpr size_t kMaxShown = 200;
  std::string shown = pattern.size() > kMaxShown ? to_utf8(pattern.slice(0, kMaxShown)) + "..." : to_utf8(pattern);
  return "Invalid regular expression: /" + shown + "/" + flags.to_string() + ": " + error;
}

// An estimate of the tree and the program. A Unicode property is a set of hundreds of ranges.
size_t bytes_to_compile(std::u16string_view pattern) {
  constexpr size_t kForEachUnit = 256, kForEachProperty = 16 << 10;
  size_t bytes = pattern.size() * kForEachUnit;
  for (size_t at = 1; at < pattern.size(); at++) {
    if (pattern[at - 1] == '\\' && (pattern[at] == 'p' || pattern[at] == 'P')) bytes += kForEachProperty;
  }
  return bytes;
}

Result<CompiledRegExp*> compile_cached(Thread& thread, String* source, String* letters) {
  auto& cache = state_of(thread).cache;
  uint64_t key = uint64_t{source->hash()} << 32 | letters->hash();
  if (auto known = cache.find(key); known != cache.end() && equal_strings(thread, known->second->source, source) &&
                                    known->second->flag_letters == letters)
    return known->second;

  std::optional<Flags> flags = Flags::parse(to_utf16(StringView(*letters)));
  if (!flags) return throw_syntax_error(thread, invalid_flags_message(StringView(*letters)));
  TRY(check_stack(thread));
  std::u16string text = to_utf16(StringView(*source));
  TRY(require_memory(thread, bytes_to_compile(text)));
  const char* error = nullptr;
  auto pattern = regexp::Pattern::compile(text, *flags, error);
  if (!pattern) return throw_syntax_error(thread, invalid_pattern_message(StringView(*source), *flags, error));
  size_t bytes = pattern->size_in_bytes();
  auto* compiled = create<CompiledRegExp>(thread, nullptr);
  compiled->flags = *flags;
  compiled->group_count = pattern->group_count();
  compiled->register_count = pattern->register_count();
  compiled->pattern = std::move(pattern);
  compiled->source = source;
  compiled->flag_letters = letters;
  compiled->charge.add(heap_of(thread), bytes, gc::Account::Code);
  state_of(thread).make_room_in_cache(bytes + source->bytes().size(), heap_of(thread).limit());
  return cache[key] = compiled;
}

Result<Value> flags_value(Thread& thread, const RegExp& regexp) {
  return ascii_value(thread, regexp.flags().to_string());
}

Result<Value> construct_regexp(Thread& thread, Arguments arguments) {
  Value pattern = arguments[0], flags = arguments[1];
  bool pattern_is_regexp = TRY(is_regexp(thread, pattern));
  if (!arguments.new_target() && pattern_is_regexp && flags.is_undefined()) {
    if (TRY(get(thread, pattern, names(thread).constructor)).is_identical(&arguments.callee())) return pattern;
  }
  if (RegExp* original = as<RegExp>(pattern)) {
    pattern = original->compiled->source;
    if (flags.is_undefined()) flags = TRY(flags_value(thread, *original));
  } else if (pattern_is_regexp) {
    pattern = TRY(get(thread, arguments[0], names(thread).source));
    if (flags.is_undefined()) flags = TRY(get(thread, arguments[0], names(thread).flags));
  }
  RegExp* regexp = RegExp::allocate(
      thread, TRY(prototype_from_constructor(thread, arguments.new_target(), Intrinsic::RegExpPrototype)));
  TRY(regexp->initialize(thread, pattern, flags));
  return regexp;
}

bool is_among(char32_t character, std::u32string_view list) { return list.find(character) != list.npos; }

// #sec-regexp.escape
Result<Value> escape(Thread& thread, Arguments arguments) {
  if (!arguments[0].is_string()) return throw_is_not(thread, arguments[0], "a string");
  StringView text = view_of(thread, arguments[0].as_string());
  StringBuilder result(thread);
  for (size_t at = 0; at < text.size(); ++at) {
    char32_t character = text.code_point_at(at);
    if (is_among(character, U"^$\\.*+?()[]{}|/") || (character >= '\t' && character <= '\r')) {
      result.append_unit('\\');
      result.append_unit(character > '\r' ? character : "tnvfr"[character - '\t']);
    } else if (character <= 0xffff && ((at == 0 && digit_value(character) < 36) || is_white_space(character) ||
                                       is_surrogate(character) || is_among(character, U",-=<>#&!%:;@~'`\""))) {
      result.append(character <= 0xff ? "\\x" : "\\u");
      append_hexadecimal(result, character, character <= 0xff ? 2 : 4);
    } else {
      result.append_code_point(character);
      at += character > 0xffff;
    }
  }
  return TRY(result.finish());
}

Result<Value> builtin_exec(Thread& thread, RegExp& regexp, String* subject) {
  uint64_t last_index = TRY(regexp.last_index(thread));
  RegExpMatcher matcher(thread, regexp, subject);
  return TRY(matcher.execute(regexp, last_index)) ? matcher.result() : Value::null();
}

Result<Value> exec(Thread& thread, Arguments arguments) {
  RegExp* regexp = TRY(receiver_as<RegExp>(thread, arguments));
  return builtin_exec(thread, *regexp, TRY(to_string(thread, arguments[0])));
}

Result<Value> test(Thread& thread, Arguments arguments) {
  TRY(require_object(thread, arguments.receiver()));
  String* subject = TRY(to_string(thread, arguments[0]));
  if (RegExp* regexp = RegExp::if_pristine(thread, arguments.receiver())) {
    return Value::boolean(
        TRY(RegExpMatcher(thread, *regexp, subject).execute(*regexp, TRY(regexp->last_index(thread)))));
  }
  return Value::boolean(!TRY(regexp_exec(thread, arguments.receiver(), subject)).is_null());
}

Result<Value> recompile(Thread& thread, Arguments arguments) {
  RegExp* regexp = TRY(receiver_as<RegExp>(thread, arguments));
  if (RegExp* original = as<RegExp>(arguments[0])) {
    if (!arguments[1].is_undefined()) return throw_type_error(thread, "Cannot give flags together with a RegExp");
    TRY(regexp->initialize(thread, original->compiled->source, TRY(flags_value(thread, *original))));
  } else {
    TRY(regexp->initialize(thread, arguments[0], arguments[1]));
  }
  return regexp;
}

bool is_on_prototype(Thread& thread, Arguments arguments) {
  return arguments.receiver().is_identical(intrinsic(thread, Intrinsic::RegExpPrototype));
}

template <bool Flags::* flag>
Result<Value> get_flag(Thread& thread, Arguments arguments) {
  if (is_on_prototype(thread, arguments)) return Value::undefined();
  return Value::boolean(TRY(receiver_as<RegExp>(thread, arguments))->flags().*flag);
}

struct FlagGetter {
  char letter;
  Native getter;
};

constexpr FlagGetter kFlagGetters[] = {
    {'d', {"get RegExp.prototype.hasIndices", get_flag<&Flags::has_indices>}},
    {'g', {"get RegExp.prototype.global", get_flag<&Flags::global>}},
    {'i', {"get RegExp.prototype.ignoreCase", get_flag<&Flags::ignore_case>}},
    {'m', {"get RegExp.prototype.multiline", get_flag<&Flags::multiline>}},
    {'s', {"get RegExp.prototype.dotAll", get_flag<&Flags::dot_all>}},
    {'u', {"get RegExp.prototype.unicode", get_flag<&Flags::unicode>}},
    {'v', {"get RegExp.prototype.unicodeSets", get_flag<&Flags::unicode_sets>}},
    {'y', {"get RegExp.prototype.sticky", get_flag<&Flags::sticky>}},
};

PropertyKey key_of(Thread& thread, const Native& native) { return PropertyKey::from_utf8(thread, native.key()); }

Result<Value> get_flags(Thread& thread, Arguments arguments) {
  if (RegExp* regexp = RegExp::if_pristine(thread, arguments.receiver())) return flags_value(thread, *regexp);
  TRY(require_object(thread, arguments.receiver()));
  std::string letters;
  for (const auto& [letter, getter] : kFlagGetters) {
    if (to_boolean(TRY(get(thread, arguments.receiver(), key_of(thread, getter))))) letters += letter;
  }
  return ascii_value(thread, letters);
}

const char* name_of_line_terminator(char16_t unit) {
  return unit == '\n' ? "n" : unit == '\r' ? "r" : unit == 0x2028 ? "u2028" : unit == 0x2029 ? "u2029" : nullptr;
}

// #sec-escaperegexppattern
Result<Value> get_source(Thread& thread, Arguments arguments) {
  StringView source;
  if (!is_on_prototype(thread, arguments))
    source = StringView(*TRY(receiver_as<RegExp>(thread, arguments))->compiled->source);
  if (source.empty()) return ascii_value(thread, "(?:)");
  StringBuilder result(thread);
  bool is_escaped = false, in_class = false;
  for (size_t at = 0; at < source.size(); ++at) {
    char16_t unit = source[at];
    const char* name = name_of_line_terminator(unit);
    if (!is_escaped && (name || (unit == '/' && !in_class))) result.append_unit('\\');
    name ? result.append(name) : result.append_unit(unit);
    if (!is_escaped && (unit == '[' || unit == ']')) in_class = unit == '[';
    is_escaped = !is_escaped && unit == '\\';
  }
  return TRY(result.finish());
}

Result<Value> to_literal(Thread& thread, Arguments arguments) {
  TRY(require_object(thread, arguments.receiver()));
  StringBuilder result(thread);
  for (PropertyKey key : {names(thread).source, names(thread).flags}) {
    result.append_unit('/');
    result.append(TRY(to_string(thread, TRY(get(thread, arguments.receiver(), key)))));
  }
  return TRY(result.finish());
}

constexpr Native kConstructor("RegExp", construct_regexp, 2);
constexpr Native kEscape("RegExp.escape", escape, 1);
constexpr Native kSpecies("get RegExp[Symbol.species]", return_receiver);
constexpr Native kExec("RegExp.prototype.exec", exec, 1);
constexpr Native kGetFlags("get RegExp.prototype.flags", get_flags);
constexpr Native kMethods[] = {
    {"RegExp.prototype.compile", recompile, 2},
    {"get RegExp.prototype.source", get_source},
    {"RegExp.prototype.test", test, 1},
    {"RegExp.prototype.toString", to_literal},
};

// Decides whether RegExp.prototype is pristine. A change to any property that this reads invalidates the verdict.
void inspect_prototype(Thread& thread, const std::shared_ptr<Verdict>& verdict) {
  using Kind = GetPlan::Kind;
  auto holds = [&](Intrinsic holder, PropertyKey key, Kind kind, const Native& native) {
    GetPlan plan = plan_inherited_get(thread, intrinsic(thread, holder), key.name(), verdict);
    Function* function = as<Function>(plan.value);
    return plan.kind == kind && function && function->native() == &native;
  };
  auto has = [&](const Native& native, Kind kind) {
    return holds(Intrinsic::RegExpPrototype, key_of(thread, native), kind, native);
  };
  verdict->runtime = thread.runtime;
  verdict->is_stale = false;
  verdict->is_intact = has(kExec, Kind::Constant) && has(kGetFlags, Kind::Getter);
  for (const FlagGetter& flag : kFlagGetters) verdict->is_intact &= has(flag.getter, Kind::Getter);
  if (!verdict->is_intact) confirm_slowdown(*thread.runtime, kChangedPrototype);
  const Names& keys = names(thread);
  verdict->has_usual_species = holds(Intrinsic::RegExpPrototype, keys.constructor, Kind::Constant, kConstructor) &&
                               holds(Intrinsic::RegExpPrototype, keys.symbol_match, Kind::Constant, kRegExpMatch) &&
                               holds(Intrinsic::RegExp, keys.symbol_species, Kind::Getter, kSpecies);
}

}  // namespace

LastMatch& LastMatch::of(Thread& thread) { return state_of(thread).last_match; }

RegExp* RegExp::allocate(Thread& thread, Object* prototype) {
  Object* usual = intrinsic(thread, Intrinsic::RegExpPrototype);
  auto* regexp = js::create<RegExp>(thread, prototype ? prototype : usual);
  Stamp unusual;
  Stamp& stamp = regexp->prototype() == usual ? state_of(thread).plain : unusual;
  stamp.apply(thread, *regexp, {{names(thread).last_index, Value::integer(0)}}, kLastIndexAttributes);
  return regexp;
}

RegExp* RegExp::if_pristine(Thread& thread, Value value) {
  RegExpState& state = state_of(thread);
  if (!value.is_instance() || as_instance(value)->shape != state.plain.shape) return nullptr;
  auto* regexp = static_cast<RegExp*>(as_instance(value));
  if (regexp->hash() || !regexp->slot(0).get().is_number()) return nullptr;
  if (state.prototype->is_stale) inspect_prototype(thread, state.prototype);
  return state.prototype->is_intact ? regexp : nullptr;
}

bool RegExp::has_usual_species(Thread& thread) { return state_of(thread).prototype->has_usual_species; }

Result<void> RegExp::initialize(Thread& thread, Value pattern, Value flag_letters) {
  auto to_text = [&](Value value) {
    return value.is_undefined() ? names(thread).empty.name() : to_flat_string(thread, value);
  };
  String* text = TRY(to_text(pattern));
  String* letters = TRY(to_text(flag_letters));
  CompiledRegExp* replacement = TRY(compile_cached(thread, text, letters));
  heap_of(thread).will_change(*this);
  compiled = replacement;
  return set_last_index(thread, 0);
}

Result<uint64_t> RegExp::last_index(Thread& thread) {
  bool is_plain = shape == state_of(thread).plain.shape;
  Value index = is_plain ? slot(0).get() : find_own(names(thread).last_index).value;
  return index.is_integer() && index.payload() <= kMaxSafeInteger ? index.payload() : to_length(thread, index);
}

Result<void> RegExp::set_last_index(Thread& thread, uint64_t index) {
  if (shape != state_of(thread).plain.shape) return js::set(thread, this, names(thread).last_index, index_value(index));
  set_slot(heap_of(thread), 0, index_value(index));
  return {};
}

void add_match_properties(Thread& thread, Array& match, Value index, Value input, Value groups) {
  const Names& keys = names(thread);
  state_of(thread).match.apply(thread, match, {{keys.index, index}, {keys.input, input}, {keys.groups, groups}},
                               kPlain);
}

Result<bool> is_regexp(Thread& thread, Value value) {
  if (!is_object(value)) return false;
  Value matcher = TRY(get(thread, value, names(thread).symbol_match));
  return matcher.is_undefined() ? as<RegExp>(value) != nullptr : to_boolean(matcher);
}

Result<Value> regexp_exec(Thread& thread, Value regexp, String* subject) {
  if (RegExp* pristine = RegExp::if_pristine(thread, regexp)) return builtin_exec(thread, *pristine, subject);
  Value method = TRY(get(thread, regexp, names(thread).exec));
  if (is_callable(method)) {
    Value result = TRY(call(thread, method, regexp, {subject}));
    if (!result.is_null()) TRY(require_object(thread, result));
    return result;
  }
  if (RegExp* genuine = as<RegExp>(regexp)) return builtin_exec(thread, *genuine, subject);
  return throw_incompatible_receiver(thread, regexp);
}

Result<Object*> regexp_create(Thread& thread, String* pattern, String* flags) {
  CompiledRegExp* compiled = TRY(compile_cached(thread, flatten(thread, pattern), flatten(thread, flags)));
  RegExp* regexp = RegExp::allocate(thread);
  regexp->compiled = compiled;
  return regexp;
}

std::optional<std::string> check_regexp_literal(StringView pattern, StringView letters) {
  std::optional<Flags> flags = Flags::parse(to_utf16(letters));
  if (!flags) return invalid_flags_message(letters);
  const char* error = regexp::syntax_error(to_utf16(pattern), *flags);
  return error ? std::optional(invalid_pattern_message(pattern, *flags, error)) : std::nullopt;
}

void install_regexp(Thread& thread) {
  auto [constructor, prototype] = define_constructor(thread, Intrinsic::RegExp, kConstructor);
  define_native(thread, *constructor, kEscape);
  define_native(thread, *constructor, kSpecies);
  define_native(thread, *prototype, kExec);
  define_native(thread, *prototype, kGetFlags);
  for (const FlagGetter& flag : kFlagGetters) define_native(thread, *prototype, flag.getter);
  define_natives(thread, *prototype, kMethods);
  install_regexp_statics(thread, *constructor);
  install_regexp_protocol(thread, *prototype);
  if (thread.runtime->options.explains)
    inspect_prototype(thread, state_of(thread).prototype);  // So that a later change is reported.
}

}  // namespace weft::js
