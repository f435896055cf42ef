#include "vm/lua/library/sequence.h"

#include "vm/lua/numbers.h"

namespace weft::lua {

bool Sequence::can_act_as_table(Thread& thread, Value value, unsigned needs) {
  auto serves = [&](Need need, Metamethod which) {
    return !(needs & need) || !metamethod(thread, value, which).is_nil();
  };
  return serves(kRead, Metamethod::Index) && serves(kWrite, Metamethod::NewIndex) &&
         serves(kLength, Metamethod::Length);
}

Result<int64_t> Sequence::integer_length(Thread& thread, Value value) {
  if (std::optional<int64_t> count = to_integer(TRY(lua::length(thread, value)))) return *count;
  return raise_error(thread, "object length is not an integer");
}

}  // namespace weft::lua
