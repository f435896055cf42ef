#include "vm/node/system/launch.h"
#include "vm/support/grants.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>

// The same as `clone`, which the thread sanitizer would take for a fork.
extern "C" decltype(clone) __clone;

namespace weft::js::node {
namespace {

constexpr size_t kStackSize = 64 << 10;

// The child may share the parent's memory, so it allocates nothing: all that it needs is ready here.
struct Plan {
  Command& command;
  std::vector<char*> arguments;  // With a spare place in front.
  std::vector<char*> variables;
  int* failure;
};

std::vector<char*> pointers_to(std::vector<std::string>& words, size_t spare_count) {
  std::vector<char*> pointers(spare_count + words.size() + 1);
  for (size_t index = 0; index < words.size(); index++) pointers[spare_count + index] = words[index].data();
  return pointers;
}

// Inherited descriptors are not passed on, so that a daemon does not keep somebody's pipe open. As in Node, the search
// ends at the first gap above 15, so a shell's `<(command)`, which is /dev/fd/63, still reaches a child.
void withhold_descriptors() {
  constexpr int kLastToTry = 15;
  int descriptor = STDERR_FILENO + 1;
  while (fcntl(descriptor, F_SETFD, FD_CLOEXEC) == 0 || descriptor <= kLastToTry) descriptor++;
}

// Each descriptor is first copied to a number above all the targets, so that none is overwritten before its turn.
bool pass_descriptors(std::vector<int>& descriptors) {
  auto count = static_cast<int>(descriptors.size());
  for (int target = 0; target < count; target++) {
    int& source = descriptors[target];
    if (source < 0 && target > STDERR_FILENO) continue;
    if (source < 0) source = open("/dev/null", (target == STDIN_FILENO ? O_RDONLY : O_RDWR) | O_CLOEXEC);
    if (source < 0 || (source = fcntl(source, F_DUPFD_CLOEXEC, count)) < 0) return false;
  }
  for (int target = 0; target < count; target++) {
    if (descriptors[target] < 0) continue;
    if (dup2(descriptors[target], target) < 0) return false;
    // Most programs cannot cope with a standard stream that does not block.
    if (target <= STDERR_FILENO) fcntl(target, F_SETFL, fcntl(target, F_GETFL) & ~O_NONBLOCK);
  }
  return true;
}

// The C library's own functions would try to change the parent's other threads too.
bool change_identity(const Command& command) {
  if (command.user < 0 && command.group < 0) return true;
  syscall(SYS_setgroups, 0, nullptr);  // Only the superuser may, or has any reason to.
  return (command.group < 0 || syscall(SYS_setgid, command.group) == 0) &&
         (command.user < 0 || syscall(SYS_setuid, command.user) == 0);
}

void reset_signals() {
  struct sigaction action{};
  action.sa_handler = SIG_DFL;
  for (int signal = 1; signal < NSIG; signal++) sigaction(signal, &action, nullptr);
  sigprocmask(SIG_SETMASK, &action.sa_mask, nullptr);
}

// By the rules of `execvp`. It returns only with an errno.
int execute(Plan& plan) {
  int failure = ENOENT;
  for (std::string& path : plan.command.candidates) {
    execve(path.c_str(), &plan.arguments[1], plan.variables.data());
    if (errno == ENOEXEC) {
      plan.arguments[0] = const_cast<char*>("/bin/sh");
      plan.arguments[1] = path.data();
      execve(plan.arguments[0], plan.arguments.data(), plan.variables.data());
      return errno;
    }
    if (plan.command.candidates.size() == 1 || (errno != ENOENT && errno != ENOTDIR && errno != EACCES)) return errno;
    if (errno == EACCES) failure = EACCES;
  }
  return failure;
}

int become_child(void* argument) {
  Plan& plan = *static_cast<Plan*>(argument);
  Command& command = plan.command;
  if (command.is_detached) setsid();
  withhold_descriptors();
  bool is_ready = pass_descriptors(command.descriptors) &&
                  (command.directory.empty() || chdir(command.directory.c_str()) == 0) && change_identity(command);
  if (is_ready) reset_signals();
  *plan.failure = is_ready ? execute(plan) : errno;
  _exit(EXIT_FAILURE);
}

// While SIGCHLD is ignored, the system throws a child's status away.
void keep_statuses() {
  struct sigaction action{};
  if (sigaction(SIGCHLD, nullptr, &action) == 0 && action.sa_handler == SIG_IGN) std::signal(SIGCHLD, SIG_DFL);
}

}  // namespace

Launched launch(Command command) {
  if (command.arguments.empty()) command.arguments.emplace_back();
  // The child's stack, with its errno at the far end.
  void* shared = mmap(nullptr, kStackSize, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return {.failure = errno};
  Plan plan{command, pointers_to(command.arguments, 1), pointers_to(command.variables, 0), static_cast<int*>(shared)};
  if (!is_guest()) keep_statuses();
  std::fflush(stdout);

  // A child that becomes another user must not share our memory.
  int sharing = command.user < 0 && command.group < 0 ? CLONE_VM : 0;
  Launched child;
  sigset_t all, previous;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &previous);
  child.process = __clone(become_child, static_cast<char*>(shared) + kStackSize,
                          sharing | CLONE_VFORK | CLONE_PIDFD | SIGCHLD, &plan, &child.descriptor);
  child.failure = child.process < 0 ? errno : *plan.failure;
  if (child.process > 0 && child.failure != 0) {
    waitpid(child.process, nullptr, 0);
    close(child.descriptor);
  }
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  munmap(shared, kStackSize);
  return child;
}

}  // namespace weft::js::node
