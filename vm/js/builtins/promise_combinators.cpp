// Promise.all, allSettled, any and race, which differ only in what each outcome of an element does.
#include "vm/js/builtins/parts.h"
#include "vm/js/runtime/promise.h"

namespace weft::js {
namespace {

enum class Combinator : uint8_t { All, AllSettled, Any, Race };

// What the elements' functions share. An outcome that has not come is a hole in the list.
struct Tally : Object {
  static const ObjectClass kClass;

  void visit_references(gc::Visitor& visitor) {
    visitor.pointer(outcomes);
    visitor.slot(conclude);
  }

  Array* outcomes;
  Slot conclude;  // Settles the combined promise.
  uint64_t remaining;
  Combinator combinator;
};

constinit const ObjectClass Tally::kClass = define_class<Tally>("PromiseTally");

// What the combined promise settles with. The list is copied, because its holes guard against second calls.
Value conclusion(Thread& thread, const Tally& tally) {
  Array* list = Array::create(thread, tally.outcomes->length);
  for (uint32_t index = 0; index < tally.outcomes->length; index++)
    list->append(thread, tally.outcomes->get_integer(index));
  if (tally.combinator != Combinator::Any) return list;
  Error* error = Error::create(thread, Intrinsic::AggregateError, "All promises were rejected");
  error->add_own(thread, names(thread).errors, list, kHidden);
  return error;
}

Value describe_outcome(Thread& thread, Value value, bool is_rejected) {
  Object* outcome = Object::create(thread);
  define_value(thread, *outcome, "status", from_utf8(thread, is_rejected ? "rejected" : "fulfilled"), kPlain);
  define_value(thread, *outcome, is_rejected ? "reason" : "value", value, kPlain);
  return outcome;
}

// Its state is the tally and the element's index.
template <bool kIsRejected>
Result<Value> record_outcome(Thread& thread, Arguments arguments) {
  Tally& tally = *as<Tally>(arguments.callee().state(0));
  PropertyKey index = PropertyKey::from_raw(arguments.callee().state(1));
  if (tally.outcomes->find_own(index)) return Value::undefined();
  bool describes = tally.combinator == Combinator::AllSettled;
  tally.outcomes->add_own(thread, index,
                          describes ? describe_outcome(thread, arguments[0], kIsRejected) : arguments[0]);
  if (--tally.remaining > 0) return Value::undefined();
  return call(thread, tally.conclude.get(), Value::undefined(), {conclusion(thread, tally)});
}

constexpr Native kRecordValue("", record_outcome<false>, 1), kRecordReason("", record_outcome<true>, 1);

Result<Value> perform(Thread& thread, Combinator combinator, Arguments arguments, const PromiseCapability& result) {
  Value resolve = TRY(get(thread, arguments.receiver(), names(thread).resolve));
  TRY(require_callable(thread, resolve));
  auto* tally = create<Tally>(thread, nullptr);
  tally->outcomes = Array::create(thread);
  tally->conclude.initialize(heap_of(thread),
                             combinator == Combinator::Any ? result.reject_function : result.resolve_function);
  tally->remaining = 1;
  tally->combinator = combinator;

  TRY(iterate(thread, arguments[0], [&](Value element) -> Result<void> {
    Value index = index_value(tally->outcomes->length);
    tally->outcomes->append(thread, Value::nil());
    Value promise = TRY(call(thread, resolve, arguments.receiver(), {element}));
    auto handler = [&](Combinator counting, const Native& record, Value settle) {
      return combinator == counting || combinator == Combinator::AllSettled
                 ? Function::create(thread, record, {tally, index})
                 : settle;
    };
    tally->remaining++;
    TRY(invoke(thread, promise, names(thread).then,
               {handler(Combinator::All, kRecordValue, result.resolve_function),
                handler(Combinator::Any, kRecordReason, result.reject_function)}));
    return {};
  }));
  if (combinator == Combinator::Race || --tally->remaining > 0) return Value::undefined();
  if (combinator == Combinator::Any) return throw_value(thread, conclusion(thread, *tally));
  return call(thread, result.resolve_function, Value::undefined(), {conclusion(thread, *tally)});
}

template <Combinator kCombinator>
Result<Value> combine(Thread& thread, Arguments arguments) {
  PromiseCapability result = TRY(PromiseCapability::create(thread, arguments.receiver()));
  Completion outcome = attempt(thread, [&] { return perform(thread, kCombinator, arguments, result); });
  if (outcome.is_abrupt) TRY(result.reject(thread, outcome.value));
  return result.promise;
}

constexpr Native kFunctions[] = {{"Promise.all", combine<Combinator::All>, 1},
                                 {"Promise.allSettled", combine<Combinator::AllSettled>, 1},
                                 {"Promise.any", combine<Combinator::Any>, 1},
                                 {"Promise.race", combine<Combinator::Race>, 1}};

}  // namespace

void install_promise_combinators(Thread& thread, Object& constructor) {
  define_natives(thread, constructor, kFunctions);
}

}  // namespace weft::js
