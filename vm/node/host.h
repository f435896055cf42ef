// The host that JavaScript runs in: the part of Node.js that every program takes for granted.
#pragma once

#include "vm/js/runtime/errors.h"
#include "vm/node/event_loop.h"
#include "vm/node/host_options.h"
#include "vm/node/loader.h"
#include "vm/node/rejections.h"

namespace weft::js::node {

inline constexpr int kBrokenHandlerStatus = 6;  // Node's exit status when uncaught errors cannot be handled.

class Host final : public js::Host {
 public:
  Host(HostOptions options, ForeignModules& foreign) : options(std::move(options)), loader(foreign) {}

  static Host& of(Thread& thread) { return static_cast<Host&>(Agent::of(thread).host); }
  void install(Thread& thread);  // The realm too.

  // Runs what `process.nextTick` and promises have queued. Throws the reason of a rejection that nothing has handled.
  Result<void> run_queues(Thread& thread);
  Result<void> run_loop(Thread& thread);  // Until nothing is left to wait for, even after "beforeExit".
  // The value, or a throw of the reason. It is an error if the loop ends first.
  Result<Value> wait_for(Thread& thread, Promise& promise) override;
  Value require_at_prompt(Thread& thread, const std::string& referrer) override;
  void settle_when_woken(Thread& thread, Promise& promise, std::shared_ptr<Sleeper> sleeper,
                         double milliseconds) override;

  // Emits an event on `process`, and says whether there was a listener.
  Result<bool> emit(Thread& thread, std::string_view event, std::span<const Value> arguments);
  Result<void> warn(Thread& thread, std::string_view message, std::string_view type, std::string_view code = {});
  // Emits "exit", once, and gives the status. An undefined code leaves process.exitCode as it is.
  Result<int> prepare_exit(Thread& thread, Value code);
  Result<bool> offer_uncaught(Thread& thread, Value error);  // Says whether a listener handled the error.
  // As offer_uncaught. If no listener handles the error, this prints it and sets `failure_status`.
  bool handle_uncaught(Thread& thread, Value error);
  Result<void> adopt_events(Thread& thread);  // Makes `process` an EventEmitter, once that module has loaded.

  Result<Module*> load_module(Thread& thread, std::string_view referrer, std::string_view specifier,
                              std::string_view type) override;
  void initialize_import_meta(Thread& thread, std::string_view module_name, Object& meta) override;
  void track_rejection(Thread& thread, Promise& promise) override;
  void note_throw(Thread& thread, Value value) override;
  Result<std::string> show(Thread& thread, Value value) override;
  void visit_roots(gc::RootVisitor& visitor) override;

  const HostOptions options;
  Loader loader;
  EventLoop loop;
  std::deque<Job> ticks;
  Rejections rejections;
  Object* process = nullptr;
  Promise* main_promise = nullptr;  // Of a main module whose top-level `await` is still waiting.
  Value exit_code = Value::undefined();
  Value known_directory;  // What process.cwd last gave.
  int lost_output = 0;    // The errno of a failed write that no listener has been told of yet.
  int failure_status = EXIT_FAILURE;
  bool has_events = false;
  Value inspect_defaults;  // `util.inspect.defaultOptions`, once a script has asked for them.

 private:
  Result<int> exit_status(Thread& thread);
  Result<void> run_tasks(Thread& thread, const Promise* awaited);
  std::string describe_uncaught(Thread& thread, Value error);

  // The last value thrown, and where, to report one that has no stack. The value is no root: only compare its bits.
  Value last_thrown_;
  StackEntry last_throw_;
  bool is_exiting_ = false;
};

// Runs a job that calls `job.first` with the elements of the Array `job.second`, and with `job.third` for `this`. The
// last two may be nil.
Result<void> run_callback(Thread& thread, const Job& job);
Job callback_job(Thread& thread, Value callback, std::span<const Value> arguments);

PropertyKey node_symbol(Thread& thread, std::string_view name);  // Symbol.for("nodejs." + name)

// Calls a function that a script of lib/ exports.
Result<Value> call_script(Thread& thread, std::string_view script, std::string_view name,
                          std::initializer_list<Value> arguments);
Result<void> check_callback(Thread& thread, Value callback);  // Throws Node's error unless it is a function.

// Makes the functions of a console, which write to the owner's `_stdout` and `_stderr`. With no owner, they write where
// the global console does.
Value create_console(Thread& thread, Value owner, Value options_for, Value group_indentation, bool ignores_errors);
void install_console(Thread& thread);
void install_process(Thread& thread);
void install_timers(Thread& thread);
void install_test_hooks(Thread& thread);

}  // namespace weft::js::node
