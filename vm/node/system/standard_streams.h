// Descriptors 0, 1 and 2. JavaScript's writes to them are synchronous and unbuffered, so that none is lost or late.
#pragma once

#include <functional>
#include <string_view>

#include "vm/js/runtime/realm.h"

namespace weft::js::node {

// Writes what Lua has left in C's buffer, and then all of the text, waiting for room if it must. Gives 0 or an errno.
Result<int> write_fully(Thread& thread, int descriptor, std::string_view text);

// Opens /dev/null for each standard descriptor that is closed, so that no file takes its number. If `lets_uses_fail`
// says so, it is opened in the wrong direction, so that the program gets an error for each use.
void fill_closed_descriptors(const std::function<bool()>& lets_uses_fail);

// A script may close a standard descriptor later. While this object lives, the numbers 0 to 2 are all taken, so that no
// descriptor of the host's own gets one.
class StandardNumbersHeld {
 public:
  StandardNumbersHeld();
  StandardNumbersHeld(const StandardNumbersHeld&) = delete;
  ~StandardNumbersHeld();

 private:
  std::vector<int> held_;
};

void restore_terminal();  // If a script has made it raw. Safe in a signal's handler.

// To standard output or error, at once. A failure is reported through that stream of `process`.
void write_output(int descriptor, std::string_view text);

}  // namespace weft::js::node
