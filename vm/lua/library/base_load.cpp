// load, loadfile and dofile.
#include "vm/lua/library/parts.h"
#include "vm/lua/library/support.h"
#include "vm/lua/library/text_buffer.h"
#include "vm/lua/load.h"
#include "vm/stack/call.h"

namespace weft::lua {
namespace {

Returned report_loaded(Thread& thread, Arguments arguments, const Loaded& loaded, size_t environment_index) {
  if (!loaded.function) return arguments.results(Value::nil(), TRY(make_string(thread, loaded.error)));
  if (environment_index < arguments.size() && loaded.function->capture_count() > 0)
    loaded.function->replace_capture(*thread.runtime, 0, Box::create(*thread.runtime, arguments[environment_index]));
  return Value(loaded.function);
}

Result<Value> read_pieces(Thread& thread, Value reader) {
  TextBuffer source;
  while (!source.has_failed()) {
    Value piece = TRY(call(thread, reader, {}));
    if (piece.is_number()) piece = number_to_string(thread, piece);
    if (piece.is_nil()) break;
    if (!piece.is_string()) return raise_error(thread, "reader function must return a string");
    if (piece.as_string()->length == 0) break;
    source.append(piece.as_string()->view());
  }
  return source.finish(thread);
}

Returned base_load(Thread& thread, Arguments arguments) {
  std::string_view mode = TRY(optional_text(thread, arguments, 2, "bt"));
  std::string_view source;
  std::string_view name;
  if (arguments[0].is_string() || arguments[0].is_number()) {
    source = TRY(check_text(thread, arguments, 0));
    name = TRY(optional_text(thread, arguments, 1, source));
  } else {
    name = TRY(optional_text(thread, arguments, 1, "=(load)"));
    Value reader = TRY(check_callback(thread, arguments, 0));
    Catcher catcher(thread);
    Result<Value> pieces = read_pieces(thread, reader);
    if (pieces.threw()) return arguments.results(Value::nil(), catcher.recover());
    source = pieces.value().as_string()->view();
  }
  name = name.substr(0, name.find('\0'));
  return report_loaded(thread, arguments, load_chunk(thread, std::string(source), name, mode), 3);
}

Returned base_loadfile(Thread& thread, Arguments arguments) {
  const char* path = TRY(optional_text(thread, arguments, 0, {})).data();
  std::string_view mode = TRY(optional_text(thread, arguments, 1, "bt"));
  return report_loaded(thread, arguments, load_file(thread, path, mode), 2);
}

// The function, or else the message. No C++ object outlives this, as a transparent built-in requires.
Result<Value> function_or_message(Thread& thread, const char* path) {
  Loaded loaded = load_file(thread, path);
  return loaded.function ? Value(loaded.function) : make_string(thread, loaded.error);
}

Returned base_dofile(Thread& thread, Arguments arguments) {
  Value outcome = TRY(function_or_message(thread, TRY(optional_text(thread, arguments, 0, {})).data()));
  if (!outcome.is_function()) return thread.raise(outcome);
  return arguments.results_in(TRY(call_for_all(thread, outcome, {})));
}

constexpr Builtin kFunctions[] = {
    {"dofile", base_dofile, Builtin::kTransparent},
    {"load", base_load},
    {"loadfile", base_loadfile},
};

}  // namespace

void add_loading(Thread& thread, Object& globals) { register_builtins(thread, globals, kFunctions); }

}  // namespace weft::lua
