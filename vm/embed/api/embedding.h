// What a weft_runtime is.
//
// The host is treated as Lua code: its values are in the shared form, its functions are Lua's C functions, and its
// objects are userdata. So Lua is always there, and JavaScript is set up when it is first needed.
//
// A function of the API that can run script, or allocate, does so in the body that it gives to `enter`. That runs in an
// opaque built-in on the runtime's own stack, with the runtime's grants, and whatever it raises becomes the last error.
#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "vm/embed/api/failure.h"
#include "vm/embed/api/handles.h"
#include "vm/embed/api/host_data.h"
#include "vm/embed/api/stopper.h"
#include "vm/embed/api/supplied_modules.h"
#include "vm/embed/runtime.h"
#include "vm/support/grants.h"

namespace weft::embed {

class Embedding final : polyglot::Additions {
  std::unique_ptr<Runtime> runtime_;

 public:
  using Body = std::function<Result<Value>(Thread&, Embedding&)>;

  Embedding(std::unique_ptr<Runtime> runtime, const weft_options& options);
  ~Embedding();

  weft_runtime* address() { return reinterpret_cast<weft_runtime*>(this); }
  static Embedding* at(weft_runtime* address) { return reinterpret_cast<Embedding*>(address); }
  static Embedding* usable(weft_runtime* address);  // Null, with the error set, if this thread cannot use it now.
  static Embedding& current();                      // The one that this thread has entered last.

  static weft_value enter(weft_runtime* address, const Body& body);  // Gives a handle for the body's result.
  bool is_in_call() const { return depth_ > 0 || host_data.is_finalizing(); }
  weft::Runtime& core() { return runtime_->core(); }

  // Each sets the last error, and raises nothing. A body must return the Thrown at once.
  Thrown fail(weft_error_kind kind, std::string message);
  Thrown refuse(std::string message) { return fail(WEFT_ERROR_ARGUMENT, std::move(message)); }
  Thrown fail_with(Thread& thread, Value error, std::string traceback = {});
  Result<Value> take(weft_value value);
  Result<std::string_view> take_bytes(const void* bytes, size_t size, std::string_view what);
  Result<std::string_view> take_text(const char* text, std::string_view what);
  Result<std::string_view> take_name(const char* name);  // It must be UTF-8.
  Result<std::string_view> take_source(weft_language language, const char* text, size_t size);
  Result<bool> is_lua(weft_language language);

  weft_value lend(Thread& thread, Value value) { return handles.lend(value, type_of(thread, value)); }
  weft_value keep(Thread& thread, Value value) { return handles.keep(value, type_of(thread, value)); }

  // For a body that uses JavaScript's operations, and gives a value of JavaScript's.
  Result<Value> in_javascript(Thread& thread, const std::function<Result<Value>(js::node::Host&)>& body);
  const weft_error& last_error() const { return failure_.error(); }
  Thrown raise_last_error(Thread& thread);  // For a host function that has failed.

  polyglot::Languages& languages;
  Handles handles{core().heap};
  Stopper stopper{core()};
  HostDataTable host_data;
  SuppliedModules modules;
  std::unordered_map<const weft_class*, Object*> metatables;  // Handles keep them.
  double max_seconds;

 private:
  static weft_type type_of(Thread& thread, Value value);
  static Returned note_traceback(Thread& thread, Arguments arguments);

  weft_value run(const Body& body);
  weft_value run_body(Thread& thread, const Body& body);
  void report_thrown(Thread& thread, Catcher& catcher);
  weft_error& set_error(weft_error_kind kind, std::string message, std::string traceback = {});

  void adapt_lua(Thread& thread) override;
  void adapt_javascript(Thread& thread) override;
  Result<Value> require_named(Thread& thread, std::string_view specifier) override;
  Result<js::Module*> import_named(Thread& thread, std::string_view specifier) override;

  const Grants grants_;
  Failure failure_;
  Function* message_handler_ = nullptr;
  std::string thrown_traceback_;   // The traceback of the error that is unwinding to `enter`.
  bool is_raising_again_ = false;  // The error is being raised again, so its traceback is known already.
  bool is_reported_ = false;       // The Thrown that is unwinding only stands for the last error: nothing was raised.
  uint32_t depth_ = 0;
  std::atomic<std::thread::id> user_;  // The system thread that is in a call, if any.
};

std::string list_frames(Thread& thread, size_t level);  // As weft_error::traceback has them.

}  // namespace weft::embed
