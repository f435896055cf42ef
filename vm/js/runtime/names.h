// The keys that the runtime uses often. PropertyKey::from_utf8 serves for the rest.
#pragma once

#include "vm/js/runtime/property_key.h"

namespace weft::js {

// clang-format off
#define WEFT_JS_NAMES(X) \
  X(empty, "") X(length, "length") X(name, "name") X(prototype, "prototype") X(constructor, "constructor") \
  X(message, "message") X(stack, "stack") X(cause, "cause") X(errors, "errors") X(value, "value") X(done, "done") \
  X(next, "next") X(return_, "return") X(throw_, "throw") X(then, "then") X(resolve, "resolve") X(get, "get") \
  X(set, "set") X(writable, "writable") X(enumerable, "enumerable") X(configurable, "configurable") \
  X(to_string, "toString") X(to_locale_string, "toLocaleString") X(value_of, "valueOf") X(to_json, "toJSON") \
  X(join, "join") X(callee, "callee") X(arguments, "arguments") X(raw, "raw") X(default_, "default") \
  X(index, "index") X(input, "input") X(groups, "groups") X(indices, "indices") X(last_index, "lastIndex") \
  X(exec, "exec") X(flags, "flags") X(source, "source") X(add, "add") X(has, "has") X(keys, "keys") X(size, "size") \
  X(undefined, "undefined") X(null, "null") X(true_, "true") X(false_, "false") X(object, "object") \
  X(function, "function") X(boolean, "boolean") X(number, "number") X(string, "string") X(symbol, "symbol") \
  X(bigint, "bigint")

#define WEFT_JS_SYMBOLS(X) \
  X(async_iterator, "asyncIterator") X(has_instance, "hasInstance") X(is_concat_spreadable, "isConcatSpreadable") \
  X(iterator, "iterator") X(match, "match") X(match_all, "matchAll") X(replace, "replace") X(search, "search") \
  X(species, "species") X(split, "split") X(to_primitive, "toPrimitive") X(to_string_tag, "toStringTag") \
  X(unscopables, "unscopables") X(dispose, "dispose") X(async_dispose, "asyncDispose")
// clang-format on

struct Names {
#define WEFT_NAME(member, text) PropertyKey member;
  WEFT_JS_NAMES(WEFT_NAME)
#undef WEFT_NAME
#define WEFT_SYMBOL(member, text) PropertyKey symbol_##member;
  WEFT_JS_SYMBOLS(WEFT_SYMBOL)
#undef WEFT_SYMBOL
};

}  // namespace weft::js
