#include "vm/js/runtime/pristine.h"

#include "vm/js/builtins/builtins.h"
#include "vm/js/runtime/property_plan.h"
#include "vm/stack/slowdown.h"

namespace weft::js {
namespace {

constexpr std::string_view kAdvice = "leave it as it is; if this is a polyfill, skip it where the built-in exists";
constexpr std::array<Slowdown, static_cast<size_t>(Pristine::kCount)> kSlowdowns{
    {{"the iterator of arrays was changed, so `for...of`, spreading and destructuring call it for each element",
      kAdvice},
     {"the constructor or species of arrays was changed, so `map`, `filter`, `slice` and their kin take the long way",
      kAdvice},
     {"the `then`, constructor or species of promises was changed, so `await` and `then` take the long way", kAdvice}}};

struct Verdict final : Dependent {
  Verdict(Runtime& runtime, const Slowdown& slowdown) : runtime(runtime), slowdown(slowdown) {}

  void invalidate() override {
    if (!std::exchange(is_stale, true)) suspect_slowdown(runtime, slowdown);
  }

  Runtime& runtime;
  const Slowdown& slowdown;
  bool is_stale = true, holds = false;
};

struct Verdicts final : RealmPart {
  static constexpr Id kId = Id::Pristine;

  std::array<std::shared_ptr<Verdict>, static_cast<size_t>(Pristine::kCount)> all;
};

}  // namespace

bool is_pristine(Thread& thread, Pristine what, const DependentRef& dependent) {
  Realm& realm = Realm::of(thread);
  const Names& known = names(thread);
  auto plan_for = [&](Intrinsic holder, PropertyKey name) {
    return plan_inherited_get(thread, realm[holder], name.name(), dependent);
  };
  auto has = [&](Intrinsic holder, PropertyKey name, Value expected) {
    GetPlan plan = plan_for(holder, name);
    return plan.kind == GetPlan::Kind::Constant && plan.value.is_identical(expected);
  };
  auto is_own_species = [&](Intrinsic constructor) {
    GetPlan plan = plan_for(constructor, known.symbol_species);
    const Native* getter = plan.kind == GetPlan::Kind::Getter ? as<Function>(plan.value)->native() : nullptr;
    return getter && getter->body == return_receiver &&
           has(prototype_of(constructor), known.constructor, realm[constructor]);
  };
  if (what == Pristine::ArraySpecies) return is_own_species(Intrinsic::Array);
  if (what == Pristine::PromiseThen)
    return is_own_species(Intrinsic::Promise) &&
           has(Intrinsic::PromisePrototype, known.then, realm[Intrinsic::PromiseThen]);
  return has(Intrinsic::ArrayPrototype, known.symbol_iterator, realm[Intrinsic::ArrayValues]) &&
         has(Intrinsic::ArrayIteratorPrototype, known.next, realm[Intrinsic::ArrayIteratorNext]) &&
         has(Intrinsic::ArrayIteratorPrototype, known.return_, Value::undefined());
}

bool is_pristine(Thread& thread, Pristine what) {
  std::shared_ptr<Verdict>& verdict = Realm::of(thread).part<Verdicts>().all[static_cast<size_t>(what)];
  if (!verdict) verdict = std::make_shared<Verdict>(*thread.runtime, kSlowdowns[static_cast<size_t>(what)]);
  if (std::exchange(verdict->is_stale, false)) {
    verdict->holds = is_pristine(thread, what, verdict);
    if (!verdict->holds) confirm_slowdown(*thread.runtime, verdict->slowdown);
  }
  return verdict->holds;
}

void watch_all_that_is_pristine(Thread& thread) {
  for (size_t what = 0; what < kSlowdowns.size(); what++) is_pristine(thread, static_cast<Pristine>(what));
}

}  // namespace weft::js
