// A recursive-descent parser that also resolves names and reports every early error. After an error it returns a tree
// that is whole but meaningless. source_unit.h says how it treats inner functions.
#pragma once

#include <functional>
#include <unordered_set>

#include "vm/js/compiler/lexer.h"
#include "vm/js/compiler/module_syntax.h"
#include "vm/js/compiler/source_unit.h"
#include "vm/js/compiler/stack_budget.h"
#include "vm/js/compiler/syntax.h"
#include "vm/js/compiler/type_skipper.h"

namespace weft::js::compiler {

using T = TokenKind;

class Parser {
 public:
  // `outer` is the innermost of the scopes around what is parsed; null if that is the global one.
  Parser(gc::Heap& heap, SourceUnit& unit, SyntaxArena& arena, Scope* outer);

  Function* parse_script(Form form, bool is_strict);
  Function* parse_script_that_may_await();
  Function* parse_module(ModuleSyntax& module);
  Function* parse_whole_text_as_body(std::span<const std::string_view> parameters);
  // The whole text is one function, whose parameters must end with the parenthesis at `parameters_end`.
  Function* parse_dynamic_function(FunctionHeader header, uint32_t parameters_end);
  Function* parse_again(const FunctionHeader& header);

  const std::optional<CompileError>& error() const { return lexer_.error(); }

 private:
  struct Label {
    Atom* name;
    bool is_loop;
    uint32_t statement;  // Where the labelled statement begins.
  };
  // What depends on the function being parsed.
  struct Context {
    Function* function = nullptr;
    bool is_strict = false;
    bool allows_yield = false, allows_await = false, reserves_await = false;
    bool allows_return = false, allows_arguments = true;
    bool allows_new_target = false, allows_super_property = false, allows_super_call = false;
    bool in_parameters = false, in_loop = false, in_switch = false;
    bool has_duplicate_parameter = false;
    uint32_t last_await_name = 0;  // Where `await` last served as a name.
    std::vector<Label> labels;
    std::vector<FunctionDeclaration*> block_functions;
  };
  struct OpenScope {
    Scope* scope;
    size_t first_reference;
  };
  enum class Place : uint8_t { List, Label, IfBody, Body };  // Where a statement stands.
  enum class Cover : bool { No, Yes };                       // Whether an expression may turn out to be a pattern.

  // parser.cpp: tokens, errors, and the entries above.
  const Token& token() const { return lexer_.token(); }
  bool at(TokenKind kind) const { return token().kind == kind; }
  static bool is_word(const Token& token, Word word) {
    return token.kind == TokenKind::Identifier && token.atom->word == word && !token.has_escape;
  }
  bool at(Word word) const { return is_word(token(), word); }
  bool accept(auto kind_or_word) { return at(kind_or_word) && (lexer_.advance(), true); }
  void expect(auto kind_or_word) {
    if (!accept(kind_or_word)) fail_unexpected();
  }
  // The condition of a loop over a list: false once it has consumed `close`, or after an error.
  bool until(TokenKind close);
  void expect_semicolon();
  void fail(uint32_t position, std::string message) { lexer_.fail(position, std::move(message)); }
  Node* fail_unexpected();
  void fail_not_a_pattern(uint32_t cover_error);
  bool is_exhausted();  // Whether the parser has run out of stack or of memory.
  template <class Type = Node>
  Type* make(Kind kind, uint32_t position) {
    Type* node = arena_.make<Type>();
    node->kind = kind;
    node->position = position;
    return node;
  }
  Function* begin_program(Form form, bool is_strict);
  void finish_program();

