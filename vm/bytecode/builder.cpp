#include "vm/bytecode/builder.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <new>

#include "vm/bytecode/ancestor.h"
#include "vm/bytecode/verifier.h"
#include "vm/object/space.h"
#include "vm/support/one_of.h"

namespace weft {
namespace {

// Enough that most functions never grow their vectors.
constexpr size_t kUsualInstructions = 48;
constexpr size_t kUsualConstants = 16;

struct GroupInfo {
  FeedbackLayout::Group FeedbackLayout::* member;
  uint32_t size;
};

// In order of layout. Profiles are last, as the only kind that needs less than a word's alignment.
enum Group : uint8_t { kLoads, kStores, kCalls, kAllocations, kCounters, kProfiles, kNoGroup };
constexpr GroupInfo kGroups[] = {
    {&FeedbackLayout::loads, sizeof(PropertyCache)}, {&FeedbackLayout::stores, sizeof(PropertyCache)},
    {&FeedbackLayout::calls, sizeof(CallCache)},     {&FeedbackLayout::allocations, sizeof(AllocationSite)},
    {&FeedbackLayout::counters, sizeof(Counter)},    {&FeedbackLayout::profiles, sizeof(Profile)}};

constexpr Group group_for(const OpcodeInfo& opcode) {
  switch (opcode.feedback) {
    case FeedbackKind::Property: return opcode.a == Operand::Use ? kStores : kLoads;
    case FeedbackKind::Call: return kCalls;
    case FeedbackKind::Allocation: return kAllocations;
    case FeedbackKind::Counter: return kCounters;
    case FeedbackKind::Profile: return kProfiles;
    default: return kNoGroup;
  }
}

constexpr auto kGroupOfOpcode = [] {
  std::array<Group, kOpcodeCount> groups{};
  std::ranges::transform(kOpcodeInfo, groups.begin(), group_for);
  return groups;
}();

Group group_of(const Instruction& instruction) { return kGroupOfOpcode[static_cast<size_t>(instruction.opcode)]; }

// It does not jump, call or raise an error.
bool always_goes_on(const Instruction& instruction) {
  using enum Opcode;
  return is_one_of(instruction.opcode, Count, Move, LoadNil, LoadBoolean, LoadInteger, LoadConstant, NewBox, GetBox,
                   SetBox, GetCapture, SetCapture, NewClosure);
}

// What lies outside a Code's block. Some of it is made later, or known only to its language, and is estimated.
size_t bytes_beside_block(const CodeDescription& description, size_t instruction_count) {
  constexpr size_t kForAnyFunction = 256;
  constexpr size_t kForEachInstruction = 16;  // Its line, its position and its liveness.
  auto bytes_of = [](const auto& list) { return list.capacity() * sizeof list[0]; };
  return kForAnyFunction + kForEachInstruction * instruction_count + description.name.size() +
         bytes_of(description.handlers) + bytes_of(description.locals) + bytes_of(description.statements) +
         bytes_of(description.captures) + bytes_of(description.children) + bytes_of(description.templates);
}

Code* allocate_code(Space& space, Entry entry, CodeDescription description, size_t bytes, size_t instruction_count) {
  void* block = std::calloc(1, bytes);
  if (block == nullptr) give_up_for_lack_of_memory();
  auto* code = new (block) Code();
  code->own_entry = entry;
  code->entry = space.entry_wrapper != nullptr ? space.entry_wrapper : entry;
  code->next = std::exchange(space.first_code, code);
  code->link_to_this = &space.first_code;
  if (code->next != nullptr) code->next->link_to_this = &code->next;
  code->role = Executable::Role::Script;
  code->description = std::move(description);

  auto* owner = static_cast<CodeCell*>(space.heap.allocate(sizeof(CodeCell)));
  owner->kind = static_cast<uint8_t>(CellKind::Code);
  owner->code = code;
  code->owner = owner;
  space.heap.track(*owner);
  code->charge.add(space.heap, bytes + bytes_beside_block(code->description, instruction_count), gc::Account::Code);
  return code;
}

}  // namespace

CodeBuilder::CodeBuilder() {
  instructions_.reserve(kUsualInstructions);
  lines_.reserve(kUsualInstructions);
  constants_.reserve(kUsualConstants);
}

void CodeBuilder::begin_statement(int line, StatementStart::Kind kind, uint32_t offset) {
  std::vector<StatementStart>& statements = description.statements;
  if (!statements.empty() && statements.back().instruction == next_index()) statements.pop_back();
  statements.push_back({next_index(), line, kind, offset});
}

void CodeBuilder::return_to_loop_header(int line, uint32_t offset) {
  if (description.statements.back().line != line) begin_statement(line, StatementStart::kPlain, offset);
}

bool CodeBuilder::starts_statement(uint32_t index) const {
  return std::ranges::binary_search(description.statements, index, {}, &StatementStart::instruction);
}

bool CodeBuilder::add_site(const CountedSite& site) {
  bool shares = last_site_ && std::ranges::all_of(std::span(instructions_).subspan(*last_site_), always_goes_on);
  last_site_ = next_index();
  if (!shares) counter_count_++;
  sites_.push_back({site, counter_count_ - 1});
  return !shares;
}

uint32_t& CodeBuilder::bucket_for(Value value) {
  size_t position = (value.payload() ^ value.payload() >> 32) * 0x9e3779b97f4a7c15 >> 32;
  for (;; position++) {
    uint32_t& bucket = buckets_[position & (buckets_.size() - 1)];
    if (bucket == 0 || constants_[bucket - 1].is_identical(value)) return bucket;
  }
}

uint32_t CodeBuilder::constant(Value value) {
  if (constants_.size() * 2 >= buckets_.size()) {
    buckets_.assign(std::max(2 * kUsualConstants, buckets_.size() * 4), 0);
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
  std::array<uint32_t, kNoGroup + 1> counts{};
  for (const Instruction& instruction : instructions_) counts[group_of(instruction)]++;

  size_t end = sizeof(Code) + constants_.size() * sizeof(Value);
  std::array<uint32_t, kNoGroup + 1> next{};
  std::array<uint32_t, kNoGroup + 1> sizes{};
  for (size_t group = 0; group < kNoGroup; group++) {
    next[group] = static_cast<uint32_t>(end);
    sizes[group] = kGroups[group].size;
    layout.*kGroups[group].member = {next[group], counts[group]};
    end += size_t{counts[group]} * sizes[group];
  }

  for (Instruction& instruction : instructions_) {
    instruction.feedback = next[group_of(instruction)];
    next[group_of(instruction)] += sizes[group_of(instruction)];
    if (info(instruction.opcode).suspends) {
      instruction.feedback = static_cast<uint32_t>(&instruction - instructions_.data() + instruction.x);
    }
  }
  return (end + sizeof(Instruction) - 1) / sizeof(Instruction) * sizeof(Instruction);
}

Code* CodeBuilder::make_empty(Space& space, Entry entry, CodeDescription description) {
  return allocate_code(space, entry, std::move(description), sizeof(Code), 0);
}

Code* CodeBuilder::finish(Space& space, Entry entry) {
  if (starts_statement(next_index())) description.statements.pop_back();
  FeedbackLayout layout;
  size_t instructions_offset = lay_out_feedback(layout);
  size_t bytes = instructions_offset + instructions_.size() * sizeof(Instruction);
  WEFT_CHECK(bytes <= INT32_MAX);
  Code* code = allocate_code(space, entry, std::move(description), bytes, instructions_.size());
  code->feedback_layout = layout;
  code->constant_count = static_cast<uint32_t>(constants_.size());
  std::ranges::copy(constants_, code->constants());
  code->instructions = reinterpret_cast<Instruction*>(reinterpret_cast<char*>(code) + instructions_offset);
  code->instruction_count = next_index();
  std::ranges::copy(instructions_, code->instructions);
  code->lines = lines_;
  Ancestor::adopt_children_of(*code);
  WEFT_ASSERT(layout.counters.count == counter_count_);
  if (!sites_.empty()) code->coverage_data = counted_text->watch(*code, std::move(sites_));
#ifdef WEFT_ASSERTIONS
  if (std::optional<std::string> flaw = first_flaw(*code)) check_failed(flaw->c_str(), __FILE__, __LINE__);
#endif
  return code;
}

}  // namespace weft
