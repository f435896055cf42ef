// One heap, with the tables that its objects share: interned strings, shapes, behaviors and watchpoints.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <string_view>
#include <unordered_map>

#include "vm/object/behavior.h"
#include "vm/object/function.h"
#include "vm/object/object.h"
#include "vm/object/shape_tree.h"
#include "vm/object/string.h"
#include "vm/object/watchpoint.h"
#include "vm/object/weak_set.h"

namespace weft {

struct Code;

class Space : public gc::Host {
 public:
  explicit Space(gc::HeapOptions options);
  Space(const Space&) = delete;
  Space& operator=(const Space&) = delete;

  // Null only for a text that is too long, or that there is no memory for.
  String* string(std::string_view text);
  String* long_string(size_t length);             // Above kMaxInternedLength, for the caller to fill. Null as above.
  String* wide_string(std::u16string_view text);  // Some unit must be above 0xFF. Null as above.
  String* long_wide_string(size_t length);
  String* intern_long(String& flat);  // The one string with these contents that serves as a name.
  String* character(uint8_t byte) const { return characters_[byte]; }
  const std::array<String*, 256>& characters() const { return characters_; }

  void name_override(Override which, String* name);  // Before any object has a field of that name.
  String* override_name(Override which) const { return override_names_[static_cast<size_t>(which)]; }
  Value override_of(const Object& metatable, Override which) const {
    return override_name(which) ? metatable.get_name(override_name(which)) : Value::nil();
  }

  String* metatable_name() const { return metatable_name_; }  // It is not interned, so no other string equals it.

  // The shape of an object that was made with these names, all inline.
  Shape* shape_for(uint32_t inline_capacity, std::span<String* const> names);

  // An empty object whose metatable serves all values with this tag, so that they can use the same caches as objects.
  // Booleans share one, as do numbers, and instances, symbols and BigInts. Objects and userdata have none.
  Object* stand_in(Tag tag) const { return stand_ins_[static_cast<size_t>(tag)]; }
  Object* metatable_of(Value value) const;
  void set_metatable_of(Value value, Object* metatable);

  // Invalidates the dependent when the cell dies, so that it can hold the cell without counting it. That also happens
  // when a watched box is assigned, a function's capture is replaced, or a stand-in's metatable is replaced.
  void depend_on(gc::Cell& cell, const DependentRef& dependent);
  void notify_dependents(gc::Cell& cell);

  void visit_roots(gc::RootVisitor& visitor) override;
  void cell_died(gc::Cell& cell) override;
  void request_collection() override {}  // The derived class does not exist yet while this one is being made.
  static Space& of(gc::Heap& heap) { return static_cast<Space&>(heap.host()); }

  bool may_collect() const { return no_collection_depth_ == 0; }

  Code* first_code = nullptr;
  Realm* first_other_realm = nullptr;
  Entry entry_wrapper = nullptr;  // If set, the entry that each new Code gets, so that a tool sees calls.

  gc::Heap heap;
  ShapeTree shapes{*this};
  Behaviors behaviors{*this};

 protected:
  ~Space();
  // Frees every cell. The most derived destructor calls it first, once visit_roots has nothing of its own to report.
  void destroy_cells();

 private:
  friend class NoCollectionScope;

  String* allocate_string(size_t length, CellKind kind = CellKind::String);
  String* intern(std::string_view bytes, size_t length, CellKind kind);
  static void forget_string(gc::Heap& heap, gc::Cell& cell);

  WeakSet<String> interned_;
  std::unordered_map<gc::Cell*, Watchpoint> cell_watchpoints_;
  std::array<String*, kOverrideCount> override_names_{};
  String* metatable_name_ = nullptr;
  std::array<String*, 256> characters_{};
  std::array<Object*, kTagLimit> stand_ins_{};
  uint32_t no_collection_depth_ = 0;
};

// Marks code that holds cells where the collector does not look. A collection meanwhile fails an assertion, and so does
// a call of script, which might lead to one.
class NoCollectionScope {
 public:
  explicit NoCollectionScope(Space& space) : space_(space) {
    if constexpr (kHasAssertions) space.no_collection_depth_++;
  }
  NoCollectionScope(const NoCollectionScope&) = delete;
  NoCollectionScope& operator=(const NoCollectionScope&) = delete;
  ~NoCollectionScope() {
    if constexpr (kHasAssertions) space_.no_collection_depth_--;
  }

 private:
  Space& space_;
};

bool Object::set_integer(Space& space, int64_t key, Value value) {
  if (static_cast<uint64_t>(key) >= elements->capacity) return set_sparse(space, key, value);
  elements->set(space.heap, key, value);
  return true;
}

}  // namespace weft
