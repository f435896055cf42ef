#include "vm/node/system/environment.h"

#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <ctime>
#include <vector>

#include "vm/js/builtins/builtins.h"
#include "vm/js/support/calendar.h"
#include "vm/node/host.h"
#include "vm/node/resolver.h"
#include "vm/node/threads/worker.h"
#include "vm/stack/fork_observer.h"
#include "vm/support/grants.h"

namespace weft::js::node {
namespace {

// Guards the variables of the process and of every worker.
ForkSafeMutex& variables_mutex() {
  [[clang::no_destroy]] static ForkSafeMutex mutex;
  return mutex;
}

Variables* own_variables(Thread& thread) {
  const std::shared_ptr<Worker>& worker = Host::of(thread).options.worker;
  return worker ? worker->variables.get() : nullptr;
}

// The C library reads the time zone only when it is told to.
void note_change(std::string_view name) {
  if (name == "TZ") reload_time_zone();
}

// The entries that weft has put in the environment, by name. `setenv` would leak every value that it is given.
std::map<std::string, std::vector<char>>& own_entries() {
  static std::map<std::string, std::vector<char>> entries;
  return entries;
}

// A name that the system refuses, such as an empty one, is dropped without a word, as in Node.
void store_variable(Variables* own, std::string name, const std::string& text) {
  name.resize(std::strlen(name.c_str()));
  if (name.empty() || name.find('=') != name.npos) return;
  std::lock_guard lock(variables_mutex());
  if (own) return void(own->by_name[name] = text);
  std::string line = name + "=" + text;
  std::vector<char> entry(line.c_str(), line.c_str() + line.size() + 1);
  if (putenv(entry.data()) == 0) own_entries()[name] = std::move(entry);
  note_change(name);
}

Result<OwnProperty> get_variable(Thread& thread, Value, PropertyKey key) {
  if (key.is_symbol()) return OwnProperty();
  std::optional<std::string> text = find_variable(own_variables(thread), key.describe(thread));
  return text ? OwnProperty(PropertyDescriptor::of(from_utf8(thread, *text))) : std::nullopt;
}

Result<bool> assign_variable(Thread& thread, PropertyKey key, Value value) {
  if (key.is_symbol()) return throw_type_error(thread, "Cannot convert a Symbol value to a string");
  std::string text = TRY(to_utf8_string(thread, value)), name = key.describe(thread);
  store_variable(own_variables(thread), name, text);
  return true;
}

Result<bool> set_variable(Thread& thread, Value self, PropertyKey key, Value value, Value receiver) {
  return receiver.is_identical(self) ? assign_variable(thread, key, value)
                                     : set_on_receiver(thread, receiver, key, value);
}

// The change of a value alone is how a proxy assigns.
Result<bool> define_variable(Thread& thread, Value self, PropertyKey key, const PropertyDescriptor& descriptor) {
  bool exists = TRY(get_variable(thread, self, key)).has_value();
  if (!descriptor.value.is_nil() && descriptor.writable.value_or(exists) && descriptor.enumerable.value_or(exists) &&
      descriptor.configurable.value_or(exists))
    return assign_variable(thread, key, descriptor.value);
  return throw_with_code(thread, "ERR_INVALID_OBJECT_DEFINE_PROPERTY",
                         descriptor.is_accessor()
                             ? "'process.env' does not accept an accessor(getter/setter) descriptor"
                             : "'process.env' only accepts a configurable, writable, and enumerable data descriptor",
                         Intrinsic::TypeError);
}

Result<bool> delete_variable(Thread& thread, Value, PropertyKey key) {
  if (key.is_symbol()) return true;
  std::string name = key.describe(thread);
  std::lock_guard lock(variables_mutex());
  if (Variables* own = own_variables(thread)) return own->by_name.erase(name), true;
  unsetenv(name.c_str());
  own_entries().erase(name.c_str());
  note_change(name);
  return true;
}

Result<KeyList> list_variables(Thread& thread, Value) {
  KeyList keys;
  for (const std::string& entry : list_entries(own_variables(thread)))
    keys.append(thread, PropertyKey::from_utf8(thread, std::string_view(entry).substr(0, entry.find('='))));
  return keys;
}

constexpr InternalMethods kMethods{.prevent_extensions = [](Thread&, Value) -> Result<bool> { return false; },
                                   .get_own_property = get_variable,
                                   .define_own_property = define_variable,
                                   .set = set_variable,
                                   .delete_property = delete_variable,
                                   .own_keys = list_variables};

constexpr ObjectClass kEnvironmentClass{"Object", &kMethods};

std::string_view trimmed(std::string_view text, std::string_view blanks = " \t\r") {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

// Takes it from the front of the text, with the rest of the line on which it ends.
std::string take_value(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  char quote = text.empty() ? '\0' : text[0];
  size_t end = quote == '"' || quote == '\'' || quote == '`' ? text.find(quote, 1) : text.npos;
  std::string value(end == text.npos ? trimmed(text.substr(0, text.find_first_of("#\n"))) : text.substr(1, end - 1));
  text.remove_prefix(std::min(text.find('\n', end == text.npos ? 0 : end), text.size()));
  std::erase(value, '\r');
  for (size_t place = 0; quote == '"' && (place = value.find("\\n", place)) != value.npos;)
    value.replace(place, 2, "\n");
  return value;
}

}  // namespace

std::shared_ptr<Variables> make_variables(const std::vector<std::string>& names_and_values) {
  auto variables = std::make_shared<Variables>();
  for (size_t index = 0; index + 1 < names_and_values.size(); index += 2)
    store_variable(variables.get(), names_and_values[index], names_and_values[index + 1]);
  return variables;
}

std::optional<std::string> find_variable(const Variables* own, const std::string& name) {
  std::lock_guard lock(variables_mutex());
  if (own) return own->by_name.contains(name) ? std::optional(own->by_name.at(name)) : std::nullopt;
  const char* text = std::getenv(name.c_str());
  return text ? std::optional<std::string>(text) : std::nullopt;
}

std::vector<std::string> list_entries(const Variables* own) {
  std::vector<std::string> entries;
  std::lock_guard lock(variables_mutex());
  if (own) {
    for (const auto& [name, text] : own->by_name) entries.emplace_back(name).append("=").append(text);
  } else {
    for (char** entry = environ; entry && *entry; entry++) entries.emplace_back(*entry);
  }
  return entries;
}

Object* create_environment(Thread& thread) {
  // Many packages read it as they load, so it is empty rather than refused.
  if (!is_granted(kGrantEnvironment)) return Object::create(thread);
  return create<Object>(thread, intrinsic(thread, Intrinsic::ObjectPrototype), kEnvironmentClass);
}

std::map<std::string, std::string> parse_environment(std::string_view text) {
  constexpr std::string_view kExport = "export ";
  std::map<std::string, std::string> variables;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    size_t sign = line.find('=');
    if (sign == line.npos || trimmed(line).starts_with('#')) {
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      continue;
    }
    std::string_view name = trimmed(line.substr(0, sign));
    if (name.starts_with(kExport)) name = trimmed(name.substr(kExport.size()));
    text.remove_prefix(sign + 1);
    variables[std::string(name)] = take_value(text);
  }
  return variables;
}

void load_environment(const std::string& text) {
  for (const auto& [name, value] : parse_environment(text)) {
    if (std::getenv(name.c_str()) == nullptr) store_variable(nullptr, name, value);
  }
}

}  // namespace weft::js::node
