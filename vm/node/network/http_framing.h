// What Debian's HTTP parser lets through, although two programs might disagree on where such a message ends.
//
// It takes a bare LF for the end of a line, and any byte for the LF after a CR. It takes any two bytes for those after a
// chunk's data. It joins folded lines, allows a space in a header's name, and skips all that follows a chunk's size.
// So every byte that is not of a body is shown to a FramingGuard, before the script hears of what it belongs to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace weft::js::node {

// With the codes that Node has.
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
