// The kinds of token, and the names that mean something to the compiler.
#pragma once

#include <cstdint>

namespace weft::js::compiler {

// clang-format off
#define WEFT_JS_KEYWORDS(X)                                                                                            \
  X(Break, "break") X(Case, "case") X(Catch, "catch") X(Class, "class") X(Const, "const") X(Continue, "continue")      \
  X(Debugger, "debugger") X(Default, "default") X(Delete, "delete") X(Do, "do") X(Else, "else") X(Enum, "enum")        \
  X(Export, "export") X(Extends, "extends") X(False, "false") X(Finally, "finally") X(For, "for")                      \
  X(Function, "function") X(If, "if") X(Import, "import") X(In, "in") X(Instanceof, "instanceof") X(New, "new")        \
  X(Null, "null") X(Return, "return") X(Super, "super") X(Switch, "switch") X(This, "this") X(Throw, "throw")          \
  X(True, "true") X(Try, "try") X(Typeof, "typeof") X(Var, "var") X(Void, "void") X(While, "while") X(With, "with")

// From Implements to Yield, words are reserved in strict code. From This on they name hidden variables: a function
// reaches its receiver, or its class's parts, just as it reaches any variable of an enclosing scope.
#define WEFT_JS_WORDS(X)                                                                                               \
  X(Implements, "implements") X(Interface, "interface") X(Let, "let") X(Package, "package") X(Private, "private")      \
  X(Protected, "protected") X(Public, "public") X(Static, "static") X(Yield, "yield")                                  \
  X(Arguments, "arguments") X(As, "as") X(Async, "async") X(Await, "await") X(Eval, "eval") X(From, "from")            \
  X(Get, "get") X(Meta, "meta") X(Of, "of") X(Set, "set") X(Target, "target") X(Undefined, "undefined")                \
  X(DefaultExport, "*default*")                                                                                        \
  X(This, "<this>") X(NewTarget, "<new.target>") X(Constructor, "<constructor>") X(HomeObject, "<home object>")        \
  X(Fields, "<fields>") X(InInitializer, "<initializer>") X(Temporary, "<temporary>")

enum class TokenKind : uint8_t {
  End, Number, BigInt, String, Template, RegExp, PrivateName,
  LeftBrace, RightBrace, LeftParen, RightParen, LeftBracket, RightBracket,
  Dot, Ellipsis, Semicolon, Comma, Colon, Question, QuestionDot, Arrow, Not, Tilde, Increment, Decrement,
  Less, Greater, LessEqual, GreaterEqual, Equal, NotEqual, StrictEqual, StrictNotEqual,
  // These two rows are parallel.
  Plus, Minus, Star, Slash, Percent, Power, BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight, ShiftRightUnsigned,
  And, Or, Coalesce,
  PlusAssign, MinusAssign, StarAssign, SlashAssign, PercentAssign, PowerAssign, BitAndAssign, BitOrAssign, BitXorAssign,
  ShiftLeftAssign, ShiftRightAssign, ShiftRightUnsignedAssign, AndAssign, OrAssign, CoalesceAssign,
  Assign,
  // The rest can name a property.
  Identifier, EscapedKeyword,
#define WEFT_ENUMERATOR(name, text) name,
  WEFT_JS_KEYWORDS(WEFT_ENUMERATOR)
};

enum class Word : uint8_t { None, WEFT_JS_WORDS(WEFT_ENUMERATOR) Count };
#undef WEFT_ENUMERATOR
// clang-format on

inline constexpr int kAssignDistance = static_cast<int>(TokenKind::PlusAssign) - static_cast<int>(TokenKind::Plus);

constexpr bool is_identifier_name(TokenKind kind) { return kind >= TokenKind::Identifier; }
constexpr bool is_assignment(TokenKind kind) { return kind >= TokenKind::PlusAssign && kind <= TokenKind::Assign; }
constexpr bool is_logical(TokenKind kind) { return kind >= TokenKind::And && kind <= TokenKind::Coalesce; }
constexpr TokenKind with_assignment(TokenKind kind) { return TokenKind(static_cast<int>(kind) + kAssignDistance); }
constexpr TokenKind without_assignment(TokenKind kind) {
  return kind == TokenKind::Assign ? kind : TokenKind(static_cast<int>(kind) - kAssignDistance);
}

}  // namespace weft::js::compiler
