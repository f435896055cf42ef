// The part of the debug library that looks at stacks: getinfo, getlocal, setlocal and traceback.
#include <algorithm>

#include "vm/bytecode/code.h"
#include "vm/lua/library/debug.h"
#include "vm/lua/names.h"
#include "vm/stack/crossing.h"
#include "vm/stack/protocol.h"

namespace weft::lua {
namespace {

bool walk_to(StackWalker& walker, int64_t level) { return level >= 0 && walker.skip(static_cast<size_t>(level)); }

// Scripts number a frame's variables from 1, and then its temporaries. A generic loop's cursor has no number.
class Numbering {
 public:
  explicit Numbering(const Frame& frame) {
    while (const LocalVariable* local = frame.local(locals_.size())) locals_.push_back(local);
    if (!locals_.empty()) first_temporary_ = locals_.back()->reg + 1;
  }

  const LocalVariable* local(uint64_t number) const { return number <= locals_.size() ? locals_[number - 1] : nullptr; }

  uint64_t register_of(uint64_t number) const {
    return local(number) ? local(number)->reg : first_temporary_ + (number - locals_.size() - 1);
  }

  int64_t number_of(uint32_t reg) const {
    auto below = std::ranges::count_if(locals_, [reg](const LocalVariable* local) { return local->reg < reg; });
    return 1 + below + (reg > first_temporary_ ? reg - first_temporary_ : 0);
  }

 private:
  std::vector<const LocalVariable*> locals_;
  uint32_t first_temporary_ = 0;
};

Returned getlocal(Thread& thread, Arguments arguments) {
  auto [subject, first] = Subject(thread, arguments);
  int64_t number = TRY(check_integer(thread, arguments, first + 1));
  if (arguments[first].is_function()) {
    std::optional<std::string_view> name = parameter_name(*arguments[first].as_function(), number);
    return name ? make_string(thread, *name) : Value::nil();
  }

  int64_t level = TRY(check_integer(thread, arguments, first));
  StackWalker walker(subject);
  if (!walk_to(walker, level)) return raise_argument_error(thread, first, "level out of range");
  Frame& frame = walker.frame();
  std::optional<FrameSlot> slot = find_slot(frame, number);
  if (!slot) return Value::nil();
  return arguments.results(TRY(make_string(thread, slot->name)), slot->read(frame));
}

Returned setlocal(Thread& thread, Arguments arguments) {
  auto [subject, first] = Subject(thread, arguments);
  int64_t level = TRY(check_integer(thread, arguments, first));
  int64_t number = TRY(check_integer(thread, arguments, first + 1));
  StackWalker walker(subject);
  if (!walk_to(walker, level)) return raise_argument_error(thread, first, "level out of range");
  Value value = TRY(check_any(thread, arguments, first + 2));
  Frame& frame = walker.frame();
  std::optional<FrameSlot> slot = find_slot(frame, number);
  if (!slot) return Value::nil();
  slot->write(frame, value);
  return make_string(thread, slot->name);
}

// Fills the table that debug.getinfo returns.
class Report {
 public:
  static constexpr std::string_view kOptions = "SlnrutLf";

  // Without a walker, it is about a function that need not be running.
  Report(Thread& thread, Function& function, StackWalker* walker)
      : thread_(thread), function_(function), code_(script_of(function)), walker_(walker) {}

  Result<Value> make(std::string_view options, std::optional<Transfer> transfer) {
    for (char option : options) {
      switch (option) {
        case 'S': TRY(add_source()); break;
        case 'l': add_integer("currentline", walker_ ? visible_line(walker_->frame()) : -1); break;
        case 'n': TRY(add_name()); break;
        case 'r': add_transfer(transfer); break;
        case 'u': add_signature(); break;
        case 't': add("istailcall", Value::boolean(walker_ && walker_->frame().was_tail_called())); break;
        case 'L': TRY(add_active_lines()); break;
        default: add("func", walker_ ? function_of_frame(function_) : function_.value()); break;
      }
    }
    return Value(table_);
  }

 private:
  static constexpr uint32_t kUsualFields = 16;

  void add(std::string_view key, Value value) { set_field(thread_, *table_, key, value); }
  void add_integer(std::string_view key, int64_t number) { add(key, Value::integer(number)); }
  Result<void> add_text(std::string_view key, std::string_view text) {
    add(key, TRY(make_string(thread_, text)));
    return {};
  }

  Result<void> add_source() {
    TRY(add_text("source", code_ ? std::string_view(code_->description.source->name) : "=[C]"));
    TRY(add_text("short_src", visible_source(code_)));
    add_integer("linedefined", code_ ? code_->description.first_line : -1);
    add_integer("lastlinedefined", code_ ? code_->description.last_line : -1);
    return add_text("what", kind_of_function(code_));
  }

  Result<void> add_name() {
    Name name = walker_ ? name_of_frame(*walker_) : Name{};
    if (name) TRY(add_text("name", name.text));
    return add_text("namewhat", name ? name.kind : "");
  }

  void add_transfer(std::optional<Transfer> transfer) {
    add_integer("ftransfer", transfer ? number_of_register(walker_->frame(), transfer->first) : 0);
    add_integer("ntransfer", transfer ? transfer->count : 0);
  }

