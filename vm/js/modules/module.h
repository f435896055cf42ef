// A module record. Each variable that a module imports, exports or shares with its functions is a box, and its body is
// a closure over those boxes. So to link an import is to take the exporter's box, and a resolved binding is just a box.
#pragma once

#include <list>
#include <map>

#include "vm/js/compiler/module_syntax.h"
#include "vm/js/compiler/source_unit.h"
#include "vm/js/runtime/modules.h"

namespace weft::js {

class Module {
 public:
  enum class Status : uint8_t { New, Linked, Evaluating, EvaluatingAsync, Evaluated };

  bool is_synthetic() const { return unit == nullptr; }
  void visit_roots(gc::RootVisitor& visitor) const;

  std::shared_ptr<compiler::SourceUnit> unit;
  compiler::ModuleSyntax syntax;
  std::map<std::string, Box*, std::less<>> local_exports;
  std::vector<Box*> boxes;   // The imports come first, and are null until it is linked.
  Code* hoisting = nullptr;  // Creates its functions.
  Code* body = nullptr;
  bool has_await = false;

  // These three are for a synthetic module.
  Function* produce = nullptr;  // Null once it has given the exports.
  Value exports;                // The object whose properties are named exports, or nil.
  bool has_listed_names = false;

  Status status = Status::New;
  std::vector<Module*> dependencies;  // One for each request.
  Box* namespace_box = nullptr;
  Object* meta = nullptr;

  // #table-cyclic-module-fields
  Value error;  // Nil if there is none.
  uint32_t ancestor_index = 0;
  Module* cycle_root = this;
  uint64_t async_order = 0;  // Nonzero while it waits for its own `await` or for a dependency.
  uint32_t pending_dependencies = 0;
  std::vector<Module*> async_parents;
  Promise* completion = nullptr;
};

struct Modules final : AgentPart {
  static constexpr Id kId = Id::Modules;
  static Modules& of(Thread& thread) { return Agent::of(thread).part<Modules>(); }

  void visit_roots(gc::RootVisitor& visitor) override;

  Module* find(const Source& source);

  std::list<Module> records;
  // A released module's record waits here, for `import.meta`, until none of its code is left.
  std::list<Module> released;
  uint64_t async_count = 0;
};

// linking.cpp
struct Resolution {
  Box* box = nullptr;  // Null if there is no such export, or more than one.
  bool is_ambiguous = false;
};
Resolution resolve_export(Thread& thread, Module& module, std::string_view name);
std::vector<std::string> exported_names(Module& module);
Result<Module*> load_request(Thread& thread, std::string_view referrer, const compiler::ModuleRequest& request,
                             Intrinsic error_type);
Result<void> load_and_link(Thread& thread, Module& root);
// Call it after the module's dependencies have run.
Result<void> check_synthetic_imports(Thread& thread, Module& module);

// synthetic.cpp
Result<void> run_synthetic(Thread& thread, Module& module);
Result<void> demand_export(Thread& thread, Module& module, const std::string& name);
Result<void> demand_all_exports(Thread& thread, Module& module);

// evaluation.cpp
Promise* evaluate(Thread& thread, Module& module);

// namespace.cpp
Box* namespace_box(Thread& thread, Module& module);
void fill_namespace(Thread& thread, Module& module);

}  // namespace weft::js
