#include <sys/eventfd.h>
#include <unistd.h>

#include <mutex>
#include <set>

#include "vm/node/resolver.h"
#include "vm/node/system/standard_streams.h"
#include "vm/node/threads/bell_handle.h"

namespace weft::js::node {

// All the bells of one loop share a descriptor.
struct Doorbell {
  explicit Doorbell(int descriptor) : descriptor(descriptor) {}
  ~Doorbell() { close(descriptor); }

  const int descriptor;
  std::mutex mutex;
  std::set<EventLoop::Id> rung;
};

namespace {

struct DoorbellWatch final : Handle {
  explicit DoorbellWatch(int descriptor) : doorbell(std::make_shared<Doorbell>(descriptor)) {}
  uv_handle_t* uv_handle() override { return reinterpret_cast<uv_handle_t*>(&watch); }
  std::string_view name() const override { return "Doorbell"; }

  void answer() {
    eventfd_t count = 0;
    eventfd_read(doorbell->descriptor, &count);
    std::unique_lock lock(doorbell->mutex);
    std::set<EventLoop::Id> rung = std::exchange(doorbell->rung, {});
    lock.unlock();
    for (EventLoop::Id id : rung) {
      auto* handle = static_cast<BellHandle*>(loop().find(id));
      if (handle && !handle->is_closing()) handle->on_ring();
    }
  }

  std::shared_ptr<Doorbell> doorbell;
  uv_poll_t watch{};
};

}  // namespace

void Bell::ring() const {
  if (!doorbell) return;
  std::unique_lock lock(doorbell->mutex);
  bool is_first = doorbell->rung.empty();
  doorbell->rung.insert(handle);
  lock.unlock();
  if (is_first) eventfd_write(doorbell->descriptor, 1);
}

Result<std::shared_ptr<Doorbell>> BellHandle::find_doorbell(Thread& thread) {
  EventLoop& loop = Host::of(thread).loop;
  if (Resource* known = loop.find(loop.doorbell)) return static_cast<DoorbellWatch*>(known)->doorbell;
  StandardNumbersHeld held;
  int failure = loop.prepare(), descriptor = failure == 0 ? eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK) : -1;
  if (failure == 0 && descriptor < 0) failure = -errno;
  if (failure != 0) return throw_with_code(thread, uv_err_name(failure), uv_strerror(failure));
  auto& watch = loop.add<DoorbellWatch>(descriptor);
  loop.doorbell = watch.id();
  WEFT_CHECK(uv_poll_init(loop.uv(), &watch.watch, descriptor) == 0);
  watch.watch.data = &watch;
  watch.set_keeps_alive(false);
  uv_poll_start(&watch.watch, UV_READABLE,
                [](uv_poll_t* handle, int, int) { static_cast<DoorbellWatch*>(handle->data)->answer(); });
  return watch.doorbell;
}

void BellHandle::start(std::shared_ptr<Doorbell> doorbell) {
  WEFT_CHECK(uv_async_init(loop().uv(), &anchor_, nullptr) == 0);  // The loop has the descriptor for it already.
  bell = {std::move(doorbell), id()};
}

}  // namespace weft::js::node
