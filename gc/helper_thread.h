// One thread for the whole process, which does the collector's chores while the programs run. It starts when needed.
#pragma once

#include <atomic>

namespace weft::gc {

class Chore {
 public:
  // Returns when it is done, or soon after the flag is set.
  virtual void run(const std::atomic<bool>& must_stop) = 0;

 protected:
  ~Chore() = default;
};

namespace helper_thread {

bool is_worth_having();  // Whether the calling thread may use more than one core.
void begin(Chore& chore);
// When this returns, the thread has let go of the chore, which may be unfinished or not even started.
void end(Chore& chore);

}  // namespace helper_thread
}  // namespace weft::gc
