#pragma once

namespace weft {

class Thread;

// Lets the host have the last word when a script ends the process.
class ExitObserver {
 public:
  virtual void before_exit(Thread& thread, int status) = 0;

 protected:
  ~ExitObserver() = default;
};

}  // namespace weft
