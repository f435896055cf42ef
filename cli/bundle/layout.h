// Which files go into a bundle, and under what paths.
//
// The program's *home* is the innermost folder that holds all of its own files. That becomes /weft-bundle/app, so the
// files keep their places among each other, and the bundle does not depend on where it was made. A library of Lua's
// that lies elsewhere keeps its whole path, under /weft-bundle/system.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "vm/support/bundled_files.h"

namespace weft::cli::bundle {

bool is_within(std::string_view path, std::string_view folder);  // Also true for the folder itself.

class Layout {
 public:
  enum class Owner : bool { Program, Library };

  struct Item {
    bundled::Kind kind;
    std::string origin = {};  // The file to read. For a link, the bundled path that it leads to.
  };

  // A file or a folder, with each link on the way to it. The path is absolute.
  void add(const std::string& path, Owner owner);
  // A real folder in which the bundle is to look for modules. A pattern may follow it.
  void add_search_place(std::string_view list, const std::string& folder, const std::string& pattern);

  // Call these once everything has been added.
  void choose_home();
  std::string bundled_path(const std::string& path) const;
  std::map<std::string, Item> items() const;  // By their bundled paths.
  std::vector<bundled::SearchPlace> search_places() const;

 private:
  struct Place {
    std::string list, folder, pattern;
  };

  void add_real(const std::string& path, Item item, Owner owner);

  std::map<std::string, Item> items_;  // By their real paths. Here a link's origin is real too.
  std::vector<Place> places_;
  std::string home_;
};

}  // namespace weft::cli::bundle
