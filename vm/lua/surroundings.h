// The standard streams and the environment, as Lua sees them. They are the process's, unless the system thread has been
// given others, as a worker's is.
#pragma once

#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

namespace weft::lua {

class Surroundings {
 public:
  virtual std::optional<std::string> variable(const char* name) = 0;

  // Either `stdin`, or a stream that has no descriptor.
  virtual std::FILE* input() = 0;
  // For the latter. Waits briefly, and says whether it can now be read without blocking.
  virtual bool wait_for_input() = 0;

  // Whether what is meant for this file must go to `write` instead. That may become true at any time.
  virtual bool diverts(std::FILE* file) = 0;
  virtual void write(std::FILE* file, std::string_view text) = 0;

  // As `system`, `popen` and `pclose`, for a command that is to have these variables.
  virtual int run_command(const char* command) = 0;
  virtual std::FILE* open_pipe(const char* command, const char* mode) = 0;
  virtual int close_pipe(std::FILE* file) = 0;

 protected:
  ~Surroundings() = default;
};

inline constinit thread_local Surroundings* own_surroundings = nullptr;

std::optional<std::string> environment_variable(const char* name);
inline std::FILE* standard_input() { return own_surroundings ? own_surroundings->input() : stdin; }
inline bool is_diverted(std::FILE* file) { return own_surroundings && own_surroundings->diverts(file); }

int run_shell_command(const char* command);  // With none, it says whether there is a shell.
std::FILE* open_shell_pipe(const char* command, const char* mode);
int close_shell_pipe(std::FILE* file);

// False means that the system failed: see errno.
inline bool write_text(std::FILE* file, std::string_view text) {
  if (is_diverted(file)) {
    own_surroundings->write(file, text);
    return true;
  }
  return text.size() == 1 ? std::putc(text[0], file) != EOF
                          : std::fwrite(text.data(), 1, text.size(), file) == text.size();
}

}  // namespace weft::lua
