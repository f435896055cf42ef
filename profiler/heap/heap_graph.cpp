#include "profiler/heap/heap_graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "profiler/functions.h"
#include "profiler/heap/cell_names.h"
#include "profiler/text.h"
#include "vm/bytecode/code.h"
#include "vm/object/weak_object.h"
#include "vm/stack/inspection/inspector.h"
#include "vm/stack/top_levels.h"

namespace weft::profiler {
namespace {

using Edge = HeapGraph::EdgeType;
using Type = HeapGraph::NodeType;

enum SyntheticNode : uint8_t { kRoot, kStackRoots, kRuntimeRoots, kFirstCell };
constexpr uint64_t kEnd = kFirstCell;  // Only an id: its node follows the cells.
constexpr uint32_t kNoName = 0;

bool is_box(const gc::Cell& cell) { return cell.kind == static_cast<uint8_t>(CellKind::Box); }

std::array<gc::Cell*, 3> storage_of(const Object& object) {
  Annex* annex = &object.annex();
  return {object.elements != annex ? object.elements->cell() : nullptr, annex != Annex::empty() ? annex : nullptr,
          object.hash()};
}

class GraphBuilder final : gc::RootVisitor {
 public:
  explicit GraphBuilder(Thread& thread) : thread_(thread), runtime_(*thread.runtime), cells_(runtime_.heap.cells()) {
    std::vector<gc::Cell*> storage;
    for (gc::Cell* cell : cells_) {
      if (const Object* object = as_any_object(*cell))
        std::ranges::copy(storage_of(*object), std::back_inserter(storage));
    }
    std::ranges::sort(storage);
    std::erase_if(cells_, [&](gc::Cell* cell) { return is_box(*cell) || std::ranges::binary_search(storage, cell); });
    held_as_.resize(kFirstCell + cells_.size());
    intern("");
  }

  HeapGraph build() {
    add_roots();
    for (gc::Cell* cell : cells_) add_cell(*cell);
    // VS Code's reader fails if the last node retains another.
    begin_node(Type::Synthetic, "(End)", kEnd, 0);
    name_tables();
    return std::move(graph_);
  }

 private:
  uint32_t intern(std::string_view text) {
    auto [entry, is_new] = strings_.try_emplace(printable(text), graph_.strings.size());
    if (is_new) graph_.strings.push_back(entry->first);
    return entry->second;
  }

  std::optional<uint32_t> node_of(gc::Cell* cell) const {
    if (cell != nullptr && is_box(*cell)) cell = cell_in(static_cast<Box*>(cell)->get());
    auto found = std::ranges::lower_bound(cells_, cell);
    if (found == cells_.end() || *found != cell) return std::nullopt;
    return kFirstCell + (found - cells_.begin());
  }
  static gc::Cell* cell_in(Value value) { return value.is_cell() ? value.as_cell() : nullptr; }

  void begin_node(Type type, std::string_view name, uint64_t id, size_t bytes) {
    graph_.nodes.push_back({type, intern(name), 2 * id + 1, bytes, 0});
    first_edge_ = graph_.edges.size();
  }

  void add_edge(Edge type, uint32_t label, std::optional<uint32_t> target) {
    if (!target) return;
    graph_.edges.push_back({type, label, *target});
    graph_.nodes.back().edge_count++;
  }
  void add_edge(Edge type, std::string_view label, gc::Cell* target) {
    if (target != nullptr) add_edge(type, intern(label), node_of(target));
  }
  void suggest_name(gc::Cell* cell, std::string_view name) {
    std::optional<uint32_t> node = node_of(cell);
    if (node && held_as_[*node] == kNoName && runtime_.default_language().inspector().is_telling_name(name))
      held_as_[*node] = intern(name);
  }

  // Whatever the node holds and has no edge to yet.
  void add_other_edges(std::span<gc::Cell* const> targets, Edge type) {
    std::vector<uint32_t> named;
    for (const HeapGraph::Edge& edge : std::span(graph_.edges).subspan(first_edge_)) named.push_back(edge.target);
    std::ranges::sort(named);
    for (uint32_t index = 0; gc::Cell * target : targets) {
      std::optional<uint32_t> node = node_of(target);
      if (!node || std::ranges::binary_search(named, *node)) continue;
      add_edge(type, type == Edge::Element ? index++ : intern(runtime_.heap.kind_of(*target).name), node);
    }
  }

  void add_locals(Thread& thread) {
    for (StackWalker walker(thread); !walker.done(); walker.advance()) {
      Frame& frame = walker.frame();
      for (uint32_t n = 0; const LocalVariable* local = frame.local(n); n++) {
        gc::Cell* value = cell_in(frame.read(local->reg));
        if (value == nullptr) continue;
        add_edge(Edge::Context,
                 fmt::format("{} in {} ({}:{})", local->name, function_name(*frame.code()),
                             frame.code()->description.source->display_name, frame.line().value_or(0)),
                 value);
        suggest_name(value, local->name);
      }
    }
  }

  void root(gc::Cell* cell) override { roots_.push_back(cell); }
  void conservative(const void*, const void*) override {}

