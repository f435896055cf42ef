#include "vm/embed/guest/standby.h"

#include <cstdio>
#include <future>

#include "debugger/protocol/sockets.h"
#include "vm/embed/engine.h"
#include "vm/embed/runtime.h"
#include "vm/lua/library.h"
#include "vm/lua/state.h"
#include "vm/stack/background.h"
#include "vm/stack/call.h"

namespace weft::embed {
namespace {

thread_local bool is_standby = false;

std::string listen(debugger::Server& server, int port, bool waits_for_client) {
  debugger::Expected<int> opened = server.listen(port, waits_for_client);
  if (const auto& refusal = opened.refusal()) return refusal->reason;
  std::fprintf(stderr, "weft: %s a debugger on 127.0.0.1:%d\n", waits_for_client ? "waiting for" : "listening for",
               opened.value());
  return {};
}

[[noreturn]] void serve(Thread& thread, bool admits_attaching) {
  constexpr auto kHeadStartOfOthers = std::chrono::milliseconds(10);  // A pause should show a state that is at work.
  sigset_t attention;
  sigemptyset(&attention);
  sigaddset(&attention, debugger::kAttentionSignal);
  for (siginfo_t details;;) {
    if (sigwaitinfo(&attention, &details) < 0) continue;
    if (admits_attaching && details.si_code == SI_QUEUE) debugger::Server::note_invitation(details.si_value.sival_int);
    std::this_thread::sleep_for(kHeadStartOfOthers);
    thread.runtime->call_tools();
    (void)thread.runtime->poll_tools(thread);
  }
}

}  // namespace

std::string start_standby(const GuestOptions& options) {
  auto ready = std::make_shared<std::promise<std::string>>();
  start_in_background([&options, ready] {
    is_standby = true;
    std::unique_ptr<Runtime> runtime = Runtime::create();
    if (!runtime) return ready->set_value("there is no memory for the debugger");
    runtime->core().is_standby = true;
    lua::State::install(runtime->core());
    runtime->core().run([&](Thread& thread) {
      Catcher catcher(thread);
      lua::open_libraries(thread, true);
      debugger::Server& server = Engine::get().debugger;
      std::string error = options.port ? listen(server, *options.port, options.waits_for_debugger) : "";
      if (options.admits_attaching) pthread_setname_np(pthread_self(), debugger::kDoorkeeperName);
      server.begin(thread);
      ready->set_value(error);
      serve(thread, options.admits_attaching);
    });
  }).detach();
  return ready->get_future().get();
}

bool is_standby_thread() { return is_standby; }

}  // namespace weft::embed
