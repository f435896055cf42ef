// A stop's values as they are, for a front end that shows them in its own way.
#include <fmt/core.h>

#include <algorithm>

#include "debugger/engine/paths.h"
#include "debugger/engine/stop.h"

namespace weft::debugger {

Expected<const Language*> Stop::language_at(int frame_id) const { return &language_in(EXPECT(find_frame(frame_id))); }

Expected<std::vector<Child>> Stop::values_in(int reference) {
  return children_in(EXPECT(find_reference(reference)), {.count = kMaxChildren});
}

Expected<std::vector<Value>> Stop::values_of(int frame_id, std::string_view text) {
  return run(EXPECT(find_frame(frame_id)), text);
}

Expected<Value> Stop::value_at(int frame_id, std::string_view path) {
  return follow_path(thread, EXPECT(find_frame(frame_id)), path, Surroundings::Effort::Cheap);
}

Expected<bool> Stop::assign_value(int id, const std::string& name, Value value) {
  Reference reference = EXPECT(find_reference(id));
  std::vector<Child> children = children_in(reference, {});
  auto child = std::ranges::find(children, name, &Child::name);
  if (child == children.end()) return false;
  if (!store(reference, *child, value)) return Refusal{fmt::format("'{}' cannot be assigned", name)};
  return true;
}

}  // namespace weft::debugger
