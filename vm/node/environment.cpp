// `process.env`, which is the environment itself: Lua and child processes see what it is given.
#include <unistd.h>

#include <cstdlib>

#include "vm/js/builtins/builtins.h"
#include "vm/node/host.h"

namespace weft::js::node {
namespace {

Result<OwnProperty> get_variable(Thread& thread, Value, PropertyKey key) {
  const char* text = std::getenv(key.describe(thread).c_str());
  return text ? OwnProperty(PropertyDescriptor::of(from_utf8(thread, text))) : std::nullopt;
}

// A name that the system refuses, such as an empty one, is dropped without a word, as in Node.
Result<bool> define_variable(Thread& thread, Value, PropertyKey key, const PropertyDescriptor& descriptor) {
  if (descriptor.value.is_nil()) return throw_type_error(thread, "A property of 'process.env' must be given a value");
  setenv(key.describe(thread).c_str(), TRY(to_utf8_string(thread, descriptor.value)).c_str(), 1);
  return true;
}

Result<bool> delete_variable(Thread& thread, Value, PropertyKey key) {
  unsetenv(key.describe(thread).c_str());
  return true;
}

Result<KeyList> list_variables(Thread& thread, Value) {
  KeyList keys;
  for (char** entry = environ; *entry; entry++) {
    std::string_view text = *entry;
    keys.append(thread, PropertyKey::from_utf8(thread, text.substr(0, text.find('='))));
  }
  return keys;
}

constexpr InternalMethods kMethods{.is_exotic_key = [](Thread&, PropertyKey key) { return !key.is_symbol(); },
                                   .prevent_extensions = [](Thread&, Value) -> Result<bool> { return false; },
                                   .get_own_property = get_variable,
                                   .define_own_property = define_variable,
                                   .delete_property = delete_variable,
                                   .own_keys = list_variables};

constexpr ObjectClass kEnvironmentClass{"Object", &kMethods};

}  // namespace

Object* create_environment(Thread& thread) {
  return create<Object>(thread, intrinsic(thread, Intrinsic::ObjectPrototype), kEnvironmentClass);
}

}  // namespace weft::js::node
