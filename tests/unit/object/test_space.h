// A verified space whose roots are a list, with overrides named after themselves.
#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <vector>

#include "vm/object/access_plan.h"
#include "vm/object/space.h"

namespace weft {

class TestSpace final : public Space {
 public:
  TestSpace() : Space({.verify = true}) {
    const char* names[] = {"Index", "NewIndex", "Equal", "Length", "Finalize", "Mode", "Protect"};
    for (size_t i = 0; i < kOverrideCount; i++) name_override(static_cast<Override>(i), string(names[i]));
  }
  ~TestSpace() {
    roots.clear();
    destroy_cells();
  }

  void visit_roots(gc::RootVisitor& visitor) override {
    Space::visit_roots(visitor);
    for (gc::Cell* root : roots) visitor.root(root);
  }

  std::vector<gc::Cell*> roots;
};

struct CountingDependent final : Dependent {
  void invalidate() override { invalidations++; }
  int invalidations = 0;
};

class SpaceTest : public testing::Test {
 protected:
  struct Field {
    const char* name;
    Value value;
  };

  String* name(std::string_view text) { return space.string(text); }
  Object* make(std::initializer_list<Field> fields = {}) {
    Object* object = Object::create(space, 2);
    for (const Field& field : fields) put(object, field.name, field.value);
    return object;
  }
  Object* make_with(Object* metatable) {
    Object* object = make();
    object->set_metatable(space, metatable);
    return object;
  }
  Object* instance_of(Object* prototype) { return make_with(make({{"Index", prototype}})); }
  void put(Object* object, std::string_view key, Value value) { object->set_name(space, name(key), value); }
  void set(Object* object, Value key, Value value) { ASSERT_TRUE(object->set(space, key, value)); }

  template <class T>
  T* keep(T* cell) {
    space.roots.push_back(cell);
    return cell;
  }
  void drop(gc::Cell* cell) { std::erase(space.roots, cell); }
  void collect() { space.heap.collect(gc::Collection::Full); }

  static size_t size_of(const Object* object) {
    size_t size = 0;
    Value key, value;
    for (Object::Cursor cursor = 0; object->next(cursor, key, value);) size++;
    return size;
  }

  static constexpr Value kOne = Value::integer(1), kTwo = Value::integer(2);

  TestSpace space;
  std::shared_ptr<CountingDependent> dependent = std::make_shared<CountingDependent>();
};

}  // namespace weft
