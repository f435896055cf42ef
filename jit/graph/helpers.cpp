#include "jit/graph/helpers.h"

#include "vm/object/access_plan.h"
#include "vm/stack/profile_probe.h"
#include "vm/stack/runtime.h"
#include "vm/stack/script_frame.h"

namespace weft::jit::helper {

const Helper& move_values() {
  constexpr auto kFunction = +[](Value* to, const Value* from, size_t count) { copy_values(to, from, count); };
  static const Helper kHelper("move_values", kFunction, Helper::writing({&family::kValueStack}));
  return kHelper;
}

const Helper& get() {
  constexpr auto kFunction = +[](Object* object, Value key) { return object->get(key); };
  static const Helper kHelper("get", kFunction, Helper::reading());
  return kHelper;
}

const Helper& get_name() {
  constexpr auto kFunction = +[](Object* object, String* name) { return object->get_name(name); };
  static const Helper kHelper("get_name", kFunction, Helper::reading());
  return kHelper;
}

const Helper& get_integer() {
  constexpr auto kFunction = +[](Object* object, int64_t key) { return object->get_integer(key); };
  static const Helper kHelper("get_integer", kFunction, Helper::reading());
  return kHelper;
}

const Helper& set_integer() {
  constexpr auto kFunction = +[](Runtime& runtime, Object* object, int64_t key, Value value) {
    return object->set_integer(runtime, key, value);
  };
  static const Helper kHelper(
      "set_integer", kFunction,
      Helper::writing({&field::kElements, &field::kAnnex, &field::kHash, &family::kElements, &family::kBorders}));
  return kHelper;
}

const Helper& next_entry() {
  constexpr auto kFunction = +[](Object* object, Value* slots) {
    Object::Cursor cursor = slots[0].payload();
    bool found = object->next(cursor, slots[1], slots[2]);
    slots[0] = {Tag::Integer, cursor};
    return found;
  };
  static const Helper kHelper("next_entry", kFunction, Helper::writing({&family::kValueStack}));
  return kHelper;
}

const Helper& metatable() {
  constexpr auto kFunction =
      +[](Object* table) { return table->metatable() ? Value(table->metatable()) : Value::nil(); };
  static const Helper kHelper("metatable", kFunction, Helper::reading());
  return kHelper;
}

const Helper& grow_overflow() {
  constexpr auto kFunction =
      +[](Runtime& runtime, Object* object, uint32_t capacity) { object->resize_overflow(runtime.heap, capacity); };
  static const Helper kHelper("grow_overflow", kFunction, Helper::writing({&field::kElements, &field::kAnnex}));
  return kHelper;
}

WEFT_TRACING static void report_inlined_enter(Runtime& runtime, const Executable* callee, const void* frame,
                                              const void* caller) {
  runtime.profile_probe->on_enter({callee, frame, caller, true});
}

WEFT_TRACING static void report_inlined_exit(Runtime& runtime, const void* frame) {
  runtime.profile_probe->on_exit(frame, false);
}

const Helper& trace_enter() {
  static const Helper kHelper("trace_enter", report_inlined_enter, Helper::writing({&family::kHelpersOwn}));
  return kHelper;
}

const Helper& trace_exit() {
  static const Helper kHelper("trace_exit", report_inlined_exit, Helper::writing({&family::kHelpersOwn}));
  return kHelper;
}

const Helper& survives_stress() {
  constexpr auto kFunction = +[](Runtime& runtime, uint32_t rarity) {
    runtime.stress_seed = runtime.stress_seed * 6364136223846793005 + 1442695040888963407;
    return (runtime.stress_seed >> 33) % rarity != 0;
  };
  static const Helper kHelper("survives_stress", kFunction, Helper::writing({&family::kHelpersOwn}));
  return kHelper;
}

}  // namespace weft::jit::helper
