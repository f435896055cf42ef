#include "vm/node/threads/worker.h"

#include <csignal>

#include "gc/background_thread.h"
#include "vm/js/builtins/builtins.h"
#include "vm/node/fs/open_files.h"
#include "vm/node/host.h"
#include "vm/node/program.h"
#include "vm/node/threads/binding.h"
#include "vm/node/watchdog.h"

namespace weft::js::node {
namespace {

constexpr size_t kSmallestHeap = size_t{1} << 20;
constexpr std::string_view kScript = "internal/threads/inside";
constexpr std::string_view kCannotStart = "ERR_WORKER_INIT_FAILED", kOutOfMemory = "ERR_WORKER_OUT_OF_MEMORY";

// Unblocks the signals that are aimed at this thread. Those that are sent to the process belong to the main thread.
void accept_own_signals() {
  sigset_t own;
  sigemptyset(&own);
  for (int signal : {SIGPROF, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, Watchdog::timer_signal()})
    sigaddset(&own, signal);
  pthread_sigmask(SIG_UNBLOCK, &own, nullptr);
}

// Recognises the message of either language.
bool is_lack_of_memory(Thread& thread, Value error) {
  Value message = as<Error>(error) ? as<Error>(error)->find_own(names(thread).message).value : error;
  if (!message.is_string()) return false;
  StringView text = view_of(thread, message.as_string());
  return text == std::string_view("Out of memory") || text == std::string_view("not enough memory");
}

Completion attempt_step(Thread& thread, const std::function<Result<void>()>& body) {
  return attempt(thread, [&]() -> Result<Value> {
    TRY(body());
    return Value::undefined();
  });
}

}  // namespace

bool Worker::start(HostOptions options, Bell bell) {
  constexpr size_t kStackBytes = size_t{2} << 20;  // Scripts run on stacks of their own.
  options_ = std::move(options);
  bell_ = std::move(bell);
  auto body = [](void* argument) -> void* {
    std::unique_ptr<std::shared_ptr<Worker>> self(static_cast<std::shared_ptr<Worker>*>(argument));
    (*self)->run_thread();
    return nullptr;
  };
  auto* self = new std::shared_ptr<Worker>(shared_from_this());
  if (gc::start_background_thread("weft worker", kStackBytes, body, self)) return true;
  delete self;
  has_ended_ = true;
  return false;
}

void Worker::stop(int status) {
  std::lock_guard lock(mutex_);
  if (!is_stopping_.exchange(true)) outcome_.status = status;
  if (runtime_ == nullptr) return;
  runtime_->interrupt(stop_at_poll);
  control->ring();
}

void Worker::stop_and_wait() {
  constexpr std::chrono::milliseconds kRepeat(50);
  while (true) {
    stop(EXIT_FAILURE);
    std::unique_lock lock(mutex_);
    if (ended_.wait_for(lock, kRepeat, [this] { return has_ended_; })) return;
  }
}

std::optional<Worker::Outcome> Worker::outcome() {
  std::lock_guard lock(mutex_);
  return has_ended_ ? std::optional(outcome_) : std::nullopt;
}

std::optional<LoopClock::Reading> Worker::read_clock() {
  std::lock_guard lock(mutex_);
  return runtime_ ? clock_->read() : std::nullopt;
}

void Worker::send_output(int descriptor, std::string_view bytes) {
  if (!bytes.empty() && streams.add_output({descriptor, std::string(bytes)})) bell_.ring();
}

void Worker::fail(std::string_view code) {
  stop(EXIT_FAILURE);
  std::lock_guard lock(mutex_);
  outcome_.failure = code;
}

// C++ code, such as a promise's job, may catch the error and go on, so it is raised again at each poll.
Result<void> Worker::stop_at_poll(Thread& thread) {
  if (Host::of(thread).options.worker->runtime_ == nullptr) return {};
  thread.runtime->interrupt(stop_at_poll);
  return thread.terminate(Value::undefined());
}

void Worker::run_thread() {
  accept_own_signals();
  HostOptions options = std::move(options_);
  options.worker = shared_from_this();
  options.on_start = nullptr;
  options.exit = [this](Thread&, int status) { stop(status); };
  options.die_of_signal = [](Thread& thread, int) { Host::of(thread).options.worker->stop(EXIT_FAILURE); };
  auto* run_in_new_runtime = options.run_in_new_runtime;
  if (max_heap < kSmallestHeap)
    fail(kOutOfMemory);
  else if (!run_in_new_runtime(std::move(options), max_heap, [this](Thread& thread) { run(thread); }))
    fail(kCannotStart);
  control->close();
  std::lock_guard lock(mutex_);
  has_ended_ = true;
  bell_.ring();
  ended_.notify_all();
}

void Worker::run(Thread& thread) {
  Host& host = Host::of(thread);
  if (host.loop.prepare() != 0) return fail(kCannotStart);
  {
    std::lock_guard lock(mutex_);
    runtime_ = thread.runtime;
    clock_ = &LoopClock::of_this_thread();
  }
  bool goes_on = !is_stopping_ && survives(thread, [&] { return run_entry(thread); });
  for (bool is_idle = false; goes_on && !is_idle;) {
    goes_on = survives(thread, [&]() -> Result<void> {
      TRY(host.run_loop(thread));
      is_idle = true;
      return {};
    });
  }
  // A listener for "exit" may throw, and is not called again.
  while (!is_stopping_) {
    survives(thread, [&]() -> Result<void> {
      stop(TRY(host.prepare_exit(thread, Value::undefined())));
      return {};
    });
  }
  {
    std::lock_guard lock(mutex_);
    runtime_ = nullptr;
  }
  thread.end_termination();
  host.loop.shut_down();
  closes_its_files ? open_files::close_those_of(*thread.runtime) : open_files::forget_those_of(*thread.runtime);
}

Result<void> Worker::run_entry(Thread& thread) {
  Loader& loader = Host::of(thread).loader;
  Completion port = attempt(thread, [&] { return adopt_port(thread, control); });
  if (port.is_abrupt) return fail(kCannotStart), Result<void>();  // With no port, it could not report the error.
  TRY(call_script(thread, kScript, "start", {port.value}));
  TRY(load_first_modules(thread));
  if (entry == Entry::File) return run_main_file(thread, entry_text, std::nullopt);
  if (entry == Entry::Url) {
    loader.main_name = entry_text;
    Host::of(thread).main_promise = TRY(run_module(thread, *TRY(loader.import(thread, "", entry_text, ""))));
    return {};
  }
  SourceRef source = make_source("[worker eval]", entry_text);
  TRY(loader.run_text(thread, source, Format::Detected, dialect_of_text(thread, source)));
  return {};
}

// An error that no listener takes goes to the parent, and ends the worker.
bool Worker::survives(Thread& thread, const std::function<Result<void>()>& body) {
  Completion outcome = attempt_step(thread, body);
  if (is_stopping_ || !outcome.is_abrupt) return !is_stopping_;
  Host& host = Host::of(thread);
  Value error = outcome.value;
  if (is_lack_of_memory(thread, error)) return fail(kOutOfMemory), false;
  if (!is_callable(host.process->find_own(PropertyKey::from_utf8(thread, "_fatalException")).value))
    return stop(kBrokenHandlerStatus), false;
  Completion offer =
      attempt(thread, [&]() -> Result<Value> { return Value::boolean(TRY(host.offer_uncaught(thread, error))); });
  if (is_stopping_ || (!offer.is_abrupt && to_boolean(offer.value))) return !is_stopping_;

  Completion report = attempt(
      thread, [&] { return call_script(thread, kScript, "reportError", {offer.is_abrupt ? offer.value : error}); });
  if (report.is_abrupt && !is_stopping_) return fail("ERR_WORKER_UNSERIALIZABLE_ERROR"), false;
  attempt_step(thread, [&]() -> Result<void> {
    stop(TRY(host.prepare_exit(thread, Value::integer(EXIT_FAILURE))));
    return {};
  });
  stop(EXIT_FAILURE);
  return false;
}

}  // namespace weft::js::node
