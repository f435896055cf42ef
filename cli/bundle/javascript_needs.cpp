#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "cli/bundle/javascript_children.h"
#include "cli/bundle/needs.h"
#include "vm/js/compiler/compile.h"
#include "vm/js/compiler/parser.h"
#include "vm/node/loader.h"
#include "vm/stack/runtime.h"

namespace weft::cli::bundle {
namespace {

using namespace js::compiler;
using js::compiler::Function;

// A parameter named `require` may be the real one, as in a UMD wrapper, or some bundler's own.
enum class Meaning : uint8_t { Other, Require, MaybeRequire, CreateRequire };
using Meanings = std::map<std::string_view, Meaning>;

struct Site {
  Node* node;
  bool is_guarded;
};

std::string_view name_of(Node& node) { return node.is(Kind::Identifier) ? node.as<Identifier>().name->text : ""; }

std::string_view key_of(Node& node) {
  bool has_name = node.is(Kind::Member) && node.as<Member>().key->is(Kind::String);
  return has_name ? node.as<Member>().key->as<Text>().value : "";
}

std::string_view callee_of(Call& call) {
  return call.callee->is(Kind::Member) ? key_of(*call.callee) : name_of(*call.callee);
}

bool is_import_meta(Node& node, std::string_view key) {
  return key_of(node) == key && node.as<Member>().object->is(Kind::ImportMeta);
}

bool names_own_file(Node* node) {
  return node && (name_of(*node) == "__filename" || is_import_meta(*node, "url") || is_import_meta(*node, "filename"));
}

// The text's own folder is ".".
std::string text_of(Node& node, int depth = 0) {
  constexpr int kDeepest = 16;
  if (node.is(Kind::String)) return std::string(node.as<Text>().value);
  if (name_of(node) == "__dirname" || is_import_meta(node, "dirname")) return ".";
  if (depth++ == kDeepest) return {kUnknown};
  if (node.is(Kind::Binary) && node.as<Binary>().operation == TokenKind::Plus)
    return text_of(*node.as<Binary>().left, depth) + text_of(*node.as<Binary>().right, depth);
  std::string text;
  if (node.is(Kind::Template)) {
    Node* substitution = node.as<Template>().substitutions.first;
    for (Text& piece : node.as<Template>().pieces) {
      text += piece.value;
      if (substitution) text += text_of(*std::exchange(substitution, substitution->next), depth);
    }
    return text;
  }
  // As in path.join(__dirname, "lib", "x.js").
  if (!node.is(Kind::Call) || node.as<Call>().arguments.empty()) return {kUnknown};
  Call& call = node.as<Call>();
  std::string_view callee = callee_of(call);
  if ((callee != "join" && callee != "resolve") || call.arguments.first->is(Kind::String)) return {kUnknown};
  for (Node& part : call.arguments) text += text_of(part, depth) + (part.next ? "/" : "");
  return text.starts_with("./") ? text : std::string{kUnknown};
}

// The promise whose failure this call handles, if it is `promise.catch(f)` or `promise.then(f, g)`.
Node* handled_promise(Node& node) {
  if (!node.is(Kind::Call)) return nullptr;
  Call& call = node.as<Call>();
  bool handles = key_of(*call.callee) == "catch" || (key_of(*call.callee) == "then" && call.arguments.size > 1);
  return handles ? call.callee : nullptr;
}

// For one function, or the top level.
class Scanner {
 public:
  Scanner(gc::Heap& heap, SourceUnit& unit, std::vector<Need>& needs, Meanings outer)
      : heap_(heap), unit_(unit), needs_(needs), outer_(std::move(outer)) {}

  void scan(FunctionBody& body, bool is_guarded);

 private:
  std::vector<Site> find_sites(FunctionBody& body, bool is_guarded);
  void note_binding(Binary& assignment);
  void scan_inner(Function& function, bool is_guarded);
  void scan_call(Call& call, bool is_guarded);
  void scan_new(Call& call, bool is_guarded);
  void add(Need need, Node& name);
  Meaning meaning_of(Node& node, int depth = 0) const;

