// The languages of one runtime. Each is set up when a program first needs it.
#pragma once

#include "vm/lua/library.h"
#include "vm/lua/load.h"
#include "vm/node/host.h"
#include "vm/polyglot/relay.h"
#include "vm/stack/tools.h"

namespace weft::polyglot {

struct LuaOptions {
  bool ignores_environment = false;
  ExitObserver* exit_observer = nullptr;
};

// What a host that embeds weft adds to the languages.
class Additions {
 public:
  virtual void adapt_lua(Thread& thread) = 0;  // Each is called once, before any script of that language runs.
  virtual void adapt_javascript(Thread& thread) = 0;
  // As in ForeignModules.
  virtual Result<Value> require_named(Thread& thread, std::string_view specifier) = 0;
  virtual Result<js::Module*> import_named(Thread& thread, std::string_view specifier) = 0;

 protected:
  ~Additions() = default;
};

// It must last as long as scripts run.
class Languages final : public js::node::ForeignModules {
 public:
  Languages(LuaOptions lua, js::node::HostOptions javascript, Tools& tools)
      : tools(tools), lua_options_(lua), host_options_(std::move(javascript)) {}

  void need_lua(Thread& thread);
  js::node::Host& need_javascript(Thread& thread);
  bool has_javascript() const { return host_.has_value(); }

  // Built-ins hold this as a value.
  Value handle() const { return Value::pointer(this); }
  static Languages& from(Value handle) { return *static_cast<Languages*>(handle.as_pointer()); }

  Result<Value> require_named(Thread& thread, std::string_view specifier) override;
  Result<js::Module*> import_named(Thread& thread, std::string_view specifier) override;
  Result<Value> run_lua_file(Thread& thread, const std::string& path) override;
  void define_webassembly(Thread& thread, js::Object& global, bool may_compile) override;
  Result<Value> compile_webassembly(Thread& thread, const std::string& path, std::string bytes) override;
  js::Object* webassembly_natives(Thread& thread) override;

  Tools& tools;
  Additions* additions = nullptr;

 private:
  LuaOptions lua_options_;
  js::node::HostOptions host_options_;
  std::optional<js::node::Host> host_;
};

lua::Loaded load_lua_text(Thread& thread, std::string_view text);  // As an expression if it is one.

// The module `weft`, for each language.
Object* open_weft_for_lua(Thread& thread, Languages& languages);
js::Object* open_weft_for_javascript(Thread& thread, Languages& languages);
void add_tools_for_lua(Thread& thread, Object& module, Languages& languages);
void add_tools_for_javascript(Thread& thread, js::Object& module, Languages& languages);

}  // namespace weft::polyglot
