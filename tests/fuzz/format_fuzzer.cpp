// The formats of string.format, string.pack and os.date, and Lua's numerals. The input is a line with the format, and
// data.
#include "tests/fuzz/support.h"

namespace weft::fuzzing {

void fuzz(std::string_view input) {
  constexpr std::string_view kCheck = R"lua(
    local format, data = ...
    local number = tonumber(data) or #data
    pcall(string.format, format, number, data, -1e308, math.mininteger)
    pcall(string.format, format, data, number, 0 / 0, {})
    pcall(os.date, format, number)
    assert(load(("return %q"):format(data))() == data and load(("return %q"):format(number))() == number)
    if format:find "%d%d%d%d%d%d" then return end -- Megabytes of padding would only slow the search.
    local has_size, size = pcall(string.packsize, format)
    local values = table.pack(pcall(string.unpack, format, data))
    local is_packed, packed = pcall(string.pack, format, table.unpack(values, 2, values.n - 1))
    assert(not (values[1] and is_packed) or #packed == values[values.n] - 1)
    assert(not (has_size and is_packed) or #packed == size)
  )lua";
  auto [format, data] = split(input);
  check_in_lua(kCheck, format, data);
}

}  // namespace weft::fuzzing
