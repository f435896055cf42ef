#include "debugger/engine/completion.h"

#include <algorithm>
#include <set>

#include "vm/js/execution/globals.h"
#include "vm/js/runtime/strings.h"
#include "vm/lua/semantics.h"
#include "vm/lua/state.h"

namespace weft::debugger {
namespace {

constexpr size_t kMaxFields = 10'000, kMaxAncestors = 32;

bool is_in_path(unsigned char byte) {
  return std::isalnum(byte) != 0 || std::string_view("_$#.:").find(static_cast<char>(byte)) != std::string_view::npos;
}

std::string_view last_path(std::string_view text, LanguageId language) {
  text.remove_prefix(text.rend() - std::find_if_not(text.rbegin(), text.rend(), is_in_path));
  if (size_t dots = text.rfind(".."); dots != text.npos) text.remove_prefix(dots + 2);  // Concatenation, or a spread.
  size_t sign = text.rfind(language == LanguageId::Lua ? '#' : ':');
  return sign == text.npos ? text : text.substr(sign + 1);
}

// Where a field is looked for next; nil at the end.
Value ancestor_of(Thread& thread, Value value, LanguageId language) {
  if (value.is_instance()) {
    js::Object* prototype = js::as_instance(value)->prototype();
    return prototype != nullptr ? Value(prototype) : Value::nil();
  }
  if (value.is_string() && language == LanguageId::JavaScript)
    return js::intrinsic(thread, js::Intrinsic::StringPrototype);
  if (!value.is_object() && !value.is_userdata() && !value.is_string()) return Value::nil();
  return lua::metamethod(thread, value, lua::Metamethod::Index);
}

void add_fields(Thread& thread, Value value, LanguageId language, std::vector<Child>& fields) {
  for (size_t depth = 0; !value.is_nil() && depth < kMaxAncestors; depth++) {
    std::ranges::move(children_of(thread, value, {.count = kMaxFields}), std::back_inserter(fields));
    value = ancestor_of(thread, value, language);
  }
}

void add_globals(Thread& thread, LanguageId language, std::vector<Child>& variables) {
  if (language == LanguageId::JavaScript) {
    const js::Globals& declared = js::Globals::of(thread);
    for (String* name : declared.names())
      variables.push_back({js::to_utf8(thread, name), declared.find(name)->get(), language});
  }
  add_fields(thread, globals_of(thread, language), language, variables);
}

}  // namespace

Value globals_of(Thread& thread, LanguageId language) {
  return language == LanguageId::Lua ? Value(lua::Realm::of(thread).globals) : Value(js::Realm::of(thread).global);
}

std::vector<std::string> complete_name(Thread& thread, LanguageId language, std::string_view text,
                                       std::vector<Child> variables) {
  std::vector<Child> visible = std::move(variables);
  add_globals(thread, language, visible);
  text = last_path(text, language);
  for (size_t dot = 0; (dot = text.find_first_of(".:")) != text.npos; text.remove_prefix(dot + 1)) {
    auto holder = std::ranges::find(visible, text.substr(0, dot), &Child::name);
    std::vector<Child> fields;
    if (holder != visible.end()) add_fields(thread, holder->value, holder->language, fields);
    visible = std::move(fields);
  }
  std::set<std::string> names;
  for (const Child& child : visible) {
    bool is_obscure = child.name == "_ENV" || (child.name.starts_with("__") && !text.starts_with('_'));
    if (child.name.starts_with(text) && is_in_path(child.name[0]) && !is_obscure) names.insert(child.name);
  }
  return {names.begin(), names.end()};
}

}  // namespace weft::debugger
