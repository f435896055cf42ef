#include "vm/stack/faults.h"

#include <sys/mman.h>

#include <csignal>
#include <map>
#include <mutex>

#include "vm/stack/fork_observer.h"
#include "vm/stack/runtime.h"
#include "vm/stack/safepoint.h"
#include "vm/stack/x86_64/interrupted.h"

namespace weft {
namespace {

struct Regions {
  static Regions& get() {
    [[clang::no_destroy]] static Regions regions;
    return regions;
  }

  bool hold(const void* address) {
    std::lock_guard lock(mutex);
    auto first = starts_by_end.upper_bound(address);
    return first != starts_by_end.end() && first->second <= address;
  }

  ForkSafeMutex mutex;
  std::map<const void*, const void*> starts_by_end;
  struct sigaction earlier{};
};

// No code that holds the lock touches a region, and compiled code holds no lock, so this handler may safely take it.
void handle_fault(int signal, siginfo_t* information, void* context) {
  Regions& regions = Regions::get();
  bool is_from_processor = information->si_code > 0;
  Jit* jit = is_from_processor && running_thread != nullptr ? running_thread->runtime->jit.get() : nullptr;
  if (jit != nullptr && jit->describe_fault(machine::Interrupted::from(context).address) &&
      regions.hold(information->si_addr))
    return machine::Interrupted::divert(context, weft_fault_stub);
  // An instruction faults again when this returns. A signal that was sent must be sent again.
  sigaction(signal, &regions.earlier, nullptr);
  if (!is_from_processor) raise(signal);
}

void install_handler() {
  struct sigaction action{};
  action.sa_sigaction = handle_fault;
  action.sa_flags = SA_SIGINFO;
  sigfillset(&action.sa_mask);
  WEFT_CHECK(sigaction(SIGSEGV, &action, &Regions::get().earlier) == 0);
}

}  // namespace

GuardedRegion::GuardedRegion(size_t size, bool catches_faults) : size_(size), catches_faults_(catches_faults) {
  void* start = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return;
  begin_ = static_cast<uint8_t*>(start);
  if (!catches_faults) return;
  static std::once_flag installed;
  std::call_once(installed, install_handler);
  std::lock_guard lock(Regions::get().mutex);
  Regions::get().starts_by_end[begin_ + size] = begin_;
}

GuardedRegion::~GuardedRegion() {
  if (begin_ == nullptr) return;
  if (catches_faults_) {
    std::lock_guard lock(Regions::get().mutex);
    Regions::get().starts_by_end.erase(begin_ + size_);
  }
  munmap(begin_, size_);
}

bool GuardedRegion::open(size_t size) const {
  return size <= size_ && mprotect(begin_, size, PROT_READ | PROT_WRITE) == 0;
}

}  // namespace weft
