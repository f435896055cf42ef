// What a heap snapshot calls a cell. None of this runs script or allocates a cell.
#pragma once

#include <string>

#include "profiler/heap/heap_graph.h"
#include "vm/stack/runtime.h"

namespace weft::profiler {

struct CellDescription {
  HeapGraph::NodeType type;
  std::string name;  // Empty for a table that only its holders can name.
  size_t outside_bytes = 0;
  bool holds_weakly = false;  // Whether its references, other than its properties, are weak.
};

CellDescription describe_cell(Thread& thread, gc::Cell& cell);
std::string describe_key(Thread& thread, Value key);

Object* as_any_object(gc::Cell& cell);        // A table or an instance; null for any other cell.
Function* as_any_function(gc::Cell& cell);    // Plain or embedded; null for any other cell.
Object* class_of_table(const Object& table);  // Its __index table, or else its metatable. May be null.

}  // namespace weft::profiler