  gc::Heap& heap_;
  SourceUnit& unit_;
  std::vector<Need>& needs_;
  Meanings outer_, own_;
};

void Scanner::scan(FunctionBody& body, bool is_guarded) {
  for (auto [node, is_site_guarded] : find_sites(body, is_guarded)) {
    if (node->is(Kind::Function)) scan_inner(node->as<Function>(), is_site_guarded);
    if (node->is(Kind::Call)) scan_call(node->as<Call>(), is_site_guarded);
    if (node->is(Kind::New)) scan_new(node->as<Call>(), is_site_guarded);
    if (node->is(Kind::ImportCall))
      add({.kind = Need::Import, .is_guarded = is_site_guarded}, *node->as<Binary>().left);
  }
}

// The calls and the inner functions. They are looked at later, when all of the function's bindings are known. This does
// not recurse, since a chain of operators may be of any length.
std::vector<Site> Scanner::find_sites(FunctionBody& body, bool is_guarded) {
  std::vector<Site> sites, pending;
  for (const List<Node>& list : {body.parameters, body.statements})
    for (Node& node : list) pending.push_back({&node, is_guarded});
  std::ranges::reverse(pending);
  while (!pending.empty()) {
    Site site = pending.back();
    pending.pop_back();
    Node& node = *site.node;
    if (is_one_of(node.kind, Kind::Function, Kind::Call, Kind::New, Kind::ImportCall)) sites.push_back(site);
    if (node.is(Kind::Assign)) note_binding(node.as<Binary>());
    Node* guarded = node.is(Kind::Try) && node.as<Try>().handler ? node.as<Try>().body : handled_promise(node);
    for (std::vector<Node*> children = children_of(node); !children.empty(); children.pop_back())
      pending.push_back({children.back(), site.is_guarded || children.back() == guarded});
  }
  return sites;
}

void Scanner::note_binding(Binary& assignment) {
  if (!assignment.right) return;
  if (Meaning meaning = meaning_of(*assignment.right); meaning != Meaning::Other && !name_of(*assignment.left).empty())
    own_[name_of(*assignment.left)] = meaning;
  if (!assignment.left->is(Kind::Object)) return;
  for (Property& property : assignment.left->as<js::compiler::Object>().properties) {
    if (property.key && text_of(*property.key) == "createRequire" && !name_of(*property.value).empty())
      own_[name_of(*property.value)] = Meaning::CreateRequire;
  }
}

// Errors are ignored, since the first parse has checked the function. Parsed alone, it lacks its class's private names,
// but the parser complains of those only after the tree is complete.
void Scanner::scan_inner(Function& function, bool is_guarded) {
  Meanings captured;
  for (Identifier& capture : function.captures)
    if (Meaning meaning = meaning_of(capture); meaning != Meaning::Other) captured[capture.name->text] = meaning;
  SyntaxArena arena;
  FunctionBody* body =
      function.body ? function.body : Parser(heap_, unit_, arena, nullptr).parse_again(function.header)->body;
  size_t first = needs_.size();
  Scanner(heap_, unit_, needs_, std::move(captured)).scan(*body, is_guarded);
  for (Need& need : std::span(needs_).subspan(first)) need.is_in_function = true;
}

void Scanner::scan_call(Call& call, bool is_guarded) {
  if (call.arguments.empty()) return;
  Node& name = *call.arguments.first;
  // This one gives a URL even for a file that is not there.
  if (is_import_meta(*call.callee, "resolve")) return add({.kind = Need::Import, .is_guess = true}, name);
  bool locates = key_of(*call.callee) == "resolve";
  Meaning meaning = meaning_of(locates ? *call.callee->as<Member>().object : *call.callee);
  if (meaning != Meaning::Require && meaning != Meaning::MaybeRequire) return;
  bool searches_elsewhere = locates && name.next;
  add({.kind = locates ? Need::Locate : Need::Require,
       .is_guarded = is_guarded,
       .is_guess = meaning == Meaning::MaybeRequire || searches_elsewhere},
      name);
}

// A worker's file, if it is named from this one. A plain string is in the current directory of whoever runs the bundle.
// The class may be some library's own, so this is only a guess.
void Scanner::scan_new(Call& call, bool is_guarded) {
  if (callee_of(call) != "Worker" || call.arguments.empty()) return;
  Node* file = call.arguments.first;
  if (file->is(Kind::New) && callee_of(file->as<Call>()) == "URL") {
    file = file->as<Call>().arguments.first;
    if (file == nullptr || !names_own_file(file->next)) return;
  } else if (file->is(Kind::String)) {
    return;
  }
  std::string name = text_of(*file);
  if (name.find(kUnknown) != std::string::npos) return;
  needs_.push_back({.kind = Need::Require,
                    .name = name.starts_with('.') || name.starts_with('/') ? name : "./" + name,
                    .line = static_cast<int>(unit_.line_of(file->position)),
                    .is_guarded = is_guarded,
                    .is_guess = true});
}

void Scanner::add(Need need, Node& name) {
  if (name.is(Kind::Conditional)) {
    add(need, *name.as<Conditional>().consequent);
    return add(need, *name.as<Conditional>().alternative);
  }
  need.name = text_of(name);
  need.line = unit_.line_of(name.position);
  if (need.name.find(kUnknown) != std::string::npos) {
    if (need.is_guess) return;
    need.kind = Need::Computed;
  }
  needs_.push_back(std::move(need));
}

Meaning Scanner::meaning_of(Node& node, int depth) const {
  constexpr int kDeepest = 4;
  if (depth++ == kDeepest) return Meaning::Other;
  if (std::string_view name = name_of(node); !name.empty()) {
    if (auto own = own_.find(name); own != own_.end()) return own->second;
    if (auto outer = outer_.find(name); outer != outer_.end()) {
      bool is_hidden = outer->second == Meaning::Require && node.as<Identifier>().variable;
      return is_hidden ? Meaning::MaybeRequire : outer->second;
    }
    if (name == "require" || name == "__require") return Meaning::MaybeRequire;  // esbuild writes the second.
    return name == "createRequire" ? Meaning::CreateRequire : Meaning::Other;
  }
  if (key_of(node) == "createRequire") return Meaning::CreateRequire;
  if (key_of(node) == "require" && name_of(*node.as<Member>().object) == "module") return Meaning::Require;
  // Compilers write (0, module_1.createRequire)(...).
  if (node.is(Kind::Sequence)) return meaning_of(*node.as<Sequence>().items.last, depth);
  if (!node.is(Kind::Call) || meaning_of(*node.as<Call>().callee, depth) != Meaning::CreateRequire)
    return Meaning::Other;
  return names_own_file(node.as<Call>().arguments.first) ? Meaning::Require : Meaning::MaybeRequire;
}

struct Reading {
  Needs needs;
  uint32_t error_position = 0;
};

Reading read_as(bool is_module, gc::Heap& heap, const Source& source) {
  std::shared_ptr<SourceUnit> unit = make_unit(source, is_module, js::node::dialect_of(source.name));
  SyntaxArena arena;
  ModuleSyntax module;
  Parser parser(heap, *unit, arena, nullptr);
  Function* program = is_module ? parser.parse_module(module) : parser.parse_whole_text_as_body({});
  if (const std::optional<CompileError>& error = parser.error())
    return {{.error = fmt::format("{}:{}: {}", source.name, unit->line_of(error->position), error->message)},
            error->position};

  Needs needs{.source_map = unit->map_url};
  for (size_t index = 0; index < module.requests.size(); index++)
    needs.list.push_back(
        {Need::Import, module.requests[index].specifier, unit->line_of(module.request_positions[index])});
  Meanings given;
  if (!is_module) given["require"] = Meaning::Require;
  for (const ModuleSyntax::Import& import : module.imports)
    if (import.from.name == "createRequire") given[import.local->text] = Meaning::CreateRequire;
  Scanner(heap, *unit, needs.list, std::move(given)).scan(*program->body, false);
  return {std::move(needs)};
}

}  // namespace

// As in the loader, the reading that gets further is the one that was meant.
Needs find_javascript_needs(Thread& thread, const std::string& name, std::string text) {
  Source source{name, name, std::move(text)};
  Reading as_common_js = read_as(false, thread.runtime->heap, source);
  if (as_common_js.needs.error.empty()) return std::move(as_common_js.needs);
  Reading as_module = read_as(true, thread.runtime->heap, source);
  bool is_module = as_module.needs.error.empty() || as_module.error_position > as_common_js.error_position;
  return std::move(is_module ? as_module.needs : as_common_js.needs);
}

}  // namespace weft::cli::bundle
