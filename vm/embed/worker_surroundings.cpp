#include "vm/embed/worker_surroundings.h"

#include <fcntl.h>
#include <stdio_ext.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gc/base.h"
#include "vm/node/system/launch.h"

namespace weft::embed {
namespace {

int wait_for_exit(pid_t process) {
  int status = 0;
  while (waitpid(process, &status, 0) < 0)
    if (errno != EINTR) return -1;
  return status;
}

}  // namespace

WorkerSurroundings::WorkerSurroundings(js::node::Worker& worker) : worker_(worker) {
  lua::own_surroundings = this;
  if (!worker.is_piped[STDIN_FILENO]) return;
  cookie_io_functions_t functions{};
  functions.read = [](void* self, char* buffer, size_t size) {
    return static_cast<WorkerSurroundings*>(self)->read_input(buffer, size);
  };
  input_ = fopencookie(this, "r", functions);
  WEFT_CHECK(input_ != nullptr);
  // A read that held the stream's lock while it waited would block another thread's `fflush(nullptr)`.
  __fsetlocking(input_, FSETLOCKING_BYCALLER);
}

WorkerSurroundings::~WorkerSurroundings() {
  lua::own_surroundings = nullptr;
  if (input_ != stdin) std::fclose(input_);
}

std::optional<std::string> WorkerSurroundings::variable(const char* name) {
  return js::node::find_variable(worker_.variables.get(), name);
}

bool WorkerSurroundings::wait_for_input() {
  constexpr std::chrono::milliseconds kTimeBetweenPolls(50);
  return worker_.streams.wait_for_input(kTimeBetweenPolls);
}

ssize_t WorkerSurroundings::read_input(char* buffer, size_t size) {
  while (!wait_for_input()) {
    if (!worker_.is_stopping()) continue;
    errno = ECANCELED;
    return -1;
  }
  return static_cast<ssize_t>(worker_.streams.take_input(size).value_or("").copy(buffer, size));
}

bool WorkerSurroundings::diverts(std::FILE* file) {
  return (file == stdout && worker_.is_piped[STDOUT_FILENO]) || (file == stderr && worker_.is_piped[STDERR_FILENO]);
}

void WorkerSurroundings::write(std::FILE* file, std::string_view text) {
  worker_.send_output(file == stdout ? STDOUT_FILENO : STDERR_FILENO, text);
}

pid_t WorkerSurroundings::start_shell(const char* command, int input, int output) {
  js::node::Launched shell = js::node::launch({.candidates = {"/bin/sh"},
                                               .arguments = {"sh", "-c", command},
                                               .variables = js::node::list_entries(worker_.variables.get()),
                                               .directory = {},
                                               .descriptors = {input, output, STDERR_FILENO}});
  if (shell.descriptor >= 0) close(shell.descriptor);
  errno = shell.failure;
  return shell.failure == 0 ? shell.process : -1;
}

int WorkerSurroundings::run_command(const char* command) {
  pid_t shell = start_shell(command, STDIN_FILENO, STDOUT_FILENO);
  return shell < 0 ? -1 : wait_for_exit(shell);
}

std::FILE* WorkerSurroundings::open_pipe(const char* command, const char* mode) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) < 0) return nullptr;
  bool reads = mode[0] == 'r';
  int own_end = ends[reads ? 0 : 1], other_end = ends[reads ? 1 : 0];
  std::FILE* file = fdopen(own_end, mode);
  pid_t shell = file ? start_shell(command, reads ? STDIN_FILENO : other_end, reads ? other_end : STDOUT_FILENO) : -1;
  close(other_end);
  if (shell < 0) {
    file ? std::fclose(file) : close(own_end);
    return nullptr;
  }
  shells_[file] = shell;
  return file;
}

int WorkerSurroundings::close_pipe(std::FILE* file) {
  pid_t shell = shells_.extract(file).mapped();
  std::fclose(file);
  return wait_for_exit(shell);
}

}  // namespace weft::embed
