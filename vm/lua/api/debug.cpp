// The C API's view of stacks and functions. A lua_Debug names its frame by that frame's address.
#include "vm/lua/library/debug.h"

#include <cstring>

#include "vm/bytecode/code.h"
#include "vm/lua/api/bridge.h"
#include "vm/lua/names.h"

using namespace weft;
using namespace weft::lua;
using namespace weft::lua::api;

namespace {

bool is_hidden(lua_State* state, const Frame& frame) {
  return frame.kind() == FrameKind::Foreign && &frame.function() == hidden_function(*state->bridge);
}

// Converts a level as C counts them to the walker's. The result is past the end if there is no such frame.
size_t true_level(lua_State* state, int level) {
  size_t depth = 0;
  for (StackWalker walker(*state->thread); !walker.done(); walker.advance(), depth++)
    if (!is_hidden(state, walker.frame()) && level-- == 0) break;
  return depth;
}

// Walks to the record's frame. Returns whether that frame is calling a hook.
bool walk_to(StackWalker& walker, const lua_Debug& record) {
  bool is_hooked = false;
  for (; !walker.done() && walker.frame().address() != record.i_ci; walker.advance())
    is_hooked = walker.frame().reason() == CallReason::Probe;
  return is_hooked;
}

void describe_source(const Code* code, lua_Debug& record) {
  std::string_view source = code != nullptr ? std::string_view(code->description.source->name) : "=[C]";
  record.source = source.data();
  record.srclen = source.size();
  record.short_src[visible_source(code).copy(record.short_src, LUA_IDSIZE - 1)] = '\0';
  record.linedefined = code != nullptr ? code->description.first_line : -1;
  record.lastlinedefined = code != nullptr ? code->description.last_line : -1;
  record.what = kind_of_function(code);
}

void describe_signature(Function& function, lua_Debug& record) {
  const Code* code = script_of(function);
  record.nups = static_cast<unsigned char>(upvalue_count(function));
  record.nparams = code != nullptr ? code->description.parameter_count : 0;
  record.isvararg = static_cast<char>(code == nullptr || code->description.is_variadic);
}

void describe_name(Bridge& bridge, Name name, lua_Debug& record) {
  record.name = name ? bridge.keep(name.text) : nullptr;
  record.namewhat = bridge.keep(name.kind);
}

void describe_transfer(const Frame& frame, std::optional<Transfer> transfer, lua_Debug& record) {
  record.ftransfer = transfer ? number_of_register(frame, transfer->first) : 0;
  record.ntransfer = transfer ? transfer->count : 0;
}

UpvalueReference upvalue_of(lua_State* state, int index, int number) {
  Value function = value_at(state, index);
  UpvalueReference upvalue{function.is_function() ? function.as_function() : nullptr,
                           static_cast<uint64_t>(number) - 1};
  return upvalue.function != nullptr && upvalue.exists() ? upvalue : UpvalueReference{};
}

}  // namespace

int lua_getstack(lua_State* state, int level, lua_Debug* record) {
  StackWalker walker(*state->thread);
  if (level < 0 || !walker.skip(true_level(state, level))) return 0;
  record->i_ci = static_cast<CallInfo*>(const_cast<void*>(walker.frame().address()));
  return 1;
}

int lua_getinfo(lua_State* state, const char* options, lua_Debug* record) {
  bool is_running = *options != '>';
  StackWalker walker(*state->thread);
  bool is_hooked = is_running && walk_to(walker, *record);
  if (is_running && walker.done()) return 0;
  Frame& frame = walker.frame();
  Function& function = is_running ? frame.function() : *Function::of(pop(state));
  const Code* code = script_of(function);
  int status = 1;
  for (char option : std::string_view(is_running ? options : options + 1)) {
    switch (option) {
      case 'S': describe_source(code, *record); break;
      case 'l': record->currentline = is_running ? visible_line(frame) : -1; break;
      case 'u': describe_signature(function, *record); break;
      case 't': record->istailcall = static_cast<char>(is_running && frame.was_tail_called()); break;
      case 'n': describe_name(*state->bridge, is_running ? name_of_frame(walker) : Name{}, *record); break;
      case 'r': describe_transfer(frame, is_hooked ? current_transfer(*state->thread) : std::nullopt, *record); break;
      case 'f':
      case 'L': break;
      default: status = 0;
    }
  }
  if (std::strchr(options, 'f') != nullptr) push(state, is_running ? function_of_frame(function) : function.value());
  if (std::strchr(options, 'L') != nullptr)
    push(state,
         code == nullptr ? Value::nil() : perform(state, [&](Thread& thread) { return active_lines(thread, *code); }));
  return status;
}

const char* lua_getlocal(lua_State* state, const lua_Debug* record, int number) {
  if (record == nullptr) {
    Value function = value_at(state, -1);
    auto name = function.is_function() ? parameter_name(*function.as_function(), number) : std::nullopt;
    return name ? state->bridge->keep(*name) : nullptr;
  }
  StackWalker walker(*state->thread);
  walk_to(walker, *record);
  std::optional<FrameSlot> slot = walker.done() ? std::nullopt : find_slot(walker.frame(), number);
  if (!slot) return nullptr;
  push(state, slot->read(walker.frame()));
  return state->bridge->keep(slot->name);
}

const char* lua_setlocal(lua_State* state, const lua_Debug* record, int number) {
  StackWalker walker(stack_of(state));
  walk_to(walker, *record);
  std::optional<FrameSlot> slot = walker.done() ? std::nullopt : find_slot(walker.frame(), number);
  if (!slot) return nullptr;
  slot->write(walker.frame(), value_at(state, -1));
  drop(state, 1);
  return state->bridge->keep(slot->name);
}

const char* lua_getupvalue(lua_State* state, int index, int number) {
  UpvalueReference upvalue = upvalue_of(state, index, number);
  if (upvalue.function == nullptr) return nullptr;
  push(state, upvalue.box()->get());
  return state->bridge->keep(upvalue.name());
}

const char* lua_setupvalue(lua_State* state, int index, int number) {
  UpvalueReference upvalue = upvalue_of(state, index, number);
  if (upvalue.function == nullptr) return nullptr;
  upvalue.box()->set(state->bridge->runtime, pop(state));
  return state->bridge->keep(upvalue.name());
}

void* lua_upvalueid(lua_State* state, int index, int number) {
  UpvalueReference upvalue = upvalue_of(state, index, number);
  return upvalue.function != nullptr ? upvalue.box() : nullptr;
}

void lua_upvaluejoin(lua_State* state, int target_index, int target_number, int source_index, int source_number) {
  UpvalueReference target = upvalue_of(state, target_index, target_number);
  UpvalueReference source = upvalue_of(state, source_index, source_number);
  target.function->replace_capture(state->bridge->runtime, target.index, source.box());
}

void luaL_where(lua_State* state, int level) { push_text(state, where(*state->thread, true_level(state, level))); }

void luaL_traceback(lua_State* state, lua_State* subject, const char* message, int level) {
  std::string heading = message != nullptr ? std::string(message) + '\n' : "";
  push_text(state, heading + traceback(*subject->thread, true_level(subject, level)));
}
