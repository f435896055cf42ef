// A watched object has a shape of its own, so that caches and compiled code can treat its fields as constants. Its
// Watch knows, for each name, who relies on the value and whether it has changed before.
//
// Names are not reference-counted here. At worst, a new string at a dead name's address starts out mutable.
#pragma once

#include <unordered_map>

#include "vm/object/string.h"
#include "vm/object/watchpoint.h"

namespace weft {

class Object;

// Leads from a watched shape to its one object, until that object dies.
struct Singleton final : Dependent {
  explicit Singleton(Object& object) : object(&object) {}
  void invalidate() override { object = nullptr; }

  Object* object;
};

class Watch {
 public:
  bool is_mutable(const String* name) const;
  void depend_on(const String* name, const DependentRef& dependent) { names_[name].watchpoint.add(dependent); }
  // For a debugger, which must hear of every change: the name is never mutable while this is set.
  void insist_on(const String* name, bool insists);
  void value_changed(const String* name, bool was_nil, bool is_hashed);
  void fire_all();

  Watchpoint reshaping;  // Fires when the object leaves its shape, which only a change of behavior makes it do.
  std::shared_ptr<Singleton> singleton;  // Null unless the object is likely to be the only one of its kind.

 private:
  struct Name {
    Watchpoint watchpoint;
    bool is_mutable = false, is_insisted_on = false;
  };

  std::unordered_map<const String*, Name> names_;
};

}  // namespace weft
