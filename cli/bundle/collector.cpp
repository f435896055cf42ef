#include "cli/bundle/collector.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "cli/bundle/libraries.h"
#include "vm/bytecode/source_text.h"
#include "vm/js/runtime/conversions.h"
#include "vm/lua/binary_chunk.h"
#include "vm/lua/library/support.h"
#include "vm/support/files.h"

namespace weft::cli::bundle {
namespace {

using enum Layout::Owner;
using js::node::Condition;

constexpr std::string_view kLuaPrefix = "lua:", kJavaScriptPrefix = "js:", kWasmPrefix = "wasm:";
constexpr const char* kAbsolutePath = "an absolute path cannot lead into a bundle, so make it a relative one";

Value package_field(Thread& thread, std::string_view name) {
  return lua::get_field(thread, *lua::get_field(thread, *lua::Realm::of(thread).loaded, "package").as_object(), name);
}

LuaPath first_path(Thread& thread, std::string_view field, const std::string& script) {
  return {field, package_field(thread, field).as_string()->view(), directory_of(script)};
}

bool is_built_into_lua(Thread& thread, std::string_view name) {
  return std::ranges::any_of(std::array{"loaded", "preload"}, [&](const char* table) {
    return !lua::get_field(thread, *package_field(thread, table).as_object(), name).is_nil();
  });
}

// As the user would type it.
std::string shown(const std::string& path) {
  std::string here = current_directory();
  return here != "/" && path != here && is_within(path, here) ? path.substr(here.size() + 1) : path;
}

struct Resolution {
  std::string path;    // With its links. Empty if it was not found.
  std::string detail;  // Why not, if there is more to say.
};

Resolution resolve(Thread& thread, const std::string& referrer, const std::string& name, Condition condition) {
  Resolution found;
  js::Completion outcome = js::attempt(thread, [&]() -> Result<Value> {
    found.path = TRY(js::node::Resolver(thread, condition).resolve(referrer, name));
    return Value::undefined();
  });
  if (!outcome.is_abrupt) return found;
  js::Completion told = js::attempt(thread, [&]() -> Result<Value> {
    found.detail = TRY(js::to_utf8_string(thread, outcome.value));
    return Value::undefined();
  });
  if (told.is_abrupt || found.detail.starts_with("Error: Cannot find module")) found.detail.clear();
  return found;
}

}  // namespace

Collector::Collector(Thread& thread, const CommandLine& command_line, const std::string& script)
    : thread_(thread),
      command_line_(command_line),
      result_{.script = script},
      lua_path_(first_path(thread, "path", script)),
      native_path_(first_path(thread, "cpath", script)) {}

void Collector::include(const std::string& path) { included_.push_back(path); }

Collection Collector::finish() {
  result_.layout.add(result_.script, Program);
  bool is_lua = command_line_.language() == LanguageChoice::Lua;
  std::vector<Module*> essential{&visit(result_.script, is_lua ? Format::Lua : Format::JavaScript, false)};
  for (const std::string& path : included_) {
    result_.layout.add(path, lua_path_.is_in_library(path) || native_path_.is_in_library(path) ? Library : Program);
    if (!is_file(path)) continue;
    Format format = format_of(path, Format::Data);
    native_path_.keep_places_of(path);
    essential.push_back(
        &visit(format == Format::JavaScript ? real_path(path) : path, format, true, lua_path_.keep_places_of(path)));
  }
  seek_missing_again();
  for (size_t index = 0; index < essential.size(); index++) {
    Module& module = *essential[index];
    if (std::exchange(module.is_essential, true)) continue;
    report(module);
    essential.insert(essential.end(), module.unguarded.begin(), module.unguarded.end());
  }

  // By now the program may have added a place that finds an included file.
  for (const std::string& path : included_)
    for (LuaPath* places : {&lua_path_, &native_path_}) places->keep_places_of(path);
  lua_path_.store_in(result_.layout);
  native_path_.store_in(result_.layout);
  for (const std::string& folder : js::node::global_folders(thread_)) {
    auto is_there = [&](const std::string& path) { return is_within(path, folder); };
    if (!used_global_folders_.contains(folder) && std::ranges::none_of(included_, is_there)) continue;
    result_.layout.add(folder, Program);
    result_.layout.add_search_place("NODE_PATH", real_path(folder), "");
  }
  result_.layout.choose_home();
  return std::move(result_);
}

Collector::Format Collector::format_of(const std::string& path, Format otherwise) {
  if (has_extension(path, ".wasm")) return otherwise;  // It is of the language that loads it.
  if (std::optional<LanguageChoice> language = language_of_extension(path))
    return language == LanguageChoice::Lua ? Format::Lua : Format::JavaScript;
  if (has_extension(path, ".json") || has_extension(path, ".node")) return Format::Data;
  return has_extension(path, ".so") ? Format::Library : otherwise;
}

Collector::Module& Collector::visit(const std::string& path, Format format, bool may_be_data, const std::string& name) {
  Module& module = modules_.try_emplace(path, Module{path, Format::Data, may_be_data}).first->second;
  module.may_be_data &= may_be_data;
  if (module.format != Format::Data || format == Format::Data) return module;
  module.format = format;
  Needs needs = read_needs(module, name);
  module.syntax_error = needs.error;
  if (format == Format::JavaScript) add_manifest_of(path);
  if (format == Format::JavaScript) add_source_map(module, needs.source_map);
  for (const Need& need : needs.list) follow(module, need);
  return module;
}

Needs Collector::read_needs(const Module& module, const std::string& name) {
  auto failure = [&](std::string_view why) {
    return Needs{.error = fmt::format("cannot read {}: {}", shown(module.path), why)};
  };
  std::optional<std::string> bytes = read_file(module.path);
  if (!bytes) return failure(std::strerror(errno));
  if (module.format == Format::Library) {
    for (const std::string& library : libraries_needed_by(*bytes))
      result_.notes.push_back(
          fmt::format("{} needs {}, which is not bundled: it must be installed wherever that module "
                      "is loaded",
                      shown(module.path), library));
    return {};
  }
  if (has_extension(module.path, ".wasm"))
    return find_wasm_needs(shown(module.path), std::move(*bytes), module.format == Format::Lua);
  if (module.format == Format::Lua && bytes->starts_with(lua::kBinaryChunkMark)) {
    result_.notes.push_back(
        fmt::format("{} is precompiled, so what it requires is bundled only by --bundle-include", shown(module.path)));
    return {};
  }
  if (std::string_view complaint = encoding_complaint(*bytes); !complaint.empty()) return failure(complaint);
  std::string text(without_byte_order_mark(*bytes));
  return module.format == Format::Lua ? find_lua_needs(thread_, shown(module.path), std::move(text), name)
                                      : find_javascript_needs(thread_, shown(module.path), std::move(text));
}

void Collector::follow(Module& asker, const Need& need) {
  switch (need.kind) {
    case Need::LuaPath: return lua_path_.extend(need.name, directory_of(asker.path));
    case Need::LuaCPath: return native_path_.extend(need.name, directory_of(asker.path));
    case Need::Provided: provided_.insert(need.name); return;
    case Need::Computed:
      if (!need.is_guarded) asker.computed_lines.push_back(need.line);
      return;
    case Need::Require:
    case Need::Import:
    case Need::Locate: break;
  }
  auto excludes = [&](const std::string& pattern) { return fnmatch(pattern.c_str(), need.name.c_str(), 0) == 0; };
  if (std::ranges::any_of(command_line_.bundle_exclusions, excludes)) return;
  if (need.is_guarded) tested_.insert(need.name);
  asker.format == Format::Lua ? follow_lua(asker, need, need.name) : follow_javascript(asker, need, need.name);
}

void Collector::follow_lua(Module& asker, const Need& need, const std::string& name) {
  if (is_built_into_lua(thread_, name)) return;
  if (name.starts_with(kJavaScriptPrefix)) return follow_javascript(asker, need, name.substr(kJavaScriptPrefix.size()));
  if (name.starts_with(kWasmPrefix)) return follow_wasm(asker, need, name.substr(kWasmPrefix.size()));
  std::optional<LuaPath::Found> found = lua_path_.find(name);
  Format format = found ? Format::Lua : Format::Library;
  if (!found) found = native_path_.find(name);
  // "a.b" may be in the library of "a".
  if (size_t dot = name.find('.'); !found && dot != name.npos && (found = native_path_.find(name.substr(0, dot)))) {
    std::string opener = "luaopen_" + name.substr(0, name.find('-'));
    std::ranges::replace(opener, '.', '_');
    if (read_file(found->path).value_or("").find(opener + '\0') == std::string::npos) found.reset();
  }
  if (!found && name == "wasm") return;  // weft's own.
  if (!found) return asker.missing.push_back({need, "it is in none of " + lua_path_.folders()});
  result_.layout.add(found->path, found->owner);
  Module& module = visit(found->path, format, false, name);
  note_dependency(asker, need, module);
}

void Collector::follow_wasm(Module& asker, const Need& need, const std::string& name) {
  std::string path = join_path(directory_of(asker.path), name);
  if (name.starts_with('/') || !is_file(path))
    return asker.missing.push_back({need, name.starts_with('/') ? kAbsolutePath : ""});
  result_.layout.add(asker.path, Program);
  result_.layout.add(path, Program);
  Module& module = visit(path, Format::Lua, false);
  note_dependency(asker, need, module);
}

void Collector::follow_javascript(Module& asker, const Need& need, const std::string& name) {
  if (name == "weft") return;
  if (name.starts_with(kLuaPrefix)) return follow_lua(asker, need, name.substr(kLuaPrefix.size()));
  Condition condition = asker.format == Format::Lua ? Condition::Either
                        : need.kind == Need::Import ? Condition::Import
                                                    : Condition::Require;
  bool is_absolute = name.starts_with('/') || name.starts_with("file:");
  bool may_have_query = condition == Condition::Import && (is_absolute || js::node::is_path(name));
  // A bundled file has another path, so the program would go on loading the one outside.
  if (is_absolute) {
    if (!need.is_guess) asker.missing.push_back({need, kAbsolutePath});
    return;
  }
  ReadObserver::current = this;
  Resolution found =
      resolve(thread_, asker.path, may_have_query ? name.substr(0, name.find_first_of("?#")) : name, condition);
  ReadObserver::current = nullptr;
  if (found.path.empty()) return asker.missing.push_back({need, found.detail});
  if (!found.path.starts_with('/')) return;  // One of Node's own.
  if (has_extension(found.path, ".node") && need.kind != Need::Locate)
    return asker.missing.push_back({need, "weft has no native add-ons"});
  result_.layout.add(asker.path, Program);
  result_.layout.add(found.path, Program);
  for (const std::string& folder : js::node::global_folders(thread_))
    if (is_within(found.path, folder)) used_global_folders_.insert(folder);
  std::string path = real_path(found.path);
  bool may_be_data = need.kind == Need::Locate || need.is_guess;
  Module& module =
      visit(path, format_of(path, need.kind == Need::Locate ? Format::Data : Format::JavaScript), may_be_data);
  note_dependency(asker, need, module);
}

void Collector::note_dependency(Module& asker, const Need& need, Module& needed) const {
  if (!need.is_guarded && !is_optional_part(asker, need)) asker.unguarded.push_back(&needed);
}

void Collector::add_source_map(const Module& module, const std::string& url) {
  if (!js::node::Host::of(thread_).options.has("--enable-source-maps")) return;
  std::string path = url.empty() ? module.path + ".map" : join_path(directory_of(module.path), decode_percents(url));
  if (is_file(path)) result_.layout.add(path, Program);
}

// Bundles the file's package.json, which says whether the file is an ECMAScript module.
void Collector::add_manifest_of(const std::string& path) {
  ReadObserver::current = this;
  js::attempt(thread_, [&]() -> Result<Value> {
    TRY(js::node::Resolver(thread_, Condition::Require).package_type(path));
    return Value::undefined();
  });
  ReadObserver::current = nullptr;
}

void Collector::note_read(const std::string& path) { result_.layout.add(path, Program); }

// The text that extends package.path may come after a function that relies on it.
void Collector::seek_missing_again() {
  for (size_t known = 0; std::exchange(known, modules_.size()) != modules_.size();) {
    for (auto& [path, module] : modules_)
      for (const Missing& missing : std::exchange(module.missing, {})) follow(module, missing.need);
  }
}

// Libraries load what they can do without in the function that uses it, as dkjson does with lpeg.
bool Collector::is_optional_part(const Module& asker, const Need& need) const {
  if (!need.is_in_function) return false;
  if (asker.path.find("/node_modules/") != std::string::npos) return true;
  bool is_users = is_within(asker.path, directory_of(result_.script)) || shown(asker.path) != asker.path;
  return !is_users && lua_path_.is_in_library(asker.path);
}

void Collector::report(const Module& module) {
  if (!module.syntax_error.empty() && module.may_be_data) {
    result_.notes.push_back(module.syntax_error + "; it is bundled as data");
  } else if (!module.syntax_error.empty()) {
    result_.errors.push_back(module.syntax_error);
  }
  for (const auto& [need, detail] : module.missing) {
    // A glob also brings the modules that the program chooses only once it has found what they need.
    bool is_tested = module.may_be_data && tested_.contains(need.name);
    std::string name = need.name.substr(need.name.starts_with(kLuaPrefix) ? kLuaPrefix.size() : 0);
    if (need.is_guarded || is_tested || provided_.contains(name)) continue;
    std::string text = fmt::format("{}:{}: cannot find module '{}'{}{}", shown(module.path), need.line,
                                   printable(need.name), detail.empty() ? "" : ": ", detail);
    if (need.is_guess && module.format == Format::JavaScript) continue;  // Prebuilt packages are full of these.
    bool is_error = !need.is_guess && !is_optional_part(module, need);
    (is_error ? result_.errors : result_.notes).push_back(text);
    result_.lacks_modules |= is_error;
  }
  // A user who passes --bundle-include has presumably covered the computed names, and needs no note.
  for (int line : included_.empty() ? module.computed_lines : std::vector<int>()) {
    result_.notes.push_back(
        fmt::format("{}:{}: a module's name is computed here; add what it may be with "
                    "--bundle-include=GLOB",
                    shown(module.path), line));
  }
}

}  // namespace weft::cli::bundle
