#include "cli/repl/lua_printer.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "vm/lua/library.h"
#include "vm/lua/library/support.h"
#include "vm/node/inspect.h"
#include "vm/node/layout.h"
#include "vm/node/system/standard_streams.h"
#include "vm/polyglot/relay.h"
#include "vm/stack/inspection/children.h"
#include "vm/stack/inspection/summaries.h"

namespace weft::cli {
namespace {

constexpr size_t kMaxDepth = 4, kMaxEntries = 100, kLineWidth = 80, kIndentation = 2;
constexpr size_t kMaxTables = 1000;  // In one value, where a few that share their parts can spell out billions.

enum class Color : uint8_t { Green = 32, Yellow = 33, Cyan = 36 };  // As JavaScript's values have them.

class Printer {
 public:
  Printer(Thread& thread, bool has_colors) : thread_(thread), has_colors_(has_colors) {}

  // The caller keeps the value alive.
  Result<std::string> show(Value value) {
    if (value.is_instance()) return show_javascript(value);
    if (!value.is_string() && !lua::metamethod(thread_, value, lua::Metamethod::ToString).is_nil())
      return indented(TRY(lua::to_display_string(thread_, value)).as_string()->view());
    if (value.is_object()) return show_table(value);
    size_t length = open_.empty() ? inspection::kEvaluatedLength : inspection::kListedLength;
    Color color = value.is_string() ? Color::Green : value.is_cell() ? Color::Cyan : Color::Yellow;
    return paint(inspection::summarize(thread_, value, lua::kLanguage, length), color);
  }

 private:
  std::string paint(const std::string& text, Color color) const {
    return has_colors_ ? fmt::format("\033[{}m{}\033[39m", static_cast<int>(color), text) : text;
  }
  std::string indented(std::string_view text) const {
    return js::node::indent_lines(text, kIndentation * open_.size());
  }

  Result<std::string> show_javascript(Value object) {
    std::string text;
    TRY(polyglot::use_javascript(thread_, [&]() -> Result<Value> {
      text = TRY(js::node::inspect(thread_, object, {.has_colors = has_colors_}));
      return Value::undefined();
    }));
    return indented(text);
  }

  Result<std::string> show_table(Value table) {
    if (std::ranges::count(open_, table.as_object()) != 0) return paint("<cycle>", Color::Cyan);
    if (open_.size() == kMaxDepth || tables_++ >= kMaxTables || !lua::can_push(thread_, kMaxEntries + 1))
      return paint("{...}", Color::Cyan);
    std::string_view type = lua::describe_type(thread_, table);
    js::node::Listing listing{.opening = type == "table" ? "{" : fmt::format("{} {{", type),
                              .closing = "}",
                              .line_width = kLineWidth,
                              .aligns_right = true};
    open_.push_back(table.as_object());
    TRY(list_entries(table, listing));
    open_.pop_back();
    return js::node::lay_out(std::move(listing), kIndentation * open_.size());
  }

  Result<void> list_entries(Value table, js::node::Listing& listing) {
    std::vector<inspection::Child> children =
        inspection::children_of(thread_, table, {.count = kMaxEntries + 1, .has_internals = false});
    bool has_more = children.size() > kMaxEntries;
    if (has_more) children.pop_back();
    Value* end = thread_.stack_end();
    for (const inspection::Child& child : children) thread_.push(child.value);  // A `__tostring` may empty the table.
    for (const inspection::Child& child : children) {
      listing.entries.push_back((child.is_element ? "" : child.name + " = ") + TRY(show(child.value)));
      listing.element_count += child.is_element;
      listing.aligns_right &= child.value.is_number();
    }
    thread_.pop_to(end);
    if (has_more) listing.entries.emplace_back("...");
    return {};
  }

  Thread& thread_;
  bool has_colors_;
  std::vector<const Object*> open_;  // The tables that are being shown, outermost first.
  size_t tables_ = 0;
};

// Its upvalue says whether to use colours.
Returned print_readably(Thread& thread, Arguments arguments) {
  bool has_colors = lua::is_true(lua::upvalue(arguments, 0).get());
  std::string text;
  for (uint32_t i = 0; i < arguments.size(); i++)
    text += (i > 0 ? "\t" : "") + TRY(Printer(thread, has_colors).show(arguments[i]));
  js::node::write_output(STDOUT_FILENO, text + '\n');
  return Returned::none();
}

constexpr Builtin kPrintReadably{"", print_readably};

}  // namespace

Function* new_readable_printer(Thread& thread, bool has_colors) {
  return lua::new_builtin(thread, kPrintReadably, {Value::boolean(has_colors)});
}

}  // namespace weft::cli
