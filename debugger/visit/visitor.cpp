// The side of `weft --attach=PID --sample` and the like.
#include <fmt/core.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <set>

#include "debugger/protocol/connection.h"
#include "debugger/protocol/json.h"
#include "debugger/protocol/sockets.h"
#include "debugger/visit/visit.h"

namespace weft::debugger {
namespace {

Refusal cannot_write(const std::string& name) {
  return {fmt::format("cannot write {}: {}", name.empty() ? "standard error" : name, std::strerror(errno))};
}

std::string_view activity_of(const ProfileOptions& profile) {
  if (profile.samples_allocations) return "sampling the allocations of";
  return profile.samples ? "sampling" : "tracing";
}

// The first Ctrl-C or SIGTERM only makes a descriptor readable, while this exists.
class Interrupts {
 public:
  Interrupts() {
    sigemptyset(&signals_);
    for (int signal : {SIGINT, SIGTERM}) sigaddset(&signals_, signal);
    sigprocmask(SIG_BLOCK, &signals_, nullptr);
    descriptor = signalfd(-1, &signals_, SFD_CLOEXEC | SFD_NONBLOCK);
  }
  ~Interrupts() {
    for (signalfd_siginfo taken{}; read(descriptor, &taken, sizeof taken) > 0;) continue;
    close(descriptor);
    sigprocmask(SIG_UNBLOCK, &signals_, nullptr);
  }

  int descriptor;

 private:
  sigset_t signals_{};
};

class Visitor {
 public:
  Visitor(const VisitOrder& order, int socket) : order_(order), host_(socket, socket) {}

  Expected<bool> run() {
    Json message = Json::object();
    if (order_.profile) {
      std::set<std::string> distinct(order_.profile->files.begin(), order_.profile->files.end());
      names_.assign(distinct.begin(), distinct.end());
      message = {{"samples", order_.profile->samples},
                 {"allocations", order_.profile->samples_allocations},
                 {"profiles", names_}};
    }
    if (order_.snapshot_file) message["snapshot"] = names_.emplace_back(*order_.snapshot_file);
    host_.send(message);
    (void)EXPECT(hear_verdict());
    for (const std::string& name : names_) {
      if (files_.emplace_back(name.empty() ? stderr : std::fopen(name.c_str(), "we")) == nullptr)
        return cannot_write(name);
    }
    if (order_.profile) wait_for_end(activity_of(*order_.profile));
    host_.send(Json::object());
    (void)EXPECT(hear_verdict());
    for (size_t index = 0; index < names_.size(); index++) (void)EXPECT(copy(names_[index], files_[index]));
    return true;
  }

 private:
  Expected<std::string> hear() {
    std::optional<std::string> message = host_.receive();
    if (!message) return Refusal{fmt::format("process {} has gone, with nothing written", order_.pid)};
    return *message;
  }

  Expected<bool> hear_verdict() {
    std::string error = text_in(parse_json(EXPECT(hear())), "error");
    if (!error.empty()) return Refusal{fmt::format("in process {}: {}", order_.pid, error)};
    return true;
  }

  // Waits for Ctrl-C, the time limit, or the end of the visited program, which then sends something or hangs up.
  void wait_for_end(std::string_view activity) {
    Interrupts interrupts;
    std::string limit = order_.seconds ? fmt::format(" for {} s", *order_.seconds) : "";
    fmt::print(stderr, "weft: {} process {}{}; Ctrl-C ends the profile\n", activity, order_.pid, limit);
    auto nanoseconds = static_cast<int64_t>(order_.seconds.value_or(0) * 1e9);
    timespec patience{nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
    pollfd sources[] = {{host_.descriptor(), POLLIN, 0}, {interrupts.descriptor, POLLIN, 0}};
    ppoll(sources, std::size(sources), order_.seconds ? &patience : nullptr, nullptr);
  }

  Expected<bool> copy(const std::string& name, std::FILE* file) {
    for (std::string piece = EXPECT(hear()); !piece.empty(); piece = EXPECT(hear()))
      if (std::fwrite(piece.data(), 1, piece.size(), file) != piece.size()) return cannot_write(name);
    if (std::fflush(file) != 0) return cannot_write(name);
    return true;
  }

  const VisitOrder& order_;
  Connection host_;
  std::vector<std::string> names_;  // In the order in which their files come. An empty one is the table.
  std::vector<std::FILE*> files_;
};

Expected<bool> connect_and_run(const VisitOrder& order) {
  return Visitor(order, EXPECT(connect_to_process(order.pid, Purpose::Visit))).run();
}

}  // namespace

int visit(const VisitOrder& order) {
  Expected<bool> outcome = connect_and_run(order);
  const std::optional<Refusal>& refusal = outcome.refusal();
  if (refusal) std::fprintf(stderr, "weft: %s\n", refusal->reason.c_str());
  return refusal ? EXIT_FAILURE : EXIT_SUCCESS;
}

}  // namespace weft::debugger
