// The domain Runtime: evaluating outside any frame, the objects that a client holds, and what the program prints.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "debugger/inspector/session.h"
#include "vm/stack/inspection/places.h"
#include "vm/stack/inspection/summaries.h"
#include "vm/stack/protocol.h"

namespace weft::debugger {
namespace {

constexpr uint64_t kMessagesKept = 1000;  // Older ones lose their objects.
constexpr size_t kFramesOfMessage = 10;
constexpr const char* kConsoleGroup = "console";

Json as_thrown(const Json& error) {
  return {{"result", error},
          {"exceptionDetails",
           {{"exceptionId", 1}, {"text", "Uncaught"}, {"lineNumber", 0}, {"columnNumber", 0}, {"exception", error}}}};
}

// For an error of which the engine has kept only the text.
Json as_thrown_text(const std::string& text) {
  return as_thrown({{"type", "object"}, {"subtype", "error"}, {"className", "Error"}, {"description", text}});
}

// DevTools reads a message's first string as a format.
std::string without_format(std::string text) {
  for (size_t place = 0; (place = text.find('%', place)) != text.npos; place += 2) text.insert(place, "%");
  return text;
}

// Runs a text as a function of these variables. It needs a Catcher.
Result<Value> run_with(Thread& thread, const Language& language, const std::string& text,
                       const std::vector<std::string>& names, std::span<const Value> values) {
  const Inspector& inspector = language.inspector();
  Inspector::Compiled compiled = inspector.compile(thread, text, names);
  if (compiled.code == nullptr) return inspector.raise_error(thread, compiled.error);
  std::vector<Box*> boxes;
  for (Value value : values) boxes.push_back(Box::create(*thread.runtime, value));
  return TRY(inspector.call(thread, *compiled.code, boxes, {})).at(0);
}

}  // namespace

int DevToolsSession::context_of(const Language& language) {
  auto id = static_cast<int>(std::ranges::find(contexts_, &language) - contexts_.begin()) + 1;
  if (id <= std::ssize(contexts_)) return id;
  contexts_.push_back(&language);
  if (has_console_) {
    send_event("Runtime.executionContextCreated", {{"context",
                                                    {{"id", id},
                                                     {"uniqueId", std::to_string(id)},
                                                     {"origin", ""},
                                                     {"name", language.protocol().title()},
                                                     {"auxData", {{"isDefault", id == 1}}}}}});
  }
  return id;
}

template <bool kEnables>
DevToolsSession::Answer DevToolsSession::enable_runtime(const Json&) {
  if (std::exchange(has_console_, kEnables) || !kEnables) return Json();
  for (const Language* language : std::exchange(contexts_, {})) context_of(*language);
  for (const LanguageState* state = debugger_->runtime()->first_language(); state != nullptr; state = state->next.get())
    context_of(state->language);
  return Json();
}

template DevToolsSession::Answer DevToolsSession::enable_runtime<true>(const Json&);
template DevToolsSession::Answer DevToolsSession::enable_runtime<false>(const Json&);

// With no context, it is the language that the program began in.
Expected<const Language*> DevToolsSession::language_in(const Json& parameters, const char* name) {
  Runtime& runtime = *debugger_->runtime();
  std::string unique = text_in(parameters, "uniqueContextId");
  std::optional<int> id = unique.empty() ? number_in(parameters, name) : std::atoi(unique.c_str());
  if (!id) return &runtime.first_language()->language;
  if (*id < 1 || *id > std::ssize(contexts_) || !runtime.has(*contexts_[*id - 1]))
    return Refusal{fmt::format("there is no context {} here", *id)};
  return contexts_[*id - 1];
}

RemoteObjects DevToolsSession::objects_for(const Json& parameters) {
  return {*debugger_,
          last_object_id_,
          {.group = text_in(parameters, "objectGroup"), .has_previews = flag_in(parameters, "generatePreview")}};
}

Expected<KeptValue> DevToolsSession::kept_value(const Json& object, const char* name) const {
  auto found = debugger_->kept.find(std::atoi(text_in(object, name).c_str()));
  if (found == debugger_->kept.end())
    return Refusal{fmt::format("there is no object {}: it may have been released", to_text(field(object, name)))};
  return found->second;
}

DevToolsSession::Answer DevToolsSession::describe_outcome(const Outcome& outcome, const Json& parameters) {
  RemoteObjects objects = objects_for(parameters);
  if (outcome.is_error) return as_thrown(objects.describe(outcome.value, *outcome.language));
  return Json{{"result", flag_in(parameters, "returnByValue") ? EXPECT(objects.copy(outcome.value, *outcome.language))
                                                              : objects.describe(outcome.value, *outcome.language)}};
}

DevToolsSession::Answer DevToolsSession::describe_results(Expected<std::vector<Value>> results,
                                                          const Language& language, const Json& parameters) {
  if (const auto& refusal = results.refusal()) return as_thrown_text(refusal->reason);
  const std::vector<Value>& values = results.value();
  if (values.size() <= 1) return describe_outcome({values.empty() ? Value::nil() : values[0], &language}, parameters);
  std::string text;
  for (Value value : values) text += (text.empty() ? "" : ", ") + inspection::summarize(thread(), value, language);
  return Json{{"result", {{"type", "object"}, {"description", text}}}};
}

// DevTools evaluates what the user types or points at, provided that it has no side effects. Only a path through plain
// fields is known to have none. Anything else gets the exact error text that DevTools looks for.
DevToolsSession::Answer DevToolsSession::describe_harmless(Value found, const Language& language,
                                                           const Json& parameters) {
  if (found.is_nil() || found.is_accessor() || found.is_box())
    return as_thrown_text("EvalError: Possible side-effect in debug-evaluate");
  return describe_outcome({found, &language}, parameters);
}

// The program goes on while a promise is pending.
DevToolsSession::Answer DevToolsSession::conclude(const Outcome& outcome, const Json& parameters, bool awaits) {
  const Inspector& inspector = inspection::inspector_for(thread(), outcome.value, *outcome.language);
  if (!awaits || outcome.is_error || inspector.family_of(outcome.value) != "promise")
    return describe_outcome(outcome, parameters);
  inspector.call_tools_when_settled(thread(), outcome.value);
  debugger_->kept[++last_object_id_] = {outcome.value, &thread().runtime->language_of(outcome.value), "(awaited)"};
  owed_.push_back({*request_, last_object_id_});
  return Json();
}

void DevToolsSession::give_owed_answers(Debugger& debugger) {
  Using in_use(*this, debugger);
  std::erase_if(owed_, [&](const Owed& owed) {
    auto kept = debugger.kept.find(owed.promise);
    if (kept == debugger.kept.end()) return false;  // It is another runtime's.
    const Language* language = kept->second.holder;
    std::optional<Inspector::Settlement> settlement = language->inspector().settlement_of(kept->second.value);
    if (!settlement) return false;
    respond(owed.request,
            describe_outcome({settlement->value, language, settlement->is_error}, field(owed.request, "params")));
    debugger.kept.erase(kept);
    return true;
  });
}

DevToolsSession::Answer DevToolsSession::evaluate(const Json& parameters) {
  const Language& language = *EXPECT(language_in(parameters, "contextId"));
  std::string text = text_in(parameters, "expression");
  if (flag_in(parameters, "throwOnSideEffect"))
    return describe_harmless(follow_path(thread(), {}, text, Surroundings::Effort::Cheap, &language), language,
                             parameters);
  Catcher catcher(thread());
  Result<std::optional<Inspector::Entry>> result = language.inspector().run_entry(thread(), text);
  if (result.threw()) return describe_outcome({catcher.recover(), &language, true}, parameters);
  if (std::optional<Inspector::Entry> entry = result.value())
    return conclude({entry->value, &language}, parameters,
                    entry->must_be_awaited || flag_in(parameters, "awaitPromise"));
  return describe_results(Expression(thread(), {}, language, text, Inspector::Use::Value).run(thread(), {}), language,
                          parameters);
}

// As a value of that language, which stays on the stack.
Expected<Value> DevToolsSession::read_argument(const Json& argument, const Language& language) {
  const Json& plain = field(argument, "value");
  std::string special = text_in(argument, "unserializableValue");
  bool is_native = language.inspector().traits.is_native_to_devtools;
  Catcher catcher(thread());
  auto make = [&]() -> Result<Value> {
    if (is_native && (plain.is_structured() || !special.empty()))
      return run_with(thread(), language, fmt::format("({})", special.empty() ? to_text(plain) : special), {}, {});
    Value shared = plain.is_null() && argument.contains("value") ? kSharedNull : Value::nil();
    if (plain.is_boolean()) shared = Value::boolean(plain.get<bool>());
    if (plain.is_number()) shared = Value::floating(plain.get<double>());
    if (plain.is_number_integer() && plain.get<double>() < 0x1p63) shared = Value::integer(plain.get<int64_t>());
    if (plain.is_string()) shared = thread().runtime->string(plain.get<std::string>());
    if (!special.empty()) shared = Value::floating(std::strtod(special.c_str(), nullptr));
    return language.protocol().adopt(thread(), shared);
  };
  if (!thread().has_room_for(Thread::kSpareSlots)) return Refusal{"the stack is full"};
  if (argument.contains("objectId")) return EXPECT(kept_value(argument)).value;
  if (plain.is_structured() && !is_native)
    return Refusal{fmt::format("an object cannot be made for {}", language.protocol().title())};
  Result<Value> made = make();
  if (made.threw()) return Refusal{inspection::describe_error(thread(), catcher.recover(), language)};
  thread().push(made.value());
  return made.value();
}

DevToolsSession::Answer DevToolsSession::call_function(const Json& parameters) {
  const LanguageState* state = debugger_->runtime()->first_language();
  while (state != nullptr && !state->language.inspector().traits.is_native_to_devtools) state = state->next.get();
  if (state == nullptr) return Refusal{"the program has not loaded the language that this function is written in"};
  if (flag_in(parameters, "throwOnSideEffect")) return describe_harmless({}, state->language, parameters);
  const Language& language = state->language;
  Json manner = parameters;
  std::vector<Value> values{language.inspector().globals(thread())};
  if (parameters.contains("objectId")) {
    KeptValue receiver = EXPECT(kept_value(parameters));
    values[0] = receiver.value;
    manner.emplace("objectGroup", receiver.group);
  }
  for (const Json& argument : list_in(parameters, "arguments"))
    values.push_back(EXPECT(read_argument(argument, language)));
  std::vector<std::string> names;
  std::string text = fmt::format("({}\n).call(", text_in(parameters, "functionDeclaration"));
  while (names.size() < values.size()) text += names.emplace_back(fmt::format("$argument{}", names.size())) + ',';
  Catcher catcher(thread());
  Result<Value> result = run_with(thread(), language, text + ')', names, values);
  if (result.threw()) return describe_outcome({catcher.recover(), &language, true}, manner);
  return conclude({result.value(), &language}, manner, flag_in(parameters, "awaitPromise"));
}

DevToolsSession::Answer DevToolsSession::await_promise(const Json& parameters) {
  KeptValue promise = EXPECT(kept_value(parameters, "promiseObjectId"));
  return conclude({promise.value, promise.holder}, parameters, true);
}

DevToolsSession::Answer DevToolsSession::list_properties(const Json& parameters) {
  if (std::string id = text_in(parameters, "objectId"); id.starts_with("scope:")) return list_scope(id, parameters);
  KeptValue object = EXPECT(kept_value(parameters));
  RemoteObjects::Selection selection{flag_in(parameters, "accessorPropertiesOnly"),
                                     flag_in(parameters, "nonIndexedPropertiesOnly")};
  Json listed =
      RemoteObjects(*debugger_, last_object_id_, {object.group, object.message, flag_in(parameters, "generatePreview")})
          .list_properties(object.value, *object.holder, selection);
  bool is_function = object.value.is_function() || object.value.is_callable_instance();
  const Executable* executable =
      is_function && !selection.only_accessors ? Function::of(object.value)->executable : nullptr;
  if (executable == nullptr || !executable->is_script()) return listed;
  const auto& code = static_cast<const Code&>(*executable);
  SourcePlace place = inspection::original_or_same(inspection::generated_place_of_definition(code));
  Json location = scripts_.script_for(place.source, *code.description.language).location(place.line, place.column);
  listed["internalProperties"].push_back(
      {{"name", "[[FunctionLocation]]"},
       {"value",
        {{"type", "object"}, {"subtype", "internal#location"}, {"value", location}, {"description", "Object"}}}});
  return listed;
}

DevToolsSession::Answer DevToolsSession::list_declared_globals(const Json& parameters) {
  Json names = Json::array();
  for (const Child& variable :
       EXPECT(language_in(parameters, "executionContextId"))->inspector().declared_globals(thread()))
    names.push_back(variable.name);
  return Json{{"names", std::move(names)}};
}

DevToolsSession::Answer DevToolsSession::release_object(const Json& parameters) {
  int id = std::atoi(text_in(parameters, "objectId").c_str());
  if (std::ranges::count(owed_, id, &Owed::promise) == 0) debugger_->kept.erase(id);
  return Json();
}

DevToolsSession::Answer DevToolsSession::release_group(const Json& parameters) {
  std::string group = text_in(parameters, "objectGroup");
  std::erase_if(debugger_->kept, [&](const auto& entry) { return entry.second.group == group; });
  return Json();
}

DevToolsSession::Answer DevToolsSession::discard_messages(const Json&) {
  return release_group({{"objectGroup", kConsoleGroup}});
}

void DevToolsSession::send_message(std::string_view type, Json arguments, const Language& language, Json frames) {
  std::chrono::duration<double, std::milli> now = std::chrono::system_clock::now().time_since_epoch();
  Json event = {{"type", type},
                {"args", std::move(arguments)},
                {"executionContextId", context_of(language)},
                {"timestamp", now.count()}};
  if (!frames.empty()) event["stackTrace"] = {{"callFrames", std::move(frames)}};
  send_event("Runtime.consoleAPICalled", std::move(event));
}

void DevToolsSession::log(const std::string& text) {
  if (!has_console_ || contexts_.empty()) return;
  std::string line = text.substr(0, text.find_last_not_of('\n') + 1);
  send_message("log", Json::array({Json{{"type", "string"}, {"value", without_format(line)}}}), *contexts_[0], {});
}

void DevToolsSession::on_console(Debugger& debugger, const ConsoleCall& call) {
  if (!has_console_) return;
  Using in_use(*this, debugger);
  if (++message_count_ % (kMessagesKept / 10) == 0) {
    std::erase_if(debugger.kept, [&](const auto& entry) {
      return entry.second.message != 0 && entry.second.message + kMessagesKept < message_count_;
    });
  }
  RemoteObjects objects(debugger, last_object_id_, {kConsoleGroup, message_count_, true});
  Json arguments = Json::array(), frames = Json::array();
  for (Value value : call.values) arguments.push_back(objects.describe(value, call.language));
  if (!call.values.empty() && call.values[0].is_string() && !call.language.inspector().traits.is_native_to_devtools)
    arguments[0]["value"] = without_format(text_in(arguments[0], "value"));
  // A new script may get breakpoints, which moves frames, so the walk comes first.
  std::vector<std::pair<ShownFrame, const Language*>> callers;
  for (StackWalker walker(thread()); !walker.done() && callers.size() < kFramesOfMessage; walker.advance())
    if (const Code* code = walker.frame().code())
      callers.emplace_back(show_frame(walker.frame()), code->description.language);
  for (const auto& [frame, language] : callers) {
    const Script& script = scripts_.script_for(frame.source, *language);
    frames.push_back(script.location(frame.line, frame.column));
    frames.back().update({{"functionName", frame.name}, {"url", script.url}});
  }
  send_message(call.method == "warn" ? "warning" : call.method, std::move(arguments), call.language, std::move(frames));
}

}  // namespace weft::debugger
