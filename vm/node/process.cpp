// The global `process`, as far as most programs need it. The rest is in lib/internal.
#include <fcntl.h>
#include <unistd.h>
#include <uv.h>

#include "vm/js/builtins/builtins.h"
#include "vm/js/runtime/bigint.h"
#include "vm/node/files.h"
#include "vm/node/host.h"

namespace weft::js::node {
namespace {

constexpr int64_t kNanosecondsPerSecond = 1'000'000'000;
// Packages choose their features by these.
constexpr std::string_view kNodeVersion = "20.19.0", kV8Version = "11.3.244.8";

int64_t nanoseconds() { return static_cast<int64_t>(uv_hrtime()); }

Result<Value> cwd(Thread& thread, Arguments) { return from_utf8(thread, current_directory()); }

Result<Value> exit_process(Thread& thread, Arguments arguments) {
  Host& host = Host::of(thread);
  Value status = Value::integer(TRY(host.prepare_exit(thread, arguments[0])));
  return invoke(thread, host.process, PropertyKey::from_utf8(thread, "reallyExit"), {status});
}

// Packages replace it, to have the last word.
Result<Value> really_exit(Thread& thread, Arguments arguments) {
  Host::of(thread).options.exit(thread, TRY(to_int32(thread, arguments[0])));
  return Value::undefined();
}

Result<Value> hrtime(Thread& thread, Arguments arguments) {
  int64_t time = nanoseconds();
  if (!arguments[0].is_undefined()) {
    time -= int64_t{TRY(to_uint32(thread, TRY(get_index(thread, arguments[0], 0))))} * kNanosecondsPerSecond;
    time -= TRY(to_uint32(thread, TRY(get_index(thread, arguments[0], 1))));
  }
  return Array::create(
      thread, std::array{Value::integer(time / kNanosecondsPerSecond), Value::integer(time % kNanosecondsPerSecond)});
}

Result<Value> hrtime_bigint(Thread& thread, Arguments) { return bigint_from_int64(thread, nanoseconds()); }

// The callee's state is when the program started.
Result<Value> uptime(Thread&, Arguments arguments) {
  return Value::floating((static_cast<double>(nanoseconds()) - arguments.callee().state(0).as_float()) /
                         kNanosecondsPerSecond);
}

Result<Value> resident_bytes(Thread&, Arguments) {
  size_t resident = 0;
  uv_resident_set_memory(&resident);
  return index_value(resident);
}

Result<Value> memory_usage(Thread& thread, Arguments arguments) {
  Object* usage = Object::create(thread);
  define_value(thread, *usage, "rss", TRY(resident_bytes(thread, arguments)), kPlain);
  define_value(thread, *usage, "heapTotal", index_value(heap_of(thread).statistics().peak_bytes), kPlain);
  define_value(thread, *usage, "heapUsed", index_value(heap_of(thread).bytes_in_use()), kPlain);
  for (const char* name : {"external", "arrayBuffers"}) define_value(thread, *usage, name, Value::integer(0), kPlain);
  return usage;
}

Result<Value> next_tick(Thread& thread, Arguments arguments) {
  TRY(check_callback(thread, arguments[0]));
  Host::of(thread).ticks.push_back(callback_job(thread, arguments[0], arguments.from(1)));
  return Value::undefined();
}

constexpr Native kFunctions[] = {{"process.cwd", cwd},
                                 {"process.exit", exit_process, 1},
                                 {"process.nextTick", next_tick, 1},
                                 {"process.reallyExit", really_exit, 1}};
constexpr Native kHrtime("process.hrtime", hrtime, 1), kHrtimeBigInt("process.hrtime.bigint", hrtime_bigint);
constexpr Native kMemoryUsage("process.memoryUsage", memory_usage), kRss("process.memoryUsage.rss", resident_bytes);
constexpr Native kUptime("process.uptime", uptime);

Object* create_record(Thread& thread, std::string_view name, std::string_view text) {
  Object* record = Object::create(thread);
  define_value(thread, *record, name, from_utf8(thread, text), kPlain);
  return record;
}

// The socket to the parent of a process that was forked. It is not for this one's children.
void adopt_channel(Thread& thread, Object& process) {
  const char* text = std::getenv("NODE_CHANNEL_FD");
  if (!text) return;
  auto descriptor = static_cast<int>(std::strtol(text, nullptr, 10));
  unsetenv("NODE_CHANNEL_FD");
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  define_value(thread, process, "_channelDescriptor", Value::integer(descriptor));
  define_lazily(thread, process, "internal/parent_channel", {"channel", "connected", "disconnect", "send"}, kPlain);
}

void define_lazy_parts(Thread& thread, Object& process) {
  define_lazily(thread, process, "internal/stdio", {"stdin", "stdout", "stderr"}, kPlain);
  define_lazily(thread, process, "internal/process",
                {"abort", "allowedNodeEnvironmentFlags", "binding", "chdir", "config", "cpuUsage", "emitWarning",
                 "getBuiltinModule", "getegid", "geteuid", "getgid", "getuid", "kill", "mainModule", "openStdin",
                 "ppid", "setSourceMapsEnabled", "umask"},
                kPlain);
  define_lazily(thread, process, "internal/process",
                {"addListener", "emit", "eventNames", "getMaxListeners", "listenerCount", "listeners", "off", "on",
                 "once", "prependListener", "prependOnceListener", "rawListeners", "removeAllListeners",
                 "removeListener", "setMaxListeners"});
}

}  // namespace

void install_process(Thread& thread) {
  Host& host = Host::of(thread);
  Object& process = *(host.process = define_namespace(thread, "process"));
  auto define = [&](std::string_view name, Value value) { define_value(thread, process, name, value, kPlain); };
  Array* arguments = Array::create(thread);
  for (const std::string& argument : host.options.arguments) arguments->append(thread, from_utf8(thread, argument));
  Value start = Value::floating(static_cast<double>(nanoseconds()));

  define("arch", from_utf8(thread, "x64"));
  define("argv", arguments);
  for (const char* name : {"argv0", "execPath", "title"})
    define(name, from_utf8(thread, host.options.arguments.empty() ? "" : host.options.arguments[0]));
  define("execArgv", Array::create(thread));
  define("env", create_environment(thread));
  define("exitCode", Value::undefined());
  define("pid", Value::integer(getpid()));
  define("platform", from_utf8(thread, "linux"));
  define("version", from_utf8(thread, "v" + std::string(kNodeVersion)));
  Object* versions = create_record(thread, "node", kNodeVersion);
  define_value(thread, *versions, "v8", from_utf8(thread, kV8Version), kPlain);
  define_value(thread, *versions, "uv", from_utf8(thread, uv_version_string()), kPlain);
  define("versions", versions);
  define("release", create_record(thread, "name", "node"));
  define("features", Object::create(thread));
  define("uptime", Function::create(thread, kUptime, {start}));
  define_natives(thread, process, kFunctions);
  define_native(thread, *define_native(thread, process, kHrtime), kHrtimeBigInt);
  define_native(thread, *define_native(thread, process, kMemoryUsage), kRss);
  define_lazy_parts(thread, process);
  adopt_channel(thread, process);
}

}  // namespace weft::js::node