  void add_signature() {
    add_integer("nups", static_cast<int64_t>(upvalue_count(function_)));
    add_integer("nparams", code_ ? code_->description.parameter_count : 0);
    add("isvararg", Value::boolean(!code_ || code_->description.is_variadic));
  }

  Result<void> add_active_lines() {
    if (code_) add("activelines", TRY(active_lines(thread_, *code_)));
    return {};
  }

  Thread& thread_;
  Function& function_;
  const Code* code_;
  StackWalker* walker_;
  Object* table_ = new_table(thread_, kUsualFields);
};

// Only the frame right below a hook has values in transit.
std::optional<Transfer> transfer_at(Thread& subject, int64_t level) {
  StackWalker callee(subject);
  if (!walk_to(callee, level - 1) || callee.frame().reason() != CallReason::Probe) return std::nullopt;
  return current_transfer(subject);
}

Returned getinfo(Thread& thread, Arguments arguments) {
  auto [subject, first] = Subject(thread, arguments);
  std::string_view options = TRY(optional_text(thread, arguments, first + 1, "flnSrtu"));
  if (options.starts_with('>')) return raise_argument_error(thread, first + 1, "invalid option '>'");

  bool is_function = arguments[first].is_function() || arguments[first].is_callable_instance();
  int64_t level = is_function ? 0 : TRY(check_integer(thread, arguments, first));
  StackWalker walker(subject);
  if (!is_function && !walk_to(walker, level)) return Value::nil();
  if (options.find_first_not_of(Report::kOptions) != std::string_view::npos) {
    return raise_argument_error(thread, first + 1, "invalid option");
  }
  if (is_function) return Report(thread, *Function::of(arguments[first]), nullptr).make(options, std::nullopt);
  std::optional<Transfer> transfer = subject.in_probe ? transfer_at(subject, level) : std::nullopt;
  return Report(thread, walker.frame().function(), &walker).make(options, transfer);
}

Returned debug_traceback(Thread& thread, Arguments arguments) {
  auto [subject, first] = Subject(thread, arguments);
  Value message = arguments[first];
  std::string text;
  if (message.is_string() || message.is_number()) {
    text.append(TRY(check_text(thread, arguments, first))).append("\n");
  } else if (!message.is_nil()) {
    auto error = crossing::describe_error(subject, message);
    if (!error) return message;
    text = *error + '\n';
  }
  int64_t level = TRY(optional_integer(thread, arguments, first + 1, &subject == &thread ? 1 : 0));
  return make_string(thread, text + traceback(subject, static_cast<size_t>(level)));
}

constexpr Builtin kBuiltins[] = {{"debug.getinfo", getinfo},
                                 {"debug.getlocal", getlocal},
                                 {"debug.setlocal", setlocal},
                                 {"debug.traceback", debug_traceback}};

}  // namespace

const Code* script_of(const Function& function) {
  return function.executable->is_script() ? static_cast<const Code*>(function.executable) : nullptr;
}

Value function_of_frame(Function& function) {
  const Code* code = script_of(function);
  return code && !is_lua(*code) && !function.is_embedded() ? Value::nil() : function.value();
}

std::optional<FrameSlot> find_slot(const Frame& frame, int64_t number) {
  // Other languages' registers hold values that Lua must not see.
  if (frame.code() ? !is_lua(*frame.code()) : frame.function().is_embedded()) return std::nullopt;
  if (number <= 0) {
    if (number == 0 || number < -static_cast<int64_t>(frame.vararg_count())) return std::nullopt;
    return FrameSlot{"(vararg)", static_cast<uint32_t>(-number - 1), true};
  }
  Numbering numbering(frame);
  uint64_t reg = numbering.register_of(number);
  if (reg >= frame.register_count()) return std::nullopt;
  FrameSlot slot{frame.code() ? "(temporary)" : "(C temporary)", static_cast<uint32_t>(reg)};
  if (const LocalVariable* local = numbering.local(number); local && !frame.code()->description.hides_debug_info) {
    slot.name = local->name;
  }
  return slot;
}

int64_t number_of_register(const Frame& frame, uint32_t reg) { return Numbering(frame).number_of(reg); }

std::optional<std::string_view> parameter_name(const Function& function, int64_t number) {
  const Code* code = lua_code_of(function);
  if (!code || code->description.hides_debug_info || number < 1 || number > code->description.parameter_count)
    return std::nullopt;
  return code->description.locals[number - 1].name;
}

const char* kind_of_function(const Code* code) {
  if (!code) return "C";
  if (!is_lua(*code)) return code->description.language->protocol().title().data();
  return code->description.first_line == 0 ? "main" : "Lua";
}

Result<Value> active_lines(Thread& thread, const Code& code) {
  Object* lines = new_table(thread);
  if (code.description.hides_debug_info) return lines;
  for (int line : code.lines) TRY(set_element(thread, *lines, line, Value::boolean(true)));
  return lines;
}

std::span<const Builtin> debug_frame_builtins() { return kBuiltins; }

}  // namespace weft::lua
