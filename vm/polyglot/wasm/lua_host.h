// Lua as the host of WebAssembly's instances. Here a wasm::Home's context is a table of metatables in the registry.
#pragma once

#include "vm/lua/library/support.h"
#include "vm/wasm/instance.h"
#include "vm/wasm/wasi/system.h"

namespace weft::polyglot {

wasm::Home lua_home(Thread& thread);

// lua_objects.cpp: Lua sees each wasm::Stored as a userdata.
void define_wasm_metatables(Thread& thread, Object& context);
Value lua_handle_of(Thread& thread, wasm::Stored& stored);
wasm::Stored* stored_in(Value handle);  // Null for any other value.

// lua_api.cpp
Object* open_wasm_module(Thread& thread);
// What `require` needs before an import's name. Empty unless the name is a path.
std::string_view prefix_for_import(std::string_view name);
Result<Value> require_wasm_file(Thread& thread, const std::string& path);
// A function that runs the WASI program in that file. The options must last until it has.
Value create_wasi_command(Thread& thread, const std::string& path, const wasm::wasi::Options& options);

}  // namespace weft::polyglot
