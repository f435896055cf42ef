// The globals that few programs use. Each is made on first use.
#include "vm/js/builtins/lazy_property.h"
#include "vm/js/intl/intl.h"

namespace weft::js {
namespace {

struct LazyGlobal {
  std::string_view name;
  Intrinsic id;  // It is installed together with those that follow it, up to the next global's.
  void (*install)(Thread&);
};

constexpr LazyGlobal kLazyGlobals[] = {
    {"SuppressedError", Intrinsic::SuppressedError, install_suppressed_error},
    {"DisposableStack", Intrinsic::DisposableStack, install_disposable_stacks},
    {"AsyncDisposableStack", Intrinsic::AsyncDisposableStack, install_disposable_stacks},
    {"Atomics", Intrinsic::Atomics, install_atomics},
    {"Intl", Intrinsic::Intl, intl::install},
};

// Both the getter and the setter of a lazy global. Its state is the global's row in the table.
Result<Value> settle(Thread& thread, Arguments arguments) {
  Function& self = arguments.callee();
  const LazyGlobal& row = kLazyGlobals[self.state(0).as_integer()];
  Realm& realm = Realm::of(thread, self.body);
  Value value = arguments.size() > 0 ? arguments[0] : lazy_intrinsic(thread, realm, row.id);
  PropertyKey key = PropertyKey::from_utf8(thread, row.name);
  Value stored = realm.global_variables->find_own(key).value;
  if (stored.is_accessor() && stored.as_accessor()->getter.is_identical(&self))
    TRY(define_own_property(thread, realm.global_variables, key, {.value = value, .writable = true}));
  return value;
}

constexpr Native kSettle(kLazyAccessorName, settle);

}  // namespace

void install_lazy_globals(Thread& thread) {
  for (int64_t index = 0; const LazyGlobal& row : kLazyGlobals) {
    Function* accessor = Function::create(thread, kSettle, {Value::integer(index++)});
    define_value(thread, *Realm::of(thread).global, row.name, Accessor::create(thread, accessor, accessor),
                 kHidden | kAccessor);
  }
}

Object* lazy_intrinsic(Thread& thread, Realm& realm, Intrinsic id) {
  if (realm[id] == nullptr) {
    Realm::Scope scope(thread, realm);
    (std::ranges::upper_bound(kLazyGlobals, id, {}, &LazyGlobal::id) - 1)->install(thread);
  }
  return realm[id];
}

}  // namespace weft::js
