// The model behind Lua's C API.
//
// A C function is a transparent built-in, and its Lua stack is that built-in's frame, so the collector sees exactly
// what C has pushed. Nothing moves, so pointers into strings and userdata need no pinning. A lua_State stands for a
// Thread. A call runs on the thread that it names if that is idle, and otherwise on the current one, as metamethods do.
// Any error is raised on the current thread.
//
// An error is raised as everywhere else in weft. Only when weft's own C++ frames have returned does `unwind` jump over
// the C frames, to the innermost ForeignCall. So no object with a destructor may be alive where an API function can
// fail.
//
// C code runs pinned (see pinning.h), so using one state's stack may displace any other thread, even the current one.
// `stack_of` and `enter` move in the thread that they give, and it stays there until either is called for another.
#pragma once

#include <array>
#include <cstring>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "vm/lua/api/allocator.h"
#include "vm/lua/api/turns.h"
#include "vm/lua/library/c_modules.h"
#include "vm/lua/library/support.h"
#include "vm/stack/call.h"
#include "vm/stack/foreign.h"

namespace weft::lua::api {

class Bridge;
struct ForeignCall;

struct HookSetting {
  lua_Hook function = nullptr;
  int mask = 0;
  int count = 0;
};

}  // namespace weft::lua::api

struct lua_State {
  weft::Thread* thread;
  weft::lua::api::Bridge* bridge;
  weft::Object* registry;                       // A copy of the realm's, which saves two loads.
  weft::lua::api::ForeignCall* call = nullptr;  // The innermost.
  weft::lua::api::HookSetting new_hook = {};    // A signal handler may set it, so it takes effect at a safe place.
  std::atomic<bool> has_new_hook = false;
  lua_State* next_with_new_hook = nullptr;
};

namespace weft::lua::api {

// What a C function's closures run. It lives in a Userdata, its owner.
struct ForeignFunction : ForeignBuiltin {
  static ForeignFunction* of(Value value) {
    bool is_c = value.is_function() && is_foreign(*value.as_function()->executable);
    return is_c ? static_cast<ForeignFunction*>(value.as_function()->executable) : nullptr;
  }

  ForeignFunction(Bridge& bridge, CFunction function);
  void suggest_name(std::string_view text);  // For profilers and the debugger. The first one stays.

  Bridge* bridge;
  CFunction function;
  std::array<char, 48> given_name{};
};

// One call of a C function. An error or a continuation jumps back to here, out of the C frames.
struct ForeignCall {
  static constexpr int kUnwound = INT32_MIN;
  static constexpr int kNoYield = -1;

  explicit ForeignCall(lua_State* state) : state(state), previous(std::exchange(state->call, this)) {}
  ForeignCall(const ForeignCall&) = delete;
  ForeignCall& operator=(const ForeignCall&) = delete;
  ~ForeignCall() { state->call = previous; }

  WEFT_CONVENTION int attempt(CFunction function);  // Its result, or kUnwound.

  lua_State* state;
  ForeignCall* previous;
  lua_KFunction continuation = nullptr;  // If it was not an error that unwound.
  lua_KContext context;
  int status;
  int yield_count = kNoYield;  // How many values to yield before the continuation runs.
  bool is_hook = false;
  bool hook_yields = false;
  std::array<void*, 5> target;
};

// A name that C has used lately. It is found by the address of the C string, which is most often a literal.
struct RecentName {
  // For a short name, a call of `strcmp` would cost more than all the rest of an access.
  WEFT_INLINE bool is_spelled(const char* text) const {
    constexpr uint32_t kShort = 8;
    if (string == nullptr) return false;
    if (string->length > kShort) return std::strcmp(string->data(), text) == 0;
    for (const char* own = string->data(); *own == *text; own++, text++)
      if (*own == '\0') return true;
    return false;
  }

  String* string = nullptr;
  const Shape* shape = nullptr;  // The last shape that had the name. Valid until the next collection.
  uint32_t slot = 0;
};

// The API's part of one runtime.
class Bridge final : public Extension {
 public:
  static Bridge& of(Thread& thread);

  explicit Bridge(Runtime& runtime);
  ~Bridge() override;

