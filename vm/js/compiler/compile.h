// The steps that every kind of program shares on its way from text to a function.
#pragma once

#include "vm/js/compiler/lexer.h"
#include "vm/js/execution/function_info.h"
#include "vm/js/runtime/scripts.h"

namespace weft::js::compiler {

std::shared_ptr<SourceUnit> make_unit(Source source, bool is_module = false, Dialect dialect = Dialect::JavaScript);
Thrown throw_compile_error(Thread& thread, const std::shared_ptr<SourceUnit>& unit, const CompileError& error);

// Rebuilds the scopes around a function, with only the variables that it captures. Gives the innermost scope.
Scope* rebuild_scopes(SyntaxArena& arena, Atoms& atoms, std::span<const OuterBinding> bindings);

// For coverage: call start_counting before generating a text's code, and reveal_all_sites afterwards.
void start_counting(Thread& thread, SourceUnit& unit, Form form);
void reveal_all_sites(Thread& thread, const SourceUnit& unit, std::vector<Code*> codes);

Code* make_lazy_code(Thread& thread, CodeDescription description);
js::Function* make_function(Thread& thread, Code& code, std::span<Box* const> captures = {});

}  // namespace weft::js::compiler
