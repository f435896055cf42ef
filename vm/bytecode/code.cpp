#include "vm/bytecode/code.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "vm/bytecode/ancestor.h"
#include "vm/bytecode/liveness.h"
#include "vm/bytecode/traps.h"
#include "vm/object/object.h"

namespace weft {
namespace {

void visit_feedback(Code& code, gc::Visitor& visitor) {
  const FeedbackLayout& layout = code.feedback_layout;
  for (const PropertyCache& cache : code.feedback_group<PropertyCache>(layout.loads)) {
    for (const PropertyCase& known : std::span(cache.cases, cache.case_count)) visitor.pointer(known.shape);
  }
  for (const PropertyCache& cache : code.feedback_group<PropertyCache>(layout.stores)) {
    for (const PropertyCase& known : std::span(cache.cases, cache.case_count)) {
      visitor.pointer(known.shape);
      if (known.kind == PropertyCase::kPlain) visitor.pointer(known.next_shape);
    }
  }
  for (const CallCache& cache : code.feedback_group<CallCache>(layout.calls)) {
    for (const Executable* target : cache.targets) {
      if (target) visitor.pointer(target->owner);
    }
  }
  for (const AllocationSite& site : code.feedback_group<AllocationSite>(layout.allocations)) {
    if (site.shape) visitor.pointer(site.shape);
  }
  for (const OverrideSite& site : code.override_sites) visitor.pointer(site.metatable);
  visitor.pointer(code.instances.shape);
}

void visit_references(gc::Cell& cell, gc::Visitor& visitor) {
  Code& code = *static_cast<CodeCell&>(cell).code;
  for (const Value& constant : std::span(code.constants(), code.constant_count)) {
    if (constant.is_cell()) visitor.pointer(constant.as_cell());
  }
  for (const Code* child : code.description.children) visitor.pointer(child->owner);
  visitor.pointer(code.description.realm);
  visit_feedback(code, visitor);
}

// A dead function that is not yet swept still reads its code's `owner`, so that field must outlast the Code.
void destroy(gc::Heap& heap, gc::Cell& cell) {
  Code* code = static_cast<CodeCell&>(cell).code;
  code->~Code();
  code->owner = &cell;
  heap.free_after_sweep(code);
}

}  // namespace

void Code::register_kind(gc::Heap& heap) {
  heap.register_kind(static_cast<uint8_t>(CellKind::Code),
                     {.name = "code", .visit_references = visit_references, .destroy = destroy, .acyclic = false});
}

Code::Code() : Executable{} {}

Code::~Code() {
  if (as_ancestor) as_ancestor->outlive(*this);
  if (link_to_this != nullptr) *link_to_this = next;
  if (next != nullptr) next->link_to_this = link_to_this;
  for (FeedbackLayout::Group group : {feedback_layout.loads, feedback_layout.stores}) {
    for (const PropertyCache& cache : feedback_group<PropertyCache>(group)) delete[] cache.cases;
  }
}

const Handler* Code::handler_at(uint32_t index) const {
  for (const Handler& handler : description.handlers) {
    if (handler.begin <= index && index < handler.end) return &handler;
  }
  return nullptr;
}

void Code::record_override(gc::Heap& heap, Profile& site, Value holder) {
  // The first time records only the event, so that code which runs once keeps no metatable alive.
  if ((std::exchange(site.events, site.events | Profile::kOverride) & Profile::kOverride) == 0) return;
  Object* metatable = holder.is_object() ? holder.as_object()->metatable() : nullptr;
  const Shape* shape = metatable != nullptr ? holder.as_object()->shape : nullptr;
  uint16_t slot =
      shape && shape->metatable_slot < shape->inline_capacity ? shape->metatable_slot : Shape::kNoMetatableSlot;
  auto known = std::ranges::find(override_sites, &site, &OverrideSite::profile);
  if (known == override_sites.end()) {
    if (override_sites.size() == OverrideSite::kMaxCount) return;
    heap.will_change(*owner);
    override_sites.push_back({&site, metatable, slot});
  } else if (known->metatable != metatable && known->metatable != nullptr) {
    heap.will_change(*owner);
    known->metatable = nullptr;
  } else if (known->inline_slot != slot) {
    known->inline_slot = Shape::kNoMetatableSlot;
  }
}

OverrideSite Code::override_site_of(const Profile& site) const {
  auto known = std::ranges::find(override_sites, &site, &OverrideSite::profile);
  return known != override_sites.end() ? *known : OverrideSite{};
}

const Liveness& Code::liveness() {
  if (!liveness_) liveness_ = std::make_unique<Liveness>(*this);
  return *liveness_;
}

}  // namespace weft