  // parse_scopes.cpp
  Scope* new_scope(ScopeKind kind) { return arena_.make<Scope>(kind, scope_); }
  OpenScope open_scope(ScopeKind kind) { return reopen_scope(new_scope(kind)); }
  OpenScope reopen_scope(Scope* scope);
  void keep_scope(OpenScope open);
  void close_scope(OpenScope open);
  void close_function_scope(OpenScope open, Function& function);
  Variable* declare_implicitly(Function& function, Atom* name);
  Identifier* make_identifier(Atom* name, uint32_t position);
  Identifier* refer_to(Atom* name, uint32_t position);
  Identifier* refer_to(Word word) { return refer_to(atoms_[word], token().begin); }
  Identifier* capture(Function& function, Atom* name);
  static void bind(Identifier& reference, Variable& variable);
  void bind_home(Function& function, Scope& scope, Variable*& home);
  Variable* declare(Atom* name, VariableKind kind, uint32_t position);
  Variable* declare_var(Atom* name, uint32_t position);
  void declare_function(FunctionDeclaration& declaration);
  void hoist_block_functions();
  void note_direct_eval(Call& call);
  void note_eval_in_scopes();
  void fail_redeclared(Atom* name, uint32_t position);

  // parse_expressions.cpp
  Node* parse_expression(Cover cover = Cover::No);
  Node* parse_enclosed_expression();  // Between brackets, where `in` is an operator again.
  Node* parse_assignment(Cover cover = Cover::No);
  Node* parse_enclosed_assignment(Cover cover = Cover::No);
  Node* finish_assignment(Node* target);
  Node* parse_yield();
  Node* parse_conditional();
  int precedence() const;
  Node* parse_binary(int lowest);
  Node* parse_private_operand(int lowest);
  Node* parse_unary();
  Node* make_update(Node* target, TokenKind operation, bool is_prefix);
  void check_deletion(Node& operand);
  Unary* make_unary(Kind kind, uint32_t position, Node* operand);
  Binary* make_binary(Kind kind, uint32_t position, Node* left, Node* right);
  Node* parse_suffixes(Node* node, uint32_t begin, bool allows_calls);
  Node* parse_member(Node* object, bool is_optional);
  Call* make_call(Kind kind, Node* callee, uint32_t begin);
  Node* parse_call(Node* callee, uint32_t begin, bool is_optional);
  void parse_arguments(List<Node>& arguments, Cover cover);
  Node* parse_new();
  Node* parse_super();
  Node* parse_import_expression();

  // parse_primaries.cpp
  Node* parse_primary();
  Node* parse_name_or_arrow();
  Node* parse_async_expression();
  Node* parse_parenthesized();
  Node* parse_literal();
  Node* parse_regexp();
  Text* make_text(std::string_view value);
  Template* parse_template(bool is_tagged);
  Node* parse_array();
  Node* parse_element(Cover cover);
  Node* parse_object();
  Property* parse_property(bool& has_prototype);
  FunctionHeader parse_method_prefix(Property& property);
  void parse_key(Property& property);
  void check_name(Atom* name, uint32_t position);
  Atom* parse_name();
  Identifier* parse_reference();

  // parse_patterns.cpp
  void check_simple_target(Node& target, bool allows_call, const char* message);
  void convert_to_pattern(Node& node);
  void convert_element(Node& node);
  void check_binding_name(Atom* name, uint32_t position);
  Identifier* parse_binding_name(VariableKind kind);
  Node* parse_binding(VariableKind kind);
  Node* parse_binding_element(VariableKind kind);
  Node* parse_rest_binding(VariableKind kind, TokenKind close);
  Node* parse_array_binding(VariableKind kind);
  Node* parse_object_binding(VariableKind kind);

  // parse_functions.cpp
  FunctionHeader parse_function_prefix();
  Node* parse_function_expression();
  Node* parse_function_declaration(bool is_default_export = false);
  Node* parse_arrow(uint32_t begin, bool is_async);
  bool is_known_arrow() const;
  Function* parse_function(FunctionHeader header);
  const FunctionSummary& summarize(const FunctionHeader& header);
  Function* new_function(const FunctionHeader& header);
  Context enter_function(Function& function);
  void parse_function_text(Function& function);
  void parse_parameters(Function& function);
  void check_parameters(Function& function);
  void parse_body(Function& function);
  void parse_directives(Function& function);

  // parse_classes.cpp
  Class* parse_class(bool needs_name);
  Node* parse_class_declaration(bool is_default_export = false);
  void parse_class_member(Class& node);
  bool parse_static_prefix();
  void parse_class_method(Class& node, Property& member, FunctionHeader header);
  void parse_in_initializer(Class& node, Property& member);
  void declare_private_name(Class& node, Property& member);
  void finish_class(Class& node);

