// The host's data behind its functions and objects. Each belongs to a userdata, but is kept here, where no script can
// forge it, nor run its finalizer early or twice.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "vm/embed/api/weft.h"
#include "vm/object/space.h"

namespace weft::embed {

struct HostData {
  weft_callback callback = nullptr;  // Null for an object.
  const weft_class* kind = nullptr;  // Of an object or a method.
  void* data = nullptr;
  weft_finalizer finalizer = nullptr;
};

class HostDataTable {
 public:
  void add(Space& space, Value owner, const HostData& data);
  const HostData* find(Value owner) const;  // Null for any other value.

  void finalize_dead();  // Runs the finalizers whose owners have been collected.
  void finalize_all();
  bool is_finalizing() const { return is_finalizing_; }

 private:
  struct Entry;

  std::unordered_map<const gc::Cell*, std::shared_ptr<Entry>> living_;
  std::vector<HostData> dead_;
  bool is_finalizing_ = false;
};

}  // namespace weft::embed
