// Lua's module `wasm`, its `require` of a .wasm file, and the command that runs one.
#include <fmt/core.h>

#include <cstring>

#include "vm/polyglot/wasm/lua_host.h"
#include "vm/stack/call.h"
#include "vm/stack/protocol.h"
#include "vm/support/files.h"
#include "vm/support/grants.h"

namespace weft::polyglot {
namespace {

namespace wasi = wasm::wasi;

constexpr std::string_view kExitStatus = "status";  // In the context, while an exit unwinds the stack.

Result<Value> field_of(Thread& thread, Value holder, std::string_view name) {
  return lua::get(thread, holder, TRY(lua::make_string(thread, name)));
}

Result<wasm::StoredModule*> compile_bytes(Thread& thread, std::string bytes, const std::string& path = {}) {
  auto [module, error] = wasm::Module::compile(std::move(bytes), path);
  if (!module)
    return lua::raise_error(thread, fmt::format("cannot compile {}: {}", path.empty() ? "the module" : path, error));
  return &wasm::StoredModule::create(thread, lua_home(thread), module);
}

Result<wasm::StoredModule*> compile_file(Thread& thread, const std::string& path) {
  if (!is_granted(kGrantFiles)) return lua::raise_error(thread, missing_grant("Reading a file", kGrantFiles));
  std::optional<std::string> bytes = read_file(path);
  if (!bytes) return lua::raise_error(thread, fmt::format("cannot open {}: {}", path, std::strerror(errno)));
  return compile_bytes(thread, std::move(*bytes), path);
}

// `holder_of` gives the table for a module that is imported from, or nil. The result is the table of exports.
Result<Value> instantiate_module(Thread& thread, wasm::StoredModule& module,
                                 const std::function<Result<Value>(std::string_view)>& holder_of) {
  auto resolve = [&](const wasm::Import& import) -> Result<wasm::External> {
    Value holder = TRY(holder_of(import.module));
    Value value = holder.is_nil() ? holder : TRY(field_of(thread, holder, import.name));
    return wasm::External{value.is_nil() && import.kind == wasm::ExternalKind::Global ? Value::absent() : value,
                          stored_in(value)};
  };
  wasm::ModuleInstance& instance = *TRY(wasm::ModuleInstance::create(thread, lua_home(thread), module, resolve));
  Object* exports = lua::new_table(thread);
  for (const wasm::Export& entry : module.module->exports) {
    wasm::External external = instance.exported(thread, entry);
    TRY(lua::set(thread, exports, TRY(lua::make_string(thread, entry.name)),
                 external.stored != nullptr ? lua_handle_of(thread, *external.stored) : external.value));
  }
  return exports;
}

// Its upvalues are the system, and the function's index.
Returned call_system(Thread& thread, Arguments arguments) {
  std::array<uint64_t, wasi::System::kMaxArguments> numbers{};
  for (size_t i = 0; i < std::min(arguments.size(), numbers.size()); i++)
    numbers[i] = TRY(lua::check_integer(thread, arguments, i));
  wasi::System& system = *stored_in(lua::upvalue(arguments, 0).get())->as<wasi::System>();
  return system.call(thread, wasi::System::functions()[lua::upvalue(arguments, 1).get().as_integer()], numbers);
}

// Exits by raising a trap, so that no handler in the program can stop it.
Returned unwind_for_exit(Thread& thread, Arguments arguments) {
  Value status = Value::integer(TRY(lua::check_integer(thread, arguments, 0)));
  wasm::Home home = lua_home(thread);
  lua::set_field(thread, *home.context.as_object(), kExitStatus, status);
  return home.raise(thread, wasm::Failure::Trap,
                    fmt::format("the program has exited with status {}", status.as_integer()));
}

constexpr Builtin kCallSystem("", call_system), kUnwindForExit("", unwind_for_exit);

Result<Object*> create_system(Thread& thread, wasi::Options options) {
  auto& system = wasm::Stored::create<wasi::System>(thread, lua_home(thread));
  if (std::string error = system.open(std::move(options)); !error.empty()) return lua::raise_error(thread, error);
  Object* functions = lua::new_table(thread);
  for (int64_t index = 0; const wasi::System::Function& function : wasi::System::functions())
    lua::set_field(thread, *functions, function.name,
                   lua::new_builtin(thread, kCallSystem, {lua_handle_of(thread, system), Value::integer(index++)}));
  lua::set_field(thread, *functions, wasi::kExitName, lua::new_builtin(thread, kUnwindForExit));
  return functions;
}

Returned compile(Thread& thread, Arguments arguments) {
  return lua_handle_of(thread, *TRY(compile_bytes(thread, std::string(TRY(lua::check_text(thread, arguments, 0))))));
}

Returned load(Thread& thread, Arguments arguments) {
  return lua_handle_of(thread, *TRY(compile_file(thread, std::string(TRY(lua::check_text(thread, arguments, 0))))));
}

Returned instantiate(Thread& thread, Arguments arguments) {
  wasm::Stored* stored = stored_in(arguments[0]);
  wasm::StoredModule* module = stored != nullptr ? stored->as<wasm::StoredModule>() : nullptr;
  if (module == nullptr && !arguments[0].is_string())
    return lua::raise_argument_type_error(thread, arguments, 0, "string or wasm.module");
  if (module == nullptr) module = TRY(compile_bytes(thread, std::string(arguments[0].as_string()->view())));
  Value imports =
      arguments[1].is_nil() || arguments[1].is_instance() ? arguments[1] : TRY(lua::check_table(thread, arguments, 1));
  return instantiate_module(thread, *module, [&](std::string_view name) {
    return imports.is_nil() ? imports : field_of(thread, imports, name);
  });
}

Returned create_memory(Thread& thread, Arguments arguments) {
  auto pages = [&](size_t index, int64_t least) -> Result<uint32_t> {
    int64_t count = TRY(lua::check_integer(thread, arguments, index));
    if (count < least || count > wasm::kMaxPages) return lua::raise_argument_error(thread, index, "value out of range");
    return static_cast<uint32_t>(count);
  };
  wasm::Limits limits{TRY(pages(0, 0))};
  if (!arguments[1].is_nil()) limits.maximum = TRY(pages(1, limits.initial));
  return lua_handle_of(thread, *TRY(wasm::Memory::create(thread, lua_home(thread), limits)));
}

// Each option is a table of strings: `args` a list, and the other two by names, which are taken in their sorted order.
Returned create_wasi(Thread& thread, Arguments arguments) {
  Object* given = arguments[0].is_nil() ? lua::new_table(thread) : TRY(lua::check_table(thread, arguments, 0));
  std::map<std::string, std::string> variables, folders;
  wasi::Options options;
  Value option, entries, key, value;
  for (Object::Cursor cursor = 0; given->next(cursor, option, entries);) {
    std::string_view name = option.is_string() ? option.as_string()->view() : "";
    if ((name != "args" && name != "env" && name != "dirs") || !entries.is_object())
      return lua::raise_argument_error(thread, 0, "the options are args, env and dirs, and each is a table");
    if (name == "args") options.arguments.resize(entries.as_object()->border());
    for (Object::Cursor inner = 0; entries.as_object()->next(inner, key, value);) {
      bool is_in_list = key.is_integer() && key.payload() - 1 < options.arguments.size();
      if (!value.is_string() || (name == "args" ? !is_in_list : !key.is_string()))
        return lua::raise_argument_error(
            thread, 0,
            fmt::format("{} must be {}", name, name == "args" ? "a list of strings" : "strings by their names"));
      (name == "args" ? options.arguments[key.payload() - 1]
                      : (name == "env" ? variables : folders)[std::string(key.as_string()->view())]) =
          value.as_string()->view();
    }
  }
  for (const auto& [name, text] : variables) options.environment.push_back(fmt::format("{}={}", name, text));
  for (const auto& [guest_path, host_path] : folders) options.folders.push_back({host_path, guest_path});
  return Value(TRY(create_system(thread, std::move(options))));
}

Result<Value> start_function_of(Thread& thread, Value exports) {
  Value function = TRY(field_of(thread, exports, "_start"));
  return function.is_function() ? Result<Value>(function)
                                : lua::raise_error(thread, "the module exports no _start, so it is no WASI command");
}

Returned start(Thread& thread, Arguments arguments) {
  Value function = TRY(start_function_of(thread, TRY(lua::check_table(thread, arguments, 0))));
  Object& context = *lua_home(thread).context.as_object();
  lua::set_field(thread, context, kExitStatus, Value::nil());
  Value error;
  {
    Catcher catcher(thread, thread.catcher != nullptr ? thread.catcher->handler : Value::nil());
    if (!call(thread, function, {}).threw()) return Value::integer(0);
    error = catcher.recover();
  }
  Value status = lua::get_field(thread, context, kExitStatus);
  lua::set_field(thread, context, kExitStatus, Value::nil());
  return status.is_nil() ? Returned(thread.raise_unhandled(error)) : status;
}

constexpr Builtin kFunctions[] = {{"wasm.compile", compile},         {"wasm.load", load},
                                  {"wasm.instantiate", instantiate}, {"wasm.memory", create_memory},
                                  {"wasm.wasi", create_wasi},        {"wasm.start", start}};

// Its upvalues are the path, the options, and os.exit.
Returned run_command(Thread& thread, Arguments arguments) {
  wasm::StoredModule& module =
      *TRY(compile_file(thread, std::string(lua::upvalue(arguments, 0).get().as_string()->view())));
  Object* system =
      TRY(create_system(thread, *static_cast<const wasi::Options*>(lua::upvalue(arguments, 1).get().as_pointer())));
  lua::set_field(thread, *system, wasi::kExitName, lua::upvalue(arguments, 2).get());
  Value exports = TRY(instantiate_module(
      thread, module, [&](std::string_view name) { return name == wasi::kModuleName ? Value(system) : Value::nil(); }));
  return call(thread, TRY(start_function_of(thread, exports)), {});
}

constexpr Builtin kRunCommand("", run_command);

// What to `require` for a module that the file at that path imports from.
std::string specifier_for(const std::string& path, std::string_view name) {
  std::string prefix(prefix_for_import(name));
  return prefix.empty() ? std::string(name) : prefix + join_path(directory_of(path), name);
}

Result<Value> instantiate_file(Thread& thread, const std::string& path) {
  Object* system = nullptr;
  Value exports =
      TRY(instantiate_module(thread, *TRY(compile_file(thread, path)), [&](std::string_view name) -> Result<Value> {
        if (name == wasi::kModuleName)
          return system != nullptr ? system : system = TRY(create_system(thread, {.arguments = {path}}));
        return call(thread, TRY(field_of(thread, lua::Realm::of(thread).globals(), "require")),
                    {TRY(lua::make_string(thread, specifier_for(path, name)))});
      }));
  if (Value initialize = TRY(field_of(thread, exports, "_initialize")); initialize.is_function())
    TRY(call(thread, initialize, {}));
  return exports;
}

}  // namespace

std::string_view prefix_for_import(std::string_view name) {
  if (!name.starts_with("./") && !name.starts_with("../")) return "";
  return name.ends_with(".wasm") ? "wasm:" : "js:";
}

Object* open_wasm_module(Thread& thread) { return lua::new_library(thread, kFunctions); }

Result<Value> require_wasm_file(Thread& thread, const std::string& path) {
  Object& context = *lua_home(thread).context.as_object();
  std::string key = "loading " + path;
  if (!lua::get_field(thread, context, key).is_nil())
    return lua::raise_error(thread, fmt::format("cannot load {}: its imports lead back to it", path));
  lua::set_field(thread, context, key, Value::boolean(true));
  Result<Value> exports = instantiate_file(thread, path);
  lua::set_field(thread, context, key, Value::nil());
  return exports;
}

Value create_wasi_command(Thread& thread, const std::string& path, const wasi::Options& options) {
  Value exit =
      lua::get_field(thread, *lua::get_field(thread, *lua::Realm::of(thread).loaded, "os").as_object(), "exit");
  return lua::new_builtin(thread, kRunCommand, {lua::literal(thread, path), Value::pointer(&options), exit});
}

}  // namespace weft::polyglot
