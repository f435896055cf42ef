// Compiles Lua text to bytecode: a whole chunk, or one function that string.dump took out of its surroundings.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "vm/bytecode/code.h"

namespace weft {
class Runtime;
}

namespace weft::lua {

// A Function's or a Method's text runs from its parameter list to its `end`.
enum class FunctionForm : uint8_t { Chunk, Function, Method };

// A compile-time constant of an enclosing function. It holds no cell, so that it can outlive any.
struct OuterConstant {
  std::string name;
  Value value;  // For a string, only the tag.
  std::string text;
};

// A compile-time constant of the function itself, for a debugger.
struct ScopedConstant {
  OuterConstant constant;
  uint32_t begin, end;  // As in a LocalVariable.
  uint16_t depth;
};

// What must be kept with a function to compile it again alone, beside its description.
struct Origin final : CodeAttachment {
  static const Origin& of(const Code& code) { return static_cast<const Origin&>(*code.description.language_data); }

  FunctionForm form = FunctionForm::Chunk;
  uint32_t text_begin = 0, text_end = 0;
  int text_line = 1;
  std::vector<OuterConstant> constants;
  std::vector<ScopedConstant> own_constants;
};

struct CompilationUnit {
  std::shared_ptr<const Source> source;
  FunctionForm form = FunctionForm::Chunk;
  std::string name;
  int first_line = 0;
  int text_line = 1;
  std::vector<std::string> upvalues = {"_ENV"};
  std::vector<OuterConstant> constants;
  bool hides_debug_info = false;
};

size_t upvalue_count(const Executable& executable, size_t capture_count);  // The captures, not counting a keeper.

struct Compiled {
  Code* code = nullptr;
  std::string error;  // Why there is no code.
};

Compiled compile(Runtime& runtime, const CompilationUnit& unit);

}  // namespace weft::lua
