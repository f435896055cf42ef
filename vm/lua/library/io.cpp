// The io library. A file is a Userdata that holds a Stream, and has the metatable that the registry calls "FILE*".
#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "vm/lua/library/io_transfer.h"
#include "vm/lua/library/parts.h"
#include "vm/lua/library/support.h"
#include "vm/lua/surroundings.h"
#include "vm/stack/call.h"
#include "vm/support/bundled_files.h"
#include "vm/support/grants.h"
#include "vm/support/written_files.h"

namespace weft::lua {
namespace {

using api::close_file;
using api::close_pipe;
using api::refuse_to_close;

// The first upvalue of every function here is one Userdata with these values. The last two are the registry's keys for
// the default files, where C modules look for them.
enum Shared : uint8_t { kMetatable, kInput, kOutput, kSharedCount };

Value shared(Arguments arguments, Shared which) {
  return upvalue(arguments, 0).get().as_userdata()->values()[which].get();
}

Stream& stream_of(Value file) { return *static_cast<Stream*>(file.as_userdata()->data()); }

bool is_file(Arguments arguments, Value value) {
  return value.is_userdata() && value.as_userdata()->metatable == shared(arguments, kMetatable).as_object() &&
         value.as_userdata()->size >= sizeof(Stream);
}

Result<Stream*> check_stream(Thread& thread, Arguments arguments) {
  if (is_file(arguments, arguments[0])) return &stream_of(arguments[0]);
  return raise_argument_type_error(thread, arguments, 0, "FILE*");
}

Result<std::FILE*> check_open_file(Thread& thread, Arguments arguments) {
  Stream* stream = TRY(check_stream(thread, arguments));
  if (!stream->close) return raise_error(thread, "attempt to use a closed file");
  return stream->file;
}

Value default_file(Thread& thread, Arguments arguments, Shared which) {
  return Realm::of(thread).registry->get_name(shared(arguments, which).as_string());
}

bool is_open_file(Arguments arguments, Value value) { return is_file(arguments, value) && stream_of(value).close; }

Result<Value> open_default_file(Thread& thread, Arguments arguments, Shared which) {
  if (Value file = default_file(thread, arguments, which); is_open_file(arguments, file)) return file;
  return raise_error(thread, fmt::format("default {} file is closed", which == kInput ? "input" : "output"));
}

Returned true_or_failure(Thread& thread, Arguments arguments, bool succeeded) {
  return succeeded ? Value::boolean(true) : system_failure(thread, arguments);
}

// The library's own ways to close are taken without a call into C.
Returned close_stream(Thread& thread, Arguments arguments, Value file) {
  Stream& stream = stream_of(file);
  if (!stream.close) return raise_error(thread, "attempt to use a closed file");
  if (stream.close == refuse_to_close) return arguments.results(Value::nil(), literal(thread, api::kCannotClose));
  api::CFunction close = std::exchange(stream.close, nullptr);
  if (close == close_file) return true_or_failure(thread, arguments, std::fclose(stream.file) == 0);
  if (close == close_pipe) return process_outcome(thread, arguments, close_shell_pipe(stream.file));
  return arguments.results_in(TRY(call_for_all(thread, api::function_for(thread, close), {&file, 1})));
}

Value new_file(Thread& thread, Value metatable, Stream stream) {
  Userdata* file = new_userdata(thread, stream);
  file->set_metatable(*thread.runtime, metatable.as_object());
  thread.runtime->heap.charge_outside(BUFSIZ);
  return file;
}

// Files that a program drops without closing give their descriptors back when they are collected.
template <class Open>
std::FILE* open_collecting(Thread& thread, Open open) {
  std::FILE* file = open();
  if (file || errno != EMFILE || !thread.runtime->heap.is_automatic()) return file;
  thread.runtime->collect(thread, gc::Collection::Full);
  return open();
}

std::FILE* open_named(Thread& thread, const char* name, const char* mode) {
  std::FILE* file = open_collecting(thread, [&] { return bundled::fopen(name, mode); });
  if (file) written_files::note_opened(fileno(file));
  return file;
}

Returned file_or_failure(Thread& thread, Arguments arguments, Stream stream, std::string_view name = {}) {
  if (!stream.file) return system_failure(thread, arguments, name);
  return new_file(thread, shared(arguments, kMetatable), stream);
}

Result<Value> open_or_raise(Thread& thread, Arguments arguments, const char* mode) {
  const char* name = TRY(check_text(thread, arguments, 0)).data();
  if (!is_granted(kGrantFiles)) return raise_error(thread, missing_grant("opening a file", kGrantFiles));
  std::FILE* file = open_named(thread, name, mode);
  if (!file) return raise_error(thread, fmt::format("cannot open file '{}' ({})", name, std::strerror(errno)));
  return new_file(thread, shared(arguments, kMetatable), {file, close_file});
}

bool is_valid_mode(std::string_view mode) {
  if (mode.find_first_of("rwa") != 0) return false;
  return mode.find_first_not_of('b', mode.substr(1).starts_with('+') ? 2 : 1) == std::string_view::npos;
}

Returned io_open(Thread& thread, Arguments arguments) {
  const char* name = TRY(check_text(thread, arguments, 0)).data();
  std::string_view mode = TRY(optional_text(thread, arguments, 1, "r"));
  if (!is_valid_mode(mode)) return raise_argument_error(thread, 1, "invalid mode");
  std::FILE* file = open_named(thread, name, mode.data());
  return file_or_failure(thread, arguments, {file, close_file}, name);
}

Returned io_popen(Thread& thread, Arguments arguments) {
  const char* command = TRY(check_text(thread, arguments, 0)).data();
  std::string_view mode = TRY(optional_text(thread, arguments, 1, "r"));
  if (mode != "r" && mode != "w") return raise_argument_error(thread, 1, "invalid mode");
  std::fflush(nullptr);
  std::FILE* file = open_collecting(thread, [&] { return open_shell_pipe(command, mode.data()); });
  return file_or_failure(thread, arguments, {file, close_pipe}, command);
}

Returned io_tmpfile(Thread& thread, Arguments arguments) {
  return file_or_failure(thread, arguments, {open_collecting(thread, std::tmpfile), close_file});
}

Returned io_type(Thread& thread, Arguments arguments) {
  Value value = TRY(check_any(thread, arguments, 0));
  if (!is_file(arguments, value)) return Value::nil();
  return literal(thread, stream_of(value).close ? "file" : "closed file");
}

template <Shared kWhich>
Returned select_default(Thread& thread, Arguments arguments) {
  Value file = arguments[0];
  if (file.is_nil()) return default_file(thread, arguments, kWhich);
  if (file.is_string() || file.is_number()) {
    file = TRY(open_or_raise(thread, arguments, kWhich == kInput ? "r" : "w"));
  } else {
    TRY(check_open_file(thread, arguments));
  }
  Realm::of(thread).registry->set_name(*thread.runtime, shared(arguments, kWhich).as_string(), file);
  return file;
}

Returned file_close(Thread& thread, Arguments arguments) {
  TRY(check_stream(thread, arguments));
  return close_stream(thread, arguments, arguments[0]);
}

Returned io_close(Thread& thread, Arguments arguments) {
  if (arguments.size() > 0) return file_close(thread, arguments);
  Value file = default_file(thread, arguments, kOutput);
  if (!is_open_file(arguments, file)) return raise_error(thread, "attempt to use a closed file");
  return close_stream(thread, arguments, file);
}

Returned file_release(Thread& thread, Arguments arguments) {
  Stream* stream = TRY(check_stream(thread, arguments));
  if (stream->close && stream->file) TRY(close_stream(thread, arguments, arguments[0]));
  return Returned::none();
}

Returned read_from(Thread& thread, Arguments arguments, const Stream& stream, size_t first_index) {
  Value* first_result = thread.stack_end();
  if (!TRY(read_values(thread, stream, arguments, first_index))) return system_failure(thread, arguments);
  return arguments.results_in(pushed_since(thread, first_result));
}

Returned io_read(Thread& thread, Arguments arguments) {
  return read_from(thread, arguments, stream_of(TRY(open_default_file(thread, arguments, kInput))), 0);
}

Returned file_read(Thread& thread, Arguments arguments) {
  TRY(check_open_file(thread, arguments));
  return read_from(thread, arguments, stream_of(arguments[0]), 1);
}

Returned io_write(Thread& thread, Arguments arguments) {
  Value file = TRY(open_default_file(thread, arguments, kOutput));
  bool succeeded = TRY(write_values(thread, stream_of(file).file, arguments, 0));
  return succeeded ? file : system_failure(thread, arguments);
}

Returned file_write(Thread& thread, Arguments arguments) {
  bool succeeded = TRY(write_values(thread, TRY(check_open_file(thread, arguments)), arguments, 1));
  return succeeded ? arguments[0] : system_failure(thread, arguments);
}

// Its upvalue is a Userdata whose values are the file and the formats, and which says whether to close at the end.
Returned lines_step(Thread& thread, Arguments arguments) {
  Userdata& iteration = *upvalue(arguments, 0).get().as_userdata();
  Stream& stream = stream_of(iteration.values()[0].get());
  if (!stream.close) return raise_error(thread, "file is already closed");

  TRY(reserve_stack(thread, iteration.value_count, "too many arguments"));
  Arguments formats(thread.stack_end(), iteration.value_count);
  for (const Slot& slot : std::span(iteration.values(), iteration.value_count)) thread.push(slot.get());
  Value* first_result = thread.stack_end();
  if (!TRY(read_values(thread, stream, formats, 1))) return raise_error(thread, std::strerror(errno));
  if (!first_result->is_nil()) return arguments.results_in(pushed_since(thread, first_result));
  if (upvalue_data<bool>(arguments, 0)) TRY(close_stream(thread, arguments, iteration.values()[0].get()));
  return Returned::none();
}

constexpr Builtin kLinesStep = showing_captures({"io.lines.step", lines_step});

Result<Value> new_lines_iterator(Thread& thread, Arguments arguments, Value file, bool closes) {
  constexpr size_t kMaxFormats = 250;
  std::span<Value> formats = arguments.from(1);
  if (formats.size() > kMaxFormats) return raise_argument_error(thread, kMaxFormats + 1, "too many arguments");
  Userdata* iteration = new_userdata(thread, closes, formats.size() + 1);
  Slot* slot = iteration->values();
  slot->initialize(thread.runtime->heap, file);
  for (Value format : formats) (++slot)->initialize(thread.runtime->heap, format);
  return Value(new_builtin(thread, kLinesStep, {iteration}));
}

Returned file_lines(Thread& thread, Arguments arguments) {
  TRY(check_open_file(thread, arguments));
  return new_lines_iterator(thread, arguments, arguments[0], false);
}

Returned io_lines(Thread& thread, Arguments arguments) {
  if (arguments[0].is_nil()) {
    Value file = default_file(thread, arguments, kInput);
    if (!is_open_file(arguments, file)) return raise_error(thread, "attempt to use a closed file");
    return new_lines_iterator(thread, arguments, file, false);
  }
  Value file = TRY(open_or_raise(thread, arguments, "r"));
  return arguments.results(TRY(new_lines_iterator(thread, arguments, file, true)), Value::nil(), Value::nil(), file);
}

Returned io_flush(Thread& thread, Arguments arguments) {
  Value file = TRY(open_default_file(thread, arguments, kOutput));
  return true_or_failure(thread, arguments, std::fflush(stream_of(file).file) == 0);
}

Returned file_flush(Thread& thread, Arguments arguments) {
  return true_or_failure(thread, arguments, std::fflush(TRY(check_open_file(thread, arguments))) == 0);
}

Returned file_seek(Thread& thread, Arguments arguments) {
  constexpr std::string_view kNames[] = {"set", "cur", "end"};
  constexpr int kOrigins[] = {SEEK_SET, SEEK_CUR, SEEK_END};
  std::FILE* file = TRY(check_open_file(thread, arguments));
  int origin = kOrigins[TRY(check_option(thread, arguments, 1, kNames, "cur"))];
  if (fseeko(file, TRY(optional_integer(thread, arguments, 2, 0)), origin) != 0)
    return system_failure(thread, arguments);
  return Value::integer(ftello(file));
}

Returned file_setvbuf(Thread& thread, Arguments arguments) {
  constexpr std::string_view kNames[] = {"no", "full", "line"};
  constexpr int kModes[] = {_IONBF, _IOFBF, _IOLBF};
  std::FILE* file = TRY(check_open_file(thread, arguments));
  int mode = kModes[TRY(check_option(thread, arguments, 1, kNames))];
  int64_t size = TRY(optional_integer(thread, arguments, 2, BUFSIZ));
  return true_or_failure(thread, arguments, std::setvbuf(file, nullptr, mode, size) == 0);
}

Returned file_tostring(Thread& thread, Arguments arguments) {
  Stream* stream = TRY(check_stream(thread, arguments));
  return literal(thread, stream->close ? fmt::format("file ({})", static_cast<void*>(stream->file)) : "file (closed)");
}

constexpr Builtin kFunctions[] = {
    {"io.close", io_close}, {"io.flush", io_flush}, {"io.input", select_default<kInput>},
    {"io.lines", io_lines}, {"io.open", io_open},   {"io.output", select_default<kOutput>},
    {"io.popen", io_popen}, {"io.read", io_read},   {"io.tmpfile", io_tmpfile},
    {"io.type", io_type},   {"io.write", io_write},
};
constexpr Builtin kMethods[] = {
    {"file:close", file_close}, {"file:flush", file_flush},     {"file:lines", file_lines}, {"file:read", file_read},
    {"file:seek", file_seek},   {"file:setvbuf", file_setvbuf}, {"file:write", file_write},
};
constexpr Builtin kMetamethods[] = {
    {"file:__close", file_release},
    {"file:__gc", file_release},
    {"file:__tostring", file_tostring},
};

}  // namespace

Object* open_io(Thread& thread) {
  Userdata* values = Userdata::create(*thread.runtime, 0, kSharedCount);
  auto table_of = [&](std::span<const Builtin> builtins, uint32_t other_names) {
    Object* table = new_library(thread, {}, builtins.size() + other_names);
    register_builtins(thread, *table, builtins, {values});
    return table;
  };
  Object* metatable = table_of(kMetamethods, 2);
  set_field(thread, *metatable, "__index", table_of(kMethods, 0));
  set_field(thread, *metatable, "__name", literal(thread, "FILE*"));
  set_field(thread, *Realm::of(thread).registry, "FILE*", metatable);

  Object* io = table_of(kFunctions, 3);
  auto add_standard_file = [&](std::string_view name, std::FILE* stream) {
    Value file = new_file(thread, metatable, {stream, refuse_to_close});
    set_field(thread, *io, name, file);
    return file;
  };
  auto add_default = [&](Shared which, std::string_view key, Value file) {
    values->values()[which].initialize(thread.runtime->heap, literal(thread, key));
    set_field(thread, *Realm::of(thread).registry, key, file);
  };
  values->values()[kMetatable].initialize(thread.runtime->heap, metatable);
  add_default(kInput, "_IO_input", add_standard_file("stdin", standard_input()));
  add_default(kOutput, "_IO_output", add_standard_file("stdout", stdout));
  add_standard_file("stderr", stderr);
  return io;
}

}  // namespace weft::lua
