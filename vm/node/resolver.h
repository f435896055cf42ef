// Finds the file that a specifier names, by Node's rules for CommonJS. An `import` differs only in its condition, so it
// too may leave out an extension.
#pragma once

#include "vm/js/runtime/errors.h"

namespace weft::js::node {

// Which of a package's conditional exports is wanted. `Either` takes whichever the package lists first.
enum class Condition : uint8_t { Require, Import, Either };

bool is_path(std::string_view specifier);
std::vector<std::string> module_folders(const std::string& directory);  // Each node_modules from there up.
std::vector<std::string> global_folders(Thread& thread);                // Those of NODE_PATH, and Node's legacy ones.

Thrown throw_with_code(Thread& thread, std::string_view code, std::string_view message,
                       Intrinsic type = Intrinsic::Error);

class Resolver {
 public:
  // The asker, if there is one, is a CommonJS `module`. Its `paths` say where packages are.
  Resolver(Thread& thread, Condition condition, Value asker = {})
      : thread_(thread), condition_(condition), asker_(asker) {}

  // A real path, or the specifier of a core module. The error lists where it looked.
  Result<std::string> resolve(std::string_view referrer, std::string_view specifier);
  Result<std::string> resolve_from(std::span<const std::string> directories, std::string_view referrer,
                                   std::string_view specifier);
  Result<std::string> package_type(const std::string& path);  // Of the nearest package.json; may be empty.

 private:
  using Found = Result<std::string>;  // Empty if there is none.
  struct Package {
    std::string directory;
    Value manifest;  // Nil if there is none.
  };

  Thrown throw_not_found(std::string_view referrer, std::string_view specifier);
  Found search(const std::string& directory, std::string_view specifier);
  Found find_file(const std::string& path);
  Found find_file_or_directory(const std::string& directory, std::string_view specifier);
  Found find_export(const Package& package, std::string_view subpath);
  std::string find_target(const std::string& path);
  bool has_exports(const Package& package) const;
  Result<Package> enclosing_package(std::string directory);
  Value field(const Package& package, std::string_view name) const;

  Thread& thread_;
  Condition condition_;
  Value asker_;
  std::string searched_;
};

}  // namespace weft::js::node
