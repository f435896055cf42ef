// package.path or package.cpath, as far as it can be known without running the program.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/bundle/layout.h"

namespace weft::cli::bundle {

class LuaPath {
 public:
  // The field's name and first value. Modules are sought beside the script last of all.
  LuaPath(std::string_view field, std::string_view value, const std::string& script_folder);

  // Takes in a value that a file in `folder` assigns to the field. It only adds places, since the assignment may never
  // run.
  void extend(std::string_view value, const std::string& folder);

  struct Found {
    std::string path;
    Layout::Owner owner;
  };
  std::optional<Found> find(std::string_view module);
  std::string folders() const;  // Those that exist, for a message.

  // For a file that no `require` names: keeps the search places that can find it, and gives a module name by which one
  // of them does.
  std::string keep_places_of(const std::string& path);
  bool is_in_library(const std::string& path) const;
  void store_in(Layout& layout) const;  // The places that have found anything.

 private:
  // "/usr/share/lua/5.4" and "?/init.lua", say.
  struct Place {
    std::string folder, pattern;
    Layout::Owner owner;
    bool is_used = false;
  };

  void insert(size_t& position, const std::string& base, std::string_view entry, Layout::Owner owner);

  std::string_view field_;
  std::vector<Place> places_;
  size_t end_of_given_ = 0;  // The places beside the script come after.
};

}  // namespace weft::cli::bundle
