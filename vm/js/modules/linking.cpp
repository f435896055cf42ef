// Loads the graph of modules that one needs, and resolves their imports. Nothing is linked unless all of it can be.
#include <set>
#include <unordered_set>

#include "vm/js/compiler/compile.h"
#include "vm/js/modules/module.h"
#include "vm/js/runtime/errors.h"

namespace weft::js {
namespace {

using compiler::ImportedName;

Resolution follow(Thread& thread, Module& module, const ImportedName& from) {
  Module& other = *module.dependencies[from.request];
  return from.name ? resolve_export(thread, other, *from.name) : Resolution{namespace_box(thread, other)};
}

Result<Box*> require_export(Thread& thread, Module& module, const ImportedName& from) {
  Resolution resolution = follow(thread, module, from);
  if (resolution.box) return resolution.box;
  std::string message = "The requested module '" + module.syntax.requests[from.request].specifier + "' ";
  message +=
      resolution.is_ambiguous ? "contains conflicting star exports for name '" : "does not provide an export named '";
  return throw_compile_error(thread, module.unit,
                             {compiler::CompileError::kSyntax, from.position, message + from.name.value_or("") + "'"});
}

// The names that the module imports or re-exports from synthetic modules.
std::vector<const ImportedName*> synthetic_imports(const Module& module) {
  std::vector<const ImportedName*> names;
  auto add = [&](const ImportedName& from) {
    if (from.name && module.dependencies[from.request]->is_synthetic()) names.push_back(&from);
  };
  for (const auto& entry : module.syntax.imports) add(entry.from);
  for (const auto& entry : module.syntax.indirect_exports) add(entry.from);
  return names;
}

Result<void> demand_synthetic_imports(Thread& thread, Module& module) {
  for (size_t request : module.syntax.star_exports)
    if (module.dependencies[request]->is_synthetic()) TRY(demand_all_exports(thread, *module.dependencies[request]));
  for (const ImportedName* from : synthetic_imports(module))
    TRY(demand_export(thread, *module.dependencies[from->request], from->name.value_or("")));
  return {};
}

// Loads and lists the modules that are not yet linked, without recursion.
Result<std::vector<Module*>> load_graph(Thread& thread, Module& root) {
  std::vector<Module*> graph;
  std::unordered_set<Module*> seen;
  for (std::vector<Module*> pending{&root}; !pending.empty();) {
    Module& module = *pending.back();
    pending.pop_back();
    if (module.status != Module::Status::New || !seen.insert(&module).second) continue;
    graph.push_back(&module);
    while (module.dependencies.size() < module.syntax.requests.size()) {
      const compiler::ModuleRequest& request = module.syntax.requests[module.dependencies.size()];
      module.dependencies.push_back(TRY(load_request(thread, module.unit->name, request, Intrinsic::SyntaxError)));
    }
    pending.insert(pending.end(), module.dependencies.rbegin(), module.dependencies.rend());
  }
  return graph;
}

}  // namespace

// #sec-resolveexport, as a search for all the boxes that the name can lead to.
Resolution resolve_export(Thread& thread, Module& root, std::string_view exported) {
  using Question = std::pair<Module*, std::string_view>;
  std::set<Question> asked;
  Box* found = nullptr;
  for (std::vector<Question> pending{{&root, exported}}; !pending.empty();) {
    auto [module, name] = pending.back();
    pending.pop_back();
    if (!asked.emplace(module, name).second) continue;
    const compiler::ModuleSyntax& syntax = module->syntax;
    Box* box = nullptr;
    auto indirect = std::ranges::find(syntax.indirect_exports, name, &compiler::ModuleSyntax::IndirectExport::name);
    if (auto local = module->local_exports.find(name); local != module->local_exports.end()) {
      box = local->second;
    } else if (indirect != syntax.indirect_exports.end()) {
      Module* other = module->dependencies[indirect->from.request];
      indirect->from.name ? void(pending.emplace_back(other, *indirect->from.name))
                          : void(box = namespace_box(thread, *other));
    } else if (name != "default") {
      for (size_t request : syntax.star_exports) pending.emplace_back(module->dependencies[request], name);
    }
    if (box && found && box != found) return {.is_ambiguous = true};
    if (box) found = box;
  }
  return {found};
}

// #sec-getexportednames, except that a name may come twice.
std::vector<std::string> exported_names(Module& root) {
  std::vector<std::string> names;
  std::vector<Module*> modules{&root};
  for (size_t i = 0; i < modules.size(); i++) {
    Module& module = *modules[i];
    for (const auto& [name, box] : module.local_exports) names.push_back(name);
    for (const auto& entry : module.syntax.indirect_exports) names.push_back(entry.name);
    for (size_t request : module.syntax.star_exports) {
      if (std::ranges::count(modules, module.dependencies[request]) == 0)
        modules.push_back(module.dependencies[request]);
    }
  }
  return names;
}

Result<Module*> load_request(Thread& thread, std::string_view referrer, const compiler::ModuleRequest& request,
                             Intrinsic error_type) {
  std::string_view type;
  for (const auto& [key, value] : request.attributes) {
    if (key != "type") return throw_error(thread, error_type, "Import attribute \"" + key + "\" is not supported");
    type = value;
  }
  return Agent::of(thread).host.load_module(thread, referrer, request.specifier, type);
}

Result<void> check_synthetic_imports(Thread& thread, Module& module) {
  for (const ImportedName* from : synthetic_imports(module)) TRY(require_export(thread, module, *from));
  return {};
}

Result<void> load_and_link(Thread& thread, Module& root) {
  std::vector<Module*> graph = TRY(load_graph(thread, root));
  for (Module* module : graph) TRY(demand_synthetic_imports(thread, *module));
  for (Module* module : graph) {
    for (const auto& entry : module->syntax.indirect_exports) TRY(require_export(thread, *module, entry.from));
    for (size_t i = 0; const auto& entry : module->syntax.imports)
      module->boxes[i++] = TRY(require_export(thread, *module, entry.from));
  }
  for (Module* module : graph) {
    // Loading a module of another kind may have run a script that linked this one.
    if (module->status != Module::Status::New) continue;
    TRY(call(thread, compiler::make_function(thread, *module->hoisting, module->boxes), Value::undefined()));
    module->hoisting = nullptr;
    module->status = Module::Status::Linked;
  }
  return {};
}

}  // namespace weft::js
