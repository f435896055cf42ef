#include "vm/embed/api/embedding.h"

#include <fmt/core.h>

#include "vm/bytecode/source_text.h"
#include "vm/embed/api/lua_grants.h"
#include "vm/js/builtins/builtins.h"
#include "vm/js/runtime/array.h"
#include "vm/lua/library/support.h"
#include "vm/node/fs/open_files.h"
#include "vm/stack/foreign.h"
#include "vm/support/utf8.h"

namespace weft::embed {
namespace {

thread_local constinit Embedding* entered = nullptr;

void exit_javascript(Thread& thread, int status) {
  js::node::Host::of(thread).exit_code = Value::undefined();
  Embedding::current().stopper.request_exit(status);
}

js::node::HostOptions javascript_options() {
  constexpr int kSignalled = 128;  // As a shell reports it.
  // `child_process.fork` starts the first argument, so that must not be the host.
  return {.arguments = {"/usr/bin/weft"},
          .program_name = "weft",
          .version = WEFT_VERSION,
          .exit = exit_javascript,
          .die_of_signal = [](Thread& thread, int signal) { exit_javascript(thread, kSignalled + signal); }};
}

std::string frames_of_error(Thread& thread, Value error) {
  return js::kAnswers.departed_frames(thread, error).erase(0, 1);
}

std::string message_of(Thread& thread, Value error) {
  if (error.is_string()) return std::string(error.as_string()->view());
  if (js::Error* object = js::as<js::Error>(error)) return js::describe_error(thread, *object);
  if (!error.is_object() || !lua::metamethod(thread, error, lua::Metamethod::ToString).is_nil()) {
    Catcher catcher(thread);
    Result<Value> text = lua::to_display_string(thread, error);
    if (!text.threw()) return std::string(text.value().as_string()->view());
    catcher.recover();
  }
  return fmt::format("(error object is a {} value)", lua::type_name(error));
}

}  // namespace

std::string list_frames(Thread& thread, size_t level) {
  constexpr std::string_view kHostsOwn = "\n\t[C]: in ?";
  std::string text;
  for (Thread* subject = &thread; subject != nullptr; subject = subject->resumer) {
    std::string own = lua::traceback(*subject, subject == &thread ? level : 0);
    text.append(own, std::min(own.find('\n'), own.size()));
  }
  while (text.ends_with(kHostsOwn)) text.resize(text.size() - kHostsOwn.size());
  return text.erase(0, 1);
}

Embedding::Embedding(std::unique_ptr<Runtime> runtime, const weft_options& options)
    : runtime_(std::move(runtime)),
      languages(runtime_->offer_languages({.ignores_environment = (options.grants & kGrantEnvironment) == 0},
                                          javascript_options())),
      max_seconds(options.max_seconds),
      grants_(options.grants) {
  languages.additions = this;
  GrantScope grants(grants_);
  run_on_fiber(*core().main_thread, [this] { languages.need_lua(*core().main_thread); });
}

Embedding::~Embedding() {
  run([](Thread& thread, Embedding&) -> Result<Value> {
    thread.runtime->finalize_all(thread);
    return Value::nil();
  });
  if (languages.has_javascript()) js::node::Host::of(*core().main_thread).loop.shut_down();
  js::node::open_files::close_those_of(core());
  host_data.finalize_all();
  handles.release_all();
}

void Embedding::adapt_lua(Thread& thread) {
  static constexpr Builtin kHandler("", note_traceback);
  message_handler_ = lua::new_builtin(thread, kHandler);
  keep(thread, message_handler_);
  confine_lua(thread);
}

void Embedding::adapt_javascript(Thread& thread) {
  constexpr const char* kReferrer = "[host]";
  js::node::Host& host = js::node::Host::of(thread);
  host.loop.alarm_descriptor = [this] { return stopper.alarm_descriptor(); };
  const js::node::CommonJs& common_js = host.loader.common_js;
  js::define_value(thread, *js::Realm::main(thread).global, "require",
                   common_js.create_require(thread, kReferrer, common_js.module_for(thread, kReferrer)));
}

Result<Value> Embedding::require_named(Thread& thread, std::string_view specifier) {
  return modules.require_for_javascript(thread, std::string(specifier));
}

Result<js::Module*> Embedding::import_named(Thread& thread, std::string_view specifier) {
  return modules.record_of(thread, std::string(specifier));
}

Embedding& Embedding::current() { return *entered; }

Embedding* Embedding::usable(weft_runtime* address) {
  Embedding* self = at(address);
  std::thread::id user = self != nullptr ? self->user_.load() : std::thread::id();
  if (self != nullptr && (user == std::thread::id() || user == std::this_thread::get_id())) return self;
  Failure::without_runtime().set(WEFT_ERROR_ARGUMENT,
                                 self == nullptr ? "the runtime is NULL" : "another thread is using the runtime");
  return nullptr;
}

weft_value Embedding::enter(weft_runtime* address, const Body& body) {
  Embedding* self = usable(address);
  if (self == nullptr) return kFailed;
  std::thread::id outer_user, own = std::this_thread::get_id();
  if (!self->user_.compare_exchange_strong(outer_user, own) && outer_user != own) return enter(address, body);
  weft_value result = kFailed;
  if (self->host_data.is_finalizing()) {
    self->set_error(WEFT_ERROR_ARGUMENT, "a finalizer may only release values");
  } else {
    result = self->run(body);
    self->host_data.finalize_dead();
  }
  self->user_ = outer_user;
  return result;
}

weft_value Embedding::run(const Body& body) {
  Embedding* outer = std::exchange(entered, this);
  GrantScope grants(grants_);
  weft_value result = kFailed;
  if (depth_++ > 0 || stopper.begin(max_seconds)) {
    Thread& thread = *core().current_thread;
    thread.move_in();
    auto visit = [&] { result = run_body(thread, body); };
    &thread == running_thread ? visit() : run_on_fiber(thread, visit);
  } else {
    set_error(WEFT_ERROR_MEMORY, "the system has no thread to keep the time limit");
  }
  if (stopper.cause() != WEFT_ERROR_NONE) {
    handles.release(std::exchange(result, kFailed));
    set_error(stopper.cause(), stopper.message(), stopper.traceback()).exit_status =
        stopper.cause() == WEFT_ERROR_EXIT ? stopper.exit_status() : 0;
  }
  if (--depth_ == 0) stopper.end();
  entered = outer;
  return result;
}

// Entering the built-in polls, and so may fail by itself.
weft_value Embedding::run_body(Thread& thread, const Body& body) {
  weft_value result = kFailed;
  auto attempt = [&] {
    Catcher catcher(thread, message_handler_);
    is_reported_ = false;
    Result<Value> outcome = body(thread, *this);
    if (outcome.threw()) return report_thrown(thread, catcher);
    if (js::Promise* promise = js::as<js::Promise>(outcome.value())) promise->is_handled = true;
    result = lend(thread, outcome.value());
  };
  NoYieldScope no_yield(thread);
  Catcher catcher(thread);
  if (call_native(thread, [&attempt](Thread&) { attempt(); }).threw()) {
    handles.release(std::exchange(result, kFailed));
    is_reported_ = false;
    report_thrown(thread, catcher);
  }
  is_reported_ = false;
  return result;
}

void Embedding::report_thrown(Thread& thread, Catcher& catcher) {
  if (is_reported_ && thread.error.is_nil()) return;
  std::string traceback = std::exchange(thrown_traceback_, {});
  Value error = catcher.recover();
  if (stopper.cause() != WEFT_ERROR_NONE) return;
  (void)fail_with(thread, error, js::as<js::Error>(error) ? frames_of_error(thread, error) : std::move(traceback));
}

Returned Embedding::note_traceback(Thread& thread, Arguments arguments) {
  current().is_reported_ = false;
  if (!current().is_raising_again_) current().thrown_traceback_ = list_frames(thread, 1);
  return arguments[0];
}

Result<Value> Embedding::in_javascript(Thread& thread, const std::function<Result<Value>(js::node::Host&)>& body) {
  Result<Value> result = body(languages.need_javascript(thread));
  if (!result.threw()) return js::to_shared(thread, result.value());
  is_reported_ = false;
  if (js::as<js::Error>(thread.error)) thrown_traceback_ = frames_of_error(thread, thread.error);
  thread.error = js::kAnswers.share_error(thread, thread.error);
  return Thrown{};
}

Thrown Embedding::raise_last_error(Thread& thread) {
  is_reported_ = false;
  std::optional<Value> error = handles.find(last_error().value);
  if (!error || error->is_nil()) {
    bool is_known = last_error().kind != WEFT_ERROR_NONE;
    error = TRY(lua::make_string(thread, is_known ? last_error().message : "a host function has failed"));
  }
  thrown_traceback_ = last_error().traceback;
  is_raising_again_ = !thrown_traceback_.empty();
  Thrown thrown = thread.raise(*error);
  is_raising_again_ = false;
  return thrown;
}

weft_error& Embedding::set_error(weft_error_kind kind, std::string message, std::string traceback) {
  handles.release(last_error().value);
  return failure_.set(kind, std::move(message), std::move(traceback));
}

Thrown Embedding::fail(weft_error_kind kind, std::string message) {
  set_error(kind, std::move(message));
  is_reported_ = true;
  return {};
}

Thrown Embedding::fail_with(Thread& thread, Value error, std::string traceback) {
  weft_value kept = keep(thread, error);
  std::string message = message_of(thread, error);
  bool is_for_memory =
      message == lua::State::of(thread).memory_error()->view() || message == "RangeError: Out of memory";
  set_error(is_for_memory ? WEFT_ERROR_MEMORY : WEFT_ERROR_SCRIPT, std::move(message), std::move(traceback)).value =
      kept;
  is_reported_ = true;
  return {};
}

Result<Value> Embedding::take(weft_value value) {
  if (std::optional<Value> found = handles.find(value)) return *found;
  if (!weft_failed(value)) return refuse("the value has been released, or belongs to another runtime");
  if (last_error().kind == WEFT_ERROR_NONE) return refuse("the value is the result of a failure elsewhere");
  is_reported_ = true;
  return Thrown{};
}

Result<std::string_view> Embedding::take_bytes(const void* bytes, size_t size, std::string_view what) {
  if (bytes == nullptr && size > 0) return refuse(fmt::format("{} is NULL", what));
  if (size > String::kMaxLength) return refuse(fmt::format("{} is too long, at {} bytes", what, size));
  return size > 0 ? std::string_view(static_cast<const char*>(bytes), size) : "";
}

Result<std::string_view> Embedding::take_text(const char* text, std::string_view what) {
  if (text == nullptr) return refuse(fmt::format("{} is NULL", what));
  return std::string_view(text);
}

Result<std::string_view> Embedding::take_name(const char* name) {
  std::string_view text = TRY(take_text(name, "the name"));
  if (!is_utf8(text)) return refuse("the name is not UTF-8");
  return text;
}

Result<std::string_view> Embedding::take_source(weft_language language, const char* text, size_t size) {
  bool takes_any_bytes = TRY(is_lua(language));
  std::string_view source = TRY(take_bytes(text, size, "the text"));
  if (std::string_view complaint = encoding_complaint(source); !complaint.empty())
    return refuse(fmt::format("cannot read the text: {}", complaint));
  if (!takes_any_bytes && !is_utf8(source)) return refuse("the text is not UTF-8");
  source = without_byte_order_mark(source);
  return source.substr(source.starts_with("#!") ? std::min(source.find('\n'), source.size()) : 0);
}

Result<bool> Embedding::is_lua(weft_language language) {
  auto number = static_cast<unsigned>(language);
  if (number > WEFT_JS_MODULE) return refuse(fmt::format("there is no language {}", number));
  return language == WEFT_LUA;
}

weft_type Embedding::type_of(Thread& thread, Value value) {
  switch (value.tag()) {
    case Tag::Nil: return WEFT_TYPE_NIL;
    case Tag::False:
    case Tag::True: return WEFT_TYPE_BOOLEAN;
    case Tag::Integer: return WEFT_TYPE_INTEGER;
    case Tag::Float: return WEFT_TYPE_NUMBER;
    case Tag::String: return WEFT_TYPE_STRING;
    case Tag::Function: return WEFT_TYPE_FUNCTION;
    case Tag::Userdata: return WEFT_TYPE_OBJECT;
    case Tag::Object: return lua::kAnswers.is_list(thread, value) ? WEFT_TYPE_ARRAY : WEFT_TYPE_OBJECT;
    case Tag::Instance:
      return value.is_callable_instance() ? WEFT_TYPE_FUNCTION
             : js::as<js::Array>(value)   ? WEFT_TYPE_ARRAY
             : js::as<js::Promise>(value) ? WEFT_TYPE_PROMISE
                                          : WEFT_TYPE_OBJECT;
    default: return value.is_identical(kSharedNull) ? WEFT_TYPE_NULL : WEFT_TYPE_OTHER;
  }
}

}  // namespace weft::embed
