#include "jit/graph/helpers.h"

#include "vm/object/access_plan.h"
#include "vm/stack/profile_probe.h"
#include "vm/stack/runtime.h"
#include "vm/stack/script_frame.h"

namespace weft::jit::helper {

using enum Helper::Parameter;

const Helper& move_values() {
  constexpr auto kFunction = +[](Value* to, const Value* from, size_t count) { copy_values(to, from, count); };
  static const Helper kHelper{"move_values", address_of(kFunction), {kWord, kWord, kWord}};
  return kHelper;
}

const Helper& get() {
  constexpr auto kFunction = +[](Object* object, Value key) { return object->get(key); };
  static const Helper kHelper{"get", address_of(kFunction), {kWord, kTagged}, type::kAny};
  return kHelper;
}

const Helper& get_name() {
  constexpr auto kFunction = +[](Object* object, String* name) { return object->get_name(name); };
  static const Helper kHelper{"get_name", address_of(kFunction), {kWord, kWord}, type::kAny};
  return kHelper;
}

const Helper& get_integer() {
  constexpr auto kFunction = +[](Object* object, int64_t key) { return object->get_integer(key); };
  static const Helper kHelper{"get_integer", address_of(kFunction), {kWord, kWord}, type::kAny};
  return kHelper;
}

const Helper& set_integer() {
  constexpr auto kFunction = +[](Runtime* runtime, Object* object, int64_t key, Value value) {
    return object->set_integer(*runtime, key, value);
  };
  static const Helper kHelper{"set_integer",
                              address_of(kFunction),
                              {kRuntime, kWord, kWord, kTagged},
                              type::kBoolean,
                              {&field::kElements, &family::kElements, &family::kBorders}};
  return kHelper;
}

const Helper& next_entry() {
  constexpr auto kFunction = +[](Object* object, Value* slots) {
    Object::Cursor cursor = slots[0].payload();
    bool found = object->next(cursor, slots[1], slots[2]);
    slots[0] = {Tag::Integer, cursor};
    return found;
  };
  static const Helper kHelper{"next_entry", address_of(kFunction), {kWord, kWord}, type::kBoolean};
  return kHelper;
}

const Helper& grow_overflow() {
  constexpr auto kFunction =
      +[](Runtime* runtime, Object* object, uint32_t capacity) { weft::grow_overflow(*runtime, *object, capacity); };
  static const Helper kHelper{"grow_overflow", address_of(kFunction), {kRuntime, kWord, kWord}, 0, {&field::kOverflow}};
  return kHelper;
}

const Helper& trace_enter() {
  constexpr auto kFunction = +[](Runtime* runtime, const Executable* callee, const void* frame, const void* caller) {
    runtime->profile_probe->on_enter({callee, frame, caller, true});
  };
  static const Helper kHelper{"trace_enter", address_of(kFunction), {kRuntime, kWord, kWord, kWord}};
  return kHelper;
}

const Helper& trace_exit() {
  constexpr auto kFunction =
      +[](Runtime* runtime, const void* frame) { runtime->profile_probe->on_exit(frame, false); };
  static const Helper kHelper{"trace_exit", address_of(kFunction), {kRuntime, kWord}};
  return kHelper;
}

const Helper& survives_stress() {
  constexpr auto kFunction = +[](Runtime* runtime) {
    // A run with a seed is of a real program, which has many more chances.
    unsigned one_in = runtime->options.random_seed != 0 ? 1021 : 61;
    runtime->stress_seed = runtime->stress_seed * 6364136223846793005 + 1442695040888963407;
    return (runtime->stress_seed >> 33) % one_in != 0;
  };
  static const Helper kHelper{"survives_stress", address_of(kFunction), {kRuntime}, type::kBoolean};
  return kHelper;
}

}  // namespace weft::jit::helper
