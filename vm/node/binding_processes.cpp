// This process and its children, and waiting for descriptors and signals.
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

#include <csignal>
#include <cstdio>

#include "vm/node/binding.h"
#include "vm/node/host.h"
#include "vm/node/resources.h"

namespace weft::js::node {
namespace {

using Words = std::vector<std::string>;

Value process_object(Thread& thread) { return Host::of(thread).process; }

Value identities(Thread& thread) { return array_of(thread, getuid(), getgid(), geteuid(), getegid(), getppid()); }

Value cpu_times(Thread& thread) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  auto microseconds = [](timeval time) { return time.tv_sec * 1'000'000 + time.tv_usec; };
  return array_of(thread, microseconds(usage.ru_utime), microseconds(usage.ru_stime));
}

Words system_names() {
  utsname system{};
  uname(&system);
  return {system.sysname, system.nodename, system.release, system.version, system.machine};
}

// The signal may be the end of this process.
int send_signal(pid_t process, int signal) {
  std::fflush(stdout);
  return kill(process, signal);
}

std::vector<char*> null_terminated(Words& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

// Each goes by way of a number above them all, so that none is overwritten before it has been copied.
void pass_descriptors(posix_spawn_file_actions_t& actions, const std::vector<int>& descriptors) {
  auto count = static_cast<int>(descriptors.size());
  int spare = count;
  for (int descriptor : descriptors) spare = std::max(spare, descriptor + 1);
  for (int i = 0; i < count; i++) posix_spawn_file_actions_adddup2(&actions, descriptors[i], spare + i);
  for (int i = 0; i < count; i++) {
    posix_spawn_file_actions_adddup2(&actions, spare + i, i);
    posix_spawn_file_actions_addclose(&actions, spare + i);
  }
}

Value spawn(const char* program, Words& arguments, Words& variables, const std::string& directory,
            const std::vector<int>& descriptors, bool is_detached) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  pass_descriptors(actions, descriptors);
  if (!directory.empty()) posix_spawn_file_actions_addchdir_np(&actions, directory.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, is_detached ? POSIX_SPAWN_SETSID : 0);

  std::fflush(stdout);
  pid_t child = 0;
  int failure = posix_spawn(&child, program, &actions, &attributes, null_terminated(arguments).data(),
                            null_terminated(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return Value::integer(failure != 0 ? -failure : child);
}

// The status as the system packs it, or undefined if the child is still running.
Result<Value> wait_for_child(Thread& thread, pid_t child, bool blocks) {
  int status = 0;
  pid_t ended = 0;
  while ((ended = waitpid(child, &status, blocks ? 0 : WNOHANG)) < 0 && errno == EINTR) TRY(js::poll(thread));
  return ended < 0 ? last_failure() : ended == 0 ? Value::undefined() : Value::integer(status);
}

// Each descriptor is followed by its events.
int wait_for_descriptors(const std::vector<int>& pairs, int milliseconds) {
  std::vector<pollfd> watched;
  for (size_t i = 0; i + 1 < pairs.size(); i += 2) watched.push_back({pairs[i], static_cast<int16_t>(pairs[i + 1]), 0});
  return ::poll(watched.data(), watched.size(), milliseconds);
}

// Calls back once. It watches a copy of the descriptor, since libuv allows one watcher for each.
struct DescriptorWatch : Handle {
  ~DescriptorWatch() override { ::close(descriptor); }
  uv_handle_t* uv_handle() override { return reinterpret_cast<uv_handle_t*>(&watch); }
  std::string_view name() const override { return "PipeWrap"; }
  void report() {
    post([this](Thread& thread) {
      close();
      return notify(thread, {});
    });
  }

  union {
    uv_poll_t watch;
    uv_idle_t stand_in;  // For a regular file, which is always ready.
  };
  int descriptor = -1;
};

EventLoop::Id watch_descriptor(Thread& thread, int descriptor, int16_t events, Value callback) {
  EventLoop& loop = Host::of(thread).loop;
  auto& watch = loop.add<DescriptorWatch>();
  watch.callback = callback;
  watch.descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 3);
  int flags = fcntl(descriptor, F_GETFL);
  if (flags < 0 || uv_poll_init(loop.uv(), &watch.watch, watch.descriptor) != 0) {
    uv_idle_init(loop.uv(), &watch.stand_in);
    watch.report();
    return watch.id();
  }
  fcntl(descriptor, F_SETFL, flags);
  watch.watch.data = &watch;
  uv_poll_start(&watch.watch, events == POLLIN ? UV_READABLE : UV_WRITABLE,
                [](uv_poll_t* handle, int, int) { static_cast<DescriptorWatch*>(handle->data)->report(); });
  return watch.id();
}

struct SignalWatch : Handle {
  uv_handle_t* uv_handle() override { return reinterpret_cast<uv_handle_t*>(&watch); }
  std::string_view name() const override { return "SignalWrap"; }

  uv_signal_t watch{};
};

Value watch_signal(Thread& thread, int signal, Value callback) {
  EventLoop& loop = Host::of(thread).loop;
  auto& watch = loop.add<SignalWatch>();
  watch.callback = callback;
  uv_signal_init(loop.uv(), &watch.watch);
  watch.watch.data = &watch;
  auto on_signal = [](uv_signal_t* handle, int) {
    auto* self = static_cast<SignalWatch*>(handle->data);
    self->post([self](Thread& thread) { return self->notify(thread, {}); });
  };
  int failure = uv_signal_start(&watch.watch, on_signal, signal);
  if (failure != 0) watch.close();
  return failure != 0 ? Value::integer(failure) : index_value(watch.id());
}

void cancel(Thread& thread, EventLoop::Id id) { Host::of(thread).loop.cancel(id); }

void set_keeps_alive(Thread& thread, EventLoop::Id id, bool keeps_alive) {
  if (Resource* resource = Host::of(thread).loop.find(id)) resource->set_keeps_alive(keeps_alive);
}

constexpr Native kFunctions[] = {
    {"availableParallelism", bound<uv_available_parallelism>},
    {"cancel", bound<cancel>},
    {"chdir", bound<chdir>},
    {"cpuTimes", bound<cpu_times>},
    {"identities", bound<identities>},
    {"kill", bound<send_signal>},
    {"poll", bound<wait_for_descriptors>},
    {"process", bound<process_object>},
    {"setKeepsAlive", bound<set_keeps_alive>},
    {"spawn", bound<spawn>},
    {"umask", bound<umask>},
    {"uname", bound<system_names>},
    {"wait", bound<wait_for_child>},
    {"watch", bound<watch_descriptor>},
    {"watchSignal", bound<watch_signal>},
};

}  // namespace

std::span<const Native> process_functions() { return kFunctions; }

}  // namespace weft::js::node
