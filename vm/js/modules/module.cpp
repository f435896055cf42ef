#include "vm/js/modules/module.h"

#include "vm/js/compiler/compile.h"
#include "vm/js/compiler/generator.h"
#include "vm/js/compiler/parser.h"
#include "vm/js/runtime/errors.h"
#include "vm/stack/top_levels.h"

namespace weft::js {
namespace {

using compiler::Variable;
using compiler::VariableKind;

// Turns the module's shared variables into captures of its body.
std::vector<Capture> make_boxes(Thread& thread, Module& module, compiler::Scope& scope) {
  std::vector<Capture> captures;
  auto add = [&](Variable& variable, Box* box) {
    variable.is_outer = true;
    variable.is_initialized = !variable.has_dead_zone();
    variable.index = static_cast<uint16_t>(captures.size());
    captures.push_back({std::string(variable.name->text), false, variable.index});
    module.boxes.push_back(box);
  };
  for (const auto& import : module.syntax.imports) add(*scope.find(import.local), nullptr);
  for (Variable& variable : scope.variables) {
    if (variable.is_outer || (!variable.is_captured && variable.kind != VariableKind::Function)) continue;
    add(variable, Box::create(*thread.runtime, variable.has_dead_zone() ? Value::nil() : Value::undefined()));
  }
  for (const auto& entry : module.syntax.local_exports) {
    module.local_exports[entry.name] = module.boxes[scope.find(entry.local)->index];
  }
  return captures;
}

}  // namespace

void Module::visit_roots(gc::RootVisitor& visitor) const {
  for (Box* box : boxes) visitor.root(box);
  for (Code* code : {hoisting, body}) visitor.root(code ? code->owner : nullptr);
  visitor.root(namespace_box);
  visitor.root(meta);
  visitor.root(completion);
  visitor.root(produce);
  visit_root(visitor, exports);
  visit_root(visitor, error);
}

void Modules::visit_roots(gc::RootVisitor& visitor) {
  for (const Module& module : records) module.visit_roots(visitor);
  for (const Module& module : released) visitor.root(module.meta);
}

Module* Modules::find(const Source& source) {
  for (std::list<Module>* list : {&records, &released})
    for (Module& module : *list)
      if (module.unit.get() == &source) return &module;
  return nullptr;
}

Result<Module*> parse_module(Thread& thread, SourceRef source, Dialect dialect) {
  compiler::Compilation compilation{thread, compiler::make_unit(*source, true, dialect)};
  compilation.unit->keeps_scopes = thread.runtime->options.keeps_scopes;
  SyntaxArena arena;
  compiler::ModuleSyntax syntax;
  compiler::Parser parser(heap_of(thread), *compilation.unit, arena, nullptr);
  compiler::Function& tree = *parser.parse_module(syntax);
  if (parser.error()) return throw_compile_error(thread, compilation.unit, *parser.error());

  Module& module = Modules::of(thread).records.emplace_back();
  module.unit = compilation.unit;
  module.syntax = std::move(syntax);
  module.has_await = tree.header.is_async;
  tree.body->scope->keep_variables_in(top_levels::home_for(*thread.runtime, source->name));
  compiler::Identity identity{.captures = make_boxes(thread, module, *tree.body->scope)};
  if (identity.captures.size() >= kOpen) return throw_range_error(thread, "Module has too many variables");
  compiler::start_counting(thread, *compilation.unit, compiler::Form::Module);
  module.hoisting = compiler::Generator(compilation, tree, identity).generate_module_functions();
  module.body = compiler::Generator(compilation, tree, identity).generate();
  if (compilation.error) return throw_compile_error(thread, compilation.unit, *compilation.error);
  compiler::reveal_all_sites(thread, *compilation.unit, {module.hoisting, module.body});
  return &module;
}

Result<Promise*> run_module(Thread& thread, Module& module) {
  TRY(load_and_link(thread, module));
  return evaluate(thread, module);
}

Object* module_namespace(Thread& thread, Module& module) { return as_instance(namespace_box(thread, module)->get()); }

void release_module(Thread& thread, Module& module) {
  if (module.unit->keeps_scopes) return;  // A debugger finds variables through the record.
  for (Module* dependency : module.dependencies)
    for (Module* awaited : {dependency, dependency->cycle_root}) std::erase(awaited->async_parents, &module);
  Modules& modules = Modules::of(thread);
  modules.released.remove_if([](const Module& other) { return other.unit.use_count() == 1; });
  Module& remains = modules.released.emplace_back();
  remains.unit = module.unit;
  remains.meta = module.meta;
  modules.records.remove_if([&](const Module& other) { return &other == &module; });
}

}  // namespace weft::js
