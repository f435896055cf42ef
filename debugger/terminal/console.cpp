#include "debugger/terminal/console.h"

#include <fmt/core.h>
#include <sys/eventfd.h>

#include <csignal>
#include <cstdio>
#include <string>

#include "vm/stack/foreign_wait.h"

namespace weft::debugger {
namespace {

int interrupts = -1;  // A signal's handler has no other way to find it.

}  // namespace

void catch_interrupts() {
  if (interrupts < 0) interrupts = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  action.sa_sigaction = [](int, siginfo_t*, void* context) {
    eventfd_write(interrupts, 1);
    if (thread_in_foreign_wait(context) != nullptr) resume_wait(context);
  };
  sigaction(SIGINT, &action, nullptr);
}

void release_interrupts() { std::signal(SIGINT, SIG_DFL); }

int interrupt_descriptor() { return interrupts; }

bool take_interrupt() {
  eventfd_t count = 0;
  return eventfd_read(interrupts, &count) == 0;
}

void say(std::string_view text) {
  std::string shown;
  for (size_t i = 0; i < text.size(); i++) {
    auto byte = static_cast<uint8_t>(text[i]);
    bool is_wide_control = byte == 0xc2 && i + 1 < text.size() && static_cast<uint8_t>(text[i + 1]) < 0xa0;
    if (is_wide_control) byte = static_cast<uint8_t>(text[++i]);
    bool is_control = is_wide_control || byte == 0x7f || (byte < ' ' && byte != '\n' && byte != '\t');
    shown += is_control ? fmt::format("\\x{:02x}", byte) : std::string(1, text[i]);
  }
  std::fwrite(shown.data(), 1, shown.size(), stdout);
  std::fflush(stdout);
}

}  // namespace weft::debugger
