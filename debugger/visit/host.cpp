// The visited program's side. A thread for each visit talks, and calls the script's thread for the work.
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <deque>
#include <future>

#include "debugger/protocol/connection.h"
#include "debugger/protocol/json.h"
#include "debugger/protocol/memory_file.h"
#include "debugger/protocol/sockets.h"
#include "debugger/visit/visit.h"
#include "vm/stack/background.h"
#include "vm/stack/call.h"
#include "vm/stack/runtime.h"

namespace weft::debugger {

using namespace std::chrono_literals;

class VisitHost::Visit {
 public:
  Visit(int socket, Tools& tools) : connection_(socket, socket), tools_(tools) {}

  // On the visit's own thread.
  void talk() {
    if (std::optional<std::string> order = connection_.receive()) {
      order_ = parse_json(*order);
      have_done(Task::Begin, has_begun_);
      connection_.send({{"error", error_}});
      if (error_.empty()) deliver();
    }
    connection_.hang_up();
    over_.set_value();
  }

  void do_task(Thread& thread) {
    Task task = task_.exchange(Task::None);
    if (task == Task::Begin) begin(thread);
    if (task == Task::End || task == Task::Abandon) end(thread, task == Task::End);
  }

  // The process is about to end, and the visit's thread with it.
  void cut_short(Thread& thread) {
    constexpr auto kPatience = 10s;
    if (!is_under_way_ || getpid() != process_) return;
    end(thread, true);
    shutdown(connection_.descriptor(), SHUT_RD);
    is_over_.wait_for(kPatience);
  }

  bool is_over() const { return is_over_.wait_for(0s) == std::future_status::ready; }

 private:
  enum class Task : uint8_t { None, Begin, End, Abandon };

  // A signal may come just before the script's thread goes to sleep, so one is not enough.
  void have_done(Task task, const std::future<void>& is_done) {
    constexpr auto kBetweenSignals = 20ms;
    task_ = task;
    for (auto wait = 0ms; is_done.wait_for(wait) != std::future_status::ready; wait = kBetweenSignals)
      if (task_ != Task::None) pthread_kill(script_thread_, kAttentionSignal);
  }

  void deliver() {
    have_done(connection_.receive() ? Task::End : Task::Abandon, has_ended_);
    connection_.send({{"error", final_error_}});
    for (; !files_.empty(); files_.pop_front()) {
      files_.front().read_in_pieces([&](std::string_view piece) { connection_.send_text(piece); });
      connection_.send_text("");
    }
  }

  void begin(Thread& thread) {
    ProfileOptions options{.samples = flag_in(order_, "samples"),
                           .samples_allocations = flag_in(order_, "allocations")};
    for (const Json& name : list_in(order_, "profiles")) {
      options.files.push_back(name.is_string() ? name.get<std::string>() : "");
      options.descriptors[options.files.back()] = files_.emplace_back().descriptor();
    }
    has_profile_ = !options.files.empty();
    if (thread.runtime->is_standby && !text_in(order_, "snapshot").empty())
      error_ = "no heap snapshot can be taken of a host's states";
    if (has_profile_ && error_.empty()) error_ = tools_.start_profile(thread, options);
    is_under_way_ = error_.empty();
    begun_.set_value();
  }

  void end(Thread& thread, bool is_wanted) {
    if (!std::exchange(is_under_way_, false)) return;
    if (has_profile_) final_error_ = tools_.stop_profile();
    if (std::string name = text_in(order_, "snapshot"); is_wanted && !name.empty()) {
      Catcher catcher(thread);
      (void)call_native(thread, [&](Thread& own) {
        std::string error = tools_.write_heap_snapshot(own, name, files_.emplace_back().descriptor());
        if (final_error_.empty()) final_error_ = error;
      });
    }
    ended_.set_value();
  }

  Connection connection_;
  Tools& tools_;
  const pthread_t script_thread_ = pthread_self();
  const pid_t process_ = getpid();  // A child of `fork` has no visitor.

  std::atomic<Task> task_ = Task::None;
  std::promise<void> begun_, ended_, over_;
  const std::future<void> has_begun_ = begun_.get_future(), has_ended_ = ended_.get_future();
  const std::future<void> is_over_ = over_.get_future();

  Json order_;
  std::deque<MemoryFile> files_;
  std::string error_, final_error_;
  bool has_profile_ = false, is_under_way_ = false;
};

void VisitHost::admit(int socket) {
  start_in_background([visit = visits_.emplace_back(std::make_shared<Visit>(socket, tools_))] {
    visit->talk();
  }).detach();
}

// A snapshot runs finalizers, which may poll and come here again.
void VisitHost::on_call(Thread& thread) {
  std::erase_if(visits_, [](const auto& visit) { return visit->is_over(); });
  for (const auto& visit : std::vector(visits_)) visit->do_task(thread);
}

void VisitHost::finish(Thread& thread) {
  for (const auto& visit : std::exchange(visits_, {})) visit->cut_short(thread);
}

}  // namespace weft::debugger
