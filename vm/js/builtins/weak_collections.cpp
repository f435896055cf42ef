// #sec-weakmap-objects and #sec-weakset-objects. Their entries are ephemerons.
#include "vm/js/builtins/collections.h"

namespace weft::js {

constinit const ObjectClass WeakMap::kClass = define_class<WeakMap>("WeakMap");
constinit const ObjectClass WeakSet::kClass = define_class<WeakSet>("WeakSet");

namespace {

constexpr Native kMapConstructor("WeakMap", collection::construct<WeakMap>);
constexpr Native kMapMethods[] = {
    {"WeakMap.prototype.delete", collection::remove<WeakMap>, 1},
    {"WeakMap.prototype.get", collection::get<WeakMap>, 1, intrinsic_id::kWeakMapGet},
    {"WeakMap.prototype.getOrInsert", collection::get_or_insert<WeakMap, false>, 2},
    {"WeakMap.prototype.getOrInsertComputed", collection::get_or_insert<WeakMap, true>, 2},
    {"WeakMap.prototype.has", collection::has<WeakMap>, 1, intrinsic_id::kWeakMapHas},
    {"WeakMap.prototype.set", collection::put<WeakMap>, 2},
};
constexpr Native kSetConstructor("WeakSet", collection::construct<WeakSet>);
constexpr Native kSetMethods[] = {
    {"WeakSet.prototype.add", collection::put<WeakSet>, 1},
    {"WeakSet.prototype.delete", collection::remove<WeakSet>, 1},
    {"WeakSet.prototype.has", collection::has<WeakSet>, 1, intrinsic_id::kWeakSetHas},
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
