// The global `process`, as far as most programs need it. The rest is in lib/internal/process, and loads on first use.
#include <fcntl.h>
#include <fmt/core.h>
#include <openssl/opensslv.h>
#include <unicode/uchar.h>
#include <unistd.h>
#include <uv.h>

#include <climits>

#include "vm/js/runtime/bigint.h"
#include "vm/js/runtime/buffer_memory.h"
#include "vm/node/binding.h"
#include "vm/node/granted_natives.h"
#include "vm/node/host.h"
#include "vm/node/system/environment.h"

namespace weft::js::node {
namespace {

constexpr int64_t kNanosecondsPerSecond = 1'000'000'000;

PropertyKey key(Thread& thread, std::string_view text) { return PropertyKey::from_utf8(thread, text); }

int64_t nanoseconds() { return static_cast<int64_t>(uv_hrtime()); }

// The answer is kept until `chdir`, unless a C module of Lua or another thread may change the directory too.
Result<Value> cwd(Thread& thread, Arguments) {
  if (!is_granted(kGrantFiles)) return from_utf8(thread, "/");
  Value& known = Host::of(thread).known_directory;
  if (!known.is_nil() && !thread.runtime->has_several_languages() && !Host::of(thread).options.worker) return known;
  char path[PATH_MAX];
  if (getcwd(path, sizeof path)) return known = from_utf8(thread, path);
  Value failure = last_failure();
  return throw_value(
      thread, TRY(call_script(thread, "internal/errors", "systemError", {failure, from_utf8(thread, "uv_cwd")})));
}

Result<Value> get_exit_code(Thread& thread, Arguments) { return Host::of(thread).exit_code; }

Result<Value> set_exit_code(Thread& thread, Arguments arguments) {
  Value code = arguments[0];
  int64_t whole = 0;
  if (!code.is_nullish() && !(code.is_number() && float_to_integer(code.to_float(), whole)))
    TRY(call_script(thread, "internal/process/checks", "checkExitCode", {code}));
  Host::of(thread).exit_code = code;
  return Value::undefined();
}

Result<Value> exit_process(Thread& thread, Arguments arguments) {
  Host& host = Host::of(thread);
  if (!arguments[0].is_undefined()) TRY(set_exit_code(thread, arguments));
  Value status = Value::integer(TRY(host.prepare_exit(thread, Value::undefined())));
  return invoke(thread, host.process, key(thread, "reallyExit"), {status});
}

// Packages replace `process.reallyExit` to run code just before the process ends.
Result<Value> really_exit(Thread& thread, Arguments arguments) {
  Host::of(thread).options.exit(thread, TRY(to_int32(thread, arguments[0])));
  TRY(poll(thread));  // A guest's script is stopped in place of the process.
  return Value::undefined();
}

// Packages wrap this function too. If `events` is not loaded, there can be no listeners.
Result<Value> offer_to_listeners(Thread& thread, Arguments arguments) {
  if (!Host::of(thread).has_events) return Value::boolean(false);
  return call_script(thread, "internal/process/events", "offerUncaught", {arguments[0], arguments[1]});
}

Result<Value> hrtime(Thread& thread, Arguments arguments) {
  int64_t time = nanoseconds();
  if (!arguments[0].is_undefined()) {
    if (Array* pair = as<Array>(arguments[0]); !pair || pair->length != 2)
      TRY(call_script(thread, "internal/process/checks", "checkTimePair", {arguments[0]}));
    time -= int64_t{TRY(to_uint32(thread, TRY(get_index(thread, arguments[0], 0))))} * kNanosecondsPerSecond;
    time -= TRY(to_uint32(thread, TRY(get_index(thread, arguments[0], 1))));
  }
  int64_t rest = (time % kNanosecondsPerSecond + kNanosecondsPerSecond) % kNanosecondsPerSecond;
  return array_of(thread, Value::integer((time - rest) / kNanosecondsPerSecond), rest);
}

Result<Value> hrtime_bigint(Thread& thread, Arguments) { return bigint_from_int64(thread, nanoseconds()); }

// The callee's state is the time at which the program started.
Result<Value> uptime(Thread&, Arguments arguments) {
  return Value::floating((static_cast<double>(nanoseconds()) - arguments.callee().state(0).as_float()) /
                         kNanosecondsPerSecond);
}

Result<Value> resident_bytes(Thread& thread, Arguments) {
  size_t resident = 0;
  int failure = uv_resident_set_memory(&resident);
  if (failure == 0) return index_value(resident);
  return throw_value(thread, TRY(call_script(thread, "internal/errors", "systemError",
                                             {Value::integer(failure), from_utf8(thread, "uv_resident_set_memory")})));
}

Result<Value> memory_usage(Thread& thread, Arguments arguments) {
  size_t buffers = *Agent::of(thread).array_buffer_bytes, used = heap_of(thread).bytes_in_use() - buffers;
  size_t peak = std::max<size_t>(heap_of(thread).statistics().peak_bytes, used + buffers);
  Object* usage = Object::create(thread);
  define_value(thread, *usage, "rss", TRY(resident_bytes(thread, arguments)), kPlain);
  define_value(thread, *usage, "heapTotal", index_value(peak - buffers), kPlain);
  define_value(thread, *usage, "heapUsed", index_value(used), kPlain);
  for (const char* name : {"external", "arrayBuffers"})
    define_value(thread, *usage, name, index_value(buffers), kPlain);
  return usage;
}

Result<Value> next_tick(Thread& thread, Arguments arguments) {
  TRY(check_callback(thread, arguments[0]));
  Host::of(thread).ticks.push_back(callback_job(thread, arguments[0], arguments.from(1)));
  return Value::undefined();
}

// Both the getter and the setter of a method of EventEmitter's, whose name is the callee's state. Loading `events` puts
// the real prototype in place of these.
Result<Value> become_emitter(Thread& thread, Arguments arguments) {
  Value emitter = TRY(Host::of(thread).loader.core.get_export(thread, "events", "prototype"));
  PropertyKey name = PropertyKey::from_string(thread, arguments.callee().state(0).as_string());
  if (arguments.size() == 0) return get(thread, emitter, name, arguments.receiver());
  TRY(try_set(thread, emitter, name, arguments[0], arguments.receiver()));
  return Value::undefined();
}

constexpr Native kFunctions[] = {{"process.cwd", cwd},
                                 {"process.exit", exit_process, 1},
                                 {"process.nextTick", next_tick, 1},
                                 {"process.reallyExit", really_exit, 1},
                                 {"process._fatalException", offer_to_listeners, 2}};
constexpr Native kGetExitCode("get process.exitCode", get_exit_code),
    kSetExitCode("set process.exitCode", set_exit_code, 1);
constexpr Native kHrtime("process.hrtime", hrtime, 1), kHrtimeBigInt("process.hrtime.bigint", hrtime_bigint);
constexpr Native kMemoryUsage("process.memoryUsage", memory_usage), kRss("process.memoryUsage.rss", resident_bytes);
constexpr Native kUptime("process.uptime", uptime), kBecomeEmitter("", become_emitter);

constexpr Native kConstructor("process", return_receiver);

Object* create_prototype(Thread& thread) {
  Object* stand_in = Object::create(thread);
  for (std::string_view name : {"addListener", "emit", "eventNames", "getMaxListeners", "listenerCount", "listeners",
                                "off", "on", "once", "prependListener", "prependOnceListener", "rawListeners",
                                "removeAllListeners", "removeListener", "setMaxListeners"}) {
    Function* become = Function::create(thread, kBecomeEmitter, {make_string(thread, name)});
    define_value(thread, *stand_in, name, Accessor::create(thread, become, become), kAccessor);
  }
  Object* prototype = Object::create(thread, stand_in);
  Function* constructor = Function::create(thread, kConstructor);
  constructor->complete(thread);
  define_value(thread, *constructor, "prototype", prototype);
  define_value(thread, *prototype, "constructor", constructor);
  return prototype;
}

Object* create_record(Thread& thread, std::initializer_list<std::pair<std::string_view, std::string_view>> fields) {
  Object* record = Object::create(thread);
  for (auto [name, text] : fields) define_value(thread, *record, name, from_utf8(thread, text), kReadOnly);
  return record;
}

// Adopts the socket to the parent that forked this process. This process's own children must not inherit it.
void adopt_channel(Thread& thread, Object& process) {
  const char* text = is_guest() || Host::of(thread).options.worker ? nullptr : std::getenv("NODE_CHANNEL_FD");
  if (!text) return;
  auto descriptor = static_cast<int>(std::strtol(text, nullptr, 10));
  const char* mode = std::getenv("NODE_CHANNEL_SERIALIZATION_MODE");
  define_value(thread, process, "_parentChannel", array_of(thread, descriptor, std::string_view(mode ? mode : "json")));
  unsetenv("NODE_CHANNEL_FD");
  unsetenv("NODE_CHANNEL_SERIALIZATION_MODE");
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  define_lazily(thread, process, "internal/process/parent", {"channel", "connected", "disconnect", "send"}, kPlain);
}

void define_lazy_parts(Thread& thread, Object& process) {
  auto define = [&](std::string_view script, std::initializer_list<std::string_view> names) {
    define_lazily(thread, process, script, names, kPlain);
  };
  define("internal/stdio", {"openStdin", "stdin", "stdout", "stderr"});
  define("internal/process/events", {"hasUncaughtExceptionCaptureCallback", "setUncaughtExceptionCaptureCallback"});
  define("internal/process/warnings", {"emitWarning"});
  define("internal/process/facts", {"allowedNodeEnvironmentFlags", "config", "features"});
  define("internal/process/identity", {"getegid", "geteuid", "getgid", "getgroups", "getuid", "initgroups", "setegid",
                                       "seteuid", "setgid", "setgroups", "setuid"});
  define("internal/process/methods",
         {"_getActiveHandles", "_getActiveRequests", "_kill", "_rawDebug", "abort", "availableMemory", "binding",
          "chdir", "constrainedMemory", "cpuUsage", "dlopen", "getActiveResourcesInfo", "getBuiltinModule", "kill",
          "loadEnvFile", "resourceUsage", "setSourceMapsEnabled", "umask"});
}

Result<Value> get_parent(Thread&, Arguments) { return Value::integer(getppid()); }

// Both the getter and the setter. Its state is the title.
Result<Value> access_title(Thread& thread, Arguments arguments) {
  if (arguments.size() == 0) return arguments.callee().state(0);
  if (Host::of(thread).options.worker) return Value::undefined();
  TRY(require_grant(thread, "Setting process.title", kGrantSystem));
  std::string title = TRY(to_utf8_string(thread, arguments[0]));
  arguments.callee().set_state(thread, 0, from_utf8(thread, title));
  uv_set_process_title(title.c_str());
  return Value::undefined();
}

constexpr Native kParent("get process.ppid", get_parent), kTitle("", access_title);

void reflect_options(Thread& thread, Object& process, const HostOptions& options) {
  constexpr std::pair<std::string_view, std::string_view> kFlags[] = {{"--no-deprecation", "noDeprecation"},
                                                                      {"--no-warnings", "noProcessWarnings"},
                                                                      {"--throw-deprecation", "throwDeprecation"},
                                                                      {"--trace-deprecation", "traceDeprecation"},
                                                                      {"--trace-warnings", "traceProcessWarnings"}};
  for (auto [option, property] : kFlags)
    if (options.has(option)) define_value(thread, process, property, Value::boolean(true), kPlain);
  std::string title = options.has("--title") ? options.values_of("--title").back() : options.program_name;
  if (options.has("--title")) uv_set_process_title(title.c_str());
  Function* access = Function::create(thread, kTitle, {from_utf8(thread, title)});
  define_value(thread, process, "title", Accessor::create(thread, access, access), kAccessor);
}

}  // namespace

void install_process(Thread& thread) {
  Host& host = Host::of(thread);
  const HostOptions& options = host.options;
  Object& process = *(host.process = define_namespace(thread, "process"));
  process.set_prototype(thread, create_prototype(thread));
  auto define = [&](std::string_view name, Value value) { define_value(thread, process, name, value, kPlain); };
  static const int64_t kFirstStart = nanoseconds();  // A worker's time counts from the main thread's start.
  Value start = Value::floating(static_cast<double>(is_guest() ? nanoseconds() : kFirstStart));

  define("_exiting", Value::boolean(false));
  define("arch", from_utf8(thread, "x64"));
  define("argv", to_script(thread, options.arguments));
  define("argv0", from_utf8(thread, options.program_name));
  define("env", create_environment(thread));
  define("execArgv", to_script(thread, options.option_words));
  define("execPath", from_utf8(thread, options.arguments.empty() ? "" : options.arguments[0]));
  define("pid", Value::integer(getpid()));
  define("platform", from_utf8(thread, "linux"));
  define("release", create_record(thread, {{"name", "node"}, {"lts", "Iron"}}));
  define("sourceMapsEnabled", Value::boolean(options.has("--enable-source-maps")));
  define("uptime", Function::create(thread, kUptime, {start}));
  define("version", from_utf8(thread, fmt::format("v{}", kNodeVersion)));
  define("versions", create_record(thread, {{"node", kNodeVersion},
                                            {"icu", U_ICU_VERSION},
                                            {"modules", "115"},
                                            {"openssl", OPENSSL_VERSION_STR},
                                            {"unicode", U_UNICODE_VERSION},
                                            {"uv", uv_version_string()},
                                            {"v8", "11.3.244.8"},
                                            {"weft", options.version}}));
  for (const Native& native : kFunctions) define_native(thread, process, native, kPlain);
  for (const Native* native : {&kGetExitCode, &kSetExitCode}) define_native(thread, process, *native, kPermanent);
  define_native(thread, process, kParent, kPlain);
  define_native(thread, *define_native(thread, process, kHrtime, kPlain), kHrtimeBigInt, kPlain);
  define_native(thread, *define_native(thread, process, kMemoryUsage, kPlain), kRss, kPlain);
  reflect_options(thread, process, options);
  define_lazy_parts(thread, process);
  adopt_channel(thread, process);
}

}  // namespace weft::js::node
