#include "cli/standard_input.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "vm/stack/call.h"

namespace weft::cli {

bool has_buffered_input() { return stdin->_IO_read_ptr < stdin->_IO_read_end || std::feof(stdin) != 0; }

void wait_for_input(Thread& thread, int other_descriptor) {
  if (has_buffered_input()) return;
  pollfd sources[] = {{STDIN_FILENO, POLLIN, 0}, {other_descriptor, POLLIN, 0}};
  do {
    // Entering a built-in polls. No script is running, so an error has nothing to end.
    Catcher catcher(thread);
    if (call_native(thread, [](Thread&) {}).threw()) catcher.recover();
  } while (poll(sources, std::size(sources), -1) < 0 && errno == EINTR);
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
