#include "vm/node/system/standard_streams.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>
#include <uv.h>

#include <csignal>
#include <cstdio>

#include "vm/node/granted_natives.h"
#include "vm/node/host.h"
#include "vm/node/system/system.h"

namespace weft::js::node {
namespace {

struct {
  int descriptor = -1;  // A copy, since a script may close its own.
  pid_t owner = 0;      // A forked child leaves the terminal alone.
  termios mode{};
} original_terminal;

// The caller may be the REPL, with no frame of its own. Entering a built-in polls.
Result<void> poll_from_anywhere(Thread& thread) {
  if (call_native(thread, [](Thread&) {}).threw()) return Thrown{};
  return {};
}

std::vector<int> closed_descriptors() {
  pollfd standard[] = {{STDIN_FILENO, 0, 0}, {STDOUT_FILENO, 0, 0}, {STDERR_FILENO, 0, 0}};
  ::poll(standard, std::size(standard), 0);
  std::vector<int> closed;
  for (const pollfd& entry : standard)
    if ((entry.revents & POLLNVAL) != 0) closed.push_back(entry.fd);
  return closed;
}

int set_raw_mode(int terminal, bool is_raw) {
  termios mode{};
  if (tcgetattr(terminal, &mode) < 0) return -1;
  if (original_terminal.descriptor < 0) {
    if (!is_raw) return 0;
    original_terminal = {fcntl(terminal, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), getpid(), mode};
  }
  mode = original_terminal.mode;
  if (is_raw) {
    mode.c_iflag &= ~(BRKINT | ICRNL | INPCK | ISTRIP | IXON);
    mode.c_lflag &= ~(ECHO | ICANON | IEXTEN | ISIG);
    mode.c_cc[VMIN] = 1;
    mode.c_cc[VTIME] = 0;
  }
  if (tcsetattr(terminal, TCSADRAIN, &mode) < 0) return -1;
  if (!is_raw) close(std::exchange(original_terminal.descriptor, -1));
  return 0;
}

Value window_size(Thread& thread, int terminal) {
  winsize size{};
  return ioctl(terminal, TIOCGWINSZ, &size) < 0 ? last_failure() : array_of(thread, size.ws_col, size.ws_row);
}

std::string_view kind_of_descriptor(int descriptor) {
  switch (uv_guess_handle(descriptor)) {
    case UV_TTY: return "tty";
    case UV_FILE: return "file";
    case UV_NAMED_PIPE:
    case UV_TCP: return "pipe";
    default: return "unknown";
  }
}

// The data is a string or a typed array.
Result<Value> write_data(Thread& thread, int descriptor, Value data) {
  if (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO)
    TRY(require_grant(thread, "Writing to a descriptor", kGrantFiles));
  std::string text;
  Bytes bytes;
  if (data.is_string()) {
    from_script(thread, data, text);
  } else if (!from_script(thread, data, bytes)) {
    return throw_is_not(thread, data, "a string or a typed array");
  }
  std::string_view view =
      data.is_string() ? text : std::string_view(reinterpret_cast<char*>(bytes.data()), bytes.size());
  return Value::integer(-TRY(write_fully(thread, descriptor, view)));
}

constexpr Native kFunctions[] = {
    {"descriptorKind", bound<kind_of_descriptor>},
    {"setTerminalRaw", bound<set_raw_mode>},
    {"terminalSize", bound<window_size>},
    {"writeFully", bound<write_data>},
};

}  // namespace

Result<int> write_fully(Thread& thread, int descriptor, std::string_view text) {
  std::fflush(stdout);
  std::string copy;
  while (!text.empty()) {
    ssize_t count = write(descriptor, text.data(), text.size());
    if (count < 0 && errno != EINTR && errno != EAGAIN) return errno;
    text.remove_prefix(std::max<ssize_t>(count, 0));
    if (text.empty()) break;
    pollfd room{descriptor, POLLOUT, 0};
    if (count < 0 && errno == EAGAIN) ::poll(&room, 1, -1);
    if (!thread.is_poll_due()) continue;
    if (copy.empty()) text = copy = text;  // A finalizer or the debugger may run a script, which could detach a buffer.
    TRY(poll_from_anywhere(thread));
  }
  return 0;
}

void write_output(int descriptor, std::string_view text) {
  Thread& thread = *running_thread;
  attempt(thread, [&]() -> Result<Value> {
    int failure = TRY(write_fully(thread, descriptor, text));
    if (failure == 0 || !thread.runtime->has(js::kLanguage)) return Value::undefined();
    return call_script(thread, "internal/stdio", "reportConsoleFailure",
                       {Value::integer(descriptor), Value::integer(-failure)});
  });
}

void fill_closed_descriptors(const std::function<bool()>& lets_uses_fail) {
  for (int descriptor : closed_descriptors()) {
    int wrong_way = descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY;
    open("/dev/null", lets_uses_fail() ? wrong_way : O_RDWR);
  }
}

StandardNumbersHeld::StandardNumbersHeld() : held_(closed_descriptors()) {
  for (int& descriptor : held_) descriptor = open("/dev/null", O_RDONLY | O_CLOEXEC);
}

StandardNumbersHeld::~StandardNumbersHeld() {
  for (int descriptor : held_) close(descriptor);
}

// In the background, the change would stop the process unless SIGTTOU were held back.
void restore_terminal() {
  if (original_terminal.descriptor < 0 || original_terminal.owner != getpid()) return;
  sigset_t stopping, previous;
  sigemptyset(&stopping);
  sigaddset(&stopping, SIGTTOU);
  pthread_sigmask(SIG_BLOCK, &stopping, &previous);
  tcsetattr(original_terminal.descriptor, TCSANOW, &original_terminal.mode);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}

std::span<const Native> terminal_functions() { return kFunctions; }

}  // namespace weft::js::node
