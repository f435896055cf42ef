// Threads, frames and variables.
#include <fmt/core.h>

#include <algorithm>

#include "debugger/protocol/session.h"
#include "vm/stack/runtime.h"
#include "vm/support/utf8.h"

namespace weft::debugger {
namespace {

constexpr size_t kMaxThreads = 1000;
constexpr int kMainThread = 1;

Page page_in(const Json& arguments, const char* start, const char* count) {
  int wanted = number_in(arguments, count).value_or(0);
  return {static_cast<size_t>(std::max(number_in(arguments, start).value_or(0), 0)),
          wanted > 0 ? static_cast<size_t>(wanted) : SIZE_MAX};
}

Json with_children(Json object, int reference, ChildCounts counts) {
  object["variablesReference"] = reference;
  if (counts.indexed > 0) object["indexedVariables"] = std::min<size_t>(counts.indexed, INT_MAX);
  if (counts.named > 0) object["namedVariables"] = counts.named;
  return object;
}

Json describe_value(const ShownValue& value, const char* text_key) {
  return with_children({{text_key, value.text}, {"type", value.type}}, value.reference, value.counts);
}

// The protocol counts columns in UTF-16 units.
size_t bytes_in_units(std::string_view text, int64_t units) {
  std::string_view rest = text;
  while (units > 0 && !rest.empty()) {
    char32_t code_point = take_utf8(rest);
    units -= code_point > 0xffff && code_point != kBadSequence ? 2 : 1;
  }
  return text.size() - rest.size();
}

std::string place_of(Thread& thread) {
  std::optional<Frame> top = top_script_frame(thread);
  if (!top) return "";
  ShownFrame frame = show_frame(*top);
  std::string_view file = frame.source->display_name;
  return fmt::format(" in {} at {}:{}", frame.name, file.substr(file.rfind('/') + 1), frame.line);
}

std::string_view status_of(const Thread& thread) {
  if (thread.status == Thread::Status::Running) return "running";
  if (thread.status == Thread::Status::Resuming) return "resuming another";
  return thread.status == Thread::Status::Failed ? "failed" : "suspended";
}

}  // namespace

int Session::id_of_runtime(uint32_t number) {
  if (number == Runtime::kFirstNumber) return kMainThread;
  auto [entry, is_new] = runtime_ids_.try_emplace(number);
  return is_new ? entry->second = ++last_thread_id_ : entry->second;
}

uint32_t Session::runtime_named_by(const Json& arguments) const {
  int id = number_in(arguments, "threadId").value_or(0);
  if (id == kMainThread) return Runtime::kFirstNumber;
  auto found = std::ranges::find(runtime_ids_, id, [](const auto& entry) { return entry.second; });
  return found != runtime_ids_.end() ? found->first : 0;
}

int Session::id_of(const Thread& thread) {
  if (thread.is_main()) return id_of_runtime(thread.runtime->number);
  auto [entry, is_new] = coroutine_ids_.try_emplace(&thread);
  return is_new ? entry->second = ++last_thread_id_ : entry->second;
}

Expected<Thread*> Session::find_thread(const Json& arguments) {
  std::optional<int> id = number_in(arguments, "threadId");
  if (!id) return &stop_->thread;
  if (uint32_t number = runtime_named_by(arguments); number != 0) {
    if (number == stop_->thread.runtime->number) return stop_->thread.runtime->main_thread;
    return Refusal{fmt::format("thread {} is not running script: it is idle, or waits in foreign code", *id)};
  }
  for (Thread* thread = stop_->thread.runtime->threads_with_fiber; thread != nullptr;
       thread = thread->next_with_fiber) {
    if (auto known = coroutine_ids_.find(thread); known != coroutine_ids_.end() && known->second == id) return thread;
  }
  return Refusal{fmt::format("there is no thread {}", *id)};
}

// Each runtime's main thread. Of this runtime, the coroutines that are running, and then the newest of the others.
Session::Answer Session::list_threads(const Json&) {
  std::map<Thread*, int> listed;
  if (Runtime* runtime = debugger_->runtime()) {
    for (Thread* thread = runtime->current_thread; thread != nullptr; thread = thread->resumer)
      listed[thread] = id_of(*thread);
    for (Thread* thread = runtime->threads_with_fiber; thread != nullptr && listed.size() < kMaxThreads;
         thread = thread->next_with_fiber)
      listed[thread] = id_of(*thread);
  }
  coroutine_ids_ = {listed.begin(), listed.end()};
  std::map<int, std::string> names{{kMainThread, "main"}};
  for (uint32_t number : program_.runtimes.numbers(kMaxThreads))
    names.try_emplace(id_of_runtime(number), fmt::format("runtime {}", number));
  if (Runtime* runtime = debugger_->runtime())
    names.try_emplace(id_of_runtime(runtime->number), fmt::format("runtime {}", runtime->number));
  for (auto [thread, id] : listed)
    names.try_emplace(id, fmt::format("coroutine {:#x} ({}){}", std::bit_cast<uintptr_t>(thread), status_of(*thread),
                                      place_of(*thread)));
  Json list = Json::array();
  for (const auto& [id, name] : names) list.push_back({{"id", id}, {"name", name}});
  return Json{{"threads", std::move(list)}};
}

// `tier` is our own addition.
Session::Answer Session::trace_stack(const Json& arguments) {
  Page page = page_in(arguments, "startFrame", "levels");
  page.count = std::min(page.count, Stop::kMaxChildren);
  size_t total = 0;
  Json list = Json::array();
  for (const ShownFrame& frame : stop_->frames(*EXPECT(find_thread(arguments)), page, total)) {
    Json shown = {{"id", frame.id}, {"name", frame.name}, {"line", 0}, {"column", 0}, {"tier", frame.tier}};
    if (frame.source) {
      shown["source"] = describe(program_.sources.key_for_showing(frame.source), frame.source->display_name);
      shown["line"] = frame.line + line_shift_;
      shown["column"] = frame.column + column_shift_;
    } else {
      shown["presentationHint"] = "subtle";
    }
    list.push_back(std::move(shown));
  }
  return Json{{"stackFrames", std::move(list)}, {"totalFrames", total}};
}

Session::Answer Session::list_scopes(const Json& arguments) {
  constexpr const char* kNames[] = {"Returned", "Error", "Block", "Local", "Closure", "Enclosing", "Globals"};
  Json list = Json::array();
  for (const ShownScope& scope : EXPECT(stop_->scopes(number_in(arguments, "frameId").value_or(0)))) {
    Json shown = {{"name", kNames[scope.kind]},
                  {"expensive", scope.kind == ShownScope::kGlobals || scope.kind == ShownScope::kEnclosing}};
    if (scope.kind == ShownScope::kReturned) shown["presentationHint"] = "returnValue";
    if (scope.kind == ShownScope::kBlock || scope.kind == ShownScope::kFunction) shown["presentationHint"] = "locals";
    list.push_back(with_children(std::move(shown), scope.reference, scope.counts));
  }
  return Json{{"scopes", std::move(list)}};
}

Session::Answer Session::list_variables(const Json& arguments) {
  std::string name = text_in(arguments, "filter");
  Stop::Filter filter = name == "indexed" ? Stop::Filter::Indexed
                        : name == "named" ? Stop::Filter::Named
                                          : Stop::Filter::All;
  int reference = number_in(arguments, "variablesReference").value_or(0);
  Json list = Json::array();
  for (const ShownValue& value : EXPECT(stop_->variables(reference, filter, page_in(arguments, "start", "count")))) {
    list.push_back(describe_value(value, "value"));
    list.back()["name"] = value.name;
    if (!value.path.empty()) list.back()["evaluateName"] = value.path;
  }
  return Json{{"variables", std::move(list)}};
}

Session::Answer Session::set_variable(const Json& arguments) {
  int reference = number_in(arguments, "variablesReference").value_or(0);
  return describe_value(EXPECT(stop_->assign(reference, text_in(arguments, "name"), text_in(arguments, "value"))),
                        "value");
}

Session::Answer Session::set_expression(const Json& arguments) {
  return describe_value(EXPECT(stop_->assign_to(number_in(arguments, "frameId"), text_in(arguments, "expression"),
                                                text_in(arguments, "value"))),
                        "value");
}

Session::Answer Session::evaluate(const Json& arguments) {
  return describe_value(EXPECT(stop_->evaluate(number_in(arguments, "frameId"), text_in(arguments, "expression"))),
                        "result");
}

Session::Answer Session::complete(const Json& arguments) {
  std::string text = text_in(arguments, "text");
  for (int line = number_in(arguments, "line").value_or(0) - line_shift_; line > 1 && text.find('\n') != text.npos;
       line--)
    text.erase(0, text.find('\n') + 1);
  if (std::optional<int> column = number_in(arguments, "column"))
    text.resize(bytes_in_units(text, int64_t{*column} - column_shift_ - 1));
  Json list = Json::array();
  for (const std::string& name : EXPECT(stop_->complete(number_in(arguments, "frameId"), text)))
    list.push_back({{"label", name}});
  return Json{{"targets", std::move(list)}};
}

Session::Answer Session::describe_exception(const Json&) {
  const StopCause& cause = stop_->cause;
  if (!cause.error) return Refusal{"the program has not stopped at an error"};
  return Json{{"exceptionId", cause.is_caught ? "caught error" : "uncaught error"},
              {"description", cause.text},
              {"breakMode", cause.is_caught ? "always" : "unhandled"}};
}

}  // namespace weft::debugger
