// #sec-atomics-object
#include <atomic>
#include <cstdio>

#include "vm/js/builtins/lazy_property.h"
#include "vm/js/builtins/typed_array.h"
#include "vm/js/runtime/bigint.h"
#include "vm/js/runtime/modules.h"
#include "vm/js/runtime/sleeper.h"
#include "vm/support/one_of.h"

namespace weft::js {
namespace {

enum class Change : uint8_t { Load, Store, Add, Subtract, And, Or, Xor, Exchange, CompareExchange };

// #sec-validateatomicaccessonintegertypedarray
Result<TypedArray*> to_integer_array(Thread& thread, Value value, bool is_for_waiting) {
  TypedArray* array = TypedArray::from(value);
  using enum ElementKind;
  bool suits = array && (is_for_waiting ? is_one_of(array->element_kind, Int32, BigInt64)
                                        : !is_one_of(array->element_kind, Uint8Clamped, Float16, Float32, Float64));
  if (!suits)
    return throw_is_not(thread, value, is_for_waiting ? "an int32 or BigInt64 typed array" : "an integer typed array");
  if (array->buffer->growable_buffers) notice_growth(thread);
  TRY(array->require_in_bounds(thread));
  return array;
}

Thrown throw_bad_index(Thread& thread) { return throw_range_error(thread, "Invalid atomic access index"); }

Result<uint64_t> to_element_index(Thread& thread, const TypedArray& array, Value value) {
  uint64_t length = array.length, index = TRY(to_index(thread, value));
  if (index >= length) return throw_bad_index(thread);
  return index;
}

Result<Value> to_operand(Thread& thread, const TypedArray& array, Value value) {
  if (holds_bigints(array.element_kind)) return TRY(to_bigint(thread, value));
  return value.is_integer() ? value : number_value(TRY(to_integer_or_infinity(thread, value)) + 0.0);
}

uint64_t bits_of(Value operand) {
  return operand.is_bigint() ? bigint_low_bits(operand.as_bigint()) : wrap_to_int32(operand.to_float());
}

// Applies the change atomically, and gives the old value.
template <class Word>
uint64_t apply_to(uint8_t* place, Change change, Word first, Word second) {
  std::atomic_ref word(*reinterpret_cast<Word*>(place));
  switch (change) {
    case Change::Load: return word.load();
    case Change::Add: return word.fetch_add(first);
    case Change::Subtract: return word.fetch_sub(first);
    case Change::And: return word.fetch_and(first);
    case Change::Or: return word.fetch_or(first);
    case Change::Xor: return word.fetch_xor(first);
    case Change::Store:
    case Change::Exchange: return word.exchange(first);
    case Change::CompareExchange: return word.compare_exchange_strong(first, second), first;
  }
}

uint64_t apply(uint8_t* place, ElementKind kind, Change change, uint64_t first = 0, uint64_t second = 0) {
  switch (element_size(kind)) {
    case 1: return apply_to<uint8_t>(place, change, first, second);
    case 2: return apply_to<uint16_t>(place, change, first, second);
    case 4: return apply_to<uint32_t>(place, change, first, second);
    default: return apply_to<uint64_t>(place, change, first, second);
  }
}

Result<Value> access(Thread& thread, Arguments arguments, Change change) {
  TypedArray& array = *TRY(to_integer_array(thread, arguments[0], false));
  uint64_t index = TRY(to_element_index(thread, array, arguments[1]));
  Value first = change != Change::Load ? TRY(to_operand(thread, array, arguments[2])) : Value::integer(0);
  Value second = change == Change::CompareExchange ? TRY(to_operand(thread, array, arguments[3])) : Value::integer(0);
  TRY(array.require_in_bounds(thread));
  if (index >= array.length) return throw_bad_index(thread);
  uint64_t found = apply(array.place_of(index), array.element_kind, change, bits_of(first), bits_of(second));
  notice_growth(thread);
  return change == Change::Store ? first : load_element(thread, array.element_kind, reinterpret_cast<uint8_t*>(&found));
}

template <Change kChange>
Result<Value> accessor(Thread& thread, Arguments arguments) {
  return access(thread, arguments, kChange);
}

// Wakes now and then to poll, for Ctrl-C, a debugger or the termination of its worker.
Result<bool> sleep(Thread& thread, Sleeper& sleeper, double milliseconds) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kBetweenPolls(20);
  constexpr double kLongest = 1e12;  // The clock cannot count much further.
  std::chrono::duration<double, std::milli> limit(std::min(milliseconds, kLongest));
  Clock::time_point deadline = Clock::now() + std::chrono::ceil<Clock::duration>(limit);
  std::fflush(stdout);
  while (!sleeper.sleep_until(std::min(deadline, Clock::now() + kBetweenPolls)) && Clock::now() < deadline)
    TRY(poll(thread));
  return sleeper.get_up();
}

// #sec-dowait
template <bool kIsAsync>
Result<Value> wait(Thread& thread, Arguments arguments) {
  TypedArray& array = *TRY(to_integer_array(thread, arguments[0], true));
  if (!array.buffer->is_shared()) return throw_is_not(thread, arguments[0], "a shared typed array");
  uint8_t* place = array.place_of(TRY(to_element_index(thread, array, arguments[1])));
  uint64_t expected = bits_of(TRY(to_operand(thread, array, arguments[2])));
  if (array.element_kind == ElementKind::Int32) expected = static_cast<uint32_t>(expected);
  double milliseconds = TRY(to_number(thread, arguments[3]));
  milliseconds = std::isnan(milliseconds) ? INFINITY : std::max(milliseconds, 0.0);

  auto sleeper = std::make_shared<Sleeper>(hold_memory(*array.buffer));
  bool is_equal = false;
  bool sleeps = sleeper->lie_down_if(place, [&] {
    is_equal = apply(place, array.element_kind, Change::Load) == expected;
    return is_equal && milliseconds > 0;
  });
  Value outcome;
  if (kIsAsync && sleeps) {
    outcome = Promise::create(thread);
    Agent::of(thread).host.settle_when_woken(thread, *as<Promise>(outcome), sleeper, milliseconds);
  } else {
    bool is_woken = sleeps && TRY(sleep(thread, *sleeper, milliseconds));
    outcome = from_utf8(thread, is_woken ? "ok" : is_equal ? "timed-out" : "not-equal");
  }
  notice_growth(thread);
  if (!kIsAsync) return outcome;
  Object* result = Object::create(thread);
  define_value(thread, *result, "async", Value::boolean(sleeps), kPlain);
  define_value(thread, *result, "value", outcome, kPlain);
  return result;
}

Result<Value> notify(Thread& thread, Arguments arguments) {
  TypedArray& array = *TRY(to_integer_array(thread, arguments[0], true));
  uint64_t index = TRY(to_element_index(thread, array, arguments[1]));
  uint64_t most = TRY(to_clamped_index(thread, arguments[2], kMaxSafeInteger, kMaxSafeInteger));
  return index_value(array.buffer->is_shared() ? Sleeper::wake(array.place_of(index), most) : 0);
}

Result<Value> is_lock_free(Thread& thread, Arguments arguments) {
  return Value::boolean(is_one_of(TRY(to_integer_or_infinity(thread, arguments[0])), 1.0, 2.0, 4.0, 8.0));
}

// The call itself takes as long as the processor's own pause would.
Result<Value> pause(Thread& thread, Arguments arguments) {
  Value count = arguments[0];
  bool is_whole =
      count.is_number() && std::isfinite(count.to_float()) && std::trunc(count.to_float()) == count.to_float();
  if (!count.is_undefined() && !is_whole) return throw_is_not(thread, count, "an integer");
  return Value::undefined();
}

constexpr Native kFunctions[] = {
    {"Atomics.add", accessor<Change::Add>, 3},
    {"Atomics.and", accessor<Change::And>, 3},
    {"Atomics.compareExchange", accessor<Change::CompareExchange>, 4},
    {"Atomics.exchange", accessor<Change::Exchange>, 3},
    {"Atomics.isLockFree", is_lock_free, 1},
    {"Atomics.load", accessor<Change::Load>, 2},
    {"Atomics.notify", notify, 3},
    {"Atomics.or", accessor<Change::Or>, 3},
    {"Atomics.pause", pause},
    {"Atomics.store", accessor<Change::Store>, 3},
    {"Atomics.sub", accessor<Change::Subtract>, 3},
    {"Atomics.wait", wait<false>, 4},
    {"Atomics.waitAsync", wait<true>, 4},
    {"Atomics.xor", accessor<Change::Xor>, 3},
};

}  // namespace

void install_atomics(Thread& thread) {
  Object& atomics = *define_prototype(thread, Intrinsic::Atomics, Intrinsic::ObjectPrototype);
  define_natives(thread, atomics, kFunctions);
  define_to_string_tag(thread, atomics, "Atomics");
}

}  // namespace weft::js
