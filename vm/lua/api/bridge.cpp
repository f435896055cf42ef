#include "vm/lua/api/bridge.h"

#include "vm/lua/api/library_functions.h"

namespace weft::lua::api {

// A lua_State, for as long as its thread lives.
struct Bridge::Peer final : Dependent {
  Peer(Thread& thread, Bridge& bridge) : state{&thread, &bridge, bridge.realm.registry} {}

  void invalidate() override {
    if (state.has_new_hook) forget_new_hook(&state);
    state.bridge->recent_thread_ = nullptr;
    state.bridge->peers_.erase(state.thread);
  }

  std::array<char, LUA_EXTRASPACE> extra_space{};  // Modules find it just before the state.
  lua_State state;
};

Bridge& Bridge::of(Thread& thread) {
  std::unique_ptr<Extension>& extension = State::of(thread).extension;
  if (!extension) extension = std::make_unique<Bridge>(*thread.runtime);
  return static_cast<Bridge&>(*extension);
}

Bridge::Bridge(Runtime& runtime) : runtime(runtime), realm(Realm::of(*runtime.main_thread)) {}

Bridge::~Bridge() { runtime.heap.set_sponsor(nullptr); }

lua_State* Bridge::existing_state_of(Thread& thread) const {
  auto found = peers_.find(&thread);
  return found == peers_.end() ? nullptr : &found->second->state;
}

lua_State* Bridge::find_state(Thread& thread) {
  static_assert(offsetof(Peer, extra_space) + LUA_EXTRASPACE == offsetof(Peer, state));
  lua_State* state = existing_state_of(thread);
  if (state == nullptr) {
    auto peer = std::make_shared<Peer>(thread, *this);
    if (auto main = peers_.find(runtime.main_thread); main != peers_.end())
      peer->extra_space = main->second->extra_space;
    runtime.depend_on(thread, peer);
    state = &peer->state;
    peers_.emplace(&thread, std::move(peer));
  }
  recent_thread_ = &thread;
  return recent_state_ = state;
}

Function* Bridge::find_function(CFunction function) {
  Function*& known = functions_[function];
  if (known != nullptr) return known;
  if (const Builtin* builtin = builtin_behind(function)) return known = function_of(*runtime.main_thread, *builtin);
  Userdata* owner = new_userdata(*runtime.main_thread, ForeignFunction(*this, function));
  auto* executable = static_cast<ForeignFunction*>(owner->data());
  executable->owner = owner;
  return known = Function::create(runtime, executable, 0);
}

CFunction Bridge::c_function_for(Function& function) {
  const auto& builtin = *static_cast<const Builtin*>(function.executable);
  bool has_hidden_captures = function.capture_count() != 0 && !builtin.shows_captures;
  if (has_hidden_captures && State::of(*runtime.main_thread).specimen_of(builtin) == nullptr) return nullptr;
  CFunction stand_in = stand_in_for(builtin);
  if (stand_in != nullptr && !builtin.shows_captures) functions_.try_emplace(stand_in, &function);
  return stand_in;
}

String* Bridge::find_name(const char* text, RecentName& recent) {
  String* string = runtime.string(text);
  if (string != nullptr && string->is_interned()) recent = {string};
  return string;
}

bool Bridge::take_warning(std::string_view piece, bool continues) {
  if (warner && *warner != nullptr) (*warner)(warner_data, std::string(piece).c_str(), continues);
  return warner.has_value();
}

void Bridge::visit_roots(gc::RootVisitor& visitor) {
  turns.visit_roots(visitor);
  for (auto [address, function] : functions_) visitor.root(function);
  for (RecentName& name : names_) {
    visitor.root(name.string);
    name.shape = nullptr;
  }
}

Function* function_for(Thread& thread, CFunction function) { return Bridge::of(thread).function_for(function); }

// To C, a coroutine that has not started is an empty thread with its body pushed. A failed one keeps its frames.
[[clang::preserve_most]] void open_stack(lua_State* state) {
  Thread& thread = *state->thread;
  if (!thread.fiber && !thread.acquire_fiber()) fail_for_memory(state);
  thread.move_in();
  if (thread.is_active()) return;
  thread.will_change();
  if (thread.status == Thread::Status::Fresh) {
    thread.push(std::exchange(thread.body, {}));
    thread.status = Thread::Status::Finished;
  }
  if (!thread.is_in_builtin() && thread.has_frames()) open_frame(thread, *hidden_function(*state->bridge));
}

void store(lua_State* state, int index, Value value) {
  if (index > LUA_REGISTRYINDEX) {
    *slot_at(state, index) = value;
  } else if (Box* box = upvalue_at(stack_of(state), index)) {
    box->set(state->bridge->runtime, value);
  }
}

// An overflow is reported now and not kept for later, when the host may have let go of its cause.
bool collect_quietly(lua_State* state, gc::Collection collection) {
  Runtime& runtime = state->bridge->runtime;
  // The host's stack may be a small one.
  enter(state, [&](Thread& thread) {
    if (collection == gc::Collection::Full) runtime.collect_now(collection);
    runtime.poll_quietly(thread);
  });
  return !runtime.take_overflow();
}

// Finalizers wait for the next userdata, or the next call or loop of a script. Outside a C function nothing is raised,
// since a host cannot protect every push.
void collect_if_due(lua_State* state) {
  if (!collect_quietly(state, gc::Collection::Scheduled) && state->bridge->current()->call != nullptr)
    fail_for_memory(state);
}

void fail_for_memory(lua_State* state) { fail(state, raise_out_of_memory); }

const char* push_text(lua_State* state, std::string_view text) {
  String* string = state->bridge->runtime.string(text);
  if (string == nullptr) fail_for_memory(state);
  push_new(state, string);
  return string->data();
}

}  // namespace weft::lua::api
