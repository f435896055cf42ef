#pragma once

namespace weft {

class Thread;

// Lets the host have the last word when a script ends the process.
class ExitObserver {
 public:
  [[nodiscard]] virtual int before_exit(Thread& thread, int status) = 0;  // Gives the status to end with.

 protected:
  ~ExitObserver() = default;
};

}  // namespace weft
