// The syntax tree of one function. Patterns reuse the nodes of literals: Array, Object, Spread, and Assign for a
// default.
#pragma once

#include "vm/js/compiler/function_header.h"
#include "vm/js/compiler/scope.h"

namespace weft::js::compiler {

// A comment names the struct that a kind uses, if that differs from the kind's name.
enum class Kind : uint8_t {
  Number,
  String,  // Text
  BigInt,  // Text
  RegExp,  // Text
  Null,    // Node
  True,    // Node
  False,   // Node
  Hole,    // Node
  Template,
  TemplateObject,  // Template; the first argument of a tag
  Identifier,
  PrivateName,  // Identifier
  Super,
  ImportMeta,  // Node
  Array,       // Sequence
  Object,
  Property,
  Function,
  Class,
  Spread,  // Unary
  Unary,
  Update,         // Unary
  Yield,          // Unary; the operand may be null
  YieldAll,       // Unary
  Await,          // Unary
  OptionalChain,  // Unary
  Binary,
  Logical,     // Binary
  Assign,      // Binary
  ImportCall,  // Binary; the right may be null
  Conditional,
  Sequence,
  Member,
  Call,
  New,  // Call

  Empty,       // Node
  Debugger,    // Node
  Expression,  // Unary
  Return,      // Unary; the operand may be null
  Throw,       // Unary
  Break,       // Labelled, without a body
  Continue,    // Likewise
  Labelled,
  Declaration,
  FunctionDeclaration,
  Block,
  If,  // Conditional; the alternative may be null
  For,
  DoWhile,  // For
  ForIn,    // ForEach
  ForOf,    // ForEach
  Switch,
  Case,
  Try,
  With,
};

struct Node {
  template <class T>
  T& as() {
    return static_cast<T&>(*this);
  }
  bool is(Kind other) const { return kind == other; }
  bool is_bare(Kind other) const { return kind == other && !is_parenthesized; }
  bool is_pattern() const { return is_bare(Kind::Array) || is_bare(Kind::Object); }

  Kind kind;
  bool is_parenthesized = false;
  uint32_t position = 0;
  Node* next = nullptr;
};

struct Number : Node {
  double value;
};

struct Text : Node {
  std::string_view value;
  std::string_view raw;  // A template's raw text, or a pattern's flags.
  bool is_malformed;     // A piece of a tagged template that has no value.
};

struct Template : Node {
  List<Text> pieces;
  List<Node> substitutions;
};

// What is done with a value, which matters for `arguments`. Each allows for those after it.
enum class Use : uint8_t {
  Any,
  Lent,        // As Call::lent_list.
  Properties,  // They are read, as in `name[0]`.
  Length,      // Only `name.length` is read.
};

// Also `this` and `new.target`.
struct Identifier : Node {
  Atom* name;
  Variable* variable;  // Null for a global.
  bool is_assigned;
  bool is_capture;  // It stands for an inner function's use of the name.
  Use use;
};

struct Super : Node {
  Identifier* receiver;
  Identifier* home;  // The home object for a property; the running constructor for a call.
  Identifier* new_target;
  Identifier* fields;
};

struct Sequence : Node {
  List<Node> items;
  bool has_trailing_comma;
};

struct Unary : Node {
  TokenKind operation;
  bool is_prefix;
  Node* operand;
};

// `right_assigns` says that the right side assigns to some variable, which might be one that the left side has read.
struct Binary : Node {
  TokenKind operation;
  bool right_assigns;
  Node* left;
  Node* right;
};

struct Conditional : Node {
  Node* test;
  Node* consequent;
  Node* alternative;
};

struct Member : Node {
  Node* object;
  Node* key;  // A String for `.name`.
  bool is_optional;
  bool key_assigns;
};

struct Call : Node {
  // The name `list` in what looks like `f.apply(x, list)` or `f.call(list, ...)`, or else null.
  Identifier* lent_list() const;

  Node* callee;
  List<Node> arguments;
  uint32_t callee_begin, callee_end;
  bool is_optional;
  bool is_direct_eval;
  List<Identifier> hidden_names;  // What a direct eval may need, beside the variables in scope.
};

// A function as its parent sees it.
struct Function : Node {
  FunctionHeader header;
  List<Identifier> captures;
  struct FunctionBody* body;  // Null for one that is compiled at its first call.
};

// A member of an object literal or a class.
struct Property : Node {
  enum Role : uint8_t { kValue, kMethod, kGetter, kSetter, kSpread, kPrototype, kField, kStaticBlock };

  bool is_private() const { return key && key->is(Kind::PrivateName); }

  Role role;
  bool is_computed;
  bool is_static;
  Node* key;
  Node* value;
  Identifier* saved;  // Holds a field's computed key, or a private method, for the initializer.
};

struct Object : Node {
  List<Property> properties;
  Scope* scope;  // Has the home object, if some method needs that.
  bool has_trailing_comma;
};

struct Class : Node {
  Atom* name;
  Scope* name_scope;
  Scope* scope;
  Node* heritage;
  Function* constructor;
  List<Property> members;
  Function* initializers[2];  // For instances and, second, for the class itself. Either may be null.
  Variable* homes[2];
  Variable* fields;  // Holds the first initializer.
};

struct Labelled : Node {
  Atom* label;
  Node* body;
};

struct Declaration : Node {
  bool is_var;
  Disposal disposal;
  List<Binary> declarators;  // The right side may be null.
};

struct Block : Node {
  Scope* scope;
  List<Node> statements;
};

struct For : Node {
  Scope* scope;
  Node* start;
  Node* test;
  Node* update;
  Node* body;
};

struct ForEach : Node {
  Scope* scope;
  Node* target;
  Declaration* declaration;  // Set if the loop declares its target.
  Node* subject;
  Node* body;
  bool is_async;
};

struct Case : Node {
  Node* test;
  List<Node> statements;
};

struct Switch : Node {
  Scope* scope;
  Node* subject;
  List<Case> cases;
};

struct Try : Node {
  Block* body;
  Scope* catch_scope;
  Node* parameter;
  Block* handler;
  Block* finalizer;
};

struct With : Node {
  Scope* scope;
  Node* object;
  Node* body;
};

struct FunctionDeclaration : Node {
  Function* function;
  Variable* variable;
  Variable* hoisted;  // The `var` that Annex B copies a block's function to.
  FunctionDeclaration* next_in_scope;
};

struct FunctionBody {
  Scope* name_scope;  // Of a function expression.
  Scope* scope;
  Scope* body_scope;         // The same as `scope` if the parameters are plain names.
  List<Scope> large_scopes;  // The scopes inside `scope` for which is_large holds.
  List<Node> parameters;
  List<Node> statements;
  // Where the text ends, or 0 if there is none. For a constructor, the header's `end` is that of the whole class
  // instead.
  uint32_t end;
  bool has_plain_parameters = true;
  Variable* arguments;              // Holds the arguments object, if that is needed.
  Use arguments_use = Use::Length;  // The widest.
  Class* initialized_class;         // For an initializer.
  bool is_static;
  Identifier* fields;  // For a constructor.
  bool is_default_constructor;
};

}  // namespace weft::js::compiler
