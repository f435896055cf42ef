// What the runtime asks of the compiler. vm/js/compiler defines all of it.
#pragma once

#include <memory>

#include "vm/js/runtime/function.h"

namespace weft {
struct Code;
struct Source;
}  // namespace weft

namespace weft::js {

// A source's name is its absolute path if it has one; import() resolves from there. Its text is UTF-8, or WTF-8.
using SourceRef = std::shared_ptr<const Source>;

enum class Dialect : bool { JavaScript, TypeScript };  // The parser skips TypeScript's types.

// A global script. Gives its completion value.
Result<Value> run_script(Thread& thread, SourceRef source, Dialect dialect = Dialect::JavaScript);
// Throws what `run_script` would for its syntax. Gives the URL of its source map, which may be empty.
Result<std::string> check_script(Thread& thread, const Source& source, Dialect dialect = Dialect::JavaScript);
// The whole source is the body of a sloppy function, as for CommonJS.
Result<Function*> compile_function_body(Thread& thread, SourceRef source, std::span<const std::string_view> parameters,
                                        Dialect dialect = Dialect::JavaScript);
Result<Value> indirect_eval(Thread& thread, Value text);
// #sec-createdynamicfunction, as the whole body of a constructor. The kind is Normal for `Function`.
Result<Value> create_dynamic_function(Thread& thread, FunctionKind kind, Arguments arguments);

// These two are for a debugger. compile_in_scope compiles the text like a direct `eval` in a scope that has these
// variables; a closure of the result must capture them.
Result<Code*> compile_in_scope(Thread& thread, std::string text, std::span<const std::string> names);
Result<Code*> compile_now(Thread& thread, Code& lazy);  // Null for the scope of a direct `eval`, which has no text.

struct ScriptFunctionInfo {
  std::string_view name;  // For its `name` property.
  std::string_view text;  // For toString.
  uint32_t length = 0;
  bool is_strict = false;
  bool is_class = false;
};

// Nothing for a Native, or for one whose code is another language's.
std::optional<ScriptFunctionInfo> describe_script_function(Function& function);
bool is_whole_text(const Code& code);  // Whether it is the top level of its source, and not a function in it.
int column_of(const Code& code, uint32_t instruction);  // From 1; 0 if unknown.

// For stack traces, of JavaScript's own frames.
struct StackEntry;
// Fills in the column, the offsets, `name_begin` and `is_constructor`.
void locate(StackEntry& entry, const Code& code, uint32_t instruction);
StackEntry start_of_function(const StackEntry& entry);
bool is_construction(const Code& code, uint32_t instruction);  // Whether the call there is a `new`.

}  // namespace weft::js
