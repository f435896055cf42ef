// #sec-symbol-objects
#include "vm/js/builtins/symbol.h"

#include <unordered_map>

#include "vm/js/builtins/builtins.h"

namespace weft::js {
namespace {

struct Registry final : AgentPart {
  static constexpr Id kId = Id::Symbols;

  void visit_roots(gc::RootVisitor& visitor) override {
    for (auto& [key, symbol] : symbols) visitor.root(symbol);
  }

  std::unordered_map<std::string, Symbol*> symbols;
};

Result<Value> construct_symbol(Thread& thread, Arguments arguments) {
  if (arguments.new_target()) return throw_type_error(thread, "Symbol is not a constructor");
  return Symbol::create(thread, arguments[0].is_undefined() ? nullptr : TRY(to_string(thread, arguments[0])));
}

Result<Value> symbol_for(Thread& thread, Arguments arguments) {
  String* key = TRY(to_string(thread, arguments[0]));
  return registered_symbol(thread, key);
}

Result<Value> key_for(Thread& thread, Arguments arguments) {
  if (!arguments[0].is_symbol()) return throw_is_not(thread, arguments[0], "a symbol");
  const Symbol& symbol = *arguments[0].as_symbol();
  return symbol.role == Symbol::Role::Registered ? symbol.description : Value::undefined();
}

Result<Value> value_of(Thread& thread, Arguments arguments) {
  Value symbol = PrimitiveObject::unwrap(arguments.receiver());
  return symbol.is_symbol() ? Result<Value>(symbol) : throw_incompatible_receiver(thread, arguments.receiver());
}

Result<Value> get_description(Thread& thread, Arguments arguments) {
  String* description = TRY(value_of(thread, arguments)).as_symbol()->description;
  return description ? description : Value::undefined();
}

Result<Value> symbol_to_string(Thread& thread, Arguments arguments) {
  return describe_symbol(thread, *TRY(value_of(thread, arguments)).as_symbol());
}

constexpr Native kConstructor("Symbol", construct_symbol);
constexpr Native kFunctions[] = {{"Symbol.for", symbol_for, 1}, {"Symbol.keyFor", key_for, 1}};
constexpr Native kMethods[] = {{"get Symbol.prototype.description", get_description},
                               {"Symbol.prototype.toString", symbol_to_string},
                               {"Symbol.prototype.valueOf", value_of}};
constexpr Native kToPrimitive("Symbol.prototype[Symbol.toPrimitive]", value_of, 1);

}  // namespace

Symbol* registered_symbol(Thread& thread, String* key) {
  Symbol*& symbol = Agent::of(thread).part<Registry>().symbols[to_utf8(view_of(thread, key), LoneSurrogates::Encode)];
  if (!symbol) symbol = Symbol::create(thread, key, Symbol::Role::Registered);
  return symbol;
}

void install_symbol(Thread& thread) {
  auto [constructor, prototype] = define_constructor(thread, Intrinsic::Symbol, kConstructor);
  define_natives(thread, *constructor, kFunctions);
#define WEFT_SYMBOL(member, text) \
  define_value(thread, *constructor, text, names(thread).symbol_##member.symbol(), kConstant);
  WEFT_JS_SYMBOLS(WEFT_SYMBOL)
#undef WEFT_SYMBOL
  define_natives(thread, *prototype, kMethods);
  define_native(thread, *prototype, kToPrimitive, kHidden | kReadOnly);
  define_to_string_tag(thread, *prototype, "Symbol");
}

}  // namespace weft::js