  lua_State* state_of(Thread& thread) { return &thread == recent_thread_ ? recent_state_ : find_state(thread); }
  lua_State* current() {
    if (turns.has_parked()) turns.give_to_caller();
    return state_of(*runtime.current_thread);
  }
  lua_State* existing_state_of(Thread& thread) const;

  // Always the same Function for one C function, so that two pushes of it are equal.
  Function* function_for(CFunction function) {
    auto& [key, recent] = recent_functions_[hash_word(std::bit_cast<uint64_t>(function)) % recent_functions_.size()];
    return std::exchange(key, function) == function && recent != nullptr ? recent : recent = find_function(function);
  }
  CFunction c_function_for(Function& function);  // The reverse, for one of the library's. Null if it can have none.
  RecentName& recent_name(const char* text) {
    auto address = std::bit_cast<uintptr_t>(text);
    return names_[(address ^ address >> 8) % names_.size()];
  }
  // Null without memory.
  String* name_for(const char* text) {
    RecentName& recent = recent_name(text);
    return recent.is_spelled(text) ? recent.string : find_name(text, recent);
  }
  const char* keep(std::string_view text) { return kept_.emplace(text).first->c_str(); }

  bool take_warning(std::string_view piece, bool continues) override;
  void visit_roots(gc::RootVisitor& visitor) override;

  Runtime& runtime;
  Realm& realm;
  // Owns a runtime that C has made, and so may close. Dropping it destroys the runtime and this.
  std::shared_ptr<void> owner;
  lua_CFunction panic = nullptr;
  Turns turns{runtime};
  Allocator allocator;
  std::atomic<lua_State*> first_with_new_hook = nullptr;
  std::optional<lua_WarnFunction> warner;
  void* warner_data = nullptr;

 private:
  struct Peer;

  lua_State* find_state(Thread& thread);
  Function* find_function(CFunction function);
  String* find_name(const char* text, RecentName& recent);

