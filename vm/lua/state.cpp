#include "vm/lua/state.h"

#include <algorithm>
#include <cstdio>

#include "vm/lua/crossing/crossing.h"
#include "vm/lua/errors.h"
#include "vm/lua/semantics.h"
#include "vm/lua/surroundings.h"
#include "vm/object/access_plan.h"
#include "vm/stack/call.h"

namespace weft::lua {

constinit const Language kLanguage;

Realm& State::install(Runtime& runtime) {
  auto& realm = Realm::create<Realm>(runtime, kLanguage, Realm::Role::Main);
  auto state = std::make_unique<State>(realm);
#define WEFT_METAMETHOD_NAME(name, text) runtime.string("__" text),
  state->metamethod_names_ = {WEFT_LUA_METAMETHODS(WEFT_METAMETHOD_NAME)};
#undef WEFT_METAMETHOD_NAME
  constexpr std::pair<Override, Metamethod> kOverrides[] = {
      {Override::Index, Metamethod::Index},       {Override::NewIndex, Metamethod::NewIndex},
      {Override::Equal, Metamethod::Equal},       {Override::Length, Metamethod::Length},
      {Override::Finalize, Metamethod::Finalize}, {Override::Mode, Metamethod::Mode},
      {Override::Protect, Metamethod::Metatable}};
  for (auto [which, metamethod] : kOverrides) runtime.name_override(which, state->name_of(metamethod));

  state->memory_error_ = runtime.string("not enough memory");
  realm.registry = Object::create(runtime);
  realm.loaded = Object::create(runtime);
  realm.registry->set_name(runtime, runtime.string("_LOADED"), realm.loaded);
  WEFT_CHECK(realm.registry->set_integer(runtime, Realm::kMainThreadIndex, runtime.main_thread));
  Object* globals = Object::create(runtime, Shape::kMaxInlineSlots);
  watch_object(runtime, *globals);  // As each library is; see new_library.
  WEFT_CHECK(realm.registry->set_integer(runtime, Realm::kGlobalsIndex, globals));
  runtime.add_language(std::move(state));
  return realm;
}

void State::prepare_for_other_languages(Thread& thread) {
  thread.runtime->set_metatable_of(Value(Tag::Instance, 0), create_metatable_for_foreign_values(thread));
}

const Protocol& Language::protocol() const { return kAnswers; }

void State::note_specimen(Function& function) {
  if (specimen_of(*function.executable) == nullptr) specimens_.push_back(&function);
}

Function* State::specimen_of(const Executable& builtin) const {
  auto found = std::ranges::find(specimens_, &builtin, &Function::executable);
  return found != specimens_.end() ? *found : nullptr;
}

void State::warn(std::string_view piece, bool continues) {
  if (extension && extension->take_warning(piece, continues)) return;
  if (!in_warning_ && !continues && piece.starts_with('@')) {
    if (piece == "@on" || piece == "@off") warnings_on_ = piece == "@on";
    return;
  }
  if (warnings_on_) {
    std::string text(in_warning_ ? "" : "Lua warning: ");
    write_text(stderr, text.append(piece.substr(0, piece.find('\0'))).append(continues ? "" : "\n"));
  }
  in_warning_ = continues;
}

Result<Value> Language::call_handler(Thread& thread, Value callee) const {
  Value handler = metamethod(thread, callee, Metamethod::Call);
  if (handler.is_nil()) return raise_call_error(thread, callee);
  return handler;
}

Result<void> Language::close(Thread& thread, Value resource, Value error) const {
  TRY(call(thread, metamethod(thread, resource, Metamethod::Close), {resource, error}));
  return {};
}

void Language::finalize(Thread& thread, Value object) const {
  Value finalizer = metamethod(thread, object, Metamethod::Finalize);
  if (finalizer.is_nil()) return;
  Catcher catcher(thread);
  if (!call(thread, finalizer, {object}, CallReason::Finalizer).threw()) return;
  Value error = catcher.recover();
  State& state = State::of(thread);
  state.warn("error in __gc (", true);
  state.warn(error.is_string() ? error.as_string()->view() : "error object is not a string", true);
  state.warn(")", false);
}

Thrown Language::exceed(Thread& thread, Limit limit) const {
  switch (limit) {
    case Limit::Stack: return raise_here(thread, "stack overflow");
    case Limit::NativeDepth: return raise_here(thread, "C stack overflow");
    case Limit::ErrorHandling: return thread.raise_unhandled(thread.runtime->string("error in error handling"));
    case Limit::Memory: break;
  }
  return thread.raise_unhandled(State::of(thread).memory_error());
}

void Realm::visit_roots(gc::RootVisitor& visitor) const {
  for (Object* table : {registry, loaded}) visitor.root(table);
}

void State::visit_roots(gc::RootVisitor& visitor) {
  for (String* name : metamethod_names_) visitor.root(name);
  visitor.root(memory_error_);
  visitor.root(collector);
  for (Function* specimen : specimens_) visitor.root(specimen);
  if (recent_traversal.keys.is_cell()) visitor.root(recent_traversal.keys.as_cell());
  if (extension) extension->visit_roots(visitor);
}

}  // namespace weft::lua
