// Module records, and the host that finds them. A record lives as long as the agent, unless it is released.
#pragma once

#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/promise.h"
#include "vm/js/runtime/scripts.h"

namespace weft::js {

class Module;
class Sleeper;

Result<Module*> parse_module(Thread& thread, SourceRef source, Dialect dialect = Dialect::JavaScript);
// Makes a module whose default export is `exports`. It may also export that value's own properties by their names.
Module* create_synthetic_module(Thread& thread, Value exports, bool has_named_exports);
// Likewise, with named exports, but the value is what `produce` returns when the module is evaluated.
Module* create_deferred_module(Thread& thread, Function& produce);
Result<void> refresh_synthetic_module(Thread& thread, Module& module);  // Reads its named exports anew.
// Loads what the module needs through the host, links it all, and starts to evaluate it.
Result<Promise*> run_module(Thread& thread, Module& module);
Object* module_namespace(Thread& thread, Module& module);
// For a module that no other can import. Its variables then last only as long as its namespace or its functions.
void release_module(Thread& thread, Module& module);

class Host {
 public:
  // The same request always gives the same record. The referrer is a Source's name; `type` is the import attribute of
  // that name, or empty.
  virtual Result<Module*> load_module(Thread& thread, std::string_view referrer, std::string_view specifier,
                                      std::string_view type) = 0;
  virtual void initialize_import_meta(Thread& thread, std::string_view module_name, Object& meta) = 0;
  // The promise was rejected with no handler. If it gets one, the host is told again, with `is_handled` set.
  virtual void track_rejection(Thread& thread, Promise& promise) = 0;
  virtual void note_throw(Thread& thread, Value value) = 0;
  virtual Result<std::string> show(Thread& thread, Value value) { return describe(thread, value); }  // For a person.
  // For Atomics.waitAsync. The promise is fulfilled with the outcome, once the sleeper has one.
  virtual void settle_when_woken(Thread& thread, Promise& promise, std::shared_ptr<Sleeper> sleeper,
                                 double milliseconds) = 0;
  // For a debugger's prompt.
  virtual Result<Value> wait_for(Thread&, Promise& promise) = 0;
  virtual Value require_at_prompt(Thread&, const std::string& /*referrer*/) { return {}; }
  virtual void visit_roots(gc::RootVisitor& visitor) = 0;

 protected:
  ~Host() = default;
};

}  // namespace weft::js
