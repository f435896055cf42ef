// Scripts, `eval`, and functions that are made from text.
#include "vm/js/runtime/scripts.h"

#include "vm/js/compiler/compile.h"
#include "vm/js/compiler/generator.h"
#include "vm/js/compiler/hoisting.h"
#include "vm/js/compiler/host_script.h"
#include "vm/js/compiler/parser.h"
#include "vm/js/compiler/repl_entry.h"
#include "vm/js/execution/operations.h"
#include "vm/js/runtime/memory.h"
#include "vm/js/runtime/stack_trace.h"
#include "vm/stack/script_frame.h"
#include "vm/stack/top_levels.h"
#include "vm/stack/walker.h"

namespace weft::js {
namespace {

using namespace compiler;

// One text, from its parsing to its function.
class Program {
 public:
  // `environment` is the closure that a direct eval passes for its scope.
  Program(Thread& thread, Source source, Dialect dialect = Dialect::JavaScript, js::Function* environment = nullptr)
      : compilation_{thread, make_unit(std::move(source), false, dialect)},
        environment_(environment),
        parser(heap_of(thread), *compilation_.unit, arena_,
               environment ? rebuild_scopes(arena_, compilation_.unit->atoms, info_of(code_of(environment->body)).outer)
                           : nullptr) {
    unit().keeps_scopes = thread.runtime->options.keeps_scopes;
  }

  SourceUnit& unit() const { return *compilation_.unit; }

  Result<void> check_syntax() {
    return parser.error() ? throw_compile_error(compilation_.thread, compilation_.unit, *parser.error())
                          : Result<void>();
  }

  Result<js::Function*> finish(compiler::Function& tree, std::string name) {
    Thread& thread = compilation_.thread;
    TRY(check_syntax());
    TRY(hoist_declarations(thread, tree));
    Identity identity{std::move(name)};
    std::span<Box*> boxes;
    if (environment_) {
      identity.captures = code_of(environment_->body).description.captures;
      boxes = {environment_->body.captures(), environment_->body.capture_count()};
    }
    start_counting(thread, unit(), tree.header.form);
    Code* code = compiler::Generator(compilation_, tree, std::move(identity)).generate();
    if (code == nullptr) return throw_compile_error(thread, compilation_.unit, *compilation_.error);
    reveal_all_sites(thread, unit(), {code});
    return make_function(thread, *code, boxes);
  }

 private:
  Compilation compilation_;
  SyntaxArena arena_;
  js::Function* environment_;

