// The globals `process` and `performance`.
#include <unistd.h>
#include <uv.h>

#include <cstdio>

#include "vm/js/builtins/builtins.h"
#include "vm/js/node/files.h"
#include "vm/js/node/host.h"
#include "vm/js/runtime/bigint.h"
#include "vm/js/runtime/typed_array.h"

namespace weft::js::node {
namespace {

constexpr int64_t kNanosecondsPerSecond = 1'000'000'000;
constexpr std::string_view kNodeVersion = "20.0.0";  // Packages choose their features by it.

int64_t nanoseconds() { return static_cast<int64_t>(uv_hrtime()); }

Result<Value> cwd(Thread& thread, Arguments) { return from_utf8(thread, current_directory()); }

Result<Value> exit_process(Thread& thread, Arguments arguments) {
  Host& host = Host::of(thread);
  host.options.exit(thread, TRY(host.prepare_exit(thread, arguments[0])));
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
template <int64_t kNanosecondsPerUnit>
Result<Value> elapsed(Thread&, Arguments arguments) {
  return Value::floating((static_cast<double>(nanoseconds()) - arguments.callee().state(0).as_float()) /
                         kNanosecondsPerUnit);
}

Result<Value> memory_usage(Thread& thread, Arguments) {
  size_t resident = 0;
  uv_resident_set_memory(&resident);
  Object* usage = Object::create(thread);
  define_value(thread, *usage, "rss", index_value(resident), kPlain);
  define_value(thread, *usage, "heapTotal", index_value(heap_of(thread).statistics().peak_bytes), kPlain);
  define_value(thread, *usage, "heapUsed", index_value(heap_of(thread).bytes_in_use()), kPlain);
  return usage;
}

Result<Value> next_tick(Thread& thread, Arguments arguments) {
  TRY(require_callable(thread, arguments[0]));
  Host::of(thread).ticks.push_back({run_callback, arguments[0], Array::create(thread, arguments.from(1)), {}});
  return Value::undefined();
}

Result<Value> add_listener(Thread& thread, Arguments arguments) {
  TRY(require_callable(thread, arguments[1]));
  PropertyKey event = TRY(to_property_key(thread, arguments[0]));
  Object& listeners = *Host::of(thread).listeners;
  if (!listeners.find_own(event)) listeners.add_own(thread, event, Array::create(thread));
  as<Array>(listeners.find_own(event).value)->append(thread, arguments[1]);
  return arguments.receiver();
}

template <int kDescriptor>
Result<Value> write_to_stream(Thread& thread, Arguments arguments) {
  if (TypedArray* bytes = TypedArray::from(arguments[0])) {
    write_output(kDescriptor,
                 {reinterpret_cast<const char*>(bytes->data), bytes->length * element_size(bytes->element_kind)});
  } else if (arguments[0].is_string()) {
    write_output(kDescriptor, to_utf8(thread, arguments[0].as_string()));
  } else {
    return throw_is_not(thread, arguments[0], "a string or a typed array");
  }
  if (Value callback = arguments[arguments.size() - 1]; is_callable(callback))
    Host::of(thread).ticks.push_back({run_callback, callback, Array::create(thread), {}});
  return Value::boolean(true);
}

constexpr Native kFunctions[] = {{"process.cwd", cwd},
                                 {"process.exit", exit_process, 1},
                                 {"process.memoryUsage", memory_usage},
                                 {"process.nextTick", next_tick, 1},
                                 {"process.on", add_listener, 2}};
constexpr Native kHrtime("process.hrtime", hrtime, 1), kHrtimeBigInt("process.hrtime.bigint", hrtime_bigint);
constexpr Native kUptime("process.uptime", elapsed<kNanosecondsPerSecond>), kNow("performance.now", elapsed<1'000'000>);
constexpr Native kWriteOutput("process.stdout.write", write_to_stream<STDOUT_FILENO>, 1);
constexpr Native kWriteError("process.stderr.write", write_to_stream<STDERR_FILENO>, 1);

Object* create_stream(Thread& thread, int descriptor, const Native& write) {
  Object* stream = Object::create(thread);
  define_native(thread, *stream, write);
  define_value(thread, *stream, "fd", Value::integer(descriptor), kPlain);
  if (isatty(descriptor)) define_value(thread, *stream, "isTTY", Value::boolean(true), kPlain);
  return stream;
}

}  // namespace

void install_process(Thread& thread) {
  Host& host = Host::of(thread);
  Object& process = *(host.process = define_namespace(thread, "process"));
  auto define = [&](std::string_view name, Value value) { define_value(thread, process, name, value, kPlain); };
  Array* arguments = Array::create(thread);
  for (const std::string& argument : host.options.arguments) arguments->append(thread, from_utf8(thread, argument));
  Object* versions = Object::create(thread);
  define_value(thread, *versions, "node", from_utf8(thread, kNodeVersion), kPlain);
  Value start = Value::floating(static_cast<double>(nanoseconds()));

  define("argv", arguments);
  define("execArgv", Array::create(thread));
  define("env", create_environment(thread));
  define("exitCode", Value::undefined());
  define("pid", Value::integer(getpid()));
  define("platform", from_utf8(thread, "linux"));
  define("version", from_utf8(thread, "v" + std::string(kNodeVersion)));
  define("versions", versions);
  define("stdout", create_stream(thread, STDOUT_FILENO, kWriteOutput));
  define("stderr", create_stream(thread, STDERR_FILENO, kWriteError));
  define("uptime", Function::create(thread, kUptime, {start}));
  define_natives(thread, process, kFunctions);
  define_native(thread, *define_native(thread, process, kHrtime), kHrtimeBigInt);
  define_value(thread, *define_namespace(thread, "performance"), "now", Function::create(thread, kNow, {start}));
}

}  // namespace weft::js::node
