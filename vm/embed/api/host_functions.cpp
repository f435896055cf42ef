// The API's host functions and objects. A function is one of Lua's C functions, so that the host's frames are pinned,
// and known to the walker, as a C module's are. Its upvalue is the userdata that has its HostData.
#include <fmt/core.h>

#include "vm/embed/api/embedding.h"
#include "vm/lua/api/bridge.h"

using namespace weft;
using namespace weft::embed;

namespace {

Result<Value> call_host(Thread& thread, Embedding& self) {
  Box* upvalue = lua::api::upvalue_at(thread, lua_upvalueindex(1));
  const HostData* found = upvalue != nullptr ? self.host_data.find(upvalue->get()) : nullptr;
  if (found == nullptr || found->callback == nullptr) return lua::raise_error(thread, "this is no host function");
  HostData function = *found;
  std::span<const Value> given(thread.stack_begin(), thread.stack_size());
  if (function.kind != nullptr) {
    const HostData* object = given.empty() ? nullptr : self.host_data.find(given[0]);
    if (object == nullptr || object->callback != nullptr || object->kind != function.kind)
      return lua::raise_error(thread, fmt::format("a method of {} was called without its object", function.kind->name));
    function.data = object->data;
    given = given.subspan(1);
  }

  Handles::Scope scope(self.handles);
  std::array<weft_value, WEFT_PADDED_ARGUMENTS> few{};
  std::vector<weft_value> many(given.size() > few.size() ? given.size() : 0);
  weft_value* arguments = many.empty() ? few.data() : many.data();
  for (size_t index = 0; index < given.size(); index++) arguments[index] = self.lend(thread, given[index]);
  weft_value returned = function.callback(self.address(), given.size(), arguments, function.data);
  thread.move_in();
  TRY(self.stopper.stop_if_requested(thread));
  if (std::optional<Value> result = self.handles.find(returned)) return *result;
  (void)self.take(returned);
  return self.raise_last_error(thread);
}

int run_host_function(lua_State* state) {
  Result<Value> result = call_host(lua::api::stack_of(state), Embedding::current());
  if (result.threw()) lua::api::unwind(state);
  lua::api::push(state, result.value());
  return 1;
}

Function* new_host_function(Thread& thread, Embedding& self, std::string_view name, const HostData& data) {
  using lua::api::ForeignFunction;
  Userdata* owner = lua::new_userdata(thread, ForeignFunction(lua::api::Bridge::of(thread), run_host_function));
  auto* executable = static_cast<ForeignFunction*>(owner->data());
  executable->owner = owner;
  executable->suggest_name(name);
  self.host_data.add(*thread.runtime, owner, data);
  return lua::new_builtin(thread, *executable, {owner});
}

Result<Object*> metatable_for(Thread& thread, Embedding& self, const weft_class& kind) {
  if (auto known = self.metatables.find(&kind); known != self.metatables.end()) return known->second;
  std::string_view class_name = TRY(self.take_name(kind.name));
  Object *metatable = lua::new_table(thread), *methods = lua::new_table(thread);
  for (const weft_method* method = kind.methods; method != nullptr && method->name != nullptr; method++) {
    std::string_view name = TRY(self.take_name(method->name));
    if (method->callback == nullptr) return self.refuse(fmt::format("the callback of the method {} is NULL", name));
    Function* function =
        new_host_function(thread, self, fmt::format("{}.{}", class_name, name), {method->callback, &kind});
    TRY(lua::raw_set(thread, *methods, TRY(lua::make_string(thread, name)), function));
  }
  Value title = TRY(lua::make_string(thread, class_name));
  lua::set_field(thread, *metatable, "__index", methods);
  lua::set_field(thread, *metatable, "__name", title);
  lua::set_field(thread, *metatable, "__metatable", title);
  self.keep(thread, metatable);
  return self.metatables[&kind] = metatable;
}

// The finalizer runs exactly once, whatever happens. `make` returns the value that has taken over the data.
weft_value hand_over(weft_runtime* runtime, void* data, weft_finalizer finalizer, const Embedding::Body& make) {
  bool is_owned = false;
  weft_value made = Embedding::enter(runtime, [&](Thread& thread, Embedding& self) {
    Result<Value> result = make(thread, self);
    is_owned = !result.threw();
    return result;
  });
  if (!is_owned && finalizer != nullptr) finalizer(data);
  return made;
}

}  // namespace

weft_value weft_function(weft_runtime* runtime, const char* name, weft_callback callback, void* data,
                         weft_finalizer finalizer) {
  return hand_over(runtime, data, finalizer, [&](Thread& thread, Embedding& self) -> Result<Value> {
    if (callback == nullptr) return self.refuse("the callback is NULL");
    return new_host_function(thread, self, TRY(self.take_name(name)), {callback, nullptr, data, finalizer});
  });
}

weft_value weft_wrap(weft_runtime* runtime, const weft_class* kind, void* data) {
  weft_finalizer finalizer = kind != nullptr && data != nullptr ? kind->finalizer : nullptr;
  return hand_over(runtime, data, finalizer, [&](Thread& thread, Embedding& self) -> Result<Value> {
    if (kind == nullptr || data == nullptr) return self.refuse(kind ? "the data is NULL" : "the class is NULL");
    Object* metatable = TRY(metatable_for(thread, self, *kind));
    Userdata* object = Userdata::create(*thread.runtime, 0, 0);
    object->set_metatable(*thread.runtime, metatable);
    self.host_data.add(*thread.runtime, object, {nullptr, kind, data, finalizer});
    // What the object stands for is not in the heap, but should bring a collection nearer.
    constexpr size_t kAssumedBytes = 256;
    thread.runtime->heap.charge_outside(kAssumedBytes);
    return Value(object);
  });
}

void* weft_unwrap(weft_runtime* runtime, weft_value object, const weft_class* kind) {
  Embedding* self = Embedding::usable(runtime);
  if (self == nullptr) return nullptr;
  Result<Value> value = self->take(object);
  if (value.threw()) return nullptr;
  const HostData* found = self->host_data.find(value.value());
  if (found != nullptr && found->callback == nullptr && found->kind == kind) return found->data;
  (void)self->refuse(kind == nullptr || kind->name == nullptr ? "the class is NULL, or has no name"
                                                              : fmt::format("expected an object of {}", kind->name));
  return nullptr;
}
