// Catching and sending signals, and what a script can do with any resource of the event loop.
#include <csignal>
#include <cstdio>

#include "vm/node/host.h"
#include "vm/node/resources.h"
#include "vm/node/system/system.h"

namespace weft::js::node {
namespace {

// There is at most one for each signal.
struct SignalWatch final : Handle {
  uv_handle_t* uv_handle() override { return reinterpret_cast<uv_handle_t*>(&watch); }
  std::string_view name() const override { return "SignalWrap"; }

  // libuv would restore the system's default action, and not weft's own handler, which writes the reports.
  void cancel() override {
    if (is_closing()) return;
    int signal = watch.signum;
    close();
    sigaction(signal, &previous, nullptr);
  }

  uv_signal_t watch{};
  struct sigaction previous{};
};

Value watch_signal(Thread& thread, int signal, Value callback) {
  EventLoop& loop = Host::of(thread).loop;
  if (int failure = loop.prepare()) return Value::integer(failure);
  auto& watch = loop.add<SignalWatch>();
  watch.callback = callback;
  uv_signal_init(loop.uv(), &watch.watch);
  watch.watch.data = &watch;
  watch.set_keeps_alive(false);
  sigaction(signal, nullptr, &watch.previous);
  auto on_signal = [](uv_signal_t* handle, int) {
    auto* self = static_cast<SignalWatch*>(handle->data);
    self->post([self](Thread& thread) { return self->notify(thread, {}); });
  };
  int failure = uv_signal_start(&watch.watch, on_signal, signal);
  if (failure != 0) watch.close();
  return failure != 0 ? Value::integer(failure) : index_value(watch.id());
}

// The signal may be the end of this process, at once or at the next poll.
Result<Value> send_signal(Thread& thread, pid_t process, int signal) {
  std::fflush(stdout);
  if (kill(process, signal) < 0) return last_failure();
  TRY(js::poll(thread));
  return Value::integer(0);
}

void cancel(Thread& thread, EventLoop::Id id) { Host::of(thread).loop.cancel(id); }

void set_keeps_alive(Thread& thread, EventLoop::Id id, bool keeps_alive) {
  if (Resource* resource = Host::of(thread).loop.find(id)) resource->set_keeps_alive(keeps_alive);
}

Value active_names(Thread& thread) { return to_script(thread, Host::of(thread).loop.active_names()); }

constexpr Native kFunctions[] = {
    {"activeResources", bound<active_names>},
    {"cancel", bound<cancel>},
    {"kill", bound<send_signal>},
    {"setKeepsAlive", bound<set_keeps_alive>},
    {"watchSignal", bound<watch_signal>},
};

}  // namespace

std::span<const Native> signal_functions() { return kFunctions; }

}  // namespace weft::js::node
