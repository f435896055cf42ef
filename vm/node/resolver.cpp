#include "vm/node/resolver.h"

#include <fmt/core.h>

#include <cstdlib>

#include "vm/node/binding.h"
#include "vm/node/files.h"
#include "vm/node/host.h"

namespace weft::js::node {
namespace {

std::string_view package_name(std::string_view specifier) {
  size_t end = specifier.find('/');
  if (specifier.starts_with('@') && end != std::string_view::npos) end = specifier.find('/', end + 1);
  return specifier.substr(0, end);
}

// What the star of a pattern stands for.
std::optional<std::string_view> match_pattern(std::string_view pattern, std::string_view subpath) {
  size_t star = pattern.find('*');
  if (star == std::string_view::npos || subpath.size() < pattern.size() ||
      !subpath.starts_with(pattern.substr(0, star)) || !subpath.ends_with(pattern.substr(star + 1)))
    return std::nullopt;
  return subpath.substr(star, subpath.size() - pattern.size() + 1);
}

Value own_value(Thread& thread, Value object, std::string_view name) {
  return object.is_js_object() ? object.as_js_object()->find_own(PropertyKey::from_utf8(thread, name)).value
                               : Value::nil();
}

Error* create_coded_error(Thread& thread, std::string_view code, std::string_view message, Intrinsic type) {
  Error* error = Error::create(thread, type, message);
  define_value(thread, *error, "code", from_utf8(thread, code), kPlain);
  return error;
}

}  // namespace

Thrown throw_with_code(Thread& thread, std::string_view code, std::string_view message, Intrinsic type) {
  return throw_value(thread, create_coded_error(thread, code, message, type));
}

bool is_path(std::string_view specifier) {
  return specifier == "." || specifier == ".." || specifier.starts_with('/') || specifier.starts_with("./") ||
         specifier.starts_with("../");
}

std::vector<std::string> module_folders(const std::string& directory) {
  std::vector<std::string> folders;
  for (std::string parent = join_path(current_directory(), directory);
       folders.empty() || folders.back() != "/node_modules"; parent = directory_of(parent))
    if (!parent.ends_with("/node_modules")) folders.push_back(join_path(parent, "node_modules"));
  return folders;
}

Result<std::string> Resolver::resolve(std::string_view referrer, std::string_view specifier,
                                      std::span<const std::string> directories) {
  bool is_escaped = condition_ == Condition::Import && is_path(specifier);
  std::string plain = is_escaped ? decode_percents(specifier) : url_to_path(specifier);
  std::string path = directories.empty() ? TRY(search(directory_of(referrer), plain)) : "";
  for (const std::string& directory : directories)
    if (path.empty()) path = TRY(search(join_path(current_directory(), directory), plain));
  if (!path.empty()) return path.starts_with('/') ? real_path(path) : path;
  return throw_not_found(referrer, specifier);
}

Thrown Resolver::throw_not_found(std::string_view referrer, std::string_view specifier) {
  constexpr size_t kMaxAskers = 100;  // A script can make a cycle of parents.
  bool is_import = condition_ == Condition::Import;
  std::string asker =
      referrer.empty() ? "" : (is_import ? " imported from " : "\nRequired by ") + std::string(referrer);
  Error* error = create_coded_error(
      thread_, is_import ? "ERR_MODULE_NOT_FOUND" : "MODULE_NOT_FOUND",
      fmt::format("Cannot find module '{}'{}\nLooked for:{}", specifier, asker, searched_), Intrinsic::Error);
  std::vector<Value> askers;
  for (Value module = asker_; module.is_js_object() && askers.size() < kMaxAskers;
       module = own_value(thread_, module, "parent"))
    if (Value name = own_value(thread_, module, "filename"); name.is_string()) askers.push_back(name);
  if (!is_import) define_value(thread_, *error, "requireStack", to_script(thread_, askers));
  return throw_value(thread_, error);
}

Result<std::string> Resolver::package_type(const std::string& path) {
  Value type = field(TRY(enclosing_package(directory_of(path))), "type");
  return type.is_string() ? to_utf8(thread_, type.as_string()) : "";
}

Resolver::Found Resolver::search(const std::string& directory, std::string_view specifier) {
  if (is_path(specifier)) return find_file_or_directory(directory, specifier);
  if (CoreModules::is_public(specifier)) return std::string(specifier);
  if (specifier.starts_with("node:"))
    return throw_with_code(thread_, "ERR_UNKNOWN_BUILTIN_MODULE",
                           fmt::format("No such built-in module: {}", specifier));
  Package own = TRY(enclosing_package(directory));
  if (specifier.starts_with('#')) {
    std::string path = TRY(find_in_map(own, field(own, "imports"), std::string(specifier)));
    if (!path.empty() || !searched_.empty()) return path;
    return throw_with_code(
        thread_, "ERR_PACKAGE_IMPORT_NOT_DEFINED",
        fmt::format("\"imports\" in the package.json above {} names no file for '{}'", directory, specifier),
        Intrinsic::TypeError);
  }
  std::string_view name = package_name(specifier);
  if (Value own_name = field(own, "name");
      own_name.is_string() && to_utf8(thread_, own_name.as_string()) == name && !field(own, "exports").is_nil())
    return find_export(own, specifier.substr(name.size()));

  std::vector<std::string> places;
  if (!from_script(thread_, own_value(thread_, asker_, "paths"), places) || places.empty())
    places = module_folders(directory);
  const char* variable = std::getenv("NODE_PATH");
  for (std::string_view list = variable ? variable : ""; !list.empty();) {
    std::string_view place = list.substr(0, list.find(':'));
    places.push_back(join_path(current_directory(), place));
    list.remove_prefix(std::min(place.size() + 1, list.size()));
  }
  is_settled_ = false;
  for (const std::string& place : places)
    if (std::string path = TRY(find_in_modules(place, specifier)); is_settled_ || !path.empty()) return path;
  return std::string();
}

Resolver::Found Resolver::find_file(const std::string& path) {
  if (is_file(path)) return path;
  for (PropertyKey extension : TRY(enumerable_own_keys(thread_, Host::of(thread_).loader.common_js.extensions)))
    if (std::string file = path + extension.describe(thread_); is_file(file)) return file;
  return std::string();
}

Resolver::Found Resolver::find_file_or_directory(const std::string& directory, std::string_view specifier) {
  std::string path = join_path(directory, specifier);
  searched_ += fmt::format("\n  {}", path);
  std::string_view last = specifier.substr(specifier.rfind('/') + 1);
  bool may_be_file = !last.empty() && last != "." && last != "..";
  if (std::string file = may_be_file ? TRY(find_file(path)) : ""; !file.empty() || !is_directory(path)) return file;
  std::vector<std::string> candidates{path + "/index"};
  if (Value main = field({path, TRY(Host::of(thread_).loader.manifest_in(thread_, path))}, "main"); main.is_string()) {
    std::string target = join_path(path, to_utf8(thread_, main.as_string()));
    candidates.insert(candidates.begin(), {target, target + "/index"});
  }
  for (const std::string& candidate : candidates)
    if (std::string file = TRY(find_file(candidate)); !file.empty()) return file;
  return std::string();
}

Resolver::Found Resolver::find_in_modules(const std::string& directory, std::string_view specifier) {
  std::string_view name = package_name(specifier);
  Package package{join_path(directory, name), {}};
  package.manifest = TRY(Host::of(thread_).loader.manifest_in(thread_, package.directory));
  Value exports = field(package, "exports");
  if (exports.is_nil() || exports.is_null()) return find_file_or_directory(directory, specifier);
  return find_export(package, specifier.substr(name.size()));
}

Resolver::Found Resolver::find_export(const Package& package, std::string_view subpath) {
  Value exports = field(package, "exports");
  KeyList keys = exports.is_js_object() ? TRY(own_keys(thread_, exports)) : KeyList();
  std::string path;
  size_t searched_before = searched_.size();
  is_settled_ = false;
  if (keys.size() > 0 && keys[0].describe(thread_).starts_with('.'))
    path = TRY(find_in_map(package, exports, "." + std::string(subpath)));
  else if (subpath.empty())
    path = TRY(follow_target(package, exports, ""));
  if (!path.empty() || searched_.size() > searched_before) return path;
  return throw_with_code(
      thread_, "ERR_PACKAGE_PATH_NOT_EXPORTED",
      fmt::format("\"exports\" in {}/package.json names no file for '.{}'", package.directory, subpath));
}

// An exact key wins, and then the pattern with the longest start.
Resolver::Found Resolver::find_in_map(const Package& package, Value map, const std::string& subpath) {
  if (!map.is_js_object()) return std::string();
  Value target = map.as_js_object()->find_own(PropertyKey::from_utf8(thread_, subpath)).value;
  if (!target.is_nil()) return follow_target(package, target, "");
  std::pair<size_t, size_t> best_rank;
  std::string_view best_match;
  for (PropertyKey key : TRY(own_keys(thread_, map))) {
    std::string pattern = key.describe(thread_);
    std::optional<std::string_view> match = match_pattern(pattern, subpath);
    std::pair rank(pattern.find('*'), pattern.size());
    if (!match || rank <= best_rank) continue;
    best_rank = rank;
    best_match = *match;
    target = map.as_js_object()->find_own(key).value;
  }
  return follow_target(package, target, best_match);
}

Resolver::Found Resolver::follow_target(const Package& package, Value target, std::string_view match) {
  TRY(check_stack(thread_));
  if (target.is_string()) {
    std::string text;
    for (char byte : to_utf8(thread_, target.as_string())) text += byte == '*' ? match : std::string_view(&byte, 1);
    is_settled_ = true;
    if (!is_path(text) && !text.starts_with('#')) {
      std::string path = TRY(search(package.directory, text));
      is_settled_ = true;
      return path;
    }
    if (!text.starts_with("./") || (text + '/').find("/../") != std::string::npos) {
      return throw_with_code(
          thread_, "ERR_INVALID_PACKAGE_TARGET",
          fmt::format("The target '{}' in {}/package.json is not inside that package", text, package.directory));
    }
    std::string path = join_path(package.directory, text);
    searched_ += fmt::format("\n  {}", path);
    return is_file(path) ? path : std::string();
  }
  is_settled_ = target.is_null();
  if (!target.is_js_object()) return std::string();
  for (PropertyKey key : TRY(enumerable_own_keys(thread_, target))) {
    if (!key.is_index() && !accepts(key.describe(thread_))) continue;
    if (std::string path = TRY(follow_target(package, TRY(get(thread_, target, key)), match));
        is_settled_ || !path.empty())
      return path;
  }
  return std::string();
}

bool Resolver::accepts(std::string_view condition) const {
  if (condition == "require") return condition_ != Condition::Import;
  if (condition == "import") return condition_ != Condition::Require;
  return condition == "node" || condition == "module-sync" || condition == "default";
}

Result<Resolver::Package> Resolver::enclosing_package(std::string directory) {
  for (; !directory.ends_with("/node_modules"); directory = directory_of(directory)) {
    Value manifest = TRY(Host::of(thread_).loader.manifest_in(thread_, directory));
    if (!manifest.is_nil() || directory == "/") return Package{directory, manifest};
  }
  return Package{};
}

Value Resolver::field(const Package& package, std::string_view name) const {
  return own_value(thread_, package.manifest, name);
}

}  // namespace weft::js::node
