// The host that JavaScript runs in: the part of Node.js that every program takes for granted.
#pragma once

#include <functional>

#include "vm/js/runtime/errors.h"
#include "vm/node/event_loop.h"
#include "vm/node/loader.h"

namespace weft::js::node {

struct HostOptions {
  std::vector<std::string> arguments;  // For process.argv.
  bool reports_rejections = true;
  std::function<void(Thread&, int status)> exit;  // Does not return.
};

class Host final : public js::Host {
 public:
  Host(HostOptions options, ForeignModules& foreign) : options(std::move(options)), loader(foreign) {}

  static Host& of(Thread& thread) { return static_cast<Host&>(*Realm::of(thread).host); }
  void install(Thread& thread);  // The realm too.

  // Runs what `process.nextTick` and promises have queued. Throws the reason of a rejection that nothing has handled.
  Result<void> run_queues(Thread& thread);
  // Until nothing is left to wait for, or the promise, which may be null, has settled.
  Result<void> run_loop(Thread& thread, const Promise* awaited = nullptr);
  Result<bool> settle(Thread& thread, Promise& promise);  // False if the loop ends first.
  // The value, or a throw of the reason. It is an error if the loop ends first.
  Result<Value> wait_for(Thread& thread, Promise& promise);

  // On `process`. Says whether there was a listener.
  Result<bool> emit(Thread& thread, std::string_view event, std::span<const Value> arguments);
  Result<void> warn(Thread& thread, std::string_view message, std::string_view type, std::string_view code = {});
  // Emits "exit", once, and gives the status. An undefined code leaves process.exitCode as it is.
  Result<int> prepare_exit(Thread& thread, Value code);
  std::string describe_uncaught(Thread& thread, Value error);

  Result<Module*> load_module(Thread& thread, std::string_view referrer, std::string_view specifier,
                              std::string_view type) override;
  void initialize_import_meta(Thread& thread, std::string_view module_name, Object& meta) override;
  void track_rejection(Thread& thread, Promise& promise) override;
  void note_throw(Thread& thread, Value value) override;
  void visit_roots(gc::RootVisitor& visitor) override;

  const HostOptions options;
  Loader loader;
  EventLoop loop;
  std::deque<Job> ticks;
  Object* process = nullptr;
  Value inspect_defaults;  // `util.inspect.defaultOptions`, once a script has asked for them.

 private:
  Result<int> exit_status(Thread& thread);
  Result<void> report_rejections(Thread& thread);

  std::deque<Promise*> rejections_;
  Value last_rejection_;  // The reason that was thrown for want of a handler. Only its bits are of use.
  Value last_thrown_;     // For a value that cannot say where it came from. Only its bits are of use.
  StackEntry last_throw_;
  bool is_exiting_ = false;
};

// Calls `first` with the elements of the Array `second`, and with `third` for `this`. Either of those may be nil.
Result<void> run_callback(Thread& thread, const Job& job);
Job callback_job(Thread& thread, Value callback, std::span<const Value> arguments);

PropertyKey node_symbol(Thread& thread, std::string_view name);  // Symbol.for("nodejs." + name)

Result<void> check_callback(Thread& thread, Value callback);  // Throws Node's error unless it is a function.

Object* create_environment(Thread& thread);                        // process.env
Value create_console(Thread& thread, Value output, Value errors);  // Its functions, which write to those streams.
void install_console(Thread& thread);
void install_process(Thread& thread);
void install_timers(Thread& thread);
void install_test_hooks(Thread& thread);

}  // namespace weft::js::node
