// Values as the protocol shows them. None of this runs script.
#pragma once

#include "debugger/engine/debugger.h"
#include "debugger/protocol/json.h"

namespace weft::debugger {

// For one request. The objects that it describes are kept by the debugger, all in one group.
class RemoteObjects {
 public:
  struct Manner {
    std::string group;
    uint64_t message = 0;
    bool has_previews = false;
  };
  struct Selection {
    bool only_accessors = false, skips_elements = false;
  };

  RemoteObjects(Debugger& debugger, int& last_id, Manner manner);

  Json describe(Value value, const Language& holder);
  Expected<Json> copy(Value value, const Language& holder);  // With all that it holds, as JSON.
  Json list_properties(Value object, const Language& holder, Selection selection);
  Json describe_variable(const Child& variable);

 private:
  Json outline(Value value, const Language& holder) const;  // With no id.
  Json preview(Value object, Json outlined) const;
  Expected<Json> to_json(Value value, const Language& holder, int depth);
  Json describe_property(const Child& child);
  std::string name_of(const Child& child) const;

  Debugger& debugger_;
  Thread& thread_;
  int& last_id_;
  Manner manner_;
  size_t copied_ = 0;
};

}  // namespace weft::debugger
