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
  Compilation& assembler = builder.assembler;
  uint32_t a = builder.instruction().a;
  Node* index = assembler.cast(builder.get(a + kIndex), type::kInteger);
  Node* last = assembler.cast(builder.get(a + kLimit), type::kInteger);
  Node* step = assembler.cast(builder.get(a + kStep), type::kInteger);
  // An order tells the passes more than an inequality does.
  Node* has_more = !step->is_constant()  ? assembler.negate(assembler.identical(index, last))
                   : step->integer() > 0 ? assembler.emit(Op::IntLess, {index, last})
                                         : assembler.emit(Op::IntLess, {last, index});
  continue_if(builder, has_more, assembler.emit(Op::IntAdd, {index, step}));
}

void step_floats(Builder& builder) {
  Compilation& assembler = builder.assembler;
  uint32_t a = builder.instruction().a;
  Node* limit = assembler.cast(builder.get(a + kLimit), type::kFloat);
  Node* step = assembler.cast(builder.get(a + kStep), type::kFloat);
  Node* next = assembler.emit(Op::FloatAdd, {assembler.cast(builder.get(a + kIndex), type::kFloat), step});
  continue_if(builder,
              assembler.select(assembler.emit(Op::FloatLess, {assembler.floating(0), step}),
                               assembler.emit(Op::FloatLessEqual, {next, limit}),
                               assembler.emit(Op::FloatLessEqual, {limit, next})),
              next);
}

// A float, rounded towards the start, and no further out than the integers go.
Node* whole_limit(Builder& builder, Node* limit, Node* ascends) {
  if (limit->is(type::kInteger)) return limit;
  Compilation& assembler = builder.assembler;
  Node* number = assembler.cast(limit, type::kFloat);
  Node* is_integer = assembler.has_type(limit, type::kInteger);
  Node* is_endless = assembler.both(ascends, assembler.emit(Op::FloatLessEqual, {assembler.floating(0x1p63), number}));
  Node* rounded =
      assembler.select(ascends, assembler.emit(Op::FloatFloor, {number}), assembler.emit(Op::FloatCeiling, {number}));
  builder.guess_from_here();
  Node* whole = float_to_exact_integer(builder, rounded, assembler.either(is_integer, is_endless));
  return assembler.select(is_integer, assembler.cast(limit, type::kInteger),
                          assembler.select(is_endless, assembler.integer(INT64_MAX), whole));
}

void set_loop_variables(Builder& builder, const std::vector<Node*>& values, Node* cursor) {
  const Instruction& instruction = builder.instruction();
  for (uint32_t i = 0; i < instruction.c; i++)
    builder.set(instruction.a + kKey + i, i < values.size() ? values[i] : builder.assembler.nil());
  builder.set(instruction.a + kControl, values[0]);
  builder.set(instruction.a + kCursor, cursor);
}

Node* check_builtin_iterator(Builder& builder, Executable::Role role) {
  Compilation& assembler = builder.assembler;
  uint32_t a = builder.instruction().a;
  Node* iterator = builder.check_type(builder.get(a + kIterator), type::kFunction);
  builder.guard(assembler.identical(assembler.load(assembler.load(iterator, field::kExecutable), field::kRole),
                                    assembler.integer(static_cast<int>(role))));
  return builder.check_type(builder.get(a + kState), type::kObject);
}

void iterate_indices(Builder& builder) {
  Compilation& assembler = builder.assembler;
  Node* object = check_builtin_iterator(builder, Executable::Role::IndexIterator);
  Node* key = assembler.emit(
      Op::IntAdd,
      {builder.check_type(builder.get(builder.instruction().a + kControl), type::kInteger), assembler.integer(1)});
  Node* value = builder.load_element(object, key, true);
  builder.on_both_paths(
      assembler.is_nil(value),
      [&] {
        builder.guard(builder.lacks_override(object, Override::Index));
        builder.jump();
      },
      [&] { set_loop_variables(builder, {key, value}, assembler.nil()); });
}

