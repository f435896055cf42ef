// RegExp objects. vm/js/regexp is the engine behind them.
//
// The specification lets a script watch and replace every step of `replace`, `split` and the like. An expression is
// *pristine* when none does: it has only its own `lastIndex`, which holds a number, and the prototype is as it was
// made. Then those methods run the engine directly.
#pragma once

#include <memory>

#include "vm/js/builtins/string.h"
#include "vm/js/regexp/regexp.h"

namespace weft::js {

// Shared by all the objects that have one source and the same flags.
struct CompiledRegExp : Object {
  static const ObjectClass kClass;

  void visit_references(gc::Visitor& visitor) {
    visitor.pointer(source);
    visitor.pointer(flag_letters);
  }

  regexp::Flags flags;
  std::unique_ptr<regexp::Pattern> pattern;
  uint32_t group_count, register_count;  // The pattern's.
  String *source, *flag_letters;         // Flat.
  gc::Charge charge;
};

struct RegExp : Object {
  static const ObjectClass kClass;

  // Call `initialize` before a script sees the result. A null prototype means the usual one.
  static RegExp* allocate(Thread& thread, Object* prototype = nullptr);
  static RegExp* if_pristine(Thread& thread, Value value);  // Else null.

  // Whether the methods that copy a pristine expression would make a plain RegExp, and run no script in doing so.
  static bool has_usual_species(Thread& thread);

  Result<void> initialize(Thread& thread, Value pattern, Value flag_letters);  // #sec-regexpinitialize
  regexp::Flags flags() const { return compiled->flags; }
  Result<uint64_t> last_index(Thread& thread);
  Result<void> set_last_index(Thread& thread, uint64_t index);
  void visit_references(gc::Visitor& visitor) { visitor.pointer(compiled); }

  CompiledRegExp* compiled;
};

// The latest successful match, for `RegExp.$1` and the like. Those are seldom read, so the groups are not stored: the
// getters run the match again.
struct LastMatch {
  static LastMatch& of(Thread& thread);

  CompiledRegExp* compiled = nullptr;
  String* subject = nullptr;
  String* input = nullptr;  // The subject, unless a script has assigned to `RegExp.input`.
  size_t begin = 0;
};

// Runs one expression on one string, any number of times, and holds the latest match.
class RegExpMatcher {
 public:
  RegExpMatcher(Thread& thread, CompiledRegExp* compiled, String* subject);
  RegExpMatcher(Thread& thread, const RegExp& regexp, String* subject)
      : RegExpMatcher(thread, regexp.compiled, subject) {}
  RegExpMatcher(const RegExpMatcher&) = delete;

  Result<bool> find(size_t from, bool sticky);
  Result<bool> find_after_match();  // Finds the next match, as the flag `g` does.
  // #sec-regexpbuiltinexec, given the value of `lastIndex`.
  Result<bool> execute(RegExp& regexp, uint64_t last_index);

  size_t group_count() const { return compiled_->group_count; }
  size_t begin(size_t group = 0) const { return registers_[2 * group]; }
  size_t end(size_t group = 0) const { return registers_[2 * group + 1]; }
  Value capture(size_t group) const;  // Undefined if the group did not match.
  // The `groups` object. Its values come from `by_number`, or from the captures if that is empty.
  Value named_groups(std::span<const Slot> by_number) const;
  Array* result() const;  // As `exec` gives it.

 private:
  bool is_set(size_t group) const { return registers_[2 * group] != regexp::Pattern::kUnset; }
  Array* indices() const;
  void remember_match() const;

  Thread& thread_;
  CompiledRegExp* compiled_;
  String* subject_;
  int32_t* registers_;
  int32_t few_registers_[64];
  std::unique_ptr<int32_t[]> many_registers_;
};

// Adds `index`, `input` and `groups` to a new Array.
void add_match_properties(Thread& thread, Array& match, Value index, Value input, Value groups);

Result<bool> is_regexp(Thread& thread, Value value);                       // #sec-isregexp
Result<Value> regexp_exec(Thread& thread, Value regexp, String* subject);  // #sec-regexpexec

inline bool has_flag(StringView flags, char letter) {
  return find_string(flags, std::string_view(&letter, 1), 0) != kNotFound;
}

// #sec-advancestringindex
inline uint64_t advance_index(StringView text, uint64_t index, bool by_code_point) {
  return index + 1 + (by_code_point && index < text.size() && text.code_point_at(index) > 0xffff);
}

extern const Native kRegExpMatch;
void install_regexp_protocol(Thread& thread, Object& prototype);
void install_regexp_statics(Thread& thread, Object& constructor);

}  // namespace weft::js
