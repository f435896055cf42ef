#include "vm/node/resolver.h"

#include <fmt/core.h>

#include <cstdlib>

#include "vm/node/binding.h"
#include "vm/node/host.h"
#include "vm/node/package_maps.h"
#include "vm/support/bundled_files.h"
#include "vm/support/files.h"
#include "vm/support/grants.h"

namespace weft::js::node {
namespace {

std::string_view package_name(std::string_view specifier) {
  size_t end = specifier.find('/');
  if (specifier.starts_with('@') && end != std::string_view::npos) end = specifier.find('/', end + 1);
  return specifier.substr(0, end);
}

Value own_value(Thread& thread, Value object, std::string_view name) {
  return object.is_instance() ? as_instance(object)->find_own(PropertyKey::from_utf8(thread, name)).value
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
  if (bundled::holds(directory)) folders.pop_back();  // That one is outside the bundle.
  return folders;
}

std::vector<std::string> global_folders(Thread& thread) {
  const HostOptions& options = Host::of(thread).options;
  std::vector<std::string> folders;
  if (options.has("--no-global-search-paths") || !is_granted(kGrantEnvironment)) return folders;
  if (bundled::is_mounted()) return bundled::search_places("NODE_PATH");
  const char* variable = std::getenv("NODE_PATH");
  for (std::string_view list = variable ? variable : ""; !list.empty();) {
    std::string_view place = list.substr(0, list.find(':'));
    if (!place.empty()) folders.push_back(join_path(current_directory(), place));
    list.remove_prefix(std::min(place.size() + 1, list.size()));
  }
  if (const char* home = std::getenv("HOME"); home && home[0] == '/')
    for (const char* name : {".node_modules", ".node_libraries"}) folders.push_back(join_path(home, name));
  if (!options.arguments.empty()) folders.push_back(join_path(options.arguments[0], "../../lib/node"));
  return folders;
}

Result<std::string> Resolver::resolve(std::string_view referrer, std::string_view specifier) {
  return resolve_from(std::array{directory_of(referrer)}, referrer, specifier);
}

Result<std::string> Resolver::resolve_from(std::span<const std::string> directories, std::string_view referrer,
                                           std::string_view specifier) {
  if (CoreModules::is_public(specifier)) return std::string(specifier);
  bool is_escaped = condition_ == Condition::Import && is_path(specifier);
  std::string plain = is_escaped ? decode_percents(specifier) : url_to_path(specifier);
  std::string path = plain.starts_with('/') ? TRY(search("/", plain)) : "";
  for (const std::string& directory : directories) {
    if (!path.empty() || plain.starts_with('/')) break;
    path = TRY(search(
        directory.starts_with('/') ? join_path("/", directory) : join_path(current_directory(), directory), plain));
  }
  bool follows_links = path.starts_with('/') && !Host::of(thread_).options.has("--preserve-symlinks");
  if (!path.empty()) return follows_links ? real_path(path) : path;
  return throw_not_found(referrer, specifier);
}

Thrown Resolver::throw_not_found(std::string_view referrer, std::string_view specifier) {
  constexpr size_t kMaxAskers = 100;  // A script can make a cycle of parents.
  bool is_import = condition_ == Condition::Import;
  std::string asker =
      referrer.empty() ? "" : (is_import ? " imported from " : "\nRequired by ") + std::string(referrer);
  if (!is_granted(kGrantFiles)) searched_ = " nothing, since " + missing_grant("reading a file", kGrantFiles);
  Error* error = create_coded_error(
      thread_, is_import ? "ERR_MODULE_NOT_FOUND" : "MODULE_NOT_FOUND",
      fmt::format("Cannot find module '{}'{}\nLooked for:{}", specifier, asker, searched_), Intrinsic::Error);
  std::vector<Value> askers;
  for (Value module = asker_; module.is_instance() && askers.size() < kMaxAskers;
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
  if (specifier.starts_with('#') && (condition_ == Condition::Import || !field(own, "imports").is_nil())) {
    PackageMap map(thread_, condition_, own.directory);
    std::string target = TRY(map.find_import(field(own, "imports"), std::string(specifier)));
    return target.starts_with('/') ? find_target(target) : search(own.directory, target);
  }
  std::string_view name = package_name(specifier);
  if (Value own_name = field(own, "name");
      own_name.is_string() && has_exports(own) && to_utf8(thread_, own_name.as_string()) == name)
    return find_export(own, specifier.substr(name.size()));

  std::vector<std::string> places;
  if (!from_script(thread_, own_value(thread_, asker_, "paths"), places) || places.empty())
    places = module_folders(directory);
  std::ranges::copy(global_folders(thread_), std::back_inserter(places));
  for (const std::string& place : places) {
    Package package{join_path(place, name), {}};
    package.manifest = TRY(Host::of(thread_).loader.manifest_in(thread_, package.directory));
    if (has_exports(package)) return find_export(package, specifier.substr(name.size()));
    if (std::string path = TRY(find_file_or_directory(place, specifier)); !path.empty()) return path;
  }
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
  Value main = field({path, TRY(Host::of(thread_).loader.manifest_in(thread_, path))}, "main");
  std::string name = main.is_string() ? to_utf8(thread_, main.as_string()) : "";
  if (name.empty()) return find_file(path + "/index");
  for (const std::string& candidate : {join_path(path, name), join_path(path, name + "/index")})
    if (std::string file = TRY(find_file(candidate)); !file.empty()) return file;
  std::string index = TRY(find_file(path + "/index"));
  if (!index.empty() && path.find("/node_modules/") == std::string::npos) {
    TRY(Host::of(thread_).warn(thread_,
                               fmt::format("Invalid 'main' field in '{}/package.json' of '{}'. Please either fix that "
                                           "or report it to the module author",
                                           path, name),
                               "DeprecationWarning", "DEP0128"));
  }
  return index;
}

Resolver::Found Resolver::find_export(const Package& package, std::string_view subpath) {
  PackageMap map(thread_, condition_, package.directory);
  return find_target(TRY(map.find_export(field(package, "exports"), "." + std::string(subpath))));
}

// No extension is added to what a package has spelled out.
std::string Resolver::find_target(const std::string& path) {
  searched_ += fmt::format("\n  {}", path);
  return is_file(path) ? path : std::string();
}

bool Resolver::has_exports(const Package& package) const {
  Value exports = field(package, "exports");
  return !exports.is_nil() && !exports.is_null();
}

Result<Resolver::Package> Resolver::enclosing_package(std::string directory) {
  for (; !directory.ends_with("/node_modules"); directory = directory_of(directory)) {
    Value manifest = TRY(Host::of(thread_).loader.manifest_in(thread_, directory));
    if (!manifest.is_nil() || directory == "/" || directory == bundled::kRoot) return Package{directory, manifest};
  }
  return Package{};
}

Value Resolver::field(const Package& package, std::string_view name) const {
  return own_value(thread_, package.manifest, name);
}

}  // namespace weft::js::node
