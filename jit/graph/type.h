// The types of the optimizer's graph.
//
// Most nodes are script values, and the type of one is the set of tags that it may have. There are no boxing
// operations: a node with one possible tag is lowered as a bare payload, so to infer types is to unbox. Integer and
// Float are the machine's 64-bit numbers, and a raw address has the type Pointer.
//
// The other machine types have no tag, and one is never mixed with another type. In a register of the value stack, the
// 32 bits of the two narrow ones are an Integer with their sign extended. A vector takes two registers, as two
// Integers. In the first of them, and in a Cast, it stands for its low half.
#pragma once

#include <bit>
#include <optional>
#include <string_view>

#include "vm/bytecode/feedback.h"

namespace weft::jit {

using Type = TagSet;

namespace type {
inline constexpr Type kNone = 0;  // Of a node that gives no value.
inline constexpr Type kNil = tag_bit(Tag::Nil), kFalse = tag_bit(Tag::False), kTrue = tag_bit(Tag::True),
                      kInteger = tag_bit(Tag::Integer), kFloat = tag_bit(Tag::Float), kPointer = tag_bit(Tag::Pointer),
                      kString = tag_bit(Tag::String), kObject = tag_bit(Tag::Object),
                      kFunction = tag_bit(Tag::Function), kUserdata = tag_bit(Tag::Userdata),
                      kThread = tag_bit(Tag::Thread), kBox = tag_bit(Tag::Box), kAbsent = tag_bit(Tag::Absent),
                      kUndefined = tag_bit(Tag::Undefined), kNull = tag_bit(Tag::Null),
                      kInstance = tag_bit(Tag::Instance), kSymbol = tag_bit(Tag::Symbol),
                      kBigInt = tag_bit(Tag::BigInt), kAccessor = tag_bit(Tag::Accessor),
                      kNewTarget = tag_bit(Tag::NewTarget);
inline constexpr Type kBoolean = kFalse | kTrue, kNumber = kInteger | kFloat, kNullish = kUndefined | kNull;
inline constexpr Type kWithoutPayload = kNil | kBoolean | kNullish;
inline constexpr Type kCell =
    kString | kObject | kFunction | kUserdata | kThread | kBox | kInstance | kSymbol | kBigInt | kNewTarget;
inline constexpr Type kAddress = kPointer | kCell;
inline constexpr Type kCallable = kFunction | kInstance;
inline constexpr Type kAny = kWithoutPayload | kNumber | kAddress;  // What a register or a slot is taken to hold.
inline constexpr Type kPresent = kAny & ~kNil;
inline constexpr Type kTagged = (Type{1} << kTagLimit) - 1;  // With the tags that only the VM sees.

inline constexpr Type kInt32 = Type{1} << 31, kFloat32 = Type{1} << 30, kVector = Type{1} << 29;
inline constexpr Type kMachine = kInt32 | kFloat32 | kVector;
static_assert((kTagged & kMachine) == 0);

struct Name {
  Type members;
  std::string_view text;
};

// For the graph's text form. A set comes before its parts, since the printer takes the first name that fits.
inline constexpr Name kNames[] = {{kAny, "any"},           {kPresent, "present"},
                                  {kBoolean, "boolean"},   {kNil, "nil"},
                                  {kFalse, "false"},       {kTrue, "true"},
                                  {kInteger, "integer"},   {kFloat, "float"},
                                  {kPointer, "pointer"},   {kString, "string"},
                                  {kObject, "object"},     {kFunction, "function"},
                                  {kUserdata, "userdata"}, {kThread, "thread"},
                                  {kBox, "box"},           {kUndefined, "undefined"},
                                  {kNull, "null"},         {kInstance, "instance"},
                                  {kSymbol, "symbol"},     {kBigInt, "bigint"},
                                  {kAccessor, "accessor"}, {kNewTarget, "new_target"},
                                  {kAbsent, "absent"},     {kInt32, "int32"},
                                  {kFloat32, "float32"},   {kVector, "vector"}};
}  // namespace type

constexpr bool is_subset(Type part, Type whole) { return (part & ~whole) == 0; }
constexpr bool is_machine(Type type) { return (type & type::kMachine) != 0; }
constexpr std::optional<Tag> only_tag(Type type) {
  if (!std::has_single_bit(type) || is_machine(type)) return std::nullopt;
  return static_cast<Tag>(std::countr_zero(type));
}

}  // namespace weft::jit
