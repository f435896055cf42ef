#include "vm/js/runtime/sleeper.h"

#include <mutex>
#include <unordered_map>

namespace weft::js {
namespace {

struct Sleepers {
  static Sleepers& get() {
    [[clang::no_destroy]] static Sleepers sleepers;
    return sleepers;
  }

  std::mutex mutex;
  std::unordered_map<const void*, std::list<Sleeper*>> by_place;
};

}  // namespace

uint64_t Sleeper::wake(const void* place, uint64_t most) {
  Sleepers& all = Sleepers::get();
  std::lock_guard lock(all.mutex);
  auto found = all.by_place.find(place);
  if (found == all.by_place.end()) return 0;
  uint64_t count = 0;
  for (std::list<Sleeper*>& list = found->second; count < most && !list.empty(); count++, list.pop_front()) {
    Sleeper& sleeper = *list.front();
    sleeper.entry_.reset();
    sleeper.is_woken_ = true;
    sleeper.action_ ? sleeper.action_() : sleeper.woken_.notify_one();
  }
  if (found->second.empty()) all.by_place.erase(found);
  return count;
}

bool Sleeper::lie_down_if(const void* place, const std::function<bool()>& test) {
  Sleepers& all = Sleepers::get();
  std::lock_guard lock(all.mutex);
  if (!test()) return false;
  std::list<Sleeper*>& list = all.by_place[place_ = place];
  entry_ = list.insert(list.end(), this);
  return true;
}

bool Sleeper::sleep_until(std::chrono::steady_clock::time_point deadline) {
  std::unique_lock lock(Sleepers::get().mutex);
  return woken_.wait_until(lock, deadline, [this] { return is_woken_; });
}

void Sleeper::on_waking(std::function<void()> action) {
  std::lock_guard lock(Sleepers::get().mutex);
  action_ = std::move(action);
  if (is_woken_) action_();
}

bool Sleeper::get_up() {
  Sleepers& all = Sleepers::get();
  std::lock_guard lock(all.mutex);
  if (entry_) {
    auto found = all.by_place.find(place_);
    found->second.erase(*entry_);
    if (found->second.empty()) all.by_place.erase(found);
    entry_.reset();
  }
  return is_woken_;
}

}  // namespace weft::js
