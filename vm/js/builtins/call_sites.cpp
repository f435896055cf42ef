#include "vm/js/builtins/call_sites.h"

#include "vm/bytecode/code.h"
#include "vm/js/builtins/builtins.h"
#include "vm/js/runtime/scripts.h"
#include "vm/js/runtime/stack_trace.h"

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
Value line_number(Thread&, const StackEntry& entry) {
  return entry.line > 0 ? Value::integer(entry.shown_line()) : Value::null();
}
Value column_number(Thread&, const StackEntry& entry) {
  return entry.column > 0 ? Value::integer(entry.shown_column()) : Value::null();
}
Value position(Thread&, const StackEntry& entry) { return Value::integer(entry.offset); }

template <auto kRead>
Value of_enclosing_function(Thread& thread, const StackEntry& entry) {
  return entry.column > 0 ? kRead(thread, start_of_function(entry)) : Value::null();
}

bool was_evaluated(const StackEntry& entry) { return entry.source && !entry.source->origin.empty(); }

Value file_name(Thread& thread, const StackEntry& entry) {
  if (was_evaluated(entry)) return Value::undefined();
  return entry.source ? from_utf8(thread, entry.source->display_name) : Value::null();
}
Value name_or_url(Thread& thread, const StackEntry& entry) {
  bool has_own_name = entry.source && !entry.source->own_name.empty();
  return has_own_name ? from_utf8(thread, entry.source->own_name) : file_name(thread, entry);
}
Value eval_origin(Thread& thread, const StackEntry& entry) {
  if (!was_evaluated(entry)) return Value::undefined();
  return from_utf8(thread, entry.source->own_name.empty() ? entry.source->origin : entry.source->own_name);
}

// A trace keeps no receiver, so a method is known by its definition: as "Class.method" or "Class.prototype.method".
struct MethodName {
  explicit MethodName(const StackEntry& entry) {
    std::string_view name = entry.function;
    size_t dot = entry.name_begin > 0 && !entry.is_constructor ? name.rfind('.', entry.name_begin) : name.npos;
    if (dot == name.npos) return;
    method = name.substr(dot + 1);
    type = name.substr(0, std::min(dot, name.find(".prototype.")));
  }

  std::string_view type, method;
};

// A function that was assigned to a property has no name of its own, so it is named by the assignment's target.
Value function_name(Thread& thread, const StackEntry& entry) {
  std::string_view own = std::string_view(entry.function).substr(entry.name_begin);
  return text_or_null(thread, own.empty() ? entry.function : own);
}
Value type_name(Thread& thread, const StackEntry& entry) { return text_or_null(thread, MethodName(entry).type); }
Value method_name(Thread& thread, const StackEntry& entry) { return text_or_null(thread, MethodName(entry).method); }
Value is_top_level(Thread&, const StackEntry& entry) {
  return Value::boolean(!entry.is_constructor && MethodName(entry).type.empty());
}
Value is_constructor_call(Thread&, const StackEntry& entry) { return Value::boolean(entry.is_constructor); }
Value is_async(Thread&, const StackEntry& entry) { return Value::boolean(entry.is_async); }
Value is_eval(Thread&, const StackEntry& entry) { return Value::boolean(was_evaluated(entry)); }
Value is_native(Thread&, const StackEntry& entry) { return Value::boolean(!entry.source); }
Value as_text(Thread& thread, const StackEntry& entry) { return from_utf8(thread, format_entry(entry)); }

// For the methods of a call site that have a fixed answer. The function and its receiver are withheld, as V8 does for
// strict code, and no frame stands for Promise.all.
template <Tag kTag>
Value always(Thread&, const StackEntry&) {
  return {kTag, 0};
}

template <auto kRead>
Result<Value> method(Thread& thread, Arguments arguments) {
  return kRead(thread, TRY(receiver_as<CallSite>(thread, arguments))->entry);
}

constexpr Native kMethods[] = {
    {"CallSite.getColumnNumber", method<column_number>},
    {"CallSite.getEnclosingColumnNumber", method<of_enclosing_function<column_number>>},
    {"CallSite.getEnclosingLineNumber", method<of_enclosing_function<line_number>>},
    {"CallSite.getEvalOrigin", method<eval_origin>},
    {"CallSite.getFileName", method<file_name>},
    {"CallSite.getFunction", method<always<Tag::Undefined>>},
    {"CallSite.getFunctionName", method<function_name>},
    {"CallSite.getLineNumber", method<line_number>},
    {"CallSite.getMethodName", method<method_name>},
    {"CallSite.getPosition", method<position>},
    {"CallSite.getPromiseIndex", method<always<Tag::Null>>},
    {"CallSite.getScriptNameOrSourceURL", method<name_or_url>},
    {"CallSite.getThis", method<always<Tag::Undefined>>},
    {"CallSite.getTypeName", method<type_name>},
    {"CallSite.isAsync", method<is_async>},
    {"CallSite.isConstructor", method<is_constructor_call>},
    {"CallSite.isEval", method<is_eval>},
    {"CallSite.isNative", method<is_native>},
    {"CallSite.isPromiseAll", method<always<Tag::False>>},
    {"CallSite.isToplevel", method<is_top_level>},
    {"CallSite.toString", method<as_text>},
};

Value preparer_in(Thread& thread, Realm& realm) {
  return realm[Intrinsic::Error]->find_own(PropertyKey::from_utf8(thread, "prepareStackTrace")).value;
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
  // A context without its own prepareStackTrace uses the main realm's. A stack that is read inside that function is
  // formatted plainly.
  Agent& agent = Agent::of(thread);
  Realm& realm = as<Function>(preparer_in(thread, Realm::of(thread))) ? Realm::of(thread) : Realm::main(thread);
  Value preparer = preparer_in(thread, realm);
  if (!as<Function>(preparer) || std::exchange(agent.is_preparing_stack, true)) return Value::nil();
  Result<Value> stack = call(thread, preparer, realm[Intrinsic::Error], {error, create_call_sites(thread, entries)});
  agent.is_preparing_stack = false;
  return stack;
}

}  // namespace weft::js