 public:
  Parser parser;
};

// An import() in evaluated text resolves as it would in the script that supplied the text.
Result<Source> source_for(Thread& thread, std::string text) {
  if (!Realm::of(thread).allows_eval)
    return throw_error(thread, Intrinsic::EvalError, "Code generation from strings disallowed for this context");
  Source source{.display_name = "<anonymous>", .text = std::move(text)};
  for (StackWalker walker(thread); !walker.done(); walker.advance()) {
    const Code* code = walker.frame().code();
    if (code == nullptr || code->description.realm != &Realm::of(thread)) continue;
    source.name = code->description.source->name;
    source.import_refusal = code->description.source->import_refusal;
    source.origin = format_eval_origin(entry_for(walker.frame()));
    break;
  }
  return source;
}

Result<std::string> to_source_text(Thread& thread, Value value) {
  return to_utf8(TRY(to_string_view(thread, value)), LoneSurrogates::Encode);
}

// The tree is freed before the program runs.
[[gnu::noinline]] Result<js::Function*> compile_script(Thread& thread, Source source, Form form,
                                                       js::Function* environment,
                                                       Dialect dialect = Dialect::JavaScript) {
  bool is_strict = environment && info_of(code_of(environment->body)).header.is_strict;
  Program program(thread, std::move(source), dialect, environment);
  return program.finish(*program.parser.parse_script(form, is_strict), form == Form::Eval ? "eval" : "");
}

// #sec-performeval
Result<Value> perform_eval(Thread& thread, Value text, js::Function* environment) {
  if (!text.is_string()) return text;
  Source source = TRY(source_for(thread, TRY(to_source_text(thread, text))));
  return call(thread, TRY(compile_script(thread, std::move(source), Form::Eval, environment)), Value::undefined());
}

Intrinsic constructor_of(FunctionKind kind) {
  switch (kind) {
    case FunctionKind::Generator: return Intrinsic::GeneratorFunction;
    case FunctionKind::Async: return Intrinsic::AsyncFunction;
    case FunctionKind::AsyncGenerator: return Intrinsic::AsyncGeneratorFunction;
    default: return Intrinsic::Function;
  }
}

}  // namespace

Result<Value> run_script(Thread& thread, SourceRef source, Dialect dialect) {
  return call(thread, TRY(compile_script(thread, *source, Form::Script, nullptr, dialect)), Value::undefined());
}

Result<std::string> check_script(Thread& thread, const Source& source, Dialect dialect) {
  Program program(thread, source, dialect);
  program.parser.parse_script(Form::Script, false);
  TRY(program.check_syntax());
  return program.unit().map_url;
}

Result<ReplEntry> compile_repl_entry(Thread& thread, const Source& source, bool throws_syntax_error) {
  Program program(thread, source);
  compiler::Function& tree = *program.parser.parse_script_that_may_await();
  if (const std::optional<CompileError>& error = program.parser.error(); error && !throws_syntax_error) {
    bool is_unfinished = error->message == "Unexpected end of input" || error->message == "Unterminated comment" ||
                         error->message == "Unterminated template literal";
    return ReplEntry{.is_unfinished = is_unfinished};
  }
  return ReplEntry{TRY(program.finish(tree, "")), tree.header.is_async};
}

Result<js::Function*> compile_function_body(Thread& thread, SourceRef source,
                                            std::span<const std::string_view> parameters, Dialect dialect) {
  Program program(thread, *source, dialect);
  compiler::Function& tree = *program.parser.parse_whole_text_as_body(parameters);
  tree.body->scope->keep_variables_in(top_levels::home_for(*thread.runtime, source->name));
  return program.finish(tree, "");
}

Result<js::Function*> compile_host_script(Thread& thread, SourceRef source,
                                          std::span<const std::string_view> parameters, js::Object& fixed_globals) {
  Program program(thread, *source);
  program.unit().fixed_globals = &fixed_globals;
  program.unit().keeps_scopes = false;
  return program.finish(*program.parser.parse_whole_text_as_body(parameters), "");
}

Result<Code*> compile_in_scope(Thread& thread, std::string text, std::span<const std::string> names) {
  Compilation compilation{thread, make_unit({.display_name = "<debugger>", .text = std::move(text)})};
  Atoms& atoms = compilation.unit->atoms;
  Identity identity{"eval"};
  std::vector<OuterBinding> bindings;
  for (const std::string& name : names) {
    bool is_this = name == "this";
    bool is_variable = !is_this && !name.starts_with('#');
    bindings.push_back({is_this ? atoms[Word::This] : atoms.intern(name),
                        is_variable ? VariableKind::Let : VariableKind::Hidden, !is_variable});
    identity.captures.push_back({name, false, 0});
  }
  SyntaxArena arena;
  Parser parser(heap_of(thread), *compilation.unit, arena, rebuild_scopes(arena, atoms, bindings));
  compiler::Function& tree = *parser.parse_script(Form::Eval, false);
  if (parser.error()) return throw_compile_error(thread, compilation.unit, *parser.error());
  TRY(hoist_declarations(thread, tree));
  Code* code = compiler::Generator(compilation, tree, std::move(identity)).generate();
  if (code == nullptr) return throw_compile_error(thread, compilation.unit, *compilation.error);
  return code;
}

Result<Value> indirect_eval(Thread& thread, Value text) { return perform_eval(thread, text, nullptr); }

// The closure for the scope, the first argument, whether that is instead an Array of all the arguments.
Result<Value> operations::direct_eval(Thread& thread, const Inputs& inputs) {
  Value text = inputs[1];
  if (inputs.flag(2)) text = as<Array>(text)->length > 0 ? TRY(get_index(thread, text, 0)) : Value::undefined();
  return perform_eval(thread, text, as<js::Function>(inputs[0]));
}

Result<Value> create_dynamic_function(Thread& thread, FunctionKind kind, Arguments arguments) {
  FunctionHeader header{.is_async = kind == FunctionKind::Async || kind == FunctionKind::AsyncGenerator,
                        .is_generator = kind == FunctionKind::Generator || kind == FunctionKind::AsyncGenerator};
  std::string text =
      std::string(header.is_async ? "async " : "") + (header.is_generator ? "function*" : "function") + " anonymous(";
  header.parameters_begin = static_cast<uint32_t>(text.size() - 1);
  for (size_t i = 0; i + 1 < arguments.size(); i++) {
    text += (i > 0 ? "," : "") + TRY(to_source_text(thread, arguments[i]));
    TRY(require_memory(thread, text.size()));
  }
  auto parameters_end = static_cast<uint32_t>(text.size() + 1);
  text +=
      "\n) {\n" + (arguments.size() > 0 ? TRY(to_source_text(thread, arguments[arguments.size() - 1])) : "") + "\n}";

  Program program(thread, TRY(source_for(thread, std::move(text))));
  js::Function* function =
      TRY(program.finish(*program.parser.parse_dynamic_function(header, parameters_end), "anonymous"));
  js::Object* prototype =
      TRY(prototype_from_constructor(thread, arguments.new_target(), prototype_of(constructor_of(kind))));
  if (prototype != function->prototype()) TRY(set_prototype_of(thread, function, prototype));
  return function;
}

}  // namespace weft::js