void iterate_entries(Builder& builder) {
  Compilation& assembler = builder.assembler;
  uint32_t a = builder.instruction().a;
  Node* object = check_builtin_iterator(builder, Executable::Role::EntryIterator);
  Node* cursor = builder.get(a + kCursor);
  builder.guard(
      assembler.either(assembler.has_type(cursor, type::kInteger), assembler.is_nil(builder.get(a + kControl))));
  Node* index = assembler.cast(cursor, type::kInteger);
  Node* elements = assembler.load(object, field::kElements);
  Node* element = assembler.if_else(
      assembler.emit(Op::UnsignedLess, {index, assembler.load(elements, field::kCapacity)}),
      [&] { return assembler.load_slot(place_of_element(elements, index)); }, [&] { return assembler.nil(); });
  auto search = [&] {
    assembler.store_register(assembler.address(builder.slot_of(a + kCursor)), cursor);
    builder.jump_if(assembler.negate(
        assembler.call(helper::next_entry(), {object, assembler.address(builder.slot_of(a + kCursor))})));
    set_loop_variables(
        builder,
        {assembler.load_register(builder.slot_of(a + kKey)), assembler.load_register(builder.slot_of(a + kValue))},
        assembler.cast(assembler.load_register(builder.slot_of(a + kCursor)), type::kInteger));
  };
  builder.on_both_paths(assembler.is_nil(element), search, [&] {
    set_loop_variables(builder, {index, element}, assembler.emit(Op::IntAdd, {index, assembler.integer(1)}));
  });
}

}  // namespace

void build_lua_for_prepare(Builder& builder) {
  Compilation& assembler = builder.assembler;
  const auto& profile = builder.feedback<Profile>();
  uint32_t a = builder.instruction().a;
  OperandTypes seen(profile);
  if (seen.left == 0) return builder.exit(ExitReason::kUnreached);
  if (seen.left != type::kInteger || !seen.are(type::kNumber) || profile.events != 0 || !builder.may_guess())
    return builder.build_generic();
  Node* start = builder.check_type(builder.get(a + kIndex), type::kInteger);
  Node* step = builder.check_type(builder.get(a + kStep), type::kInteger);
  builder.guard(assembler.negate(assembler.identical(step, assembler.integer(0))));
  Node* ascends = assembler.emit(Op::IntLess, {assembler.integer(0), step});
  Node* limit = whole_limit(builder, builder.check_type(builder.get(a + kLimit), seen.right), ascends);
  Node* low = assembler.select(ascends, start, limit);
  Node* high = assembler.select(ascends, limit, start);
  builder.jump_if(assembler.emit(Op::IntLess, {high, low}));
  Node* stride = assembler.select(ascends, step, assembler.emit(Op::IntSubtract, {assembler.integer(0), step}));
  Node* turns = assembler.emit(Op::UnsignedDivide, {assembler.emit(Op::IntSubtract, {high, low}), stride});
  Node* last = stride == assembler.integer(1)
                   ? limit
                   : assembler.emit(Op::IntAdd, {start, assembler.emit(Op::IntMultiply, {turns, step})});
  builder.set(a + kIndex, start);
  builder.set(a + kLimit, last);
  builder.set(a + kStep, step);
  builder.set(a + kVariable, start);
}

void build_lua_for_loop(Builder& builder) {
  const auto& profile = builder.feedback<Profile>();
  Node* index = builder.get(builder.instruction().a + kIndex);
  Type seen = OperandTypes(profile).left;
  // A loop that has not yet made a turn must enclose the hot one, and will soon make one.
  if (only_tag(seen)) index = expect(builder, index, seen, type::kNumber);
  builder.on_both_paths(
      builder.assembler.has_type(index, type::kInteger), [&] { step_integers(builder); },
      [&] { step_floats(builder); });
}

void build_lua_iterate(Builder& builder) {
  Compilation& assembler = builder.assembler;
  const Instruction& instruction = builder.instruction();
  uint8_t seen = builder.feedback<CallCache>().seen;
  if (seen == 0) return builder.exit(ExitReason::kUnreached);
  if (!builder.may_guess()) return builder.build_generic();
  if (seen == CallCache::kIndexIterator) return iterate_indices(builder);
  if (seen == CallCache::kEntryIterator) return iterate_entries(builder);
  if (!is_subset(seen, CallCache::kScript | CallCache::kBuiltin)) return builder.build_generic();

  Node* iterator = builder.check_type(builder.get(instruction.a + kIterator), type::kFunction);
  if (!assembler.is_reachable()) return;
  Values results = builder.call_for(instruction.c, instruction.a + kKey, iterator,
                                    {{builder.get(instruction.a + kState), builder.get(instruction.a + kControl)}});
  builder.jump_if(assembler.is_nil(results.fixed[0]));
  set_loop_variables(builder, results.fixed, assembler.nil());
}

}  // namespace weft::jit
