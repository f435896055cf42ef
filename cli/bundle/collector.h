// Follows a program's needs from module to module, and gathers the files.
//
// Whether a missing module matters is decided at the end. A module is *essential* if the script or an included module
// reaches it through unguarded needs alone. A failure in any other module is one that the program is prepared for.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "cli/bundle/layout.h"
#include "cli/bundle/lua_path.h"
#include "cli/bundle/needs.h"
#include "cli/command_line.h"
#include "vm/polyglot/languages.h"
#include "vm/support/read_observer.h"

namespace weft::cli::bundle {

struct Collection {
  Layout layout;
  std::string script;  // Its path outside the bundle.
  std::vector<std::string> errors, notes;
  bool lacks_modules = false;  // Whether any of the errors is a missing module.
};

class Collector final : ReadObserver {
 public:
  // Both languages must be set up, and the script's path must be absolute.
  Collector(Thread& thread, const CommandLine& command_line, const std::string& script);

  void include(const std::string& path);  // A file or a folder, before `finish`.
  Collection finish();

 private:
  enum class Format : uint8_t { Lua, JavaScript, Library, Data };

  struct Missing {
    Need need;
    std::string detail;
  };
  struct Module {
    std::string path;
    Format format;
    bool may_be_data = false;  // Nothing is known to run it.
    bool is_essential = false;
    std::string syntax_error = {};
    std::vector<Module*> unguarded = {};
    std::vector<Missing> missing = {};
    std::vector<int> computed_lines = {};
  };

  static Format format_of(const std::string& path, Format otherwise);
  Module& visit(const std::string& path, Format format, bool may_be_data, const std::string& name = {});
  Needs read_needs(const Module& module, const std::string& name);
  void follow(Module& asker, const Need& need);
  void follow_lua(Module& asker, const Need& need, const std::string& name);
  void follow_wasm(Module& asker, const Need& need, const std::string& name);  // From Lua.
  void follow_javascript(Module& asker, const Need& need, const std::string& name);
  void note_dependency(Module& asker, const Need& need, Module& needed) const;
  void add_source_map(const Module& module, const std::string& url);
  void add_manifest_of(const std::string& path);
  void note_read(const std::string& path) override;
  void seek_missing_again();
  bool is_optional_part(const Module& asker, const Need& need) const;
  void report(const Module& module);

  Thread& thread_;
  const CommandLine& command_line_;
  Collection result_;
  LuaPath lua_path_, native_path_;
  std::map<std::string, Module> modules_;
  std::vector<std::string> included_;
  std::set<std::string> provided_;  // The names that Lua's `require` finds without a file.
  std::set<std::string> tested_;    // The names that some guarded need has.
  std::set<std::string> used_global_folders_;
};

}  // namespace weft::cli::bundle
