#include "vm/lua/library/shared_files.h"

#include "vm/lua/library/support.h"
#include "vm/support/files.h"

namespace weft::lua {
namespace {

// Tables in the registry, whose keys are real paths. The first holds no module, so that Lua can still unload one.
constexpr std::string_view kNames = "_NAMES_OF_FILES", kModules = "_MODULES_OF_FILES";

void note(Thread& thread, std::string_view table, const std::string& path, Value value) {
  Object& registry = *Realm::of(thread).registry;
  if (!get_field(thread, registry, table).is_object()) set_field(thread, registry, table, new_table(thread));
  set_field(thread, *get_field(thread, registry, table).as_object(), real_path(path), value);
}

Value take(Thread& thread, std::string_view table, const std::string& path) {
  Value notes = get_field(thread, *Realm::of(thread).registry, table);
  if (!notes.is_object()) return Value::nil();
  std::string key = real_path(path);
  Value value = get_field(thread, *notes.as_object(), key);
  if (!value.is_nil()) set_field(thread, *notes.as_object(), key, Value::nil());
  return value;
}

}  // namespace

void note_required_by_name(Thread& thread, const std::string& path, Value name) { note(thread, kNames, path, name); }

Value take_required_by_name(Thread& thread, const std::string& path) {
  Value name = take(thread, kNames, path);
  return name.is_string() ? Realm::of(thread).loaded->get(name) : Value::nil();
}

void note_required_by_path(Thread& thread, const std::string& path, Value module) {
  note(thread, kModules, path, module);
}

Value take_required_by_path(Thread& thread, const std::string& path) { return take(thread, kModules, path); }

}  // namespace weft::lua