  // parse_statements.cpp
  Node* parse_statement(Place place);
  Node* parse_placed_function(Place place);
  bool at_let_declaration();
  bool at_using_declaration(bool in_for);
  void note_disposal(Declaration& declaration);
  bool at_async_function();
  Node* parse_expression_statement(Place place);
  Node* parse_labelled(Identifier& label, Place place);
  Block* parse_block();
  Declaration* parse_declaration(bool in_for);
  void check_initializers(const Declaration& declaration, bool is_const);
  Node* parse_condition();
  Node* parse_if();
  Node* parse_loop_body();
  Node* parse_while();
  Node* parse_do_while();
  Node* parse_for();
  Node* parse_for_each(ForEach& loop);
  Node* parse_for_rest(uint32_t position, Node* start);
  Node* parse_jump();
  Node* parse_return();
  Node* parse_throw();
  Node* parse_switch();
  Node* parse_try();
  Node* parse_with();

  // parse_modules.cpp
  Node* parse_module_item();
  void parse_import();
  void parse_import_clause();
  void add_import(std::optional<std::string> name);
  Node* parse_export();
  void parse_export_list();
  Node* parse_default_export();
  void export_declared(Node& target);
  void add_export_name(const std::string& name, uint32_t position);
  void export_variable(std::string name, Atom* local, uint32_t position);
  std::string parse_export_name();
  size_t parse_module_request();
  void resolve_exports();

  // parse_typescript.cpp and parse_typescript_declarations.cpp, which only TypeScript reaches. A `skip` function that
  // returns false has consumed nothing.
  void note_skipped(uint32_t begin);
  void fail_needs_transform(uint32_t position, std::string_view what);
  bool try_reading(const std::function<bool()>& read);
  // Skips `: Type`, and before it the marker (`?` or `!`) if that is there.
  void skip_annotation(TokenKind marker = T::End);
  void skip_type_parameters();
  void skip_return_type();
  bool skip_type_suffix();
  void skip_assertion();
  void parse_typed_parameters(FunctionBody& body);
  bool is_arrow_ahead(uint32_t begin, bool is_async);
  Node* parse_typed_arrow(uint32_t begin, bool is_async);  // Null if there is none here.
  Node* parse_angle_bracket();
  void skip_heritage_types();
  bool skip_modifiers(Property& member);  // True if it has skipped the whole member.
  bool skip_method_signature(uint32_t begin);
  bool skip_type_declaration(uint32_t begin);
  bool skip_declaration_without_code();
  void skip_namespace();
  bool skip_abstract();
  bool skip_type_import();
  bool skip_type_export();
  bool skip_type_specifier();

  gc::Heap& heap_;
  SourceUnit& unit_;
  Atoms& atoms_;
  SyntaxArena& arena_;
  Lexer lexer_;
  StackBudget stack_;
  TypeSkipper types_{lexer_, stack_};
  const bool is_typescript_ = unit_.is_typescript;
  // The heap's limit is next checked when the arena and the text read so far exceed this.
  size_t checked_bytes_ = 64 << 10;
  Context context_;
  Scope* scope_;
  OpenScope program_scope_{};
  std::vector<Identifier*> references_;  // Those not yet resolved, in order of their scopes.
  bool is_first_pass_ = unit_.summaries.empty();
  bool allows_in_ = true;
  uint32_t assignment_start_ = 0;     // Where the innermost assignment expression began. An arrow can start only there.
  uint32_t assignment_count_ = 0;     // How many assignments to variables have been parsed so far.
  uint32_t cover_error_ = 0;          // Where a literal has something that only a pattern may have.
  uint32_t last_parameters_end_ = 0;  // Of the function that ended last.
  uint32_t consequent_start_ = 0;     // Where an expression began that the `:` of a conditional must follow.
  // In TypeScript, the positions of parentheses that were tried as an arrow's parameters and are not.
  std::unordered_set<uint32_t> non_arrows_;
  ModuleSyntax* module_ = nullptr;
  std::unordered_set<std::string> export_names_;
};

}  // namespace weft::js::compiler
