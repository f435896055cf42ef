#include "jit/polyglot/conversions.h"

#include "jit/js/builder.h"
#include "vm/js/crossing/values.h"

namespace weft::jit {
namespace {

// Its bits are only ever set, so an old reading is merely pessimistic.
constexpr Field kStringBits{"string_bits", offsetof(String, detail), 1, type::kInteger, Field::kImmutable};

// Converts the values of the `rare` types by a helper. The rest, already converted, are `usual`.
Node* unless_rare(Builder& builder, Node* value, Type rare, Node* usual, const Assembler::Arm& convert) {
  return builder.if_else(builder.assembler.has_type(value, rare), convert, [&] { return usual; });
}

Node* convert_string(Builder& builder, Node* value, const Assembler::Arm& convert) {
  Compilation& assembler = builder.assembler;
  Node* string = assembler.cast(value, type::kString);
  Node* mark =
      assembler.emit(Op::IntAnd, {assembler.load(string, kStringBits), assembler.integer(String::kKnownAscii)});
  return builder.if_else(assembler.equals(mark, 0), convert, [&] { return string; });
}

// The floats are already as Lua is to have them.
Node* others_to_lua(Builder& builder, Node* value, Node* usual) {
  constexpr auto kFunction = +[](Value bigint) { return js::bigint_to_shared(bigint.as_bigint()); };
  static const Helper kBigInt("bigint_to_lua", kFunction, Helper::pure(), type::kInteger | type::kBigInt);
  static const Helper kString("string_to_lua", js::string_to_shared, Helper::allocating());
  Compilation& assembler = builder.assembler;
  usual = assembler.select(assembler.has_type(value, type::kNullish), assembler.nil(), usual);
  usual = unless_rare(builder, value, type::kBigInt, usual, [&] { return assembler.call(kBigInt, {value}); });
  return unless_rare(builder, value, type::kString, usual, [&] {
    return convert_string(builder, value,
                          [&] { return assembler.call(kString, {assembler.cast(value, type::kString)}); });
  });
}

}  // namespace

Node* to_lua(Builder& builder, Node* value) {
  Compilation& assembler = builder.assembler;
  Node* narrowed = assembler.emit(Op::Narrow, {assembler.cast(value, type::kFloat)});
  return others_to_lua(builder, value, assembler.select(assembler.has_type(value, type::kFloat), narrowed, value));
}

Node* to_lua_keeping_floats(Builder& builder, Node* value) {
  Compilation& assembler = builder.assembler;
  Node* number = assembler.cast(value, type::kFloat);
  Node* is_whole = assembler.emit(Op::FloatEqual, {assembler.emit(Op::FloatFloor, {number}), number});
  builder.guard(assembler.negate(assembler.both(assembler.has_type(value, type::kFloat), is_whole)));
  return others_to_lua(builder, value, value);
}

// An integer that would become a BigInt, and a string so long that it may not fit, exit.
Node* to_javascript(Builder& builder, Node* value) {
  constexpr auto kFunction =
      +[](Thread* thread, String* string) { return js::string_from_shared(*thread, string).value().as_string(); };
  static const Helper kToJavaScript("string_to_javascript", kFunction, Helper::allocating());
  Compilation& assembler = builder.assembler;
  builder.guard(
      assembler.negate(assembler.both(assembler.has_type(value, type::kInteger),
                                      assembler.emit(Op::IsInexact, {assembler.cast(value, type::kInteger)}))));
  Node* usual = assembler.select(assembler.identical(value, assembler.constant(kSharedNull)),
                                 assembler.constant(Value::null()), value);
  usual = assembler.select(assembler.is_nil(value), assembler.undefined(), usual);
  return unless_rare(builder, value, type::kString, usual, [&] {
    return convert_string(builder, value, [&] {
      Node* string = assembler.cast(value, type::kString);
      builder.guard(assembler.emit(Op::IntLessEqual,
                                   {assembler.load(string, field::kStringLength), longest_sure_string(assembler)}));
      return assembler.call(kToJavaScript, {string});
    });
  });
}

}  // namespace weft::jit
