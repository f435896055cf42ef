// A watchpoint stands for a fact that caches and compiled code assume and never test.
#pragma once

#include <memory>
#include <vector>

namespace weft {

class Dependent {
 public:
  virtual ~Dependent() = default;
  // May be called inside a collection, so it must not touch a cell, nor run or walk a script.
  virtual void invalidate() = 0;
};

using DependentRef = std::shared_ptr<Dependent>;

class Watchpoint {
 public:
  void add(const DependentRef& dependent);  // Holds it weakly, and once.
  void fire();                              // Invalidates and forgets every dependent.
  bool has_dependents() const { return !dependents_.empty(); }

 private:
  void compact();

  std::vector<std::weak_ptr<Dependent>> dependents_;
};

}  // namespace weft
