// Lua's two `for` loops. vm/lua/instructions/loops.h has their registers.
#include "jit/graph/helpers.h"
#include "jit/lua/builder.h"

namespace weft::jit {
namespace {

enum NumericRegister : uint8_t { kIndex, kLimit, kStep, kVariable };
enum GenericRegister : uint8_t { kIterator, kState, kControl, kClosing, kCursor, kKey, kValue };

void continue_if(Builder& builder, Node* condition, Node* next) {
  uint32_t a = builder.instruction().a;
  builder.set(a + kIndex, next);
  builder.set(a + kVariable, next);
  builder.jump_if(condition);
}

// LuaForPrepare has given all three the index's type, so only that needs checking.
void step_integers(Builder& builder) {
  Compilation& as = builder.as;
  uint32_t a = builder.instruction().a;
  Node* index = as.as(builder.get(a + kIndex), type::kInteger);
  Node* is_last = as.identical(index, as.as(builder.get(a + kLimit), type::kInteger));
  continue_if(builder, as.negate(is_last),
              as.integer(Op::IntAdd, index, as.as(builder.get(a + kStep), type::kInteger)));
}

void step_floats(Builder& builder) {
  Compilation& as = builder.as;
  uint32_t a = builder.instruction().a;
  Node* limit = as.as(builder.get(a + kLimit), type::kFloat);
  Node* step = as.as(builder.get(a + kStep), type::kFloat);
  Node* next = as.floating(Op::FloatAdd, {as.as(builder.get(a + kIndex), type::kFloat), step});
  continue_if(builder,
              as.select(as.test(Op::FloatLess, as.floating(0), step), as.test(Op::FloatLessEqual, next, limit),
                        as.test(Op::FloatLessEqual, limit, next)),
              next);
}

// A float, rounded towards the start, and no further out than the integers go.
Node* whole_limit(Builder& builder, Node* limit, Node* ascends) {
  if (limit->is(type::kInteger)) return limit;
  Compilation& as = builder.as;
  Node* number = as.as(limit, type::kFloat);
  Node* is_integer = as.has_type(limit, type::kInteger);
  Node* is_endless = as.both(ascends, as.test(Op::FloatLessEqual, as.floating(0x1p63), number));
  Node* rounded = as.select(ascends, as.floating(Op::FloatFloor, {number}), as.floating(Op::FloatCeiling, {number}));
  builder.guess_from_here();
  Node* whole = float_to_exact_integer(builder, rounded, as.either(is_integer, is_endless));
  return as.select(is_integer, as.as(limit, type::kInteger), as.select(is_endless, as.integer(INT64_MAX), whole));
}

void set_loop_variables(Builder& builder, const std::vector<Node*>& values, Node* cursor) {
  const Instruction& in = builder.instruction();
  for (uint32_t i = 0; i < in.c; i++) builder.set(in.a + kKey + i, i < values.size() ? values[i] : builder.as.nil());
  builder.set(in.a + kControl, values[0]);
  builder.set(in.a + kCursor, cursor);
}

Node* check_builtin_iterator(Builder& builder, Executable::Role role) {
  Compilation& as = builder.as;
  uint32_t a = builder.instruction().a;
  Node* iterator = builder.check_type(builder.get(a + kIterator), type::kFunction);
  builder.guard(
      as.identical(as.load(as.load(iterator, field::kExecutable), field::kRole), as.integer(static_cast<int>(role))));
  return builder.check_type(builder.get(a + kState), type::kObject);
}

void iterate_indices(Builder& builder) {
  Compilation& as = builder.as;
  Node* object = check_builtin_iterator(builder, Executable::Role::IndexIterator);
  Node* key = as.integer(
      Op::IntAdd, builder.check_type(builder.get(builder.instruction().a + kControl), type::kInteger), as.integer(1));
  Node* value = builder.load_element(object, key, true);
  builder.on_both_paths(
      as.is_nil(value),
      [&] {
        builder.guard(builder.lacks_override(object, Override::Index));
        builder.jump();
      },
      [&] { set_loop_variables(builder, {key, value}, as.nil()); });
}

void iterate_entries(Builder& builder) {
  Compilation& as = builder.as;
  uint32_t a = builder.instruction().a;
  Node* object = check_builtin_iterator(builder, Executable::Role::EntryIterator);
  Node* cursor = builder.get(a + kCursor);
  builder.guard(as.either(as.has_type(cursor, type::kInteger), as.is_nil(builder.get(a + kControl))));
  Node* index = as.as(cursor, type::kInteger);
  Node* elements = as.load(object, field::kElements);
  Node* element = as.if_else(
      as.test(Op::UnsignedLess, index, as.load(elements, field::kCapacity)),
      [&] { return as.load_slot(Builder::element_place(elements, index)); }, [&] { return as.nil(); });
  auto search = [&] {
    as.store_register(as.address(builder.slot_of(a + kCursor)), cursor);
    builder.jump_if(as.negate(as.call(helper::next_entry(), {object, as.address(builder.slot_of(a + kCursor))})));
    set_loop_variables(builder,
                       {as.load_register(builder.slot_of(a + kKey)), as.load_register(builder.slot_of(a + kValue))},
                       as.as(as.load_register(builder.slot_of(a + kCursor)), type::kInteger));
  };
  builder.on_both_paths(as.is_nil(element), search, [&] {
    set_loop_variables(builder, {index, element}, as.integer(Op::IntAdd, index, as.integer(1)));
  });
}

}  // namespace

void build_lua_for_prepare(Builder& builder) {
  Compilation& as = builder.as;
  const auto& profile = builder.feedback<Profile>();
  uint32_t a = builder.instruction().a;
  OperandTypes seen(profile);
  if (seen.left == 0) return builder.exit(ExitReason::kUnreached);
  if (seen.left != type::kInteger || !seen.are(type::kNumber) || profile.events != 0 || !builder.may_guess())
    return builder.build_generic();
  Node* start = builder.check_type(builder.get(a + kIndex), type::kInteger);
  Node* step = builder.check_type(builder.get(a + kStep), type::kInteger);
  builder.guard(as.negate(as.identical(step, as.integer(0))));
  Node* ascends = as.test(Op::IntLess, as.integer(0), step);
  Node* limit = whole_limit(builder, builder.check_type(builder.get(a + kLimit), seen.right), ascends);
  Node* low = as.select(ascends, start, limit);
  Node* high = as.select(ascends, limit, start);
  builder.jump_if(as.test(Op::IntLess, high, low));
  Node* stride = as.select(ascends, step, as.integer(Op::IntSubtract, as.integer(0), step));
  Node* turns = as.integer(Op::UnsignedDivide, as.integer(Op::IntSubtract, high, low), stride);
  Node* last =
      stride == as.integer(1) ? limit : as.integer(Op::IntAdd, start, as.integer(Op::IntMultiply, turns, step));
  builder.set(a + kIndex, start);
  builder.set(a + kLimit, last);
  builder.set(a + kStep, step);
  builder.set(a + kVariable, start);
}

void build_lua_for_loop(Builder& builder) {
  const auto& profile = builder.feedback<Profile>();
  Node* index = builder.get(builder.instruction().a + kIndex);
  Type seen = OperandTypes(profile).left;
  // A loop that has yet to turn is around the one that is hot, and soon will.
  if (only_tag(seen)) index = expect(builder, index, seen, type::kNumber);
  builder.on_both_paths(
      builder.as.has_type(index, type::kInteger), [&] { step_integers(builder); }, [&] { step_floats(builder); });
}

void build_lua_iterate(Builder& builder) {
  Compilation& as = builder.as;
  const Instruction& in = builder.instruction();
  uint8_t seen = builder.feedback<CallCache>().seen;
  if (seen == 0) return builder.exit(ExitReason::kUnreached);
  if (!builder.may_guess()) return builder.build_generic();
  if (seen == CallCache::kIndexIterator) return iterate_indices(builder);
  if (seen == CallCache::kEntryIterator) return iterate_entries(builder);
  if (!is_subset(seen, CallCache::kScript | CallCache::kBuiltin)) return builder.build_generic();

  Node* iterator = builder.check_type(builder.get(in.a + kIterator), type::kFunction);
  if (!as.is_reachable()) return;
  Values results =
      builder.call_for(in.c, in.a + kKey, iterator, {{builder.get(in.a + kState), builder.get(in.a + kControl)}});
  builder.jump_if(as.is_nil(results.fixed[0]));
  set_loop_variables(builder, results.fixed, as.nil());
}

}  // namespace weft::jit
