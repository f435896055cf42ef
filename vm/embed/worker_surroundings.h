#pragma once

#include <map>

#include "vm/lua/surroundings.h"
#include "vm/node/threads/worker.h"

namespace weft::embed {

// While it lives, Lua on this system thread has the worker's standard streams and environment.
class WorkerSurroundings final : public lua::Surroundings {
 public:
  explicit WorkerSurroundings(js::node::Worker& worker);
  WorkerSurroundings(const WorkerSurroundings&) = delete;
  ~WorkerSurroundings();

  std::optional<std::string> variable(const char* name) override;
  std::FILE* input() override { return input_; }
  bool wait_for_input() override;
  bool diverts(std::FILE* file) override;
  void write(std::FILE* file, std::string_view text) override;
  int run_command(const char* command) override;
  std::FILE* open_pipe(const char* command, const char* mode) override;
  int close_pipe(std::FILE* file) override;

 private:
  pid_t start_shell(const char* command, int input, int output);  // -1 for a failure: see errno.
  ssize_t read_input(char* buffer, size_t size);

  js::node::Worker& worker_;
  std::FILE* input_ = stdin;
  std::map<std::FILE*, pid_t> shells_;  // At the other end of each open pipe.
};

}  // namespace weft::embed
