#include "vm/lua/errors.h"

#include <fmt/core.h>

#include "vm/bytecode/code.h"
#include "vm/lua/names.h"
#include "vm/lua/semantics.h"
#include "vm/stack/inspection/inspector.h"
#include "vm/stack/protocol.h"

namespace weft::lua {
namespace {

// A longer traceback leaves out its middle.
constexpr size_t kInnerLevels = 10;
constexpr size_t kOuterLevels = 11;

std::string in_parentheses(Name name) { return name ? fmt::format(" ({} '{}')", name.kind, name.text) : ""; }

std::string describe_function(Thread& thread, StackWalker& walker) {
  const Code* code = walker.frame().code();
  if (code != nullptr ? !is_lua(*code) : walker.frame().function().is_embedded())
    return fmt::format("{} function '{}'", language_of(thread, walker.frame()).protocol().title(),
                       walker.frame().name().empty() ? "<anonymous>" : walker.frame().name());
  if (std::string global = find_in_modules(thread, walker.frame().function()); !global.empty()) {
    return fmt::format("function '{}'", global);
  }
  if (Name name = name_of_frame(walker)) return fmt::format("{} '{}'", name.kind, name.text);
  if (!code) return "?";
  if (code->description.first_line == 0) return "main chunk";
  return fmt::format("function <{}:{}>", visible_source(code), code->description.first_line);
}

bool is_adapter(const Code* code) {
  return code != nullptr && code->description.language->traits.adapts_to_others &&
         inspector_of(*code).is_hosts_own(*code);
}

void append_levels(Thread& subject, StackWalker& walker, size_t count, std::string& text) {
  for (; count > 0; count--, walker.advance()) {
    Frame& frame = walker.frame();
    if (is_adapter(frame.code())) continue;
    int line = visible_line(frame);
    text += fmt::format("\n\t{}:{} in {}", visible_source(frame.code()), line > 0 ? fmt::format("{}:", line) : "",
                        describe_function(subject, walker));
    if (frame.was_tail_called()) text += "\n\t(...tail calls...)";
  }
}

}  // namespace

std::string where(Thread& thread, size_t level) {
  StackWalker walker(thread);
  int line = walker.skip(level) ? visible_line(walker.frame()) : -1;
  return line > 0 ? fmt::format("{}:{}: ", visible_source(walker.frame().code()), line) : "";
}

Thrown raise_message(Thread& thread, std::string_view message) {
  return thread.raise(TRY(new_string(thread, message)));
}

Thrown raise_error(Thread& thread, std::string_view message) {
  return raise_message(thread, where(thread, 1).append(message));
}

Thrown raise_here(Thread& thread, std::string_view message) {
  StackWalker walker(thread);
  const Code* code = walker.done() ? nullptr : walker.frame().code();
  if (!code) return raise_message(thread, message);
  return raise_message(thread, fmt::format("{}:{}: {}", visible_source(code), visible_line(walker.frame()), message));
}

Thrown raise_out_of_memory(Thread& thread) { return kLanguage.exceed(thread, Limit::Memory); }

std::string describe_operand(Thread& thread, Value culprit) {
  StackWalker walker(thread);
  return walker.done() ? "" : in_parentheses(name_of_operand(walker.frame(), culprit));
}

Thrown raise_type_error(Thread& thread, Value culprit, std::string_view action) {
  return raise_here(thread, fmt::format("attempt to {} a {} value{}", action, describe_type(thread, culprit),
                                        describe_operand(thread, culprit)));
}

Thrown raise_call_error(Thread& thread, Value callee) {
  StackWalker walker(thread);
  Name name = walker.done() ? Name{} : name_of_callee(walker.frame());
  return raise_here(thread,
                    fmt::format("attempt to call a {} value{}", describe_type(thread, callee), in_parentheses(name)));
}

Thrown raise_argument_error(Thread& thread, size_t index, std::string_view message) {
  StackWalker walker(thread);
  Name name = name_of_frame(walker);
  bool is_method = name.kind == "method";
  if (is_method && index == 0) {
    return raise_error(thread, fmt::format("calling '{}' on bad self ({})", name.text, message));
  }
  std::string text = name ? std::string(name.text) : find_in_modules(thread, walker.frame().function());
  return raise_error(thread,
                     fmt::format("bad argument #{} to '{}' ({})", static_cast<int>(is_method ? index : index + 1),
                                 text.empty() ? "?" : text, message));
}

std::string traceback(Thread& subject, size_t level) {
  StackWalker walker(subject);
  walker.skip(level);
  size_t count = 0;
  for (StackWalker counter = walker; !counter.done(); counter.advance()) count++;

  std::string text = "stack traceback:";
  if (count > kInnerLevels + kOuterLevels + 1) {
    size_t skipped = count - kInnerLevels - kOuterLevels;
    append_levels(subject, walker, kInnerLevels, text);
    text += fmt::format("\n\t...\t(skipping {} levels)", skipped - 1);  // lua5.4 counts one too few.
    walker.skip(skipped);
    count = kOuterLevels;
  }
  append_levels(subject, walker, count, text);
  return text;
}

}  // namespace weft::lua
