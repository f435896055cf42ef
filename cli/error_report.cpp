#include "cli/error_report.h"

#include <fmt/core.h>

#include <charconv>

#include "vm/bytecode/code.h"
#include "vm/bytecode/source_text.h"
#include "vm/js/runtime/errors.h"
#include "vm/lua/compiler/compiler.h"
#include "vm/lua/library/support.h"
#include "vm/lua/names.h"
#include "vm/stack/call.h"
#include "vm/stack/crossing.h"
#include "vm/stack/walker.h"
#include "vm/support/files.h"

namespace weft::cli {
namespace {

constexpr size_t kMaxFramesSearched = 20;

std::string excerpt(std::string_view text, int first_line, int line) {
  text = line_of_text(text, line - first_line + 1);
  return text.empty() ? "" : fmt::format("\n{:>5} | {}", line, printable(text));
}

// Counts from the function's own start, since the source of one that was dumped and loaded holds nothing before it.
std::string excerpt(const Code& code, int line) {
  if (!lua::is_lua(code)) return excerpt(code.description.source->text, 1, line);
  const lua::Origin& origin = lua::Origin::of(code);
  std::string_view text = code.description.source->text;
  return excerpt(text.substr(text.substr(0, origin.text_begin).find_last_of("\r\n") + 1), origin.text_line, line);
}

// The line that the message names, which for `error(message, 2)` is a caller's; or else the innermost.
std::string excerpt_for_stack(Thread& thread, std::string_view message) {
  std::string innermost;
  size_t searched = 0;
  for (StackWalker walker(thread); !walker.done() && searched++ < kMaxFramesSearched; walker.advance()) {
    const Code* code = walker.frame().code();
    std::optional<int> line = walker.frame().line();
    if (!code || !line || code->description.hides_debug_info) continue;
    const Source& source = *code->description.source;
    if (message.starts_with(fmt::format("{}:{}:", source.display_name, *line))) return excerpt(*code, *line);
    if (innermost.empty()) innermost = excerpt(*code, *line);
  }
  return innermost;
}

// Of a JavaScript error whose own frames are gone, as when a module fails to load. Otherwise null.
const js::StackEntry* lost_origin(Thread& thread, Value error) {
  const js::Error* object = js::as<js::Error>(error);
  if (!object || !object->origin.source) return nullptr;
  for (StackWalker walker(thread); !walker.done(); walker.advance()) {
    const Code* code = walker.frame().code();
    if (code && code->description.source == object->origin.source) return nullptr;
  }
  return &object->origin;
}

// The message handler of a Lua script. Its upvalue says whether to show the line of source.
Returned handle_message(Thread& thread, Arguments arguments) {
  Value error = arguments[0];
  std::string message;
  if (js::as<js::Error>(error)) {
    message = crossing::describe_error(thread, error).value_or("");
  } else if (error.is_string() || error.is_number()) {
    message = TRY(lua::check_text(thread, arguments, 0));
  } else {
    Value describe = lua::metamethod(thread, error, lua::Metamethod::ToString);
    Value description = describe.is_nil() ? describe : TRY(call(thread, describe, {error}));
    if (description.is_string() && !error.is_instance()) return description;
    message = description.is_string() ? std::string(description.as_string()->view())
                                      : fmt::format("(error object is a {} value)", lua::type_name(error));
  }
  const js::StackEntry* origin = lost_origin(thread, error);
  if (lua::is_true(lua::upvalue(arguments, 0).get()))
    message += origin ? excerpt(origin->source->text, 1, origin->line) : excerpt_for_stack(thread, message);
  return lua::make_string(thread, message + '\n' + lua::traceback(thread, 1));
}

constexpr Builtin kMessageHandler{"", handle_message};

// Empty for anything but a regular file, which alone can be read twice.
std::string read_again(const char* path) { return is_file(path) ? read_file(path).value_or("") : ""; }

}  // namespace

Function* new_message_handler(Thread& thread, bool shows_source) {
  return lua::new_builtin(thread, kMessageHandler, {Value::boolean(shows_source)});
}

// The message's first number between colons is the line; the name before it may have been shortened.
std::string excerpt_for_syntax_error(const char* path, std::string_view message) {
  for (size_t colon = 0; (colon = message.find(':', colon)) != std::string_view::npos; colon++) {
    int line = 0;
    auto [end, error] = std::from_chars(message.begin() + colon + 1, message.end(), line);
    if (error == std::errc() && end != message.end() && *end == ':')
      return excerpt(without_byte_order_mark(read_again(path)), 1, line);
  }
  return {};
}

}  // namespace weft::cli
