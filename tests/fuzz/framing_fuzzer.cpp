// The debugger's framing. The messages, and whether there is a fault, must not depend on how the bytes are split.
#include "debugger/protocol/framing.h"
#include "tests/fuzz/support.h"

namespace weft::fuzzing {
namespace {

std::pair<std::vector<std::string>, bool> read_in_pieces(std::string_view bytes, size_t piece) {
  debugger::Deframer deframer;
  std::vector<std::string> messages;
  for (size_t begin = 0; begin < bytes.size(); begin += piece) {
    deframer.feed(bytes.substr(begin, piece));
    while (std::optional<std::string> message = deframer.next()) messages.push_back(*message);
  }
  return {messages, deframer.fault().empty()};
}

}  // namespace

void fuzz(std::string_view input) {
  WEFT_CHECK(read_in_pieces(input, input.size()) == read_in_pieces(input, 1 + input.size() % 7));
  WEFT_CHECK(read_in_pieces(debugger::frame(input), 5).first == std::vector{std::string(input)});
}

}  // namespace weft::fuzzing
