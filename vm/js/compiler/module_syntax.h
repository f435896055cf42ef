// What a module imports and exports, as its text says.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vm/js/compiler/atoms.h"

namespace weft::js::compiler {

struct ModuleRequest {
  bool operator==(const ModuleRequest&) const = default;

  std::string specifier;
  std::vector<std::pair<std::string, std::string>> attributes;
};

// What an import refers to: an export of another module or, if there is no name, that module's namespace.
struct ImportedName {
  size_t request;
  std::optional<std::string> name;
  uint32_t position;
};

struct ModuleSyntax {
  struct Import {
    Atom* local;
    ImportedName from;
  };
  struct LocalExport {
    std::string name;
    Atom* local;
    uint32_t position;
  };
  struct IndirectExport {
    std::string name;
    ImportedName from;
  };

  std::vector<ModuleRequest> requests;
  std::vector<uint32_t> request_positions;  // Where each is first named.
  std::vector<Import> imports;
  std::vector<LocalExport> local_exports;
  std::vector<IndirectExport> indirect_exports;
  std::vector<size_t> star_exports;
};

}  // namespace weft::js::compiler
