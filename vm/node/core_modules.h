// Node's own modules. Each is a script of lib/, compiled on first use as a CommonJS module with one more parameter,
// `binding`, through which alone it reaches C++. Only they can require the scripts of lib/internal.
//
// A program may replace or delete any global, as fake timers and jsdom do. The scripts do not notice: to them, a name
// such as `Promise`, `process` or `Buffer` means what it did when the program started. `binding.globals` has those
// values.
#pragma once

#include <unordered_map>

#include "vm/js/runtime/realm.h"

namespace weft::js::node {

class CoreModules {
 public:
  static bool is_public(std::string_view specifier);  // With "node:" or without.
  static std::vector<std::string> public_names();

  void remember_globals(Thread& thread);                              // Before any script runs.
  Result<Value> require(Thread& thread, std::string_view specifier);  // It must exist.
  Result<Value> get_export(Thread& thread, std::string_view specifier, std::string_view name);
  bool is_loaded(std::string_view name) const { return modules_.contains(name); }
  Value first_global(std::string_view name) const;  // A standard global, as it was before any script ran.
  void visit_roots(gc::RootVisitor& visitor) const;

 private:
  Result<Value> run(Thread& thread, std::string_view name, std::string_view text, Object& module);

  std::unordered_map<std::string_view, Object*> modules_;
  Object* binding_ = nullptr;
  std::vector<std::pair<String*, Value>> first_globals_;  // A list is quicker to make than an object.
  Object* globals_ = nullptr;                             // Made from that list when the first module loads.
};

// Defines properties that load the module when first read, and then become its exports of the same names.
void define_lazily(Thread& thread, Object& holder, std::string_view module,
                   std::initializer_list<std::string_view> exports, Attributes attributes = kHidden);

}  // namespace weft::js::node
