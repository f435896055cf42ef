// What the engine knows of values, and its ways to run text.
#include <uv.h>

#include "vm/bytecode/code.h"
#include "vm/js/builtins/collections.h"
#include "vm/js/runtime/async_context.h"
#include "vm/node/binding.h"
#include "vm/node/host.h"
#include "vm/node/inspect.h"
#include "vm/node/layout.h"
#include "vm/node/loop_clock.h"
#include "vm/node/missing_modules.h"
#include "vm/node/proxies.h"
#include "vm/node/resources.h"
#include "vm/support/grants.h"

namespace weft::js::node {
namespace {

std::string_view class_of(Value value) {
  return value.is_instance() ? as_instance(value)->object_class().name : is_foreign(value) ? "Lua" : "";
}

// The type of what an object wraps, or nothing.
Value boxed_type(Thread& thread, Value value) {
  Value primitive = PrimitiveObject::unwrap(value);
  return is_object(value) && !is_object(primitive) ? type_of(thread, primitive) : names(thread).empty.name();
}

// "Async", "Generator", both or neither.
std::string_view function_kind(Value value) {
  Function* function = as<Function>(value);
  switch (function ? function->function_kind() : FunctionKind::Normal) {
    case FunctionKind::Generator: return "Generator";
    case FunctionKind::Async: return "Async";
    case FunctionKind::AsyncGenerator: return "AsyncGenerator";
    default: return "";
  }
}

// Whether an iterator of a Map or a Set gives pairs, and the entries that it has left. The iterator does not advance.
Value peek_iterator(Thread& thread, Value value) {
  if (class_of(value) != "Map Iterator" && class_of(value) != "Set Iterator") return Value::undefined();
  const auto& iterator = static_cast<const CollectionIterator&>(*as_instance(value));
  Array* items = Array::create(thread);
  OrderedTable::Cursor cursor = iterator.cursor;
  while (const auto* entry = iterator.collection ? cursor.next(iterator.collection->table) : nullptr) {
    Value key = entry->key.get(), item = class_of(value) == "Map Iterator" ? entry->value.get() : key;
    if (iterator.iteration_kind == IterationKind::Entries) item = create_pair(thread, key, item);
    items->append(thread, iterator.iteration_kind == IterationKind::Keys ? key : item);
  }
  return array_of(thread, iterator.iteration_kind == IterationKind::Entries, Value(items));
}

// The milliseconds for which the event loop has waited.
double idle_time() { return LoopClock::of_this_thread().read().value_or(LoopClock::Reading()).waited; }

size_t width_of(const std::string& text) { return display_width(text); }

Result<Value> inspect_value(Thread& thread, Value value, Value options) {
  return from_utf8(thread, TRY(inspect(thread, value, TRY(InspectOptions::read(thread, options)))));
}

Result<Value> format(Thread& thread, Arguments arguments) {
  return from_utf8(thread, TRY(format_values(thread, arguments.from(0), TRY(InspectOptions::defaults(thread)))));
}

Result<Value> format_with_options(Thread& thread, Arguments arguments) {
  return from_utf8(thread,
                   TRY(format_values(thread, arguments.from(1), TRY(InspectOptions::read(thread, arguments[0])))));
}

Value loader_parts(Thread& thread) {
  CommonJs& common_js = Host::of(thread).loader.common_js;
  return array_of(thread, Value(common_js.prototype), Value(common_js.cache), Value(common_js.extensions),
                  CoreModules::public_names());
}

void map_stacks(Thread& thread, bool maps) { Agent::of(thread).maps_stacks = maps; }

Value create_require(Thread& thread, const std::string& referrer) {
  const CommonJs& common_js = Host::of(thread).loader.common_js;
  return common_js.create_require(thread, referrer, common_js.module_for(thread, referrer));
}

Result<Value> load(Thread& thread, const std::string& referrer, const std::string& specifier, Value parent) {
  return Host::of(thread).loader.require(thread, referrer, specifier, Condition::Require, parent);
}

bool is_core_module(const std::string& name) { return CoreModules::is_public(name); }

Result<Value> run_main(Thread& thread, const std::string& path) {
  TRY(Host::of(thread).loader.run_main(thread, path, std::nullopt));
  return Value::undefined();
}

Result<Value> refresh_core_exports(Thread& thread) {
  TRY(Host::of(thread).loader.refresh_core_exports(thread));
  return Value::undefined();
}

void set_inspect_defaults(Thread& thread, Value options) { Host::of(thread).inspect_defaults = options; }

void obey_module_class(Thread& thread, Value patched) {
  Host::of(thread).loader.common_js.patched_class = as<Function>(patched);
}

void obey_wrapper(Thread& thread, Value patched) {
  Host::of(thread).loader.common_js.wrapping_class = as<Function>(patched);
}

void replace_cache(Thread& thread, Value cache) {
  if (cache.is_instance()) Host::of(thread).loader.common_js.cache = as_instance(cache);
}

// The source text, the line and the column from which a function was called.
Value place_of_call(Thread& thread, Value above) {
  std::vector<StackEntry> entries = capture_stack(thread, 1, above);
  if (entries.empty() || !entries[0].source || entries[0].column == 0) return Value::undefined();
  return array_of(thread, std::string_view(entries[0].source->text), entries[0].line, entries[0].column);
}

Value missing_modules(Thread& thread) {
  Array* rows = Array::create(thread, std::size(kMissingModules));
  for (const auto& [name, functions] : kMissingModules) rows->append(thread, array_of(thread, name, functions));
  return rows;
}

// From now on the resource calls back in the current context.
void adopt_async_context(Thread& thread, EventLoop::Id id) {
  if (Resource* resource = Host::of(thread).loop.find(id)) resource->async_context = async_context(thread);
}

constexpr Native kFunctions[] = {
    {"adoptAsyncContext", bound<adopt_async_context>},
    {"asyncStores", bound<async_stores>},
    {"enterAsyncContext", bound<enter_async_context>},
    {"leaveAsyncContext", bound<leave_async_context>},
    {"callPlace", bound<place_of_call>},
    {"behindProxies", bound<behind_proxies>},
    {"boxedType", bound<boxed_type>},
    {"classOf", bound<class_of>},
    {"createConsole", bound<create_console>},
    {"createRequire", bound<create_require>},
    {"displayWidth", bound<width_of>},
    {"format", format},
    {"formatWithOptions", format_with_options},
    {"globalPaths", bound<global_folders>},
    {"functionKind", bound<function_kind>},
    {"idleTime", bound<idle_time>},
    {"missingModules", bound<missing_modules>},
    {"peekIterator", bound<peek_iterator>},
    {"inspect", bound<inspect_value>},
    {"isCoreModule", bound<is_core_module>},
    {"isGuest", bound<is_guest>},
    {"load", bound<load>},
    {"loaderParts", bound<loader_parts>},
    {"modulePaths", bound<module_folders>},
    {"mapStacks", bound<map_stacks>},
    {"obeyModuleClass", bound<obey_module_class>},
    {"obeyWrapper", bound<obey_wrapper>},
    {"refreshCoreExports", bound<refresh_core_exports>},
    {"replaceCache", bound<replace_cache>},
    {"resolve", bound<CommonJs::resolve>},
    {"runMain", bound<run_main>},
    {"setInspectDefaults", bound<set_inspect_defaults>},
};

}  // namespace

std::span<const Native> script_functions() { return kFunctions; }

}  // namespace weft::js::node
