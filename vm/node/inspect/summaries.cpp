// The few words that stand for a function, a date, a pattern or a boxed value, and the stack of an error.
#include <fmt/core.h>

#include <algorithm>

#include "vm/js/runtime/scripts.h"
#include "vm/node/inspect/inspector.h"
#include "vm/support/files.h"

namespace weft::js::node {
namespace {

using Kind = Subject::Kind;
using Lines = std::vector<std::string_view>;

constexpr std::string_view kFrameStart = "\n    at";
constexpr size_t kNowhere = std::string_view::npos;

Lines split_lines(std::string_view text) {
  Lines lines;
  for (size_t end = 0; (end = text.find('\n')) != kNowhere; text.remove_prefix(end + 1))
    lines.push_back(text.substr(0, end));
  lines.push_back(text);
  return lines;
}

// Calls the built-in method, which the object may have lost with its prototype.
Result<Value> call_inherited(Thread& thread, Value object, Intrinsic prototype, PropertyKey key) {
  return call(thread, TRY(get(thread, intrinsic(thread, prototype), key)), object);
}

Result<std::string> date_text(Thread& thread, Value date) {
  Value time = TRY(call_inherited(thread, date, Intrinsic::DatePrototype, names(thread).value_of));
  if (std::isnan(TRY(to_number(thread, time)))) return std::string("Invalid Date");
  PropertyKey method = PropertyKey::from_utf8(thread, "toISOString");
  return to_text(thread, TRY(call_inherited(thread, date, Intrinsic::DatePrototype, method)));
}

Result<std::string> pattern_text(Thread& thread, const Subject& subject) {
  Value pattern = subject.object;
  if (!subject.name) pattern = TRY(call(thread, intrinsic(thread, Intrinsic::RegExp), Value::undefined(), {pattern}));
  return to_text(thread, TRY(call_inherited(thread, pattern, Intrinsic::RegExpPrototype, names(thread).to_string)));
}

Result<std::string> stack_of(Thread& thread, Value error) {
  Value stack = TRY(get(thread, error, names(thread).stack));
  if (!to_boolean(stack))
    stack = TRY(call_inherited(thread, error, Intrinsic::ErrorPrototype, names(thread).to_string));
  return to_text(thread, stack);
}

// The stack begins with the error's `name`, which a subclass often leaves as its parent has it.
void name_the_class(std::string& stack, Subject subject, std::string_view name) {
  std::string stated = stack.substr(0, stack.find_first_of(":\n"));
  if (!stated.ends_with("Error") || (subject.name && stated != name)) return;
  subject.class_name = subject.name ? "Error" : std::string_view(stated);
  std::string prefix = subject.prefix();
  prefix.pop_back();
  if (prefix == stated) return;
  stack.replace(0, stated.size(), prefix.find(stated) != kNowhere ? prefix : fmt::format("{} [{}]", prefix, stated));
}

// The start and the length of the first long run of frames that the cause has too.
std::pair<size_t, size_t> shared_frames(const Lines& frames, const Lines& of_cause) {
  constexpr size_t kMinRun = 4;
  for (auto frame = frames.begin(); frame != frames.end(); ++frame) {
    auto end = std::mismatch(frame, frames.end(), std::ranges::find(of_cause, *frame), of_cause.end()).first;
    if (static_cast<size_t>(end - frame) >= kMinRun) return {frame - frames.begin(), end - frame};
  }
  return {0, 0};
}

}  // namespace

// Empty for an object that only its listing stands for.
Result<std::string> Inspector::summarize(Subject& subject) {
  switch (subject.kind) {
    case Kind::Function: return summarize_function(subject);
    case Kind::Error: return summarize_error(subject);
    case Kind::Boxed: return summarize_boxed(subject);
    case Kind::Foreign: return paint(fmt::format("[{}]", TRY(to_text(thread_, subject.object))), Style::Special);
    case Kind::RegExp:
    case Kind::Date: break;
    default: return std::string();
  }
  bool is_date = subject.kind == Kind::Date;
  std::string text = TRY(is_date ? date_text(thread_, subject.object) : pattern_text(thread_, subject));
  if (std::string prefix = subject.prefix(); prefix != fmt::format("{} ", subject.class_name)) text.insert(0, prefix);
  bool stands_alone = subject.keys.size() == 0 || (!is_date && is_too_deep());
  return stands_alone ? paint(std::move(text), is_date ? Style::Date : Style::RegExp) : text;
}

Result<std::string> Inspector::summarize_function(const Subject& subject) {
  constexpr std::string_view kTypes[] = {"Function", "GeneratorFunction", "AsyncFunction", "AsyncGeneratorFunction"};
  Function* function = as<Function>(subject.object);
  std::optional<ScriptFunctionInfo> script = function ? describe_script_function(*function) : std::nullopt;
  Value given_name = TRY(get(thread_, subject.object, names(thread_).name));
  std::string name = given_name.is_undefined() ? "" : TRY(to_text(thread_, given_name));
  std::string tag = subject.tag.empty() || subject.tag == subject.name ? "" : fmt::format(" [{}]", subject.tag);
  std::string text;
  if (script && script->is_class) {
    bool has_name = !name.empty() && TRY(has_own_property(thread_, function, names(thread_).name));
    text = "[class " + (has_name ? name : "(anonymous)");
    if (subject.name && subject.name != "Function") text += fmt::format(" [{}]", *subject.name);
    std::string parent =
        subject.name ? TRY(string_property(thread_, function->prototype(), names(thread_).name)) : "[null prototype]";
    text += tag + (parent.empty() ? "" : " extends " + parent) + ']';
  } else {
    bool is_special = function && !function->is_constructor();
    std::string_view type = kTypes[is_special ? static_cast<size_t>(function->function_kind()) / 2 : 0];
    text = fmt::format("[{}{}{}]", type, subject.name ? "" : " (null prototype)",
                       name.empty() ? " (anonymous)" : ": " + name);
    if (subject.name && subject.name != type) text += ' ' + *subject.name;
    text += tag;
  }
  return subject.keys.size() == 0 ? paint(std::move(text), Style::Special) : text;
}

Result<std::string> Inspector::summarize_boxed(const Subject& subject) {
  Value primitive = PrimitiveObject::unwrap(subject.object);
  auto [type, style] = primitive.is_string()    ? std::pair("String", Style::String)
                       : primitive.is_number()  ? std::pair("Number", Style::Number)
                       : primitive.is_boolean() ? std::pair("Boolean", Style::Boolean)
                       : primitive.is_bigint()  ? std::pair("BigInt", Style::BigInt)
                                                : std::pair("Symbol", Style::Symbol);
  Inspector plain = *this;
  plain.options_.has_colors = false;
  plain.options_.stylize = Value::undefined();
  std::string subclass = subject.name == type ? "" : fmt::format(" ({})", subject.name.value_or("null prototype"));
  std::string text = fmt::format("[{}{}: {}]", type, subclass, TRY(plain.show_primitive(primitive)));
  if (!subject.tag.empty() && subject.tag != subject.name) text += fmt::format(" [{}]", subject.tag);
  return subject.keys.size() == 0 ? paint(std::move(text), style) : text;
}

Result<std::string> Inspector::summarize_error(Subject& subject) {
  Value error = subject.object, name = TRY(get(thread_, error, names(thread_).name));
  std::string stack = TRY(stack_of(thread_, error));
  TRY(choose_error_keys(subject, stack));
  name_the_class(stack, subject, name.is_nullish() ? "Error" : TRY(to_text(thread_, name)));

  // The message may look like frames.
  std::string message = TRY(string_property(thread_, error, names(thread_).message));
  size_t place = stack.find(message);
  size_t frames = stack.find(kFrameStart, place == kNowhere || place == 0 ? 0 : place + message.size());
  if (frames == kNowhere) return indent_lines('[' + stack + ']', indentation_);
  return indent_lines(stack.substr(0, frames) + TRY(show_frames(error, std::string_view(stack).substr(frames + 1))),
                      indentation_);
}

// Drops the keys whose values the stack already shows, and adds the causes although they are not enumerable.
Result<void> Inspector::choose_error_keys(Subject& subject, std::string_view stack) {
  const Names& known = names(thread_);
  KeyList keys;
  bool lists_cause = false, lists_errors = false;
  for (PropertyKey key : subject.keys) {
    if (!options_.shows_hidden && (key == known.name || key == known.message || key == known.stack)) {
      Value value = TRY(get(thread_, subject.object, key));
      if (value.is_string() && stack.find(text_of(thread_, value.as_string())) != kNowhere) continue;
    }
    lists_cause |= key == known.cause;
    lists_errors |= key == known.errors;
    keys.append(thread_, key);
  }
  if (!lists_cause && TRY(has_property(thread_, subject.object, known.cause))) keys.append(thread_, known.cause);
  if (!lists_errors && TRY(is_array(thread_, TRY(get(thread_, subject.object, known.errors)))))
    keys.append(thread_, known.errors);
  subject.keys = keys;
  return {};
}

// Each line comes after a line break.
Result<std::string> Inspector::show_frames(Value error, std::string_view frames) {
  Lines lines = split_lines(frames);
  Completion cause = attempt(thread_, [&] { return get(thread_, error, names(thread_).cause); });
  std::string of_cause = !cause.is_abrupt && as<Error>(cause.value) ? TRY(stack_of(thread_, cause.value)) : "";
  auto [first, count] = shared_frames(lines, split_lines(of_cause));
  std::string text;
  for (size_t index = 0; index < lines.size(); index++) {
    text += '\n';
    if (count > 0 && index == first + 1) {
      text += TRY(paint(fmt::format("    ... {} lines matching cause stack trace ...", count - 2), Style::Undefined));
      index += count - 3;
    } else {
      text += options_.has_colors ? TRY(paint_frame(lines[index])) : std::string(lines[index]);
    }
  }
  return text;
}

// The host's frames and the current directory are dimmed, and the names of packages stand out.
Result<std::string> Inspector::paint_frame(std::string_view frame) {
  constexpr std::string_view kPackages = "node_modules/";
  if (frame.find("(node:") != kNowhere || frame.starts_with("    at node:"))
    return paint(std::string(frame), Style::Undefined);
  std::string text, closing;
  std::string directory = current_directory() + '/';
  if (size_t start = frame.find(directory); start != kNowhere && start > 0) {
    size_t end = start + directory.size();
    if (frame[start - 1] == '(' && frame.ends_with(')')) {
      start--;
      closing = TRY(paint(")", Style::Undefined));
      frame.remove_suffix(1);
    }
    text = std::string(frame.substr(0, start)) +
           TRY(paint(std::string(frame.substr(start, end - start)), Style::Undefined));
    frame.remove_prefix(end);
  }
  for (size_t start = 0; (start = frame.find(kPackages)) != kNowhere;) {
    start += kPackages.size();
    size_t end = std::min(frame.find('/', start), frame.size());
    text.append(frame.substr(0, start)) += TRY(paint(std::string(frame.substr(start, end - start)), Style::Module));
    frame.remove_prefix(end);
  }
  return text.append(frame) + closing;
}

}  // namespace weft::js::node
