#include "vm/bytecode/builder.h"

#include <algorithm>
#include <cstdlib>
#include <new>

#include "vm/object/space.h"

namespace weft {
namespace {

constexpr size_t kFirstBucketCount = 16;

struct FeedbackPlace {
  FeedbackLayout::Group* group;
  uint32_t size;
};

FeedbackPlace place_for(Opcode opcode, FeedbackLayout& layout) {
  switch (info(opcode).feedback) {
    case FeedbackKind::None: break;
    case FeedbackKind::Profile: return {&layout.profiles, sizeof(Profile)};
    case FeedbackKind::Call: return {&layout.calls, sizeof(CallCache)};
    case FeedbackKind::Allocation: return {&layout.allocations, sizeof(AllocationSite)};
    case FeedbackKind::Property:
      return {info(opcode).a == Operand::Use ? &layout.stores : &layout.loads, sizeof(PropertyCache)};
  }
  return {nullptr, 0};
}

}  // namespace

uint32_t& CodeBuilder::bucket_for(Value value) {
  size_t position = (value.payload() ^ value.payload() >> 32) * 0x9e3779b97f4a7c15 >> 32;
  for (;; position++) {
    uint32_t& bucket = buckets_[position & (buckets_.size() - 1)];
    if (bucket == 0 || constants_[bucket - 1].is_identical(value)) return bucket;
  }
}

uint32_t CodeBuilder::constant(Value value) {
  if (constants_.size() * 2 >= buckets_.size()) {
    buckets_.assign(std::max(kFirstBucketCount, buckets_.size() * 4), 0);
    for (uint32_t i = 0; i < constants_.size(); i++) bucket_for(constants_[i]) = i + 1;
  }
  uint32_t& bucket = bucket_for(value);
  if (bucket == 0) {
    constants_.push_back(value);
    bucket = static_cast<uint32_t>(constants_.size());
  }
  return bucket - 1;
}

// Gives each instruction its feedback, and returns the offset at which the instructions can begin.
size_t CodeBuilder::lay_out_feedback(FeedbackLayout& layout) {
  for (Instruction& instruction : instructions_) {
    auto [group, size] = place_for(instruction.opcode, layout);
    if (group) instruction.feedback = group->count++ * size;
  }

  size_t end = sizeof(Code) + constants_.size() * sizeof(Value);
  auto append = [&end](FeedbackLayout::Group& group, size_t size) {
    group.offset = static_cast<uint32_t>(end);
    end += group.count * size;
  };
  append(layout.loads, sizeof(PropertyCache));
  append(layout.stores, sizeof(PropertyCache));
  append(layout.calls, sizeof(CallCache));
  append(layout.allocations, sizeof(AllocationSite));
  append(layout.profiles, sizeof(Profile));  // Last, as the only kind that needs less than a word's alignment.

  for (Instruction& instruction : instructions_) {
    if (auto* group = place_for(instruction.opcode, layout).group) instruction.feedback += group->offset;
  }
  return (end + sizeof(Instruction) - 1) / sizeof(Instruction) * sizeof(Instruction);
}

Code* CodeBuilder::finish(Space& space, Entry entry) {
  FeedbackLayout layout;
  size_t instructions_offset = lay_out_feedback(layout);
  size_t bytes = instructions_offset + instructions_.size() * sizeof(Instruction);
  WEFT_CHECK(bytes <= INT32_MAX);
  auto* block = static_cast<char*>(std::calloc(1, bytes));
  WEFT_CHECK(block != nullptr);

  auto* code = new (block) Code();
  code->entry = entry;
  code->role = Executable::Role::Script;
  code->feedback_layout = layout;
  code->constant_count = static_cast<uint32_t>(constants_.size());
  std::ranges::copy(constants_, code->constants());
  code->instructions = reinterpret_cast<Instruction*>(block + instructions_offset);
  code->instruction_count = next_index();
  std::ranges::copy(instructions_, code->instructions);
  code->lines = std::move(lines_);
  code->description = std::move(description);

  auto* owner = static_cast<CodeCell*>(space.heap.allocate(sizeof(CodeCell)));
  owner->kind = static_cast<uint8_t>(CellKind::Code);
  owner->code = code;
  code->owner = owner;
  space.heap.track(*owner);
  space.heap.charge_outside(bytes);
  return code;
}

}  // namespace weft
