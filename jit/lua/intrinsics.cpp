// Lua's built-ins, as graph. No feedback covers their arguments, so every check here is a guess: if one fails, the site
// makes a real call from then on, and that raises any error.
#include <algorithm>
#include <cmath>

#include "jit/graph/helpers.h"
#include "jit/lua/builder.h"
#include "vm/lua/library/intrinsic_ids.h"
#include "vm/lua/library/random_generator.h"
#include "vm/lua/semantics.h"
#include "vm/object/access_plan.h"
#include "vm/object/userdata.h"
#include "vm/stack/builtin.h"

namespace weft::jit {
namespace {

namespace id = lua::intrinsic_id;

struct Call {
  Node* argument(size_t index, Type wanted) const { return builder.check_type(arguments[index], wanted); }
  Node* number(size_t index) const { return argument(index, type::kNumber); }

  Builder& builder;
  Compilation& assembler;
  Node* callee;
  const std::vector<Node*>& arguments;
};

using Results = std::optional<std::vector<Node*>>;

Results one(Node* value) { return std::vector{value}; }

Results build_assert(const Call& call) {
  call.builder.guard(call.assembler.has_type(call.arguments[0], kLuaTrue));
  return call.arguments;
}

Results build_type(const Call& call) {
  Node* value = call.argument(0, kLuaValue);
  TagTable names{type::kString};
  for (size_t tag = 0; tag < kTagLimit; tag++) {
    if ((kLuaValue & tag_bit(static_cast<Tag>(tag))) == 0) continue;
    names.bits[tag] =
        call.assembler.constant(call.assembler.runtime.string(lua::type_name({static_cast<Tag>(tag), 0})))
            ->constant()
            .payload();
  }
  return one(call.assembler.emit(Op::LookUpByTag, {value}, call.assembler.graph().add(names)));
}

// The one built-in whose arguments may be open.
Results build_select(Builder& builder, const Values& arguments) {
  Compilation& assembler = builder.assembler;
  Node* selector = arguments.fixed[0];
  auto known = std::ssize(arguments.fixed) - 1;
  Node* open = arguments.open_count;
  // A call's first result is not in its slot.
  if (open != nullptr && (known != 0 || open->op == Op::ResultCount)) return std::nullopt;
  if (selector->is_constant()) {
    Value value = selector->constant();
    if (value.is_string() && value.as_string()->view() == "#")
      return one(open != nullptr ? open : assembler.integer(known));
    if (!value.is_integer() || value.as_integer() < 1) return std::nullopt;
    if (open == nullptr)
      return std::vector(arguments.fixed.begin() + std::min(value.as_integer(), known + 1), arguments.fixed.end());
  }
  const Instruction& call = builder.instruction();
  if (call.opcode != Opcode::Call && (call.opcode != Opcode::CallMany || call.c != 1)) return std::nullopt;
  Node* position = builder.check_type(selector, type::kInteger);
  builder.guard(assembler.emit(Op::IntLess, {assembler.integer(0), position}));
  if (open != nullptr)
    return one(builder.load_counted(assembler.address(arguments.open_slot), open,
                                    assembler.emit(Op::IntSubtract, {position, assembler.integer(1)})));
  Node* chosen = assembler.nil();
  for (int64_t i = 1; i <= known; i++)
    chosen = assembler.select(assembler.equals(position, i), arguments.fixed[i], chosen);
  return one(chosen);
}

// The plan for a metatable that was made a moment ago, like `{__index = Class}`.
std::optional<MetatablePlan> plan_fresh_metatable(const Call& call, Shape& object_shape, Node* metatable) {
  Compilation& assembler = call.assembler;
  String* name = assembler.runtime.override_name(Override::Index);
  auto prototype = assembler.likely_fields.find({metatable, name});
  if (prototype == assembler.likely_fields.end() || !prototype->second->is_constant() ||
      !prototype->second->is(type::kObject)) {
    return std::nullopt;
  }
  Shape& shape = *assembler.likely_shapes.at(metatable);
  auto plan = plan_set_prototype(assembler.runtime, object_shape, shape, *prototype->second->constant().as_object(),
                                 assembler.request.dependent);
  if (!plan) return std::nullopt;
  call.builder.check_shapes(metatable, {&shape});
  Node* index = assembler.load_slot(place_of_property(metatable, name, Object::bytes_for(shape.find(name))));
  call.builder.guard(assembler.identical(index, prototype->second));
  return plan;
}

Results build_setmetatable(const Call& call) {
  Compilation& assembler = call.assembler;
  Node* object = unchecked(call.arguments[0]);
  Node* metatable = unchecked(call.arguments[1]);
  // Where JavaScript is inlined, a new object may be one of its own.
  if (!object->is(type::kObject) || !metatable->is(type::kObject)) return std::nullopt;
  auto likely = assembler.likely_shapes.find(object);
  if (likely == assembler.likely_shapes.end() || likely->second->has(Shape::kHasMetatable) || object == metatable)
    return std::nullopt;
  Shape& shape = *likely->second;
  std::optional<MetatablePlan> plan;
  if (metatable->is_constant()) {
    plan =
        plan_set_metatable(assembler.runtime, shape, *metatable->constant().as_object(), assembler.request.dependent);
  } else {
    plan = plan_fresh_metatable(call, shape, metatable);
  }
  if (!plan) return std::nullopt;
  call.builder.check_shapes(object, {&shape});
  if (!metatable->is_constant()) assembler.store(metatable, field::kShape, assembler.shape(plan->metatable_shape));
  assembler.store(object, field::kShape, assembler.shape(plan->object_shape));
  Node* slot = assembler.integer(plan->object_shape->metatable_slot);
  assembler.store_slot(place_of_metatable(object, assembler.runtime.metatable_name(), slot), metatable);
  likely->second = plan->object_shape;
  call.builder.did_effect();
  return one(object);
}

Results build_rawget(const Call& call) {
  return one(call.builder.load_any_key(call.argument(0, type::kObject), call.arguments[1]));
}

Results build_getmetatable(const Call& call) {
  Compilation& assembler = call.assembler;
  Node* table = call.argument(0, type::kObject);
  call.builder.guard(call.builder.lacks_override(table, Override::Protect));
  auto likely = assembler.likely_shapes.find(unchecked(table));
  const Shape* shape = likely != assembler.likely_shapes.end() ? likely->second : nullptr;
  bool is_known = shape != nullptr && shape->metatable_slot < shape->inline_capacity;
  return one(call.builder.if_else(
      call.builder.lacks_metatable(table), [&] { return assembler.nil(); },
      [&] { return call.builder.load_metatable(table, is_known ? shape->metatable_slot : Shape::kNoMetatableSlot); }));
}

// The iterator of pairs and ipairs, or the generator of math.random.
Node* only_upvalue(const Call& call) {
  if (!call.callee->is_constant() || call.callee->constant().as_function()->capture_count() != 1) return nullptr;
  return call.builder.load_box(call.assembler.constant(call.callee->constant().as_function()->captures()[0]));
}

Results build_ipairs(const Call& call) {
  Node* iterator = only_upvalue(call);
  if (iterator == nullptr) return std::nullopt;
  return std::vector{iterator, call.arguments[0], call.assembler.integer(0)};
}

Results build_pairs(const Call& call) {
  Node* iterator = only_upvalue(call);
  if (iterator == nullptr) return std::nullopt;
  Node* table = call.argument(0, type::kObject);
  constexpr auto kFunction =
      +[](Thread* thread, Object* object) { return lua::metamethod(*thread, object, lua::Metamethod::Pairs).is_nil(); };
  static const Helper kLacksHandler("lacks_pairs", kFunction, Helper::reading());
  call.builder.guard(call.builder.if_else(
      call.builder.lacks_metatable(table), [&] { return call.assembler.boolean(true); },
      [&] { return call.assembler.call(kLacksHandler, {table}); }));
  return std::vector{iterator, table, call.assembler.nil()};
}

Results build_insert(const Call& call) {
  if (call.arguments.size() != 2) return std::nullopt;
  Builder& builder = call.builder;
  Node* table = call.argument(0, type::kObject);
  builder.guard(call.assembler.both(builder.lacks_override(table, Override::Length),
                                    builder.lacks_override(table, Override::NewIndex)));
  Node* length = call.assembler.emit(Op::Border, {table});
  builder.store_element(table, call.assembler.emit(Op::IntAdd, {length, call.assembler.integer(1)}), call.arguments[1],
                        true);
  return std::vector<Node*>{};
}

// Of the last element.
Results build_remove(const Call& call) {
  if (call.arguments.size() != 1) return std::nullopt;
  Builder& builder = call.builder;
  Compilation& assembler = call.assembler;
  Node* table = call.argument(0, type::kObject);
  for (Override which : {Override::Length, Override::Index, Override::NewIndex})
    builder.guard(builder.lacks_override(table, which));
  Node* length = assembler.emit(Op::Border, {table});
  return one(builder.if_else(
      assembler.equals(length, 0),
      [&] { return builder.check_type(builder.load_element(table, length, true), type::kNil); },
      [&] {
        Node* last = builder.load_element(table, length, false);
        builder.store_element(table, length, assembler.nil(), false);
        assembler.store(assembler.load(table, field::kElements), field::kBorderHint,
                        assembler.emit(Op::IntSubtract, {length, assembler.integer(1)}));
        return last;
      }));
}

template <Op kRounding>
Results build_rounding(const Call& call) {
  Compilation& assembler = call.assembler;
  Node* number = call.number(0);
  if (number->is(type::kInteger)) return one(number);
  Node* is_integer = assembler.has_type(number, type::kInteger);
  Node* rounded = float_to_exact_integer(call.builder,
                                         assembler.emit(kRounding, {assembler.cast(number, type::kFloat)}), is_integer);
  return one(assembler.select(is_integer, assembler.cast(number, type::kInteger), rounded));
}

Results build_abs(const Call& call) {
  Compilation& assembler = call.assembler;
  Node* number = call.number(0);
  Node* integer = assembler.cast(number, type::kInteger);
  Node* magnitude = assembler.select(assembler.emit(Op::IntLess, {integer, assembler.integer(0)}),
                                     assembler.emit(Op::IntSubtract, {assembler.integer(0), integer}), integer);
  return one(assembler.select(assembler.has_type(number, type::kInteger), magnitude,
                              assembler.emit(Op::FloatAbsolute, {assembler.cast(number, type::kFloat)})));
}

Results build_sqrt(const Call& call) {
  return one(call.assembler.emit(Op::FloatSquareRoot, {call.assembler.to_float(call.number(0))}));
}

template <bool kIsMaximum>
Results build_extreme(const Call& call) {
  Node* best = call.number(0);
  for (size_t i = 1; i < call.arguments.size(); i++) {
    Node* other = call.number(i);
    Node* is_better = kIsMaximum ? compare_numbers(call.builder, Op::FloatLess, best, other)
                                 : compare_numbers(call.builder, Op::FloatLess, other, best);
    best = call.assembler.select(is_better, other, best);
  }
  return one(best);
}

template <double (*kFunction)(double)>
Results build_real_function(const Call& call) {
  if (call.arguments.size() != 1) return std::nullopt;
  return one(call.assembler.call(helper::real_function<kFunction>(), {call.assembler.to_float(call.number(0))}));
}

Results build_random(const Call& call) {
  using Generator = lua::RandomGenerator;
  constexpr auto kDrawFloat = +[](Userdata* state) { return static_cast<Generator*>(state->data())->next_float(); };
  constexpr auto kDrawInteger = +[](Userdata* state, int64_t low, int64_t high) {
    auto& generator = *static_cast<Generator*>(state->data());
    return generator.reduce(generator.next(), low, high);
  };
  static const Helper kFloat("random_float", kDrawFloat, Helper::writing({&family::kHelpersOwn}));
  static const Helper kInteger("random_integer", kDrawInteger, Helper::writing({&family::kHelpersOwn}));
  Compilation& assembler = call.assembler;
  size_t count = call.arguments.size();
  Node* state = only_upvalue(call);
  if (state == nullptr || count > 2) return std::nullopt;
  std::vector inputs{assembler.cast(state, type::kUserdata)};
  if (count > 0) {
    inputs.push_back(count == 2 ? exact_integer(call.builder, call.number(0)) : assembler.integer(1));
    inputs.push_back(exact_integer(call.builder, call.number(count - 1)));
    call.builder.guard(assembler.emit(Op::IntLessEqual, {inputs[1], inputs[2]}));
  }
  call.builder.did_effect();
  return one(assembler.call(count == 0 ? kFloat : kInteger, inputs));
}

Results build_char(const Call& call) {
  if (call.arguments.size() != 1) return std::nullopt;
  Node* byte = call.argument(0, type::kInteger);
  call.builder.guard(call.assembler.emit(Op::UnsignedLess, {byte, call.assembler.integer(256)}));
  return one(call.assembler.character(byte));
}

Results build_len(const Call& call) {
  return one(call.assembler.load(call.argument(0, type::kString), field::kStringLength));
}

Node* is_position_in(Compilation& assembler, Node* string, Node* position) {
  return assembler.emit(Op::UnsignedLess, {assembler.emit(Op::IntSubtract, {position, assembler.integer(1)}),
                                           assembler.load(string, field::kStringLength)});
}

Node* byte_at(Compilation& assembler, Node* string, Node* position) {
  return assembler.load_byte(string, position, -1);
}

Results build_byte(const Call& call) {
  if (call.arguments.size() > 2 && unchecked(call.arguments[2]) != unchecked(call.arguments[1])) return std::nullopt;
  Node* string = call.argument(0, type::kString);
  Node* position = call.arguments.size() > 1 ? call.argument(1, type::kInteger) : call.assembler.integer(1);
  call.builder.guard(is_position_in(call.assembler, string, position));
  return one(byte_at(call.assembler, string, position));
}

// Null if there is no memory.
String* substring(Runtime* runtime, const String* string, int64_t first, int64_t last) {
  int64_t length = string->length;
  first = first < 0 ? std::max(length + first + 1, int64_t{1}) : std::max(first, int64_t{1});
  last = last < 0 ? length + last + 1 : std::min(last, length);
  return runtime->string(first <= last ? string->view().substr(first - 1, last - first + 1) : "");
}

Results build_sub(const Call& call) {
  static const Helper kSubstring("substring", substring, Helper::allocating());
  Compilation& assembler = call.assembler;
  Node* string = call.argument(0, type::kString);
  Node* first = call.argument(1, type::kInteger);
  Node* last = call.arguments.size() > 2 ? call.argument(2, type::kInteger) : assembler.integer(-1);
  return one(call.builder.if_else(
      assembler.both(assembler.identical(first, last), is_position_in(assembler, string, first)),
      [&] { return assembler.character(byte_at(assembler, string, first)); },
      [&] {
        Node* result = assembler.call(kSubstring, {string, first, last});
        call.builder.guard(assembler.negate(assembler.has_null_payload(result)));
        return result;
      }));
}

struct Intrinsic {
  const IntrinsicId* id;
  size_t least_arguments;
  Results (*build)(const Call&);
};

constexpr Intrinsic kIntrinsics[] = {
    {&id::kAssert, 1, build_assert},
    {&id::kGetMetatable, 1, build_getmetatable},
    {&id::kIpairs, 1, build_ipairs},
    {&id::kPairs, 1, build_pairs},
    {&id::kRawGet, 2, build_rawget},
    {&id::kSetMetatable, 2, build_setmetatable},
    {&id::kType, 1, build_type},
    {&id::kMathAbs, 1, build_abs},
    {&id::kMathAcos, 1, build_real_function<std::acos>},
    {&id::kMathAsin, 1, build_real_function<std::asin>},
    {&id::kMathCeil, 1, build_rounding<Op::FloatCeiling>},
    {&id::kMathCos, 1, build_real_function<std::cos>},
    {&id::kMathExp, 1, build_real_function<std::exp>},
    {&id::kMathFloor, 1, build_rounding<Op::FloatFloor>},
    {&id::kMathLog, 1, build_real_function<std::log>},
    {&id::kMathMax, 1, build_extreme<true>},
    {&id::kMathMin, 1, build_extreme<false>},
    {&id::kMathRandom, 0, build_random},
    {&id::kMathSin, 1, build_real_function<std::sin>},
    {&id::kMathSqrt, 1, build_sqrt},
    {&id::kMathTan, 1, build_real_function<std::tan>},
    {&id::kStringByte, 1, build_byte},
    {&id::kStringChar, 1, build_char},
    {&id::kStringLen, 1, build_len},
    {&id::kStringSub, 2, build_sub},
    {&id::kTableInsert, 2, build_insert},
    {&id::kTableRemove, 1, build_remove},
};

}  // namespace

std::optional<Values> LuaFrontEnd::build_intrinsic(Builder& builder, const Builtin& builtin, Node* callee,
                                                   const Values& arguments) const {
  if (!builder.may_guess()) return std::nullopt;
  const auto* intrinsic = std::ranges::find(kIntrinsics, builtin.intrinsic, &Intrinsic::id);
  Results results;
  if (builtin.intrinsic == &id::kSelect && arguments.size() > 0) {
    builder.guess_from_here();
    results = build_select(builder, arguments);
  } else if (intrinsic != std::end(kIntrinsics) && arguments.open_count == nullptr &&
             arguments.size() >= intrinsic->least_arguments) {
    builder.guess_from_here();
    results = intrinsic->build({builder, builder.assembler, callee, arguments.fixed});
  }
  return results ? std::optional(Values{*results}) : std::nullopt;
}

}  // namespace weft::jit
