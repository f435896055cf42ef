// Setting a program up, calling for it, and the functions that are about no file.
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/random.h>

#include <algorithm>

#include "vm/support/grants.h"
#include "vm/wasm/instance.h"
#include "vm/wasm/wasi/call.h"

namespace weft::wasm::wasi {
namespace {

uint16_t guest_error_for(int error) {
  // In WASI's order.
  constexpr int kErrors[] = {0,
                             E2BIG,
                             EACCES,
                             EADDRINUSE,
                             EADDRNOTAVAIL,
                             EAFNOSUPPORT,
                             EAGAIN,
                             EALREADY,
                             EBADF,
                             EBADMSG,
                             EBUSY,
                             ECANCELED,
                             ECHILD,
                             ECONNABORTED,
                             ECONNREFUSED,
                             ECONNRESET,
                             EDEADLK,
                             EDESTADDRREQ,
                             EDOM,
                             EDQUOT,
                             EEXIST,
                             EFAULT,
                             EFBIG,
                             EHOSTUNREACH,
                             EIDRM,
                             EILSEQ,
                             EINPROGRESS,
                             EINTR,
                             EINVAL,
                             EIO,
                             EISCONN,
                             EISDIR,
                             ELOOP,
                             EMFILE,
                             EMLINK,
                             EMSGSIZE,
                             EMULTIHOP,
                             ENAMETOOLONG,
                             ENETDOWN,
                             ENETRESET,
                             ENETUNREACH,
                             ENFILE,
                             ENOBUFS,
                             ENODEV,
                             ENOENT,
                             ENOEXEC,
                             ENOLCK,
                             ENOLINK,
                             ENOMEM,
                             ENOMSG,
                             ENOPROTOOPT,
                             ENOSPC,
                             ENOSYS,
                             ENOTCONN,
                             ENOTDIR,
                             ENOTEMPTY,
                             ENOTRECOVERABLE,
                             ENOTSOCK,
                             ENOTSUP,
                             ENOTTY,
                             ENXIO,
                             EOVERFLOW,
                             EOWNERDEAD,
                             EPERM,
                             EPIPE,
                             EPROTO,
                             EPROTONOSUPPORT,
                             EPROTOTYPE,
                             ERANGE,
                             EROFS,
                             ESPIPE,
                             ESRCH,
                             ESTALE,
                             ETIMEDOUT,
                             ETXTBSY,
                             EXDEV,
                             kNotCapable};
  const int* found = std::ranges::find(kErrors, error);
  return static_cast<uint16_t>((found != std::end(kErrors) ? found : std::ranges::find(kErrors, EIO)) - kErrors);
}

template <std::vector<std::string> Options::* kList>
int give_sizes(Call& call, Place<uint32_t> count, Place<uint32_t> bytes) {
  size_t total = 0;
  for (const std::string& text : call.system.options.*kList) total += text.size() + 1;
  bytes.set(static_cast<uint32_t>(total));
  return count.set(static_cast<uint32_t>((call.system.options.*kList).size()));
}

template <std::vector<std::string> Options::* kList>
int give_texts(Call& call, uint32_t pointers, uint32_t next) {
  for (const std::string& text : call.system.options.*kList) {
    uint8_t *pointer = call.bytes_at(pointers, sizeof next), *bytes = call.bytes_at(next, text.size() + 1);
    if (call.error != 0) break;
    std::memcpy(pointer, &next, sizeof next);
    std::memcpy(bytes, text.c_str(), text.size() + 1);
    pointers += sizeof next;
    next += text.size() + 1;
  }
  return call.error;
}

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

int random_get(Call& call, Bytes buffer) {
  for (ssize_t done = 0, count = 0; done < buffer.count; done += count)
    if ((count = call.despite_signals([&] { return getrandom(buffer.bytes + done, buffer.count - done, 0); })) < 0)
      return errno;
  return 0;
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

// Something that is subscribed to. One that is wrong is due at once, with its error.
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

int yield(Call&) { return outcome_of(sched_yield()); }
int refuse_signal(Call&) { return ENOSYS; }
int refuse_socket(Call&, OpenFile*) { return ENOTSOCK; }  // No program is given one.

constexpr System::Function kFunctions[] = {
    {"args_get", bound<give_texts<&Options::arguments>>},
    {"args_sizes_get", bound<give_sizes<&Options::arguments>>},
    {"environ_get", bound<give_texts<&Options::environment>>},
    {"environ_sizes_get", bound<give_sizes<&Options::environment>>},
    {"clock_res_get", bound<clock_res_get>},
    {"clock_time_get", bound<clock_time_get>},
    {"poll_oneoff", bound<poll_oneoff>},
    {"proc_raise", refuse_signal},
    {"random_get", bound<random_get>},
    {"sched_yield", yield},
    {"sock_accept", bound<refuse_socket>},
    {"sock_recv", bound<refuse_socket>},
    {"sock_send", bound<refuse_socket>},
    {"sock_shutdown", bound<refuse_socket>},
};

}  // namespace

std::span<const System::Function> System::functions() {
  [[clang::no_destroy]] static const std::vector<Function> kAll = [] {
    std::vector<Function> all;
    for (std::span<const Function> part : {std::span<const Function>(kFunctions), file_functions(), path_functions()})
      all.insert(all.end(), part.begin(), part.end());
    return all;
  }();
  return kAll;
}

std::string System::open(Options given) {
  options = std::move(given);
  for (int stream : options.standard_streams) {
    bool is_allowed = stream == STDOUT_FILENO || stream == STDERR_FILENO || is_granted(kGrantFiles);
    files.push_back({is_allowed ? stream : -1});
  }
  for (const auto& [host_path, guest_path] : options.folders) {
    if (!is_granted(kGrantFiles)) return missing_grant("Granting a folder", kGrantFiles);
    if (host_path.find('\0') != std::string::npos) return "the name of a folder has a zero byte";
    FileDescriptor folder(::open(host_path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!folder) return fmt::format("cannot open the folder {}: {}", host_path, std::strerror(errno));
    files.push_back({folder.number(), std::move(folder), guest_path});
  }
  return {};
}

Result<Value> System::call(Thread& thread, const Function& function,
                           std::span<const uint64_t, kMaxArguments> arguments) {
  ModuleInstance* caller = memory == nullptr ? ModuleInstance::innermost(thread) : nullptr;
  Memory* used = caller != nullptr ? caller->memory : memory;
  if (used == nullptr)
    return home.raise(thread, Failure::Type,
                      fmt::format("{} must be called by an instance that has a memory", function.name));
  Call call{thread, *this, *used, arguments};
  int error = function.run(call);
  if (call.was_stopped) return Thrown{};
  return Value::integer(guest_error_for(error));
}

void take(Call& call, OpenFile*& file) {
  if ((file = call.file_at(static_cast<uint32_t>(call.next()))) == nullptr) call.error = EBADF;
}

void take(Call& call, std::string& text) {
  Bytes bytes{};
  take(call, bytes);
  if (bytes.count >= PATH_MAX) call.error = ENAMETOOLONG;
  if (call.error == 0) text.assign(reinterpret_cast<const char*>(bytes.bytes), bytes.count);
  if (text.find('\0') != std::string::npos) call.error = EINVAL;
}

// A standard stream may be a folder too, but nobody has granted that.
static void take_folder(Call& call, Path& path) {
  OpenFile* folder = nullptr;
  take(call, folder);
  if (folder != nullptr && !folder->owned) call.error = ENOTDIR;
  if (folder != nullptr) path.folder = folder->number;
}

void take(Call& call, Path& path) {
  take_folder(call, path);
  take(call, path.text);
}

void take(Call& call, PathWithFlags& path) {
  take_folder(call, path);
  path.follows_link = (call.next() & 1) != 0;
  take(call, path.text);
}

}  // namespace weft::wasm::wasi
