// #sec-map-objects
#include "vm/js/builtins/collections.h"

namespace weft::js {

constinit const ObjectClass Map::kClass = define_class<Map>("Map");
constinit const ObjectClass Map::kIteratorClass = define_class<CollectionIterator>("Map Iterator");

namespace {

Result<Value> group_by(Thread& thread, Arguments arguments) {
  TRY(require_callable(thread, arguments[1]));
  Map* groups = create<Map>(thread, intrinsic(thread, Intrinsic::MapPrototype));
  uint64_t index = 0;
  TRY(iterate(thread, arguments[0], [&](Value item) -> Result<void> {
    Value key = TRY(call(thread, arguments[1], Value::undefined(), {item, index_value(index++)}));
    OrderedTable::Entry* group = groups->table.find(thread, key);
    if (!group) return groups->put(thread, key, Array::create(thread, {&item, 1}));
    as<Array>(group->value.get())->append(thread, item);
    return {};
  }));
  return groups;
}

constexpr Native kConstructor("Map", collection::construct<Map>);
constexpr Native kGroupBy("Map.groupBy", group_by, 2);
constexpr Native kMethods[] = {
    {"Map.prototype.clear", collection::clear<Map>},
    {"Map.prototype.delete", collection::remove<Map>, 1, intrinsic_id::kMapDelete},
    {"Map.prototype.entries", collection::iterator<Map, IterationKind::Entries>},
    {"Map.prototype.forEach", collection::for_each<Map>, 1},
    {"Map.prototype.get", collection::get<Map>, 1, intrinsic_id::kMapGet},
    {"Map.prototype.getOrInsert", collection::get_or_insert<Map, false>, 2},
    {"Map.prototype.getOrInsertComputed", collection::get_or_insert<Map, true>, 2},
    {"Map.prototype.has", collection::has<Map>, 1, intrinsic_id::kMapHas},
    {"Map.prototype.keys", collection::iterator<Map, IterationKind::Keys>},
    {"Map.prototype.set", collection::put<Map>, 2, intrinsic_id::kMapSet},
    {"get Map.prototype.size", collection::size<Map>, 0, intrinsic_id::kMapSize},
    {"Map.prototype.values", collection::iterator<Map, IterationKind::Values>},
};
constexpr NativeNext kNext("MapIterator.prototype.next", collection::next<Map>);

}  // namespace

void install_map(Thread& thread) {
  auto [constructor, prototype] = define_constructor(thread, Intrinsic::Map, kConstructor);
  define_native(thread, *constructor, kGroupBy);
  define_species(thread, *constructor);
  define_natives(thread, *prototype, kMethods);
  define_alias(thread, *prototype, names(thread).symbol_iterator, "entries");
  define_to_string_tag(thread, *prototype, "Map");
  define_iterator_prototype(thread, Map::kIteratorPrototype, kNext, Map::kIteratorClass);
}

}  // namespace weft::js
