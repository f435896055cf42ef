// Stops, their frames and scopes, and how the program goes on.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "debugger/inspector/session.h"
#include "vm/stack/runtime.h"

namespace weft::debugger {
namespace {

constexpr size_t kMaxFrames = 200;  // Of each coroutine.
constexpr std::string_view kReceiverName = "this";

int frame_in(const Json& parameters) { return std::atoi(text_in(parameters, "callFrameId").c_str()); }

std::string as_literal_pattern(std::string_view text) {
  std::string pattern;
  for (char sign : text)
    pattern += std::string_view("*?[\\").find(sign) != text.npos ? std::string{'\\', sign} : std::string{sign};
  return pattern;
}

const char* type_of(ShownScope::Kind kind) {
  if (kind == ShownScope::kBlock) return "block";
  if (kind == ShownScope::kFunction) return "local";
  return kind == ShownScope::kGlobals ? "global" : "closure";
}

}  // namespace

// A scope's id is its frame's id and its position in the chain. A function's captures and the other variables around it
// form one scope.
Json DevToolsSession::describe_frame(Stop& stop, const ShownFrame& frame, const Script& script) {
  RemoteObjects objects = objects_for({{"objectGroup", kStopGroup}});
  Json described = {{"callFrameId", std::to_string(frame.id)},
                    {"functionName", frame.name},
                    {"location", script.location(frame.line, frame.column)},
                    {"url", script.url},
                    {"this", {{"type", "undefined"}}},
                    {"canBeRestarted", true}};
  Json chain = Json::array();
  std::vector<std::vector<int>>& references = scopes_[frame.id];
  for (Expected<std::vector<ShownScope>> scopes = stop.scopes(frame.id); const ShownScope& scope : scopes.value()) {
    if (scope.kind == ShownScope::kError) continue;
    if (scope.kind != ShownScope::kEnclosing && scope.kind != ShownScope::kGlobals) {
      for (Expected<std::vector<Child>> values = stop.values_in(scope.reference); const Child& child : values.value()) {
        const char* role = scope.kind == ShownScope::kReturned ? "returnValue" : "this";
        if (child.name == (scope.kind == ShownScope::kReturned ? "value" : kReceiverName))
          described[role] = objects.describe(child.value, *child.language);
      }
    }
    if (scope.kind == ShownScope::kReturned) continue;
    if (scope.kind == ShownScope::kEnclosing && !chain.empty() && chain.back()["type"] == "closure") {
      references.back().push_back(scope.reference);
      continue;
    }
    Json object = {{"type", "object"},
                   {"className", "Object"},
                   {"description", "Object"},
                   {"objectId", fmt::format("scope:{}:{}", frame.id, references.size())}};
    if (scope.kind == ShownScope::kGlobals)
      object = objects.describe(script.language->inspector().globals(stop.thread), *script.language);
    chain.push_back({{"type", type_of(scope.kind)}, {"object", std::move(object)}});
    references.push_back({scope.reference});
  }
  described["scopeChain"] = std::move(chain);
  return described;
}

// A coroutine's frames are followed by those that resumed it. The protocol has no frame for a built-in.
void DevToolsSession::begin_stop(Stop& stop, Debugger& debugger) {
  if (!is_debugging_ || skips_pauses_) return;
  Using in_use(*this, debugger);
  Json frames = Json::array(), awaiters = Json::array();
  for (Thread* subject = &stop.thread; subject != nullptr; subject = subject->resumer) {
    size_t total = 0;
    for (const ShownFrame& frame : stop.frames(*subject, {.count = kMaxFrames}, total)) {
      if (!frame.source) continue;
      const Script& script = scripts_.script_for(frame.source, *stop.language_at(frame.id).value());
      if (frame.tier != "awaiting") {
        frames.push_back(describe_frame(stop, frame, script));
        continue;
      }
      awaiters.push_back(script.location(frame.line, frame.column));
      awaiters.back().update({{"functionName", frame.name.substr(frame.name.find(' ') + 1)}, {"url", script.url}});
    }
  }
  // An idle program has nothing to show, so it stops at whatever it runs next.
  if (frames.empty()) {
    if (!stop.cause.error) (void)stop.request_step(Step::Kind::Into, step_manner(), stop.thread, std::nullopt);
    return;
  }
  Json event = {{"callFrames", std::move(frames)}};
  if (shows_awaiters_ && !awaiters.empty())
    event["asyncStackTrace"] = {{"description", "await"}, {"callFrames", std::move(awaiters)}};
  describe_cause(stop.cause, event);
  is_stopped_ = true;
  send_event("Debugger.paused", std::move(event));
}

void DevToolsSession::end_stop() {
  scopes_.clear();
  (void)release_group({{"objectGroup", kStopGroup}});
  send_event("Debugger.resumed", Json::object());
}

DevToolsSession::Answer DevToolsSession::list_scope(const std::string& id, const Json& parameters) {
  int frame = 0;
  size_t position = 0;
  if (std::sscanf(id.c_str(), "scope:%d:%zu", &frame, &position) != 2 || !is_stopped_ || !scopes_.contains(frame) ||
      position >= scopes_[frame].size())
    return Refusal{"that scope is not of this pause"};
  Json list = Json::array();
  if (flag_in(parameters, "accessorPropertiesOnly")) return Json{{"result", list}};
  RemoteObjects objects =
      objects_for({{"objectGroup", kStopGroup}, {"generatePreview", flag_in(parameters, "generatePreview")}});
  std::set<std::string> seen{std::string(kReceiverName)};
  for (int reference : scopes_[frame][position]) {
    for (const Child& child : EXPECT(stop_->values_in(reference)))
      if (seen.insert(child.name).second) list.push_back(objects.describe_variable(child));
  }
  return Json{{"result", std::move(list)}};
}

DevToolsSession::Answer DevToolsSession::evaluate_in_frame(const Json& parameters) {
  int frame = frame_in(parameters);
  const Language& language = *EXPECT(stop_->language_at(frame));
  std::string text = text_in(parameters, "expression");
  if (flag_in(parameters, "throwOnSideEffect"))
    return describe_harmless(EXPECT(stop_->value_at(frame, text)), language, parameters);
  return describe_results(stop_->values_of(frame, text), language, parameters);
}

DevToolsSession::Answer DevToolsSession::set_variable(const Json& parameters) {
  int frame = frame_in(parameters);
  Value value = EXPECT(read_argument(field(parameters, "newValue"), *EXPECT(stop_->language_at(frame))));
  int position = number_in(parameters, "scopeNumber").value_or(-1);
  if (position < 0 || position >= std::ssize(scopes_[frame])) return Refusal{"that frame has no such scope"};
  std::string name = text_in(parameters, "variableName");
  for (int reference : scopes_[frame][position])
    if (EXPECT(stop_->assign_value(reference, name, value))) return Json();
  return Refusal{fmt::format("there is no '{}' in that scope", name)};
}

DevToolsSession::Answer DevToolsSession::resume(const Json&) {
  is_stopped_ = false;
  return Json();
}

// The engine's patterns are a shell's. A pattern for all packages also covers those that are yet to be loaded.
Step::Manner DevToolsSession::step_manner() const {
  auto is_skipped = [&](const std::string& url) {
    return std::ranges::any_of(skipped_, [&](const Pattern& pattern) { return pattern.is_found_in(url); });
  };
  Step::Manner manner{.skipped_files = {"node:*"}};
  bool skips_packages = is_skipped("file:///-/node_modules/-/-");
  if (skips_packages) manner.skipped_files.emplace_back("*/node_modules/*");
  for (const Script& script : scripts_.all()) {
    bool is_covered = skips_packages && script.url.find("/node_modules/") != script.url.npos;
    if (!script.name_for_steps.empty() && !is_covered && is_skipped(script.url))
      manner.skipped_files.push_back(as_literal_pattern(script.name_for_steps));
  }
  return manner;
}

template <Step::Kind kKind>
DevToolsSession::Answer DevToolsSession::step(const Json& parameters) {
  (void)EXPECT(stop_->request_step(kKind, step_manner(), stop_->thread, std::nullopt));
  return resume(parameters);
}

template DevToolsSession::Answer DevToolsSession::step<Step::Kind::Over>(const Json&);
template DevToolsSession::Answer DevToolsSession::step<Step::Kind::Into>(const Json&);
template DevToolsSession::Answer DevToolsSession::step<Step::Kind::Out>(const Json&);

DevToolsSession::Answer DevToolsSession::pause(const Json&) {
  if (!is_debugging_) return Refusal{"Debugger.enable must come first"};
  if (is_stopped_) return Json();
  program_.is_pause_wanted = true;
  program_.runtimes.call_all();
  debugger_->pause();
  return Json();
}

DevToolsSession::Answer DevToolsSession::restart_frame(const Json& parameters) {
  (void)EXPECT(stop_->request_restart(frame_in(parameters)));
  is_stopped_ = false;
  return Json{{"callFrames", Json::array()}};
}

DevToolsSession::Answer DevToolsSession::skip_pauses(const Json& parameters) {
  skips_pauses_ = flag_in(parameters, "skip");
  return Json();
}

DevToolsSession::Answer DevToolsSession::skip_scripts(const Json& parameters) {
  std::vector<Pattern> patterns;
  for (const Json& text : list_in(parameters, "patterns")) {
    if (!text.is_string()) return Refusal{"'patterns' must be a list of strings"};
    patterns.push_back(EXPECT(Pattern::compile(text.get<std::string>())));
  }
  skipped_ = std::move(patterns);
  return Json();
}

// All awaiting functions form one part of the trace, so any depth above 0 shows them all.
DevToolsSession::Answer DevToolsSession::set_async_depth(const Json& parameters) {
  shows_awaiters_ = number_in(parameters, "maxDepth") > 0;
  return Json();
}

}  // namespace weft::debugger
