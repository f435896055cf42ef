#include "vm/js/compiler/compile.h"

#include "vm/js/compiler/generator.h"
#include "vm/js/compiler/parser.h"
#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/scripts.h"
#include "vm/stack/entering.h"

namespace weft::js::compiler {
namespace {

Result<Code*> compile_lazy(Thread& thread, Code& lazy) {
  CodeDescription& description = lazy.description;
  FunctionInfo& info = info_of(lazy);
  Compilation compilation{thread, std::shared_ptr<SourceUnit>(description.source, info.unit),
                          *static_cast<Realm*>(description.realm)};
  SyntaxArena arena;
  Parser parser(heap_of(thread), *info.unit, arena, rebuild_scopes(arena, info.unit->atoms, info.outer));
  Function& function = *parser.parse_again(info.header);
  if (parser.error()) return throw_compile_error(thread, compilation.unit, *parser.error());
  function.header = info.header;
  Code* code =
      Generator(compilation, function, {description.name, description.captures, info.expected_slots, info.name_begin})
          .generate();
  if (code == nullptr) return throw_compile_error(thread, compilation.unit, *compilation.error);

  code->closures_made = lazy.closures_made;
  code->lineage = lazy.lineage;
  heap_of(thread).will_change(*lazy.owner);
  description.children.push_back(code);
  info.outer = std::vector<OuterBinding>();
  lazy.closures_made = 2;
  lazy.single_closure.fire();
  return code;
}

[[gnu::noinline]] Result<Code*> replace_lazy_code(Thread& thread, Value* arguments) {
  weft::Function& function = function_of(arguments);
  Code& lazy = code_of(function);
  if (lazy.description.children.empty()) {
    put_caller_on_top(thread, arguments);
    TRY(compile_lazy(thread, lazy));
  }
  heap_of(thread).will_change(*function.owner());
  function.executable = lazy.description.children[0];
  return lazy.description.children[0];
}

WEFT_CONVENTION Returned enter_lazy_code(Thread* thread, Value* arguments, uintptr_t count, Executable*) {
  Executable* code = TRY(replace_lazy_code(*thread, arguments));
  [[clang::musttail]] return code->entry(thread, arguments, count, code);
}

}  // namespace

std::shared_ptr<SourceUnit> make_unit(Source source, bool is_module, Dialect dialect) {
  auto unit = std::make_shared<SourceUnit>();
  static_cast<Source&>(*unit) = std::move(source);
  unit->is_module = is_module;
  unit->is_typescript = dialect == Dialect::TypeScript;
  return unit;
}

Thrown throw_compile_error(Thread& thread, const std::shared_ptr<SourceUnit>& unit, const CompileError& error) {
  if (error.kind == CompileError::kTooComplex) return throw_range_error(thread, error.message);
  SourcePosition position = unit->position_of(error.position);
  if (!unit->is_typescript) return throw_syntax_error_at(thread, unit, position.line, position.column, error.message);
  Error* thrown = Error::create(thread, Intrinsic::SyntaxError, error.message);
  thrown->origin = {"", unit, position.line, position.column};
  bool is_valid = error.kind == CompileError::kNeedsTransform;
  thrown->put_own(thread, PropertyKey::from_utf8(thread, "code"),
                  from_utf8(thread, is_valid ? "ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX" : "ERR_INVALID_TYPESCRIPT_SYNTAX"));
  return throw_value(thread, thrown);
}

Scope* rebuild_scopes(SyntaxArena& arena, Atoms& atoms, std::span<const OuterBinding> bindings) {
  auto* innermost = arena.make<Scope>(ScopeKind::Outer, nullptr);
  Scope* scope = innermost;
  for (uint16_t index = 0; const OuterBinding& binding : bindings) {
    Atom* name = atoms.intern(binding.name->text);
    Variable* variable =
        scope->find(name) ? scope->add_unnamed(arena, name, binding.kind) : scope->add(arena, name, binding.kind);
    variable->is_outer = true;
    variable->is_initialized = binding.is_initialized;
    variable->index = index++;
    if (!variable->is_dynamic_scope()) continue;
    scope->dynamic_object = variable;
    scope = scope->parent = arena.make<Scope>(ScopeKind::Outer, nullptr);
  }
  return innermost;
}

void start_counting(Thread& thread, SourceUnit& unit, Form form) {
  CoverageProbe* coverage = thread.runtime->options.coverage;
  if (coverage != nullptr && form != Form::Eval) unit.counted = coverage->text_for(unit, static_cast<int>(form));
}

// A function that is too complex to compile has no sites, and is no error until it is called.
void reveal_all_sites(Thread& thread, const SourceUnit& unit, std::vector<Code*> codes) {
  if (unit.counted == nullptr || !unit.counted->take_first_turn()) return;
  Catcher catcher(thread);
  while (!codes.empty()) {
    Code& code = *codes.back();
    codes.pop_back();
    if (code.is_lazy && js::compile_now(thread, code).threw()) (void)catcher.recover();
    codes.insert(codes.end(), code.description.children.begin(), code.description.children.end());
  }
}

Code* make_lazy_code(Thread& thread, CodeDescription description) {
  Code* code = CodeBuilder::make_empty(*thread.runtime, enter_lazy_code, std::move(description));
  code->is_lazy = true;
  return code;
}

js::Function* make_function(Thread& thread, Code& code, std::span<Box* const> captures) {
  js::Function* function = js::Function::create(thread, &code, info_of(code).kind, captures.size());
  std::ranges::copy(captures, function->body.captures());
  code.closures_made = 1;
  return function;
}

}  // namespace weft::js::compiler

weft::Result<weft::Code*> weft::js::compile_now(Thread& thread, Code& lazy) {
  if (info_of(lazy).header.is_program()) return static_cast<Code*>(nullptr);
  return lazy.description.children.empty() ? compiler::compile_lazy(thread, lazy) : lazy.description.children[0];
}
