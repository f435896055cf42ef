// Rejects the HTTP messages that Debian's http-parser accepts although two programs might disagree on where they end.
//
// That parser takes a bare LF for the end of a line, any byte for the LF after a CR, and any two bytes for the CRLF
// after a chunk's data. It joins folded lines, allows a space in a header's name, and skips all that follows a chunk's
// size. So a FramingGuard checks every byte outside a body before the script is told of that part of the message.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace weft::js::node {

// Why a message is rejected. The codes are Node's.
struct HttpFault {
  std::string_view code;
  std::string_view reason;
};

class FramingGuard {
 public:
  // What the next byte begins.
  enum class Part : uint8_t { StartLine, Name, Value, ChunkSize, ChunkExtension, ChunkEnd };

  void expect(Part part) {
    part_ = part;
    length_ = 0;
  }
  const HttpFault* check(std::string_view bytes);  // Null if they are sound.

 private:
  const HttpFault* check_within_line(uint8_t byte);
  void end_line();

  Part part_ = Part::StartLine;
  size_t length_ = 0;  // Of the part so far.
  bool follows_return_ = false;
};

bool equals_ignoring_case(std::string_view text, std::string_view lower_case);

}  // namespace weft::js::node
