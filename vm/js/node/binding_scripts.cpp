// What the engine knows of values, and its ways to run text.
#include "vm/js/node/binding.h"
#include "vm/js/node/host.h"
#include "vm/js/node/inspect.h"

namespace weft::js::node {
namespace {

std::string_view class_of(Value value) {
  return value.is_js_object() ? value.as_js_object()->object_class().name : is_foreign(value) ? "Lua" : "";
}

// The type of what an object wraps, or nothing.
Value boxed_type(Thread& thread, Value value) {
  Value primitive = PrimitiveObject::unwrap(value);
  return is_object(value) && !is_object(primitive) ? type_of(thread, primitive) : names(thread).empty.name();
}

Result<Value> inspect_value(Thread& thread, Value value, Value options) {
  return from_utf8(thread, TRY(inspect(thread, value, TRY(InspectOptions::read(thread, options)))));
}

Result<Value> format(Thread& thread, Arguments arguments) {
  return from_utf8(thread, TRY(format_values(thread, arguments.from(0))));
}

Result<Value> format_with_options(Thread& thread, Arguments arguments) {
  return from_utf8(thread,
                   TRY(format_values(thread, arguments.from(1), TRY(InspectOptions::read(thread, arguments[0])))));
}

Result<Value> run_text(Thread& thread, std::string& text, std::string& name) {
  return run_script(thread, make_source(std::move(name), std::move(text)));
}

Result<Value> compile_function(Thread& thread, std::string& text, std::string& name,
                               const std::vector<std::string>& parameters) {
  std::vector<std::string_view> views(parameters.begin(), parameters.end());
  return TRY(compile_function_body(thread, make_source(std::move(name), std::move(text)), views));
}

constexpr Native kRunScript("runScript", bound<run_text>);

// Its global object, and a `runScript` of its own.
Value create_realm(Thread& thread) {
  Function* run = Function::create(thread, kRunScript);
  Realm& realm = Realm::create_another(thread);
  run->move_to(realm);
  return array_of(thread, Value(realm.global), Value(run));
}

Value loader_parts(Thread& thread) {
  CommonJs& common_js = Host::of(thread).loader.common_js;
  return array_of(thread, Value(common_js.prototype), Value(common_js.cache), Value(common_js.extensions),
                  CoreModules::public_names());
}

Value create_require(Thread& thread, const std::string& referrer) {
  return Host::of(thread).loader.common_js.create_require(thread, referrer);
}

constexpr Native kFunctions[] = {
    {"boxedType", bound<boxed_type>},
    {"classOf", bound<class_of>},
    {"compileFunction", bound<compile_function>},
    {"createRealm", bound<create_realm>},
    {"createRequire", bound<create_require>},
    {"format", format},
    {"formatWithOptions", format_with_options},
    {"inspect", bound<inspect_value>},
    {"loaderParts", bound<loader_parts>},
    {"modulePaths", bound<module_folders>},
    kRunScript,
};

}  // namespace

std::span<const Native> script_functions() { return kFunctions; }

}  // namespace weft::js::node
