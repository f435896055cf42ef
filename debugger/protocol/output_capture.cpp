#include "debugger/protocol/output_capture.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "debugger/protocol/json.h"
#include "gc/base.h"
#include "vm/stack/background.h"

namespace weft::debugger {
namespace {

size_t length_of_whole_characters(std::string_view text) {
  for (size_t back = 1; back <= std::min<size_t>(text.size(), 3); back++) {
    size_t length = std::countl_one(static_cast<uint8_t>(text[text.size() - back]));
    if (length != 1) return length > back ? text.size() - back : text.size();
  }
  return text.size();
}

}  // namespace

OutputCapture::OutputCapture(std::shared_ptr<Connection> connection) : connection_(std::move(connection)) {
  for (int target = STDOUT_FILENO; Stream & stream : streams_) {
    int ends[2];
    WEFT_CHECK(pipe2(ends, O_CLOEXEC) == 0);
    fcntl(stream.descriptor = ends[0], F_SETFL, O_NONBLOCK);
    dup2(ends[1], target++);  // The first copy stays open, so the pipe never ends.
  }
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  start_in_background([this] {
    pollfd pipes[] = {{streams_[0].descriptor, POLLIN, 0}, {streams_[1].descriptor, POLLIN, 0}};
    while (poll(pipes, std::size(pipes), -1) > 0) forward();
  }).detach();
}

// One read empties a pipe.
void OutputCapture::forward() {
  std::lock_guard lock(forwarding_);
  for (Stream& stream : streams_) {
    char bytes[1 << 16];
    ssize_t count = read(stream.descriptor, bytes, sizeof bytes);
    if (count <= 0) continue;
    stream.unsent.append(bytes, count);
    size_t length = length_of_whole_characters(stream.unsent);
    if (length > 0)
      connection_->send_event("output", {{"category", stream.category}, {"output", stream.unsent.substr(0, length)}});
    stream.unsent.erase(0, length);
  }
}

void OutputCapture::flush() {
  std::fflush(stdout);
  forward();
}

}  // namespace weft::debugger
