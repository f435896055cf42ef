// What JsIfType tests for: a set of tags, in which JavaScript's functions have a bit apart from its other objects.
#pragma once

#include "vm/bytecode/feedback.h"

namespace weft::js {

using TypeSet = TagSet;

inline constexpr TypeSet kJsFunctionType = TypeSet{1} << kTagLimit;
inline constexpr TypeSet kUndefinedType = tag_bit(Tag::Undefined);
inline constexpr TypeSet kNullishTypes = kUndefinedType | tag_bit(Tag::Null);
inline constexpr TypeSet kNumberTypes = tag_bit(Tag::Integer) | tag_bit(Tag::Float);
inline constexpr TypeSet kFunctionTypes = kJsFunctionType | tag_bit(Tag::Function);
inline constexpr TypeSet kPlainObjectTypes = tag_bit(Tag::Instance) | tag_bit(Tag::Object) | tag_bit(Tag::Userdata) |
                                             tag_bit(Tag::Thread) | tag_bit(Tag::Pointer);
inline constexpr TypeSet kObjectTypes = kFunctionTypes | kPlainObjectTypes;

}  // namespace weft::js
