// What a CommonJS module is given: `module` and `require`, with the cache and the handlers that tools reach through
// them.
#pragma once

#include "vm/js/runtime/realm.h"
#include "vm/js/runtime/scripts.h"

namespace weft::js::node {

struct CommonJs {
  static Result<Function*> compile(Thread& thread, SourceRef source, Dialect dialect = Dialect::JavaScript);
  static Result<Value> resolve(Thread& thread, const std::string& referrer, const std::string& specifier, Value options,
                               Value module);

  void install(Thread& thread);
  Object* create_module(Thread& thread, const std::string& path, Value parent) const;
  Function* create_require(Thread& thread, const std::string& referrer, Value module) const;
  Result<Value> run(Thread& thread, Function& body, Value module, const std::string& path) const;
  Result<Value> reuse(Thread& thread, Object& module, Value parent);  // Gives the exports of a cached module.
  Result<void> finish(Thread& thread, Object& module) const;
  void abandon(Thread& thread, Object& module, const std::string& path, Value parent) const;

  Value find(Thread& thread, std::string_view path) const;  // The cached module, or nil.
  // The cached module, or a new one that is not added to the cache.
  Value module_for(Thread& thread, const std::string& path) const;
  // The function that a script has installed to load this file, or nil.
  Result<Value> handler_for(Thread& thread, const std::string& path, bool is_common_js) const;
  void visit_roots(gc::RootVisitor& visitor) const;

  Object* prototype = nullptr;       // Of each `module`.
  Object* cache = nullptr;           // require.cache
  Object* extensions = nullptr;      // require.extensions
  Object* patched_class = nullptr;   // `Module`, once a script has replaced its `_load` or `_resolveFilename`.
  Object* wrapping_class = nullptr;  // `Module`, once a script has changed its `wrap` or `wrapper`.
  Object* cycle_watcher = nullptr;   // The prototype of exports that were required before they were complete.
  std::string main_path;
};

}  // namespace weft::js::node
