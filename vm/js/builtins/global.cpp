// #sec-global-object
#include "vm/js/builtins/builtins.h"
#include "vm/js/builtins/intrinsic_ids.h"
#include "vm/js/runtime/scripts.h"

namespace weft::js {
namespace {

Result<Value> eval(Thread& thread, Arguments arguments) { return indirect_eval(thread, arguments[0]); }

Result<Value> is_finite(Thread& thread, Arguments arguments) {
  return Value::boolean(std::isfinite(TRY(to_number(thread, arguments[0]))));
}

Result<Value> is_nan(Thread& thread, Arguments arguments) {
  return Value::boolean(std::isnan(TRY(to_number(thread, arguments[0]))));
}

constexpr Native kEval("eval", eval, 1);
constexpr Native kFunctions[] = {{"isFinite", is_finite, 1}, {"isNaN", is_nan, 1, intrinsic_id::kIsNan}};

}  // namespace

void install_global(Thread& thread) {
  Realm& realm = Realm::of(thread);
  Object& global = *realm.global;
  define_value(thread, global, "globalThis", &global);
  define_value(thread, global, "Infinity", Value::floating(INFINITY), kConstant);
  define_value(thread, global, "NaN", Value::floating(NAN), kConstant);
  define_value(thread, global, "undefined", Value::undefined(), kConstant);
  realm[Intrinsic::Eval] = define_native(thread, global, kEval);
  define_natives(thread, global, kFunctions);
}

}  // namespace weft::js
