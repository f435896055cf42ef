// The live heap as a user thinks of it: objects, and named references between them.
//
// An object's slots, elements and hash part count as the object, and a captured variable's box as its value. A
// reference that has no name is still an edge, since every kind of cell can list what it holds.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace weft {
class Thread;
}

namespace weft::profiler {

// Both enumerations are numbered as V8's format numbers them.
struct HeapGraph {
  enum class NodeType : uint8_t {
    Hidden,
    Array,
    String,
    Object,
    Code,
    Closure,
    RegExp,
    Number,
    Native,
    Synthetic,
    Rope,
    Slice,
    Symbol,
    BigInt
  };
  enum class EdgeType : uint8_t { Context, Element, Property, Internal, Hidden, Shortcut, Weak };

  struct Node {
    NodeType type;
    uint32_t name;
    uint64_t id;  // From the address, so it is the same in each snapshot while the object lives.
    uint64_t bytes;
    uint32_t edge_count;
  };
  struct Edge {
    EdgeType type;
    uint32_t label;  // An index for an element, and otherwise a string.
    uint32_t target;
  };

  static HeapGraph take(Thread& thread);  // Collects first.

  std::vector<Node> nodes;  // The first is the root.
  std::vector<Edge> edges;  // In the order of their nodes.
  std::vector<std::string> strings;
};

class Output;
void write_heap_snapshot(const HeapGraph& graph, Output& output);

}  // namespace weft::profiler
