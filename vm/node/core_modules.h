// Node's own modules. Each is a script of lib/, compiled on first use as a CommonJS module with one more parameter,
// `binding`, through which alone it reaches C++. Only they can require the scripts of lib/internal.
#pragma once

#include <unordered_map>

#include "vm/js/runtime/realm.h"

namespace weft::js::node {

class CoreModules {
 public:
  static bool is_public(std::string_view specifier);  // With "node:" or without.
  static std::vector<std::string> public_names();

  Result<Value> require(Thread& thread, std::string_view specifier);  // It must exist.
  Result<Value> get_export(Thread& thread, std::string_view specifier, std::string_view name);
  void visit_roots(gc::RootVisitor& visitor) const;

 private:
  Result<Value> run(Thread& thread, std::string_view name, std::string_view text, Object& module);

  std::unordered_map<std::string_view, Object*> modules_;
  Object* binding_ = nullptr;
};

// Properties that become the module's exports of the same names when they are first read.
void define_lazily(Thread& thread, Object& holder, std::string_view module,
                   std::initializer_list<std::string_view> exports, Attributes attributes = kHidden);

}  // namespace weft::js::node
