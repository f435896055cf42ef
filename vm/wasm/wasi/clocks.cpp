// The functions that read a clock, and `poll_oneoff`, which waits for a clock or a descriptor.
#include <poll.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <ctime>

#include "vm/wasm/wasi/call.h"

namespace weft::wasm::wasi {
namespace {

constexpr clockid_t kClocks[] = {CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID, CLOCK_THREAD_CPUTIME_ID};

uint64_t read_clock(clockid_t clock, int (*read)(clockid_t, timespec*) = clock_gettime) {
  timespec time{};
  read(clock, &time);
  return nanoseconds_in(time);
}

int clock_res_get(Call&, uint32_t clock, Place<uint64_t> resolution) {
  return clock < std::size(kClocks) ? resolution.set(read_clock(kClocks[clock], clock_getres)) : EINVAL;
}

int clock_time_get(Call&, uint32_t clock, uint64_t /*precision*/, Place<uint64_t> time) {
  return clock < std::size(kClocks) ? time.set(read_clock(kClocks[clock])) : EINVAL;
}

enum EventType : uint8_t { kClock, kReadable, kWritable };

struct Subscription {
  uint64_t user_data;
  EventType type;
  alignas(8) uint32_t clock_or_descriptor;
  uint64_t timeout, precision;
  uint16_t flags;
};

struct Event {
  uint64_t user_data;
  uint16_t error;
  uint16_t type;  // One byte, and padding.
  uint32_t padding = 0;
  uint64_t bytes = 0;
  uint64_t has_hung_up = 0;
};

// A subscription, with the event that will answer it. An invalid one is due at once, and its event holds the error.
struct Awaited {
  Event event;
  uint64_t deadline = UINT64_MAX;  // On the monotonic clock.
};

Awaited await(Call& call, const Subscription& subscription, pollfd& polled) {
  constexpr uint16_t kIsAbsolute = 1;
  auto refuse = [&](int error) {
    return Awaited{{subscription.user_data, guest_error_for(error), subscription.type}, 0};
  };
  Awaited awaited{{subscription.user_data, 0, subscription.type}};
  if (subscription.type != kClock) {
    OpenFile* file = call.file_at(subscription.clock_or_descriptor);
    if (file == nullptr || subscription.type > kWritable) return refuse(file == nullptr ? EBADF : EINVAL);
    polled = {file->number, static_cast<int16_t>(subscription.type == kReadable ? POLLIN : POLLOUT), 0};
    return awaited;
  }
  if (subscription.clock_or_descriptor >= std::size(kClocks)) return refuse(EINVAL);
  uint64_t passed = (subscription.flags & kIsAbsolute) != 0 ? read_clock(kClocks[subscription.clock_or_descriptor]) : 0;
  awaited.deadline = read_clock(CLOCK_MONOTONIC) +
                     std::min<uint64_t>(subscription.timeout - std::min(passed, subscription.timeout), INT64_MAX);
  return awaited;
}

int poll_oneoff(Call& call, uint32_t subscriptions_at, uint32_t events_at, uint32_t count,
                Place<uint32_t> event_count) {
  constexpr uint32_t kMostSubscriptions = 1 << 20;
  Place<Subscription> subscriptions{call.bytes_at(subscriptions_at, count * sizeof(Subscription))};
  Place<Event> events{call.bytes_at(events_at, count * sizeof(Event))};
  if (call.error != 0 || count == 0 || count > kMostSubscriptions) return call.error != 0 ? call.error : EINVAL;
  std::vector<pollfd> polled(count, {-1, 0, 0});
  std::vector<Awaited> all;
  for (uint32_t i = 0; i < count; i++) all.push_back(await(call, subscriptions.get(i), polled[i]));
  uint64_t first = std::ranges::min(all, {}, &Awaited::deadline).deadline;
  auto wait = [&] {
    timespec left = time_of(first - std::min(first, read_clock(CLOCK_MONOTONIC)));
    return ppoll(polled.data(), count, first != UINT64_MAX ? &left : nullptr, nullptr);
  };
  if (call.despite_signals(wait) < 0) return errno;
  uint32_t given = 0;
  for (uint64_t now = read_clock(CLOCK_MONOTONIC), i = 0; i < count; i++) {
    if (polled[i].revents == 0 && all[i].deadline > now) continue;
    int available = 0;
    if ((polled[i].revents & POLLIN) != 0 && ioctl(polled[i].fd, FIONREAD, &available) == 0)
      all[i].event.bytes = available;
    all[i].event.has_hung_up = (polled[i].revents & POLLHUP) != 0;
    events.set(all[i].event, given++);
  }
  return event_count.set(given);
}

constexpr System::Function kFunctions[] = {
    {"clock_res_get", bound<clock_res_get>},
    {"clock_time_get", bound<clock_time_get>},
    {"poll_oneoff", bound<poll_oneoff>},
};

}  // namespace

std::span<const System::Function> clock_functions() { return kFunctions; }

}  // namespace weft::wasm::wasi
