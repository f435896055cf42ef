#include "vm/js/builtins/call_sites.h"

#include "vm/bytecode/code.h"
#include "vm/js/builtins/builtins.h"
#include "vm/stack/walker.h"

namespace weft::js {
namespace {

struct CallSite : Object {
  static const ObjectClass kClass;

  StackEntry entry;
};

constinit const ObjectClass CallSite::kClass = define_class<CallSite>("CallSite");

Value text_or_null(Thread& thread, std::string_view text) {
  return text.empty() ? Value::null() : from_utf8(thread, text);
}
Value number_or_null(int number) { return number > 0 ? Value::integer(number) : Value::null(); }

Value file_name(Thread& thread, const StackEntry& entry) {
  return entry.source ? text_or_null(thread, entry.source->display_name) : Value::null();
}
Value function_name(Thread& thread, const StackEntry& entry) { return text_or_null(thread, entry.function); }
Value line_number(Thread&, const StackEntry& entry) { return number_or_null(entry.line); }
Value column_number(Thread&, const StackEntry& entry) { return number_or_null(entry.column); }
Value is_native(Thread&, const StackEntry& entry) { return Value::boolean(!entry.source); }
Value as_text(Thread& thread, const StackEntry& entry) {
  constexpr std::string_view kLineStart = "\n    at ";
  return from_utf8(thread, format_stack({&entry, 1}).substr(kLineStart.size()));
}

// A trace records no receiver, and nothing of how a function was called.
template <Tag kTag>
Value always(Thread&, const StackEntry&) {
  return {kTag, 0};
}

template <auto kRead>
Result<Value> method(Thread& thread, Arguments arguments) {
  return kRead(thread, TRY(receiver_as<CallSite>(thread, arguments))->entry);
}

constexpr Native kMethods[] = {
    {"CallSite.getColumnNumber", method<column_number>},   {"CallSite.getEvalOrigin", method<always<Tag::Undefined>>},
    {"CallSite.getFileName", method<file_name>},           {"CallSite.getFunction", method<always<Tag::Undefined>>},
    {"CallSite.getFunctionName", method<function_name>},   {"CallSite.getLineNumber", method<line_number>},
    {"CallSite.getMethodName", method<always<Tag::Null>>}, {"CallSite.getScriptNameOrSourceURL", method<file_name>},
    {"CallSite.getThis", method<always<Tag::Undefined>>},  {"CallSite.getTypeName", method<always<Tag::Null>>},
    {"CallSite.isAsync", method<always<Tag::False>>},      {"CallSite.isConstructor", method<always<Tag::False>>},
    {"CallSite.isEval", method<always<Tag::False>>},       {"CallSite.isNative", method<is_native>},
    {"CallSite.isPromiseAll", method<always<Tag::False>>}, {"CallSite.getPromiseIndex", method<always<Tag::Null>>},
    {"CallSite.isToplevel", method<always<Tag::True>>},    {"CallSite.toString", method<as_text>},
};

// Its frame tells that a stack is being read by the hook itself, which is then not called again.
constexpr Native kRunHook("", [](Thread& thread, Arguments arguments) {
  return call(thread, arguments.receiver(), intrinsic(thread, Intrinsic::Error), arguments.from(0));
});

bool is_in_hook(Thread& thread) {
  for (StackWalker walker(thread); !walker.done(); walker.advance())
    if (!walker.frame().code() && walker.frame().function().executable == &kRunHook) return true;
  return false;
}

Array* create_call_sites(Thread& thread, std::span<const StackEntry> entries) {
  Object* prototype = Object::create(thread);
  define_natives(thread, *prototype, kMethods);
  Array* sites = Array::create(thread);
  for (const StackEntry& entry : entries) {
    auto* site = create<CallSite>(thread, prototype);
    site->entry = entry;
    sites->append(thread, site);
  }
  return sites;
}

}  // namespace

Result<Value> prepare_stack(Thread& thread, Value error, std::span<const StackEntry> entries) {
  Value hook = intrinsic(thread, Intrinsic::Error)->find_own(PropertyKey::from_utf8(thread, "prepareStackTrace")).value;
  if (!as<Function>(hook) || is_in_hook(thread)) return Value::nil();
  return call(thread, Function::create(thread, kRunHook), hook, {error, create_call_sites(thread, entries)});
}

}  // namespace weft::js
