// Bounds the compiler's recursion by the machine stack that it has used, well within a fiber's slack.
#pragma once

#include <cstdint>

namespace weft::js::compiler {

class StackBudget {
 public:
  bool is_spent() const { return start_ - here() > kBytes; }

 private:
  static constexpr intptr_t kBytes = intptr_t{3} << 20;

  static intptr_t here() { return reinterpret_cast<intptr_t>(__builtin_frame_address(0)); }

  intptr_t start_ = here();
};

}  // namespace weft::js::compiler
