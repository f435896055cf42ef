#include "vm/lua/compiler/compiler.h"

#include "vm/lua/compiler/generator.h"
#include "vm/lua/compiler/parser.h"
#include "vm/stack/builtin.h"

namespace weft::lua {

size_t upvalue_count(const Executable& executable, size_t capture_count) {
  if (!executable.is_script()) return static_cast<const Builtin&>(executable).shows_captures ? capture_count : 0;
  if (capture_count == 0) return 0;
  return capture_count -
         (static_cast<const Code&>(executable).description.captures.back().name == Capture::kKeeperName);
}

Compiled compile(Runtime& runtime, const CompilationUnit& unit) {
  if (unit.source->text.size() > String::kMaxLength)
    return {.error = unit.source->display_name + ": chunk is too large"};

  SyntaxTree tree;
  Lexer lexer(runtime, *unit.source, {.line = unit.text_line});
  const FunctionSyntax& syntax = Parser(lexer, tree, &runtime.heap).parse(unit, runtime.options.keeps_scopes);
  if (lexer.failed()) return {.error = lexer.error()};

  std::string error;
  CoverageProbe* coverage = runtime.options.coverage;
  CountedText* counted = coverage != nullptr ? coverage->text_for(*unit.source, static_cast<int>(unit.form)) : nullptr;
  Code* code = Generator(runtime, unit, counted, error).generate(syntax);
  return {code, std::move(error)};
}

}  // namespace weft::lua
