// Import and export declarations.
#include <unicode/utf16.h>

#include "vm/js/compiler/parser.h"
#include "vm/js/compiler/source_text.h"
#include "vm/js/runtime/strings.h"

namespace weft::js::compiler {

Node* Parser::parse_module_item() {
  if (is_typescript_ && (skip_type_import() || skip_type_export())) return make(Kind::Empty, token().begin);
  if (at(T::Export)) return parse_export();
  if (!at(T::Import)) return parse_statement(Place::List);
  TokenKind next = lexer_.peek().kind;
  if (next == T::LeftParen || next == T::Dot) return parse_statement(Place::List);
  parse_import();
  return make(Kind::Empty, token().begin);
}

std::string Parser::parse_export_name() {
  std::string name;
  if (at(T::String)) {
    name = to_utf8(std::u16string_view(decode_source(token().text)), LoneSurrogates::Encode);
    for (const char *cursor = name.data(), *end = cursor + name.size(); cursor < end;) {
      char32_t c = read_code_point(cursor, end);
      if (U_IS_SURROGATE(c)) fail(token().begin, "Invalid module export name: contains unpaired surrogate");
    }
  } else if (is_identifier_name(token().kind)) {
    name = token().atom->text;
  } else {
    fail_unexpected();
  }
  lexer_.advance();
  return name;
}

// The specifier and its attributes, up to the end of the declaration.
size_t Parser::parse_module_request() {
  auto parse_string = [&] {
    std::string text(at(T::String) ? token().text : "");
    expect(T::String);
    return text;
  };
  uint32_t start = token().begin;
  ModuleRequest request{parse_string(), {}};
  if (accept(T::With)) {
    expect(T::LeftBrace);
    while (until(T::RightBrace)) {
      uint32_t position = token().begin;
      std::string key = parse_export_name();
      for (const auto& attribute : request.attributes) {
        if (attribute.first == key) fail(position, "Import attributes have duplicate key '" + key + "'");
      }
      expect(T::Colon);
      request.attributes.emplace_back(std::move(key), parse_string());
      if (!at(T::RightBrace)) expect(T::Comma);
    }
  }
  expect_semicolon();
  std::vector<ModuleRequest>& requests = module_->requests;
  size_t index = std::ranges::find(requests, request) - requests.begin();
  if (index < requests.size()) return index;
  requests.push_back(std::move(request));
  module_->request_positions.push_back(start);
  return index;
}

void Parser::add_import(std::optional<std::string> name) {
  Identifier* local = parse_binding_name(VariableKind::Import);
  module_->imports.push_back({local->name, {0, std::move(name), local->position}});
}

void Parser::parse_import_clause() {
  if (at(T::Identifier)) {
    add_import("default");
    if (!accept(T::Comma)) return;
  }
  if (accept(T::Star)) {
    expect(Word::As);
    return add_import(std::nullopt);
  }
  expect(T::LeftBrace);
  while (until(T::RightBrace)) {
    if (is_typescript_ && skip_type_specifier()) continue;
    if (at(T::Identifier) && !is_word(lexer_.peek(), Word::As)) {
      add_import(std::string(token().atom->text));
    } else {
      std::string name = parse_export_name();
      expect(Word::As);
      add_import(std::move(name));
    }
    if (!at(T::RightBrace)) expect(T::Comma);
  }
}

void Parser::parse_import() {
  lexer_.advance();
  size_t first = module_->imports.size();
  if (!at(T::String)) {
    parse_import_clause();
    expect(Word::From);
  }
  size_t request = parse_module_request();
  for (ModuleSyntax::Import& entry : std::span(module_->imports).subspan(first)) entry.from.request = request;
}

void Parser::add_export_name(const std::string& name, uint32_t position) {
  if (!export_names_.insert(name).second) fail(position, "Duplicate export of '" + name + "'");
}

void Parser::export_variable(std::string name, Atom* local, uint32_t position) {
  add_export_name(name, position);
  module_->local_exports.push_back({std::move(name), local, position});
}

void Parser::export_declared(Node& node) {
  auto export_itself = [&](Atom* name) { export_variable(std::string(name->text), name, node.position); };
  switch (node.kind) {
    case Kind::Identifier: return export_itself(node.as<Identifier>().name);
    case Kind::FunctionDeclaration: return export_itself(node.as<FunctionDeclaration>().variable->name);
    case Kind::Assign: return export_declared(*node.as<Binary>().left);
    case Kind::Spread: return export_declared(*node.as<Unary>().operand);
    case Kind::Declaration:
      for (Node& declarator : node.as<Declaration>().declarators) export_declared(declarator);
      return;
    case Kind::Array:
      for (Node& item : node.as<Sequence>().items) export_declared(item);
      return;
    case Kind::Object:
      for (Property& property : node.as<Object>().properties) export_declared(*property.value);
      return;
    default: return;
  }
}

Node* Parser::parse_export() {
  uint32_t position = token().begin;
  lexer_.advance();
  bool is_default = accept(T::Default);
  if (is_typescript_) skip_abstract();
  if (is_default) return parse_default_export();
  if (accept(T::Star)) {
    std::optional<std::string> name = accept(Word::As) ? std::optional(parse_export_name()) : std::nullopt;
    expect(Word::From);
    size_t request = parse_module_request();
    if (name) {
      add_export_name(*name, position);
      module_->indirect_exports.push_back({*name, {request, std::nullopt, position}});
    } else {
      module_->star_exports.push_back(request);
    }
  } else if (accept(T::LeftBrace)) {
    parse_export_list();
  } else if (at(T::Var) || at(T::Const) || at(T::Function) || at(T::Class) || at_let_declaration() ||
             at_async_function()) {
    Node* declaration = parse_statement(Place::List);
    export_declared(*declaration);
    return declaration;
  } else {
    fail_unexpected();
  }
  return make(Kind::Empty, position);
}

void Parser::parse_export_list() {
  std::vector<ModuleSyntax::IndirectExport> entries;
  std::optional<uint32_t> first_non_variable;
  while (until(T::RightBrace)) {
    if (is_typescript_ && skip_type_specifier()) continue;
    uint32_t position = token().begin;
    if (!at(T::Identifier) && !first_non_variable) first_non_variable = position;
    std::string original = parse_export_name();
    entries.push_back({accept(Word::As) ? parse_export_name() : original, {0, original, position}});
    if (!at(T::RightBrace)) expect(T::Comma);
  }
  if (accept(Word::From)) {
    size_t request = parse_module_request();
    for (ModuleSyntax::IndirectExport& entry : entries) {
      add_export_name(entry.name, entry.from.position);
      entry.from.request = request;
      module_->indirect_exports.push_back(std::move(entry));
    }
    return;
  }
  if (first_non_variable) fail(*first_non_variable, "Only a variable can be exported without a 'from' clause");
  for (auto& [name, from] : entries) export_variable(name, atoms_.intern(from.name.value_or("")), from.position);
  expect_semicolon();
}

Node* Parser::parse_default_export() {
  uint32_t position = token().begin;
  if (at(T::Function) || at_async_function()) {
    Node* function = parse_function_declaration(true);
    export_variable("default", function->as<FunctionDeclaration>().variable->name, position);
    return function;
  }
  Declaration* declaration = nullptr;
  if (at(T::Class)) {
    declaration = &parse_class_declaration(true)->as<Declaration>();
  } else {
    declaration = make<Declaration>(Kind::Declaration, position);
    declare(atoms_[Word::DefaultExport], VariableKind::Const, position);
    Node* target = refer_to(Word::DefaultExport);
    declaration->declarators.append(make_binary(Kind::Assign, position, target, parse_assignment()));
    expect_semicolon();
  }
  export_variable("default", declaration->declarators.first->left->as<Identifier>().name, position);
  return declaration;
}

// Checks the local exports, and turns those of imported names into indirect ones.
void Parser::resolve_exports() {
  std::erase_if(module_->local_exports, [&](const ModuleSyntax::LocalExport& entry) {
    Variable* variable = scope_->find(entry.local);
    if (variable == nullptr) {
      fail(entry.position, "Export '" + std::string(entry.local->text) + "' is not defined in module");
      return true;
    }
    variable->is_captured = true;
    if (variable->kind != VariableKind::Import) return false;
    auto import = std::ranges::find(module_->imports, entry.local, &ModuleSyntax::Import::local);
    module_->indirect_exports.push_back({entry.name, import->from});
    return true;
  });
}

}  // namespace weft::js::compiler
