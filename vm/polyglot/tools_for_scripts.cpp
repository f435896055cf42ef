// weft.heap_snapshot and weft.profile, in both languages. Each function holds the Languages.
#include "vm/js/builtins/builtins.h"
#include "vm/lua/library/support.h"
#include "vm/polyglot/languages.h"
#include "vm/support/grants.h"

namespace weft::polyglot {
namespace {

constexpr std::string_view kBadOptions =
    "the options are a file's name, or have 'file' (a name or a list of names) and 'sample' or 'allocations' (a "
    "boolean)";

// The tools write files, and a profile covers the whole process and may handle a signal.
class RefusingTools final : public Tools {
 public:
  static Grants missing() {
    return !is_granted(kGrantFiles) ? kGrantFiles : is_granted(kGrantSystem) ? 0 : kGrantSystem;
  }

  std::string write_heap_snapshot(Thread&, const std::string&, std::optional<int>) override {
    return missing_grant("a heap snapshot", missing());
  }
  std::string start_profile(Thread&, const ProfileOptions&) override { return stop_profile(); }
  std::string stop_profile() override { return missing_grant("a profile", missing()); }
};

Tools& tools_of(Value languages) {
  static constinit RefusingTools refusing;
  return RefusingTools::missing() != 0 ? refusing : Languages::from(languages).tools;
}

Tools& tools_of(Arguments arguments) { return tools_of(lua::upvalue(arguments, 0).get()); }
Tools& tools_of(js::Arguments arguments) { return tools_of(arguments.callee().state(0)); }

Returned to_lua_outcome(Thread& thread, std::string_view error) {
  return error.empty() ? Returned::none() : lua::raise_error(thread, error);
}

Result<Value> to_javascript_outcome(Thread& thread, std::string_view error) {
  if (!error.empty()) return js::throw_error(thread, js::Intrinsic::Error, error);
  return Value::undefined();
}

bool read_files(Value files, ProfileOptions& options) {
  int64_t count = files.is_object() ? files.as_object()->border() : 1;
  for (int64_t i = 1; i <= count; i++) {
    Value file = files.is_object() ? files.as_object()->get_integer(i) : files;
    if (!file.is_string()) return false;
    options.files.emplace_back(file.as_string()->view());
  }
  return true;
}

bool read_switch(std::string_view name, Value value, ProfileOptions& options) {
  options.samples |= name == "sample" && value.tag() == Tag::True;
  options.samples_allocations |= name == "allocations" && value.tag() == Tag::True;
  return (name == "sample" || name == "allocations") && value.is_boolean();
}

bool read_options(Value given, ProfileOptions& options) {
  if (!given.is_object()) return given.is_nil() || read_files(given, options);
  Value key;
  Value value;
  for (Object::Cursor cursor = 0; given.as_object()->next(cursor, key, value);) {
    std::string_view name = key.is_string() ? key.as_string()->view() : "";
    if (!(name == "file" ? read_files(value, options) : read_switch(name, value, options))) return false;
  }
  return true;
}

Result<bool> read_files(Thread& thread, Value files, ProfileOptions& options) {
  js::ValueList list;
  js::is_object(files) ? void(list = TRY(js::list_from_array_like(thread, files))) : list.append(thread, files);
  for (Value file : list) {
    if (!file.is_string()) return false;
    options.files.push_back(js::to_utf8(thread, file.as_string()));
  }
  return true;
}

Result<bool> read_options(Thread& thread, Value given, ProfileOptions& options) {
  if (!js::is_object(given)) return given.is_undefined() || TRY(read_files(thread, given, options));
  for (js::KeyList keys = TRY(js::enumerable_own_keys(thread, given)); js::PropertyKey key : keys) {
    std::string name = key.describe(thread);
    Value value = TRY(js::get(thread, given, key));
    if (!(name == "file" ? TRY(read_files(thread, value, options)) : read_switch(name, value, options))) return false;
  }
  return true;
}

Returned snapshot(Thread& thread, Arguments arguments) {
  std::string path(TRY(lua::check_text(thread, arguments, 0)));
  return to_lua_outcome(thread, tools_of(arguments).write_heap_snapshot(thread, path));
}

Returned start(Thread& thread, Arguments arguments) {
  ProfileOptions options;
  if (!read_options(arguments[0], options)) return lua::raise_argument_error(thread, 0, kBadOptions);
  return to_lua_outcome(thread, tools_of(arguments).start_profile(thread, options));
}

Returned stop(Thread& thread, Arguments arguments) {
  return to_lua_outcome(thread, tools_of(arguments).stop_profile());
}

Result<Value> snapshot(Thread& thread, js::Arguments arguments) {
  if (!arguments[0].is_string()) return js::throw_is_not(thread, arguments[0], "the name of a file");
  return to_javascript_outcome(
      thread, tools_of(arguments).write_heap_snapshot(thread, js::to_utf8(thread, arguments[0].as_string())));
}

Result<Value> start(Thread& thread, js::Arguments arguments) {
  ProfileOptions options;
  if (!TRY(read_options(thread, arguments[0], options))) return js::throw_type_error(thread, kBadOptions);
  return to_javascript_outcome(thread, tools_of(arguments).start_profile(thread, options));
}

Result<Value> stop(Thread& thread, js::Arguments arguments) {
  return to_javascript_outcome(thread, tools_of(arguments).stop_profile());
}

constexpr Builtin kLuaSnapshot[] = {{"weft.heap_snapshot", snapshot}};
constexpr Builtin kLuaProfile[] = {{"weft.profile.start", start}, {"weft.profile.stop", stop}};
constexpr js::Native kSnapshot("weft.heap_snapshot", snapshot, 1), kStart("weft.profile.start", start, 1),
    kStop("weft.profile.stop", stop);

}  // namespace

void add_tools_for_lua(Thread& thread, Object& module, Languages& languages) {
  Object* profile = lua::new_table(thread);
  lua::register_builtins(thread, *profile, kLuaProfile, {languages.handle()});
  lua::register_builtins(thread, module, kLuaSnapshot, {languages.handle()});
  lua::set_field(thread, module, "profile", profile);
}

void add_tools_for_javascript(Thread& thread, js::Object& module, Languages& languages) {
  auto define = [&](js::Object& holder, const js::Native& native) {
    js::define_value(thread, holder, native.key(), js::Function::create(thread, native, {languages.handle()}), kPlain);
  };
  js::Object* profile = js::Object::create(thread);
  define(*profile, kStart);
  define(*profile, kStop);
  define(module, kSnapshot);
  js::define_value(thread, module, "profile", profile, kPlain);
}

}  // namespace weft::polyglot
