#include "cli/standard_input.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "vm/stack/call.h"

namespace weft::cli {

void wait_for_input(Thread& thread) {
  if (stdin->_IO_read_ptr < stdin->_IO_read_end || std::feof(stdin) != 0) return;
  pollfd input{STDIN_FILENO, POLLIN, 0};
  do {
    // Entering a built-in polls. No script is running, so an error has nothing to end.
    Catcher catcher(thread);
    if (call_native(thread, [](Thread&) {}).threw()) catcher.recover();
  } while (poll(&input, 1, -1) < 0 && errno == EINTR);
}

std::optional<std::string> read_input(Thread& thread, int delimiter) {
  for (std::string text;;) {
    wait_for_input(thread);
    int byte = std::getchar();
    if (byte == EOF && text.empty()) return std::nullopt;
    if (byte == EOF || byte == delimiter) return text;
    text += static_cast<char>(byte);
  }
}

}  // namespace weft::cli
