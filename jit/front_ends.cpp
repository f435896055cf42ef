// The optimizer's list of languages. One that is not here gets the defaults.
#include "jit/graph/front_end.h"
#include "jit/js/front_end.h"
#include "jit/lua/front_end.h"
#include "jit/polyglot/crossing.h"
#include "jit/wasm/front_end.h"
#include "vm/js/runtime/realm.h"
#include "vm/lua/state.h"
#include "vm/wasm/language.h"

namespace weft::jit {
namespace {

class DefaultFrontEnd final : public FrontEnd {};

constexpr DefaultFrontEnd kDefault;
constexpr LuaFrontEnd kLua;
constexpr JsFrontEnd kJs;
constexpr WasmFrontEnd kWasm;

constexpr std::pair<const Language*, const FrontEnd*> kFrontEnds[] = {
    {&lua::kLanguage, &kLua}, {&js::kLanguage, &kJs}, {&wasm::kLanguage, &kWasm}};

// Any other call between languages takes the slow path.
struct InlinedCrossing {
  const Language* caller;
  const Language* callee;
  void (*build)(Builder& builder, Code& target);
};

constexpr InlinedCrossing kCrossings[] = {{&lua::kLanguage, &js::kLanguage, build_call_to_javascript},
                                          {&js::kLanguage, &lua::kLanguage, build_call_to_lua}};

}  // namespace

const FrontEnd& front_end_of(const Language& language) {
  for (auto [listed, front_end] : kFrontEnds) {
    if (listed == &language) return *front_end;
  }
  return kDefault;
}

bool build_foreign_access(Builder& builder) {
  const Runtime& runtime = builder.assembler.runtime;
  if (!runtime.has(lua::kLanguage) || !runtime.has(js::kLanguage)) return false;
  const Language* language = builder.code().description.language;
  return language == &js::kLanguage ? build_access_from_javascript(builder)
                                    : language == &lua::kLanguage && build_access_from_lua(builder);
}

bool build_foreign_call(Builder& builder) {
  Code* target = builder.only_inlinable_target();
  if (target == nullptr) return false;
  for (auto [caller, callee, build] : kCrossings) {
    if (caller != builder.code().description.language || callee != target->description.language) continue;
    build(builder, *target);
    return true;
  }
  return false;
}

}  // namespace weft::jit
