// math.random and math.randomseed. A seed gives the same numbers as in lua5.4.
#include <array>
#include <bit>
#include <ctime>

#include "vm/lua/library/intrinsic_ids.h"
#include "vm/lua/library/parts.h"
#include "vm/lua/library/random_generator.h"
#include "vm/lua/library/support.h"

namespace weft::lua {
namespace {

std::array<int64_t, 2> unpredictable_seeds(const Thread& thread) {
  if (uint64_t seed = thread.runtime->options.random_seed) return {static_cast<int64_t>(seed), 0};
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return {now.tv_sec, now.tv_nsec ^ std::bit_cast<int64_t>(&thread)};
}

Returned math_random(Thread& thread, Arguments arguments) {
  auto& generator = upvalue_data<RandomGenerator>(arguments, 0);
  if (arguments.size() == 0) return Value::floating(generator.next_float());
  uint64_t bits = generator.next();  // Even a call that fails uses up a number.
  if (arguments.size() > 2) return raise_error(thread, "wrong number of arguments");
  size_t last = arguments.size() - 1;
  int64_t low = last == 0 ? 1 : TRY(check_integer(thread, arguments, 0));
  int64_t high = TRY(check_integer(thread, arguments, last));
  if (last == 0 && high == 0) return Value(Tag::Integer, bits);
  if (low > high) return raise_argument_error(thread, 0, "interval is empty");
  return Value::integer(generator.reduce(bits, low, high));
}

Result<int64_t> check_seed(Thread& thread, Arguments arguments) {
  if (arguments[0].is_integer()) return arguments[0].as_integer();
  double number = TRY(check_float(thread, arguments, 0));
  return number >= -0x1p63 && number < 0x1p63 ? static_cast<int64_t>(number) : std::bit_cast<int64_t>(number);
}

Returned math_randomseed(Thread& thread, Arguments arguments) {
  std::array<int64_t, 2> seeds{};
  if (arguments.size() == 0) {
    seeds = unpredictable_seeds(thread);
  } else {
    seeds = {TRY(check_seed(thread, arguments)), TRY(optional_integer(thread, arguments, 1, 0))};
  }
  upvalue_data<RandomGenerator>(arguments, 0) = RandomGenerator(seeds[0], seeds[1]);
  return arguments.results(Value::integer(seeds[0]), Value::integer(seeds[1]));
}

constexpr Builtin kFunctions[] = {showing_captures({"math.random", math_random, intrinsic_id::kMathRandom}),
                                  showing_captures({"math.randomseed", math_randomseed})};

}  // namespace

void add_math_random(Thread& thread, Object& math) {
  auto [seed, second_seed] = unpredictable_seeds(thread);
  register_builtins(thread, math, kFunctions, {new_userdata(thread, RandomGenerator(seed, second_seed))});
}

}  // namespace weft::lua
