// #sec-bigint-objects
#include "vm/js/runtime/bigint.h"

#include "vm/js/builtins/library.h"
#include "vm/js/intl/intl.h"

namespace weft::js {
namespace {

Result<Value> convert_to_bigint(Thread& thread, Arguments arguments) {
  if (arguments.new_target()) return throw_type_error(thread, "BigInt is not a constructor");
  Value primitive = TRY(to_primitive(thread, arguments[0], Hint::Number));
  if (!primitive.is_number()) return TRY(to_bigint(thread, primitive));
  double number = primitive.to_float();
  if (std::isfinite(number) && std::trunc(number) == number) return bigint_from_double(thread, number);
  return throw_range_error(thread, "The number " + describe(thread, primitive) +
                                       " cannot be converted to a BigInt because it is not an integer");
}

template <bool is_signed>
Result<Value> truncate(Thread& thread, Arguments arguments) {
  uint64_t bits = TRY(to_index(thread, arguments[0]));
  return TRY(bigint_truncate(thread, TRY(to_bigint(thread, arguments[1])), bits, is_signed));
}

Result<Value> value_of(Thread& thread, Arguments arguments) {
  Value bigint = PrimitiveObject::unwrap(arguments.receiver());
  if (!bigint.is_bigint()) return throw_incompatible_receiver(thread, arguments.receiver());
  return bigint;
}

Result<Value> to_locale_string(Thread& thread, Arguments arguments) {
  return intl::format_number(thread, TRY(value_of(thread, arguments)), arguments[0], arguments[1]);
}

Result<Value> to_string_in_radix(Thread& thread, Arguments arguments) {
  BigInt* bigint = TRY(value_of(thread, arguments)).as_bigint();
  return bigint_to_string(thread, bigint, TRY(to_radix(thread, arguments[0])));
}

constexpr Native kConstructor("BigInt", convert_to_bigint, 1);
constexpr Native kStatics[] = {{"BigInt.asIntN", truncate<true>, 2}, {"BigInt.asUintN", truncate<false>, 2}};
constexpr Native kMethods[] = {
    {"BigInt.prototype.toLocaleString", to_locale_string},
    {"BigInt.prototype.toString", to_string_in_radix},
    {"BigInt.prototype.valueOf", value_of},
};

}  // namespace

void install_bigint(Thread& thread) {
  auto [constructor, prototype] = define_constructor(thread, Intrinsic::BigInt, kConstructor);
  define_natives(thread, *constructor, kStatics);
  define_natives(thread, *prototype, kMethods);
  define_to_string_tag(thread, *prototype, "BigInt");
}

}  // namespace weft::js