  void add_roots() {
    begin_node(Type::Synthetic, "", kRoot, 0);
    for (const LanguageState* state = runtime_.first_language(); state != nullptr; state = state->next.get()) {
      const Inspector& inspector = state->language.inspector();
      gc::Cell* globals = cell_in(inspector.globals(thread_));
      add_edge(Edge::Shortcut, inspector.traits.globals_name, globals);
      suggest_name(globals, inspector.traits.globals_name);
      for (const inspection::Child& declared : inspector.declared_globals(thread_))
        add_edge(Edge::Context, declared.name, cell_in(declared.value));
    }
    for (uint32_t node : {kStackRoots, kRuntimeRoots}) add_edge(Edge::Element, node, node);
    add_edge(Edge::Element, kEnd, kFirstCell + cells_.size());

    begin_node(Type::Synthetic, "(Stack roots)", kStackRoots, 0);
    for (Thread* thread = &thread_; thread != nullptr; thread = thread->resumer) {
      add_locals(*thread);
      thread->visit_stack(*this);
    }
    std::vector<gc::Cell*> on_stacks = std::exchange(roots_, {});
    add_other_edges(on_stacks, Edge::Element);

    begin_node(Type::Synthetic, "(GC roots)", kRuntimeRoots, 0);
    runtime_.visit_roots(*this);
    top_levels::visit_homes(runtime_, *this);
    std::ranges::sort(on_stacks);
    std::erase_if(roots_, [&](gc::Cell* cell) { return std::ranges::binary_search(on_stacks, cell); });
    add_other_edges(roots_, Edge::Element);
  }

  void add_properties(Object& object) {
    gc::Weakness weakness = weakness_of(runtime_, object);
    auto unless_weak = [&](Edge type, Value target, gc::Weakness side) {
      return (weakness & side) != 0 && !target.is_string() ? Edge::Weak : type;
    };
    Value key;
    Value value;
    for (Object::Cursor cursor = 0; object.next(cursor, key, value);) {
      bool is_spelled = key.is_string() && object.shape->find(key.as_string()) != Shape::kNoSlot;
      if (key.is_cell() && !is_spelled) add_edge(unless_weak(Edge::Internal, key, gc::kWeakKeys), "key", key.as_cell());
      if (!value.is_cell()) continue;
      Edge type = unless_weak(HashPart::is_index(key) ? Edge::Element : Edge::Property, value, gc::kWeakValues);
      add_edge(type, type == Edge::Element ? static_cast<uint32_t>(key.payload()) : intern(describe_key(thread_, key)),
               node_of(value.as_cell()));
      if (is_spelled && value.is_object()) suggest_name(value.as_cell(), describe_key(thread_, key));
    }
    add_edge(Edge::Property, object.shape->object_class != nullptr ? "__proto__" : "(metatable)", object.metatable());
    for (const gc::Cell* part : storage_of(object))
      graph_.nodes.back().bytes += part != nullptr ? runtime_.heap.size_of(*part) : 0;
  }

  void add_captures(Function& function) {
    if (!function.executable->is_script()) return;
    const std::vector<Capture>& captures = static_cast<Code*>(function.executable)->description.captures;
    for (size_t i = 0; i < std::min(captures.size(), function.capture_count()); i++) {
      add_edge(Edge::Context, captures[i].name, function.captures()[i]);
      suggest_name(function.captures()[i], captures[i].name);
    }
  }

  void add_cell(gc::Cell& cell) {
    CellDescription description = describe_cell(thread_, cell);
    uint64_t id = kEnd + 1 + gc::Heap::number_of(cell);
    begin_node(description.type, description.name, id, runtime_.heap.size_of(cell) + description.outside_bytes);
    Object* object = as_any_object(cell);
    if (object != nullptr) add_properties(*object);
    if (Function* function = as_any_function(cell)) add_captures(*function);
    if (cell.kind == static_cast<uint8_t>(CellKind::Thread)) {
      auto& coroutine = static_cast<Thread&>(cell);
      if (coroutine.status == Thread::Status::Suspended || coroutine.status == Thread::Status::Failed)
        add_locals(coroutine);
    }

    if (auto* visit = runtime_.heap.kind_of(cell).visit_references) visit(cell, references_);
    bool is_weak = description.holds_weakly;
    if (is_weak) add_edge(Edge::Internal, "shape", object->shape);
    add_other_edges(references_.cells(), is_weak                           ? Edge::Weak
                                         : description.type == Type::Array ? Edge::Element
                                                                           : Edge::Internal);
    references_.clear();
  }

  // An instance goes by the name of its class, and any other table by that of a variable or field that holds it.
  void name_tables() {
    for (uint32_t index = kFirstCell; index < graph_.nodes.size(); index++) {
      HeapGraph::Node& node = graph_.nodes[index];
      if (node.type != Type::Object || node.name != kNoName) continue;
      std::optional<uint32_t> class_node = node_of(class_of_table(*as_any_object(*cells_[index - kFirstCell])));
      uint32_t class_name = class_node ? held_as_[*class_node] : kNoName;
      node.name = class_name != kNoName
                      ? class_name
                      : intern(held_as_[index] != kNoName ? "table " + graph_.strings[held_as_[index]] : "table");
    }
  }

  Thread& thread_;
  Runtime& runtime_;
  std::vector<gc::Cell*> cells_;  // By address, as are their nodes.
  std::vector<uint32_t> held_as_;
  std::unordered_map<std::string, uint32_t> strings_;
  std::vector<gc::Cell*> roots_;
  gc::Visitor references_;
  size_t first_edge_ = 0;
  HeapGraph graph_;
};

}  // namespace

HeapGraph HeapGraph::take(Thread& thread) {
  // Objects that the optimizer has eliminated are made first, so that they are in the picture.
  for (Thread* each = thread.runtime->threads_with_fiber; each != nullptr; each = each->next_with_fiber) {
    for (StackWalker walker(*each); !walker.done(); walker.advance()) walker.frame().deoptimize();
  }
  thread.runtime->collect(thread, gc::Collection::Full);
  thread.runtime->collect_now(gc::Collection::Full);  // Finalizers may have run.
  return GraphBuilder(thread).build();
}

}  // namespace weft::profiler
