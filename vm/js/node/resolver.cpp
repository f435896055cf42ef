#include "vm/js/node/resolver.h"

#include <fmt/core.h>

#include <cstdlib>

#include "vm/js/builtins/builtins.h"
#include "vm/js/node/files.h"
#include "vm/js/node/host.h"

namespace weft::js::node {
namespace {

bool is_path(std::string_view specifier) {
  return specifier == "." || specifier == ".." || specifier.starts_with('/') || specifier.starts_with("./") ||
         specifier.starts_with("../");
}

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

Thrown throw_with_code(Thread& thread, std::string_view code, std::string_view message) {
  Error* error = Error::create(thread, Intrinsic::Error, message);
  define_value(thread, *error, "code", from_utf8(thread, code), kPlain);
  return throw_value(thread, error);
}

}  // namespace

Result<std::string> Resolver::resolve(std::string_view referrer, std::string_view specifier) {
  std::string path = TRY(search(directory_of(referrer), url_to_path(specifier)));
  if (!path.empty()) return real_path(path);
  bool is_import = condition_ == Condition::Import;
  std::string asker =
      referrer.empty() ? "" : (is_import ? " imported from " : "\nRequired by ") + std::string(referrer);
  return throw_with_code(thread_, is_import ? "ERR_MODULE_NOT_FOUND" : "MODULE_NOT_FOUND",
                         fmt::format("Cannot find module '{}'{}\nLooked for:{}", specifier, asker, searched_));
}

Result<std::string> Resolver::package_type(const std::string& path) {
  Value type = field(TRY(enclosing_package(directory_of(path))), "type");
  return type.is_string() ? to_utf8(thread_, type.as_string()) : "";
}

Resolver::Found Resolver::search(const std::string& directory, std::string_view specifier) {
  if (is_path(specifier)) return find_file_or_directory(join_path(directory, specifier));
  Package own = TRY(enclosing_package(directory));
  if (specifier.starts_with('#')) {
    searched_ += fmt::format("\n  \"imports\" in the package.json above {}", directory);
    return find_in_map(own, field(own, "imports"), std::string(specifier));
  }
  std::string_view name = package_name(specifier);
  if (Value own_name = field(own, "name");
      own_name.is_string() && to_utf8(thread_, own_name.as_string()) == name && !field(own, "exports").is_nil())
    return find_export(own, specifier.substr(name.size()));

  std::vector<std::string> places;
  for (std::string parent = directory; places.empty() || places.back() != "/node_modules";
       parent = directory_of(parent))
    if (!parent.ends_with("/node_modules")) places.push_back(join_path(parent, "node_modules"));
  const char* variable = std::getenv("NODE_PATH");
  for (std::string_view list = variable ? variable : ""; !list.empty();) {
    std::string_view place = list.substr(0, list.find(':'));
    places.push_back(join_path(current_directory(), place));
    list.remove_prefix(std::min(place.size() + 1, list.size()));
  }
  for (const std::string& place : places)
    if (std::string path = TRY(find_in_modules(place, specifier)); !path.empty()) return path;
  return std::string();
}

Resolver::Found Resolver::find_file(const std::string& path) {
  for (const char* extension : {"", ".js", ".json"})
    if (is_file(path + extension)) return path + extension;
  return std::string();
}

Resolver::Found Resolver::find_file_or_directory(const std::string& path) {
  searched_ += fmt::format("\n  {}", path);
  if (std::string file = TRY(find_file(path)); !file.empty() || !is_directory(path)) return file;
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
  if (exports.is_nil() || exports.is_null()) return find_file_or_directory(join_path(directory, specifier));
  return find_export(package, specifier.substr(name.size()));
}

Resolver::Found Resolver::find_export(const Package& package, std::string_view subpath) {
  Value exports = field(package, "exports");
  KeyList keys = exports.is_js_object() ? TRY(own_keys(thread_, exports)) : KeyList();
  std::string path;
  if (keys.size() > 0 && keys[0].describe(thread_).starts_with('.'))
    path = TRY(find_in_map(package, exports, "." + std::string(subpath)));
  else if (subpath.empty())
    path = TRY(follow_target(package, exports, ""));
  if (!path.empty()) return path;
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
    if (!text.starts_with("./")) return text.starts_with('#') ? Found(std::string()) : search(package.directory, text);
    std::string path = join_path(package.directory, text);
    searched_ += fmt::format("\n  {}", path);
    return is_file(path) ? path : std::string();
  }
  if (!target.is_js_object()) return std::string();
  for (PropertyKey key : TRY(enumerable_own_keys(thread_, target))) {
    if (!key.is_index() && !accepts(key.describe(thread_))) continue;
    if (std::string path = TRY(follow_target(package, TRY(get(thread_, target, key)), match)); !path.empty())
      return path;
  }
  return std::string();
}

bool Resolver::accepts(std::string_view condition) const {
  if (condition == "require") return condition_ != Condition::Import;
  if (condition == "import") return condition_ != Condition::Require;
  return condition == "node" || condition == "default";
}

Result<Resolver::Package> Resolver::enclosing_package(std::string directory) {
  for (; !directory.ends_with("/node_modules"); directory = directory_of(directory)) {
    Value manifest = TRY(Host::of(thread_).loader.manifest_in(thread_, directory));
    if (!manifest.is_nil() || directory == "/") return Package{directory, manifest};
  }
  return Package{};
}

Value Resolver::field(const Package& package, std::string_view name) const {
  return package.manifest.is_js_object()
             ? package.manifest.as_js_object()->find_own(PropertyKey::from_utf8(thread_, name)).value
             : Value::nil();
}

}  // namespace weft::js::node
