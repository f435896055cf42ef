// math.random and math.randomseed. A seed gives the same numbers as in lua5.4.
#include <array>
#include <bit>
#include <ctime>

#include "vm/lua/library/parts.h"
#include "vm/lua/library/support.h"

namespace weft::lua {
namespace {

// Blackman and Vigna's xoshiro256**.
class Generator {
 public:
  Generator(uint64_t seed, uint64_t second_seed) : state_{seed, 0xff, second_seed, 0} {
    for (int i = 0; i < 16; i++) next();
  }

  uint64_t next() {
    auto [a, b, c, d] = state_;
    state_ = {a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 17), std::rotl(b ^ d, 45)};
    return std::rotl(b * 5, 7) * 9;
  }

  // Uniform in [0, limit]: it draws again while the bits that `limit` needs exceed it.
  uint64_t reduce(uint64_t bits, uint64_t limit) {
    uint64_t mask = limit == 0 ? 0 : UINT64_MAX >> std::countl_zero(limit);
    while ((bits & mask) > limit) bits = next();
    return bits & mask;
  }

 private:
  std::array<uint64_t, 4> state_;
};

std::array<int64_t, 2> unpredictable_seeds(const Thread& thread) {
  if (uint64_t seed = thread.runtime->options.random_seed) return {static_cast<int64_t>(seed), 0};
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return {now.tv_sec, now.tv_nsec ^ std::bit_cast<int64_t>(&thread)};
}

Returned math_random(Thread& thread, Arguments arguments) {
  auto& generator = upvalue_data<Generator>(arguments, 0);
  uint64_t bits = generator.next();
  if (arguments.size() == 0) return Value::floating(static_cast<double>(bits >> 11) * 0x1p-53);
  if (arguments.size() > 2) return raise_error(thread, "wrong number of arguments");
  size_t last = arguments.size() - 1;
  int64_t low = last == 0 ? 1 : TRY(check_integer(thread, arguments, 0));
  int64_t high = TRY(check_integer(thread, arguments, last));
  if (last == 0 && high == 0) return Value(Tag::Integer, bits);
  if (low > high) return raise_argument_error(thread, 0, "interval is empty");
  auto start = static_cast<uint64_t>(low);
  return Value(Tag::Integer, start + generator.reduce(bits, static_cast<uint64_t>(high) - start));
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
  upvalue_data<Generator>(arguments, 0) = Generator(seeds[0], seeds[1]);
  return arguments.results(Value::integer(seeds[0]), Value::integer(seeds[1]));
}

constexpr Builtin kFunctions[] = {{"math.random", math_random}, {"math.randomseed", math_randomseed}};

}  // namespace

void add_math_random(Thread& thread, Object& math) {
  auto [seed, second_seed] = unpredictable_seeds(thread);
  register_builtins(thread, math, kFunctions, {new_userdata(thread, Generator(seed, second_seed))});
}

}  // namespace weft::lua
