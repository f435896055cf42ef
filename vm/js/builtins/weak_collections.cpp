// #sec-weakmap-objects and #sec-weakset-objects. Their entries are ephemerons.
#include "vm/js/builtins/collections.h"

namespace weft::js {
namespace {

struct WeakCollection : Collection {
  static constexpr gc::Weakness kWeakness = gc::kWeakKeys;
  void trace_weakly(gc::Tracer& tracer) { table.trace_as_ephemerons(tracer); }
  void clear_weak(gc::Verdict& verdict) { table.remove_dead_keys(verdict); }
};

struct WeakMap : WeakCollection {
  static const ObjectClass kClass;
  static constexpr bool kHasValues = true;
  static constexpr Intrinsic kPrototype = Intrinsic::WeakMapPrototype;
};

struct WeakSet : WeakCollection {
  static const ObjectClass kClass;
  static constexpr bool kHasValues = false;
  static constexpr Intrinsic kPrototype = Intrinsic::WeakSetPrototype;
};

constinit const ObjectClass WeakMap::kClass = define_class<WeakMap>("WeakMap");
constinit const ObjectClass WeakSet::kClass = define_class<WeakSet>("WeakSet");

constexpr Native kMapConstructor("WeakMap", collection::construct<WeakMap>);
constexpr Native kMapMethods[] = {
    {"WeakMap.prototype.delete", collection::remove<WeakMap>, 1},
    {"WeakMap.prototype.get", collection::get<WeakMap>, 1},
    {"WeakMap.prototype.has", collection::has<WeakMap>, 1},
    {"WeakMap.prototype.set", collection::put<WeakMap>, 2},
};
constexpr Native kSetConstructor("WeakSet", collection::construct<WeakSet>);
constexpr Native kSetMethods[] = {
    {"WeakSet.prototype.add", collection::put<WeakSet>, 1},
    {"WeakSet.prototype.delete", collection::remove<WeakSet>, 1},
    {"WeakSet.prototype.has", collection::has<WeakSet>, 1},
};

}  // namespace

Result<void> require_weak_target(Thread& thread, Value value) {
  if (is_object(value) || (value.is_symbol() && value.as_symbol()->role != Symbol::Role::Registered)) return {};
  return throw_is_not(thread, value, "an object or an unregistered symbol, so it cannot be held weakly");
}

void install_weak_collections(Thread& thread) {
  define_tagged_class(thread, Intrinsic::WeakMap, kMapConstructor, kMapMethods);
  define_tagged_class(thread, Intrinsic::WeakSet, kSetConstructor, kSetMethods);
}

}  // namespace weft::js
