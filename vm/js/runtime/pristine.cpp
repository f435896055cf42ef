#include "vm/js/runtime/pristine.h"

#include "vm/js/builtins/builtins.h"
#include "vm/js/runtime/property_plan.h"

namespace weft::js {
namespace {

struct Verdict final : Dependent {
  void invalidate() override { is_stale = true; }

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
  if (!verdict) verdict = std::make_shared<Verdict>();
  if (std::exchange(verdict->is_stale, false)) verdict->holds = is_pristine(thread, what, verdict);
  return verdict->holds;
}

}  // namespace weft::js
