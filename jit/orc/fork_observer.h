// A C module may fork and go on running script in both processes, so what the compilers keep must come apart.
#pragma once

namespace weft::jit {

class ForkObserver {
 public:
  ForkObserver(const ForkObserver&) = delete;
  ForkObserver& operator=(const ForkObserver&) = delete;

  virtual void before_fork() = 0;
  virtual void after_fork(bool is_child) = 0;

 protected:
  ForkObserver();
  ~ForkObserver();
};

}  // namespace weft::jit
