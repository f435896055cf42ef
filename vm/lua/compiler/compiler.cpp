#include "vm/lua/compiler/compiler.h"

#include "vm/lua/compiler/generator.h"
#include "vm/lua/compiler/parser.h"

namespace weft::lua {

Compiled compile(Runtime& runtime, const CompilationUnit& unit) {
  if (unit.source->text.size() > String::kMaxLength)
    return {.error = unit.source->display_name + ": chunk is too large"};

  SyntaxTree tree;
  Lexer lexer(runtime, *unit.source, {.line = unit.text_line});
  const FunctionSyntax& syntax = Parser(lexer, tree, &runtime.heap).parse(unit);
  if (lexer.failed()) return {.error = lexer.error()};

  std::string error;
  Code* code = Generator(runtime, unit, error).generate(syntax);
  return {code, std::move(error)};
}

}  // namespace weft::lua
