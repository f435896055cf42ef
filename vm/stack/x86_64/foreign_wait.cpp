#include "vm/stack/foreign_wait.h"

#include <sys/syscall.h>
#include <ucontext.h>

#include <cerrno>
#include <cstring>

#include "vm/stack/walker.h"
#include "vm/support/one_of.h"

namespace weft {
namespace {

constexpr uint8_t kSyscall[] = {0x0f, 0x05}, kMoveToEax = 0xb8;
constexpr greg_t kUnknownCall = -1;

greg_t* registers_in(void* context) { return static_cast<ucontext_t*>(context)->uc_mcontext.gregs; }
const uint8_t* next_instruction(const greg_t* registers) { return std::bit_cast<const uint8_t*>(registers[REG_RIP]); }

// `syscall` leaves the address that follows it in RCX.
bool has_just_failed(const greg_t* registers) {
  return registers[REG_RAX] == -EINTR && registers[REG_RCX] == registers[REG_RIP];
}

// The kernel steps back to a call that it will restart by itself. The C library makes others while it holds a lock.
bool will_be_restarted(const greg_t* registers) {
  return registers[REG_RCX] == registers[REG_RIP] + greg_t{sizeof kSyscall} &&
         std::memcmp(next_instruction(registers), kSyscall, sizeof kSyscall) == 0 &&
         is_one_of(registers[REG_RAX], SYS_read, SYS_readv, SYS_recvfrom, SYS_recvmsg, SYS_recvmmsg, SYS_sendto,
                   SYS_sendmsg, SYS_accept, SYS_accept4, SYS_connect, SYS_wait4, SYS_waitid, SYS_flock, SYS_fcntl);
}

// The result has replaced the call's number, but the C library loads that just before.
greg_t number_of_failed_call(const greg_t* registers) {
  int32_t number = 0;
  const uint8_t* load = next_instruction(registers) - sizeof kSyscall - sizeof number - 1;
  std::memcpy(&number, load + 1, sizeof number);
  return *load == kMoveToEax ? number : kUnknownCall;
}

}  // namespace

// A wait for a lock may be weft's own, in the middle of a call of the C API.
bool is_in_wait(void* signal_context) {
  const greg_t* registers = registers_in(signal_context);
  return has_just_failed(registers) ? !is_one_of(number_of_failed_call(registers), SYS_futex, kUnknownCall)
                                    : will_be_restarted(registers);
}

Thread* thread_in_foreign_wait(void* signal_context) {
  Thread* thread = running_thread;
  bool is_foreign = is_in_wait(signal_context) && thread != nullptr && thread->is_in_builtin() &&
                    StackWalker(*thread).frame().kind() == FrameKind::Foreign;
  return is_foreign ? thread : nullptr;
}

// An `epoll_wait` with a timeout is not restarted, since the timeout would start anew. Its callers expect EINTR anyway:
// merely stopping the process causes that.
void resume_wait(void* signal_context) {
  greg_t* registers = registers_in(signal_context);
  if (!has_just_failed(registers)) return;
  greg_t number = number_of_failed_call(registers);
  if (is_one_of(number, SYS_epoll_wait, SYS_epoll_pwait) && static_cast<int>(registers[REG_R10]) >= 0) return;
  registers[REG_RAX] = number;
  registers[REG_RIP] -= sizeof kSyscall;
}

}  // namespace weft
