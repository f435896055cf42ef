#include "cli/bundle/javascript_children.h"

namespace weft::cli::bundle {

using namespace js::compiler;

namespace {

void append(std::vector<Node*>& nodes, Node* node) {
  if (node) nodes.push_back(node);
}

template <class Item>
void append(std::vector<Node*>& nodes, const List<Item>& list) {
  for (Item& item : list) nodes.push_back(&item);
}

std::vector<Node*> all_of(const auto&... parts) {
  std::vector<Node*> nodes;
  (append(nodes, parts), ...);
  return nodes;
}

}  // namespace

std::vector<Node*> children_of(Node& node) {
  switch (node.kind) {
    case Kind::Template:
    case Kind::TemplateObject: return all_of(node.as<Template>().substitutions);
    case Kind::Array:
    case Kind::Sequence: return all_of(node.as<Sequence>().items);
    case Kind::Object: return all_of(node.as<js::compiler::Object>().properties);
    case Kind::Property: return all_of(node.as<Property>().key, node.as<Property>().value);
    case Kind::Class: return all_of(node.as<Class>().heritage, node.as<Class>().constructor, node.as<Class>().members);
    case Kind::Spread:
    case Kind::Unary:
    case Kind::Update:
    case Kind::Yield:
    case Kind::YieldAll:
    case Kind::Await:
    case Kind::OptionalChain:
    case Kind::Expression:
    case Kind::Return:
    case Kind::Throw: return all_of(node.as<Unary>().operand);
    case Kind::Binary:
    case Kind::Logical:
    case Kind::Assign:
    case Kind::ImportCall: return all_of(node.as<Binary>().left, node.as<Binary>().right);
    case Kind::Conditional:
    case Kind::If: {
      auto& choice = node.as<Conditional>();
      return all_of(choice.test, choice.consequent, choice.alternative);
    }
    case Kind::Member: return all_of(node.as<Member>().object, node.as<Member>().key);
    case Kind::Call:
    case Kind::New: return all_of(node.as<Call>().callee, node.as<Call>().arguments);
    case Kind::Labelled: return all_of(node.as<Labelled>().body);
    case Kind::Declaration: return all_of(node.as<Declaration>().declarators);
    case Kind::FunctionDeclaration: return all_of(node.as<FunctionDeclaration>().function);
    case Kind::Block: return all_of(node.as<Block>().statements);
    case Kind::For:
    case Kind::DoWhile: {
      auto& loop = node.as<For>();
      return all_of(loop.start, loop.test, loop.update, loop.body);
    }
    case Kind::ForIn:
    case Kind::ForOf: return all_of(node.as<ForEach>().target, node.as<ForEach>().subject, node.as<ForEach>().body);
    case Kind::Switch: return all_of(node.as<Switch>().subject, node.as<Switch>().cases);
    case Kind::Case: return all_of(node.as<Case>().test, node.as<Case>().statements);
    case Kind::Try: {
      auto& attempt = node.as<Try>();
      return all_of(attempt.body, attempt.parameter, attempt.handler, attempt.finalizer);
    }
    case Kind::With: return all_of(node.as<With>().object, node.as<With>().body);
    case Kind::Number:
    case Kind::String:
    case Kind::BigInt:
    case Kind::RegExp:
    case Kind::Null:
    case Kind::True:
    case Kind::False:
    case Kind::Hole:
    case Kind::Identifier:
    case Kind::PrivateName:
    case Kind::Super:
    case Kind::ImportMeta:
    case Kind::Function:
    case Kind::Empty:
    case Kind::Debugger:
    case Kind::Break:
    case Kind::Continue: return {};
  }
}

}  // namespace weft::cli::bundle
