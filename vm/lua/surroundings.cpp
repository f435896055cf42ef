#include "vm/lua/surroundings.h"

#include <cstdlib>

namespace weft::lua {

std::optional<std::string> environment_variable(const char* name) {
  if (own_surroundings) return own_surroundings->variable(name);
  const char* text = std::getenv(name);
  return text ? std::optional<std::string>(text) : std::nullopt;
}

int run_shell_command(const char* command) {
  return own_surroundings && command ? own_surroundings->run_command(command) : std::system(command);
}

std::FILE* open_shell_pipe(const char* command, const char* mode) {
  return own_surroundings ? own_surroundings->open_pipe(command, mode) : popen(command, mode);
}

int close_shell_pipe(std::FILE* file) { return own_surroundings ? own_surroundings->close_pipe(file) : pclose(file); }

}  // namespace weft::lua
