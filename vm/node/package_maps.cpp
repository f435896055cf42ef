#include "vm/node/package_maps.h"

#include <fmt/core.h>

#include "vm/js/builtins/builtins.h"
#include "vm/node/host.h"
#include "vm/support/files.h"

namespace weft::js::node {
namespace {

// What the star of a pattern stands for.
std::optional<std::string_view> match_pattern(std::string_view pattern, std::string_view subpath) {
  size_t star = pattern.find('*');
  if (star == pattern.npos || star != pattern.rfind('*') || subpath.size() < pattern.size() ||
      !subpath.starts_with(pattern.substr(0, star)) || !subpath.ends_with(pattern.substr(star + 1)))
    return std::nullopt;
  return subpath.substr(star, subpath.size() - pattern.size() + 1);
}

// Whether a part of the path could lead out of the package, however it is spelled.
bool has_forbidden_part(std::string_view path) {
  std::string plain = '/' + decode_percents(path) + '/';
  for (char& letter : plain)
    letter = letter == '\\' ? '/' : static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  return plain.find("/./") != plain.npos || plain.find("/../") != plain.npos ||
         plain.find("/node_modules/") != plain.npos;
}

}  // namespace

Result<std::string> PackageMap::find_export(Value exports, const std::string& subpath) {
  size_t key_count = 0, subpath_count = 0;
  if (exports.is_instance() && !as<Array>(exports)) {
    for (PropertyKey key : TRY(own_keys(thread_, exports))) {
      key_count++;
      subpath_count += key.describe(thread_).starts_with('.');
    }
  }
  if (subpath_count != 0 && subpath_count != key_count)
    return throw_invalid_manifest("the keys of \"exports\" must all begin with '.', or none of them");
  Outcome outcome;
  if (subpath_count != 0)
    outcome = TRY(find_key(exports, subpath));
  else if (subpath == ".")
    outcome = TRY(follow(exports));
  if (outcome.kind == Outcome::Found) return outcome.target;
  if (outcome.kind == Outcome::Invalid) return throw_invalid_target(outcome.target);
  return throw_with_code(thread_, "ERR_PACKAGE_PATH_NOT_EXPORTED",
                         fmt::format("\"exports\" in {}/package.json names no file for '{}'", directory_, subpath));
}

Result<std::string> PackageMap::find_import(Value imports, const std::string& specifier) {
  if (specifier == "#" || specifier.starts_with("#/") || specifier.ends_with('/')) {
    return throw_with_code(thread_, "ERR_INVALID_MODULE_SPECIFIER",
                           fmt::format("'{}' cannot be a name in \"imports\"", specifier), Intrinsic::TypeError);
  }
  allows_packages_ = true;
  Outcome outcome = imports.is_instance() ? TRY(find_key(imports, specifier)) : Outcome{};
  if (outcome.kind == Outcome::Found) return outcome.target;
  if (outcome.kind == Outcome::Invalid) return throw_invalid_target(outcome.target);
  return throw_with_code(thread_, "ERR_PACKAGE_IMPORT_NOT_DEFINED",
                         fmt::format("\"imports\" in {}/package.json names no file for '{}'", directory_, specifier),
                         Intrinsic::TypeError);
}

// An exact key wins, and then the pattern with the longest start.
Result<PackageMap::Outcome> PackageMap::find_key(Value map, const std::string& subpath) {
  Value target = as_instance(map)->find_own(PropertyKey::from_utf8(thread_, subpath)).value;
  if (!target.is_nil() && subpath.find('*') == subpath.npos && !subpath.ends_with('/')) return follow(target);
  std::pair<size_t, size_t> best_rank;
  for (PropertyKey key : TRY(own_keys(thread_, map))) {
    std::string pattern = key.describe(thread_);
    std::optional<std::string_view> match = match_pattern(pattern, subpath);
    std::pair rank(pattern.find('*'), pattern.size());
    if (!match || rank <= best_rank) continue;
    best_rank = rank;
    match_ = *match;
    target = as_instance(map)->find_own(key).value;
  }
  return match_ ? follow(target) : Outcome{};
}

Result<PackageMap::Outcome> PackageMap::follow(Value target) {
  TRY(check_stack(thread_));
  if (target.is_string()) return follow_text(to_utf8(thread_, target.as_string()));
  if (as<Array>(target)) return follow_fallbacks(target);
  if (target.is_instance()) return follow_conditions(target);
  return target.is_null() ? Outcome{Outcome::Excluded} : Outcome{Outcome::Invalid, describe(thread_, target)};
}

Result<PackageMap::Outcome> PackageMap::follow_text(const std::string& target) {
  bool is_package = allows_packages_ && !is_path(target) && target.find(':') == target.npos && !target.starts_with('#');
  if (!is_package && (!target.starts_with("./") || has_forbidden_part(target.substr(2))))
    return Outcome{Outcome::Invalid, target};
  if (!is_package && match_ && has_forbidden_part(*match_)) {
    return throw_with_code(thread_, "ERR_INVALID_MODULE_SPECIFIER",
                           fmt::format("'{}' cannot stand for a star in {}/package.json", *match_, directory_),
                           Intrinsic::TypeError);
  }
  std::string text;
  for (char byte : target) text += byte == '*' && match_ ? *match_ : std::string(1, byte);
  return Outcome{Outcome::Found, is_package ? text : join_path(directory_, decode_percents(text))};
}

// The first that is well formed wins, whether its file exists or not.
Result<PackageMap::Outcome> PackageMap::follow_fallbacks(Value targets) {
  Outcome last{as<Array>(targets)->length == 0 ? Outcome::Excluded : Outcome::Unmatched};
  for (uint32_t index = 0; index < as<Array>(targets)->length; index++) {
    Outcome outcome = TRY(follow(TRY(get_index(thread_, targets, index))));
    if (outcome.kind == Outcome::Found) return outcome;
    if (outcome.kind != Outcome::Unmatched) last = outcome;
  }
  return last;
}

Result<PackageMap::Outcome> PackageMap::follow_conditions(Value targets) {
  for (PropertyKey key : TRY(enumerable_own_keys(thread_, targets))) {
    if (key.is_index()) return throw_invalid_manifest("a condition cannot be a number");
    if (!accepts(key.describe(thread_))) continue;
    Outcome outcome = TRY(follow(TRY(get(thread_, targets, key))));
    if (outcome.kind != Outcome::Unmatched) return outcome;
  }
  return Outcome{};
}

bool PackageMap::accepts(std::string_view condition) const {
  if (condition == "require") return condition_ != Condition::Import;
  if (condition == "import") return condition_ != Condition::Require;
  if (condition == "node" || condition == "module-sync" || condition == "default") return true;
  return std::ranges::count(Host::of(thread_).options.values_of("--conditions"), condition) > 0;
}

Thrown PackageMap::throw_invalid_target(const std::string& target) {
  return throw_with_code(
      thread_, "ERR_INVALID_PACKAGE_TARGET",
      fmt::format("The target '{}' in {}/package.json is not inside that package", target, directory_));
}

Thrown PackageMap::throw_invalid_manifest(std::string_view reason) {
  return throw_with_code(thread_, "ERR_INVALID_PACKAGE_CONFIG",
                         fmt::format("In {}/package.json, {}", directory_, reason));
}

}  // namespace weft::js::node
