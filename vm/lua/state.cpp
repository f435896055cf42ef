#include "vm/lua/state.h"

#include <cstdio>

#include "vm/lua/errors.h"
#include "vm/lua/semantics.h"
#include "vm/stack/call.h"

namespace weft::lua {

State& State::install(Runtime& runtime) {
  runtime.language(LanguageId::Lua) = std::make_unique<State>();
  auto& state = static_cast<State&>(*runtime.language(LanguageId::Lua));
#define WEFT_METAMETHOD_NAME(name, text) runtime.string("__" text),
  state.metamethod_names_ = {WEFT_LUA_METAMETHODS(WEFT_METAMETHOD_NAME)};
#undef WEFT_METAMETHOD_NAME
  constexpr std::pair<Hook, Metamethod> kHooks[] = {
      {Hook::Index, Metamethod::Index},      {Hook::NewIndex, Metamethod::NewIndex}, {Hook::Equal, Metamethod::Equal},
      {Hook::Length, Metamethod::Length},    {Hook::Finalize, Metamethod::Finalize}, {Hook::Mode, Metamethod::Mode},
      {Hook::Protect, Metamethod::Metatable}};
  for (auto [hook, metamethod] : kHooks) runtime.name_hook(hook, state.name_of(metamethod));

  state.memory_error_ = runtime.string("not enough memory");
  state.globals = Object::create(runtime, Shape::kMaxInlineSlots);
  state.registry = Object::create(runtime);
  state.loaded = Object::create(runtime);
  state.registry->set_name(runtime, runtime.string("_LOADED"), state.loaded);
  WEFT_CHECK(state.registry->set_integer(runtime, 1, runtime.main_thread));
  WEFT_CHECK(state.registry->set_integer(runtime, 2, state.globals));
  return state;
}

void State::warn(std::string_view piece, bool continues) {
  if (extension && extension->take_warning(piece, continues)) return;
  if (!in_warning_ && !continues && piece.starts_with('@')) {
    if (piece == "@on" || piece == "@off") warnings_on_ = piece == "@on";
    return;
  }
  if (warnings_on_) {
    std::fprintf(stderr, "%s%.*s%s", in_warning_ ? "" : "Lua warning: ", static_cast<int>(piece.size()), piece.data(),
                 continues ? "" : "\n");
  }
  in_warning_ = continues;
}

Result<Value> State::call_handler(Thread& thread, Value callee) {
  Value handler = metamethod(thread, callee, Metamethod::Call);
  if (handler.is_nil()) return raise_call_error(thread, callee);
  return handler;
}

Result<void> State::close(Thread& thread, Value resource, Value error) {
  TRY(call(thread, metamethod(thread, resource, Metamethod::Close), {resource, error}));
  return {};
}

void State::finalize(Thread& thread, Value object) {
  Value finalizer = metamethod(thread, object, Metamethod::Finalize);
  if (finalizer.is_nil()) return;
  Catcher catcher(thread);
  if (!call(thread, finalizer, {object}, CallReason::Finalizer).threw()) return;
  Value error = catcher.recover();
  warn("error in __gc (", true);
  warn(error.is_string() ? error.as_string()->view() : "error object is not a string", true);
  warn(")", false);
}

Thrown State::exceed(Thread& thread, Limit limit) {
  switch (limit) {
    case Limit::Stack: return raise_here(thread, "stack overflow");
    case Limit::NativeDepth: return raise_here(thread, "C stack overflow");
    case Limit::ErrorHandling: return thread.raise_unhandled(thread.runtime->string("error in error handling"));
    case Limit::Memory: break;
  }
  return thread.raise_unhandled(memory_error_);
}

void State::visit_roots(gc::RootVisitor& visitor) {
  for (Object* table : {globals, registry, loaded}) visitor.root(table);
  for (String* name : metamethod_names_) visitor.root(name);
  visitor.root(memory_error_);
  visitor.root(collector);
  if (extension) extension->visit_roots(visitor);
}

}  // namespace weft::lua
