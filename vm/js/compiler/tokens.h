// The kinds of token, and the names that mean something to the compiler.
#pragma once

#include <cstdint>
#include "vm/support/one_of.h"

namespace weft::js::compiler {

// clang-format off
#define WEFT_JS_KEYWORDS(X)                                                                                            \
  X(Break, "break") X(Case, "case") X(Catch, "catch") X(Class, "class") X(Const, "const") X(Continue, "continue")      \
  X(Debugger, "debugger") X(Default, "default") X(Delete, "delete") X(Do, "do") X(Else, "else") X(Enum, "enum")        \
  X(Export, "export") X(Extends, "extends") X(False, "false") X(Finally, "finally") X(For, "for")                      \
  X(Function, "function") X(If, "if") X(Import, "import") X(In, "in") X(Instanceof, "instanceof") X(New, "new")        \
  X(Null, "null") X(Return, "return") X(Super, "super") X(Switch, "switch") X(This, "this") X(Throw, "throw")          \
  X(True, "true") X(Try, "try") X(Typeof, "typeof") X(Var, "var") X(Void, "void") X(While, "while") X(With, "with")

// The words in angle brackets name hidden variables: a function reaches its receiver, or its class's parts, just as it
// reaches any variable of an enclosing scope.
#define WEFT_JS_WORDS(X)                                                                                               \
  X(Implements, "implements") X(Interface, "interface") X(Let, "let") X(Package, "package") X(Private, "private")      \
  X(Protected, "protected") X(Public, "public") X(Static, "static") X(Yield, "yield")                                  \
  X(Arguments, "arguments") X(As, "as") X(Async, "async") X(Await, "await") X(Eval, "eval") X(From, "from")            \
  X(Get, "get") X(Meta, "meta") X(Of, "of") X(Set, "set") X(Target, "target") X(Undefined, "undefined")                \
  X(Using, "using") X(DefaultExport, "*default*")                                                                                        \
  X(This, "<this>") X(NewTarget, "<new.target>") X(Constructor, "<constructor>") X(HomeObject, "<home object>")        \
  X(Fields, "<fields>") X(InInitializer, "<initializer>") X(Temporary, "<temporary>")

// Each of these has a second token, such as PlusAssign for `+=`.
#define WEFT_JS_COMPOUND_OPERATORS(X)                                                                                  \
  X(Plus) X(Minus) X(Star) X(Slash) X(Percent) X(Power) X(BitAnd) X(BitOr) X(BitXor) X(ShiftLeft) X(ShiftRight)        \
  X(ShiftRightUnsigned) X(And) X(Or) X(Coalesce)

enum class TokenKind : uint8_t {
  End, Number, BigInt, String, Template, RegExp, PrivateName,
  LeftBrace, RightBrace, LeftParen, RightParen, LeftBracket, RightBracket,
  Dot, Ellipsis, Semicolon, Comma, Colon, Question, QuestionDot, Arrow, Not, Tilde, Increment, Decrement,
  Less, Greater, LessEqual, GreaterEqual, Equal, NotEqual, StrictEqual, StrictNotEqual,
#define WEFT_OPERATOR(name) name, name##Assign,
  WEFT_JS_COMPOUND_OPERATORS(WEFT_OPERATOR)
#undef WEFT_OPERATOR
  Assign, Identifier, EscapedKeyword,
#define WEFT_ENUMERATOR(name, text) name,
  WEFT_JS_KEYWORDS(WEFT_ENUMERATOR)
};

enum class Word : uint8_t { None, WEFT_JS_WORDS(WEFT_ENUMERATOR) Count };
#undef WEFT_ENUMERATOR
// clang-format on

// Whether it can name a property.
constexpr bool is_identifier_name(TokenKind kind) {
#define WEFT_KEYWORD(name, text) , TokenKind::name
  return is_one_of(kind, TokenKind::Identifier, TokenKind::EscapedKeyword WEFT_JS_KEYWORDS(WEFT_KEYWORD));
#undef WEFT_KEYWORD
}

constexpr bool is_assignment(TokenKind kind) {
#define WEFT_OPERATOR(name) , TokenKind::name##Assign
  return is_one_of(kind, TokenKind::Assign WEFT_JS_COMPOUND_OPERATORS(WEFT_OPERATOR));
#undef WEFT_OPERATOR
}

constexpr bool is_logical(TokenKind kind) {
  return is_one_of(kind, TokenKind::And, TokenKind::Or, TokenKind::Coalesce);
}

// These two leave any other token as it is.
constexpr TokenKind with_assignment(TokenKind kind) {
  switch (kind) {
#define WEFT_OPERATOR(name) \
  case TokenKind::name: return TokenKind::name##Assign;
    WEFT_JS_COMPOUND_OPERATORS(WEFT_OPERATOR)
#undef WEFT_OPERATOR
    default: return kind;
  }
}

constexpr TokenKind without_assignment(TokenKind kind) {
  switch (kind) {
#define WEFT_OPERATOR(name) \
  case TokenKind::name##Assign: return TokenKind::name;
    WEFT_JS_COMPOUND_OPERATORS(WEFT_OPERATOR)
#undef WEFT_OPERATOR
    default: return kind;
  }
}

}  // namespace weft::js::compiler