  Thread* recent_thread_ = nullptr;
  lua_State* recent_state_ = nullptr;
  std::unordered_map<Thread*, std::shared_ptr<Peer>> peers_;
  std::unordered_map<CFunction, Function*> functions_;
  std::array<std::pair<CFunction, Function*>, 64> recent_functions_{};
  std::array<RecentName, 256> names_{};
  std::unordered_set<std::string> kept_;
};

[[noreturn]] void unwind(lua_State* state);  // With the error that the current thread has raised.
[[noreturn]] void continue_with(lua_State* state, lua_KFunction continuation, int status, lua_KContext context);
int status_of_error(Value error);

void apply_new_hooks(Bridge& bridge);
void forget_new_hook(lua_State* state);  // Its thread has died.
WEFT_INLINE void apply_hook_if_new(lua_State* state) {
  if (state->has_new_hook.load(std::memory_order_relaxed)) [[unlikely]]
    apply_new_hooks(*state->bridge);
}

Function* hidden_function(Bridge& bridge);  // The function of those frames that C does not see as levels of the stack.

[[clang::preserve_most]] void open_stack(lua_State* state);
void store(lua_State* state, int index, Value value);
void close_slots_from(lua_State* state, const Value* first);
bool collect_quietly(lua_State* state, gc::Collection collection);  // False if the heap has overflowed.
void collect_if_due(lua_State* state);

// The thread, with a top frame that values can be pushed on. It must be asked for again after a collection.
WEFT_INLINE Thread& stack_of(lua_State* state) {
  if (state->thread->status != Thread::Status::Running || state->thread->fiber.is_displaced) [[unlikely]]
    open_stack(state);
  return *state->thread;
}

// Null unless the running C function has the upvalue at this pseudo-index.
WEFT_INLINE Box* upvalue_at(Thread& thread, int index) {
  if (!thread.is_in_builtin()) return nullptr;
  Function& function = Arguments(thread.stack_begin(), 0).callee();
  auto position = static_cast<size_t>(LUA_REGISTRYINDEX - index - 1);
  return position < function.capture_count() ? function.captures()[position] : nullptr;
}

WEFT_INLINE Value value_at(lua_State* state, int index, Value missing = Value::nil()) {
  Thread& thread = stack_of(state);
  if (index > 0) return static_cast<uint32_t>(index) <= thread.stack_size() ? thread.stack_begin()[index - 1] : missing;
  if (index > LUA_REGISTRYINDEX) [[likely]]
    return thread.stack_end()[index];
  if (index == LUA_REGISTRYINDEX) return state->registry;
  Box* box = upvalue_at(thread, index);
  return box != nullptr ? box->get() : missing;
}

// For a fast path, which then needs no machine frame. Null unless the thread is running, and has that slot.
WEFT_INLINE Value* plain_slot_at(lua_State* state, int index) {
  Thread& thread = *state->thread;
  if (thread.status != Thread::Status::Running || thread.fiber.is_displaced) return nullptr;
  uint32_t position = index > 0 ? index - 1 : thread.stack_size() + index;
  return position < thread.stack_size() ? thread.stack_begin() + position : nullptr;
}

WEFT_INLINE Value* slot_at(lua_State* state, int index) {
  Thread& thread = stack_of(state);
  return index > 0 ? thread.stack_begin() + index - 1 : thread.stack_end() + index;
}

WEFT_INLINE Value raw_field(const Object& table, String* name) {
  return name->is_interned() ? table.get_name(name) : table.get(name);
}

WEFT_INLINE int type_of(Value value) {
  static constexpr auto kTypes = [] {
    std::array<int8_t, kTagLimit> types{};
    types.fill(LUA_TUSERDATA);
    constexpr std::pair<Tag, int8_t> kOthers[] = {
        {Tag::Nil, LUA_TNIL},       {Tag::Undefined, LUA_TNIL},         {Tag::Null, LUA_TNIL},
        {Tag::False, LUA_TBOOLEAN}, {Tag::True, LUA_TBOOLEAN},          {Tag::Integer, LUA_TNUMBER},
        {Tag::Float, LUA_TNUMBER},  {Tag::Pointer, LUA_TLIGHTUSERDATA}, {Tag::Absent, LUA_TNONE},
        {Tag::String, LUA_TSTRING}, {Tag::Object, LUA_TTABLE},          {Tag::Function, LUA_TFUNCTION},
        {Tag::Thread, LUA_TTHREAD}};
    for (auto [tag, type] : kOthers) types[static_cast<size_t>(tag)] = type;
    return types;
  }();
  return value.is_callable_instance() ? LUA_TFUNCTION : kTypes[static_cast<size_t>(value.tag())];
}

WEFT_INLINE void push(lua_State* state, Value value) { stack_of(state).push(value); }
WEFT_INLINE void drop(lua_State* state, uint32_t count) { stack_of(state).drop(count); }

WEFT_INLINE Value pop(lua_State* state) {
  Thread& thread = stack_of(state);
  return thread.pop();
}

WEFT_INLINE int push_typed(lua_State* state, Value value) {
  push(state, value);
  return type_of(value);
}

WEFT_INLINE bool is_poll_due(lua_State* state) { return state->thread->runtime->current_thread->is_poll_due(); }

// For a value that has just been allocated: a C function may make any amount of garbage before it returns.
WEFT_INLINE void push_new(lua_State* state, Value value) {
  push(state, value);
  if (is_poll_due(state)) [[unlikely]]
    collect_if_due(state);
}

// Runs `body(current thread)` where script can run.
template <class Body>
WEFT_INLINE void enter(lua_State* state, const Body& body) {
  if (state->bridge->turns.has_parked()) [[unlikely]]
    state->bridge->turns.give_to_caller();
  Thread& thread = *state->thread->runtime->current_thread;
  thread.move_in();
  if (is_on_fiber_of(thread)) [[likely]]
    return body(thread);
  run_on_fiber(thread, [&] { body(thread); });
}

// Likewise, for a body that returns a Result, which is unwrapped. Nothing can yield across it.
template <class Body>
WEFT_INLINE auto perform(lua_State* state, Body body) {
  decltype(body(*state->thread)) result = Thrown{};
  enter(state, [&](Thread& thread) {
    NoYieldScope no_yield(thread);
    result = body(thread);
  });
  if (result.threw()) [[unlikely]]
    unwind(state);
  return result.value();
}

template <class Raise>
[[noreturn]] void fail(lua_State* state, Raise raise) {
  perform(state, [&](Thread& thread) -> Result<void> { return raise(thread); });
  __builtin_unreachable();
}

[[noreturn]] void fail_for_memory(lua_State* state);
const char* push_text(lua_State* state, std::string_view text);

}  // namespace weft::lua::api
