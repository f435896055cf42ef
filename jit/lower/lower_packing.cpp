// Values as the heap packs them: see vm/object/packing.h.
//
// What is loaded from a slot stays one word until its tag or its payload is asked for. Tests of its type read the word,
// a check leaves only the unpacking that its type needs, and to store it again or name it in a frame state needs none.
#include "jit/lower/lowering.h"

namespace weft::jit {
namespace {

using packing::kPayloadBits;

constexpr uint64_t kFirstNonFloat = packing::kRarePrefix << kPayloadBits;
constexpr uint64_t kFirstInteger = packing::prefix_of(Tag::Integer);
constexpr int kIntegerBits = kPayloadBits + 1;

constexpr Type kRareCells = type::kTagged & ~(packing::kPlainTags | type::kFloat | (tag_bit(Tag::String) - 1));
constexpr Type kMayBeWide = type::kInteger | type::kPointer;
// These are packed by one shift, whatever their payload.
constexpr Type kAlwaysPlain = packing::kPlainTags & ~kMayBeWide;

// A bit for each prefix that these tags have when they are not rare, counted from the rare one.
uint32_t prefixes_of(Type tags) {
  uint32_t prefixes = (tags & type::kInteger) != 0 ? 1U << (packing::kNegativePrefix - packing::kRarePrefix) : 0;
  for (Type rest = tags & packing::kPlainTags; rest != 0; rest &= rest - 1)
    prefixes |= 1U << ((std::countr_zero(rest) ^ packing::kFlippedBits) - packing::kRarePrefix);
  return prefixes;
}

std::optional<uint64_t> packed_constant(const Node* node) {
  uint64_t packed = 0;
  return node->is_constant() && packing::try_pack(node->constant(), packed) ? std::optional(packed) : std::nullopt;
}

bool is_cheap_to_pack(const Node* node) { return node->is(kAlwaysPlain) || packed_constant(node); }

bool may_stay_packed(const Node& node) { return !std::has_single_bit(node.type) && !node.is(type::kBoolean); }

}  // namespace

// A choice stays packed if one of its inputs is, and the others are or easily can be.
void Lowering::find_packed_values() {
  std::vector<const Node*> merges;
  for (const Block* block : graph_.blocks) {
    for (const std::vector<Node*>* nodes : {&block->phis, &block->nodes}) {
      for (const Node* node : *nodes) {
        bool is_choice = (node->op == Op::Phi || node->op == Op::Select) && may_stay_packed(*node);
        is_packed_[node->id] = node->op == Op::LoadSlot || node->op == Op::CheckType || is_choice;
        if (is_packed_[node->id] && node->op != Op::LoadSlot) merges.push_back(node);
      }
    }
  }
  auto has_word = [&](const Node* input) { return is_packed(input); };
  auto can_have_word = [&](const Node* input) { return is_packed(input) || is_cheap_to_pack(input); };
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const Node* node : merges) {
      std::span inputs = std::span(node->inputs).subspan(node->op == Op::Select ? 1 : 0);
      if (!is_packed(node) || (std::ranges::any_of(inputs, has_word) && std::ranges::all_of(inputs, can_have_word)))
        continue;
      is_packed_[node->id] = false;
      has_changed = true;
    }
  }
}

llvm::Value* Lowering::prefix_in(llvm::Value* packed) { return ir_.CreateAShr(packed, kPayloadBits); }

llvm::Value* Lowering::has_prefix_in(llvm::Value* packed, uint64_t first, uint64_t count) {
  llvm::Value* lowest = prefix_in(word(first << kPayloadBits));
  if (count == 1) return ir_.CreateICmpEQ(prefix_in(packed), lowest);
  return ir_.CreateICmpULT(ir_.CreateSub(prefix_in(packed), lowest), word(count));
}

llvm::Value* Lowering::holds_cell(llvm::Value* packed) {
  return has_prefix_in(packed, gc::Slot::kFirstCellPrefix, gc::Slot::kCellPrefixes);
}

llvm::Value* Lowering::has_rare_tag(llvm::Value* packed, Tag tag) {
  return ir_.CreateICmpEQ(ir_.CreateAnd(packed, ~gc::Slot::kAddressMask), word(packing::rare_pattern(tag)));
}

llvm::Value* Lowering::is_narrow_integer(llvm::Value* packed) {
  return has_prefix_in(packed, kFirstInteger >> kPayloadBits, 2);
}

llvm::Value* Lowering::packed_has_tag_in(llvm::Value* packed, Type tags, Type possible) {
  if (std::optional<Tag> tag = only_tag(tags); tag && is_subset(tags, type::kWithoutPayload))
    return ir_.CreateICmpEQ(packed, word(packing::prefix_of(*tag)));
  constexpr Type kMayBeRare = kRareCells | kMayBeWide;
  Type rare = tags & kMayBeRare;
  bool has_all_rare = rare != 0 && is_subset(possible & kMayBeRare, tags) && !std::has_single_bit(rare);
  uint32_t prefixes = prefixes_of(tags) | (has_all_rare ? 1 : 0);

  llvm::Value* holds = ir_.getFalse();
  auto or_else = [&](llvm::Value* condition) { holds = ir_.CreateLogicalOr(holds, condition); };
  while (prefixes != 0) {
    int first = std::countr_zero(prefixes), count = std::countr_one(prefixes >> first);
    or_else(has_prefix_in(packed, packing::kRarePrefix + first, count));
    prefixes &= ~0U << (first + count);
  }
  if ((tags & type::kFloat) != 0) or_else(ir_.CreateICmpULT(packed, word(kFirstNonFloat)));
  for (Type rest = has_all_rare ? 0 : rare; rest != 0; rest &= rest - 1)
    or_else(has_rare_tag(packed, static_cast<Tag>(std::countr_zero(rest))));
  return holds;
}

llvm::Value* Lowering::test_packed(const Node* node, Type wanted) {
  Type passing = node->type & wanted, failing = node->type & ~wanted;
  if (passing == 0 || failing == 0) return ir_.getInt1(failing == 0);
  auto cost = [](Type tags) { return std::popcount(tags) + 2 * std::popcount(tags & (kRareCells | kMayBeWide)); };
  llvm::Value* packed = values_[node->id].packed;
  if (cost(passing) <= cost(failing)) return packed_has_tag_in(packed, passing, node->type);
  return ir_.CreateNot(packed_has_tag_in(packed, failing, node->type));
}

llvm::Value* Lowering::narrow_integer_in(llvm::Value* packed) {
  return ir_.CreateSExt(ir_.CreateTrunc(packed, ir_.getIntNTy(kIntegerBits)), i64_);
}

llvm::Value* Lowering::wide_payload_in(llvm::Value* packed) {
  llvm::Value* cell = ir_.CreateAnd(packed, gc::Slot::kAddressMask);
  return ir_.CreateLoad(i64_, offset_from(cell, offsetof(packing::Wide, payload)));
}

Lowering::Lowered Lowering::unpack_fully(llvm::Value* packed) {
  llvm::Value* is_plain = has_prefix_in(packed, packing::kFirstPlainPrefix, packing::kPlainPrefixes);
  auto tag = [&](Tag constant) { return ir_.getInt8(static_cast<uint8_t>(constant)); };
  auto low_byte = [&](llvm::Value* bits) { return ir_.CreateTrunc(bits, i8_); };
  llvm::BasicBlock* plain = ir_.GetInsertBlock();
  llvm::Value* plain_tag = low_byte(ir_.CreateXor(prefix_in(packed), packing::kFlippedBits));
  llvm::Value* plain_payload = ir_.CreateAnd(packed, packing::kPayloadMask);
  llvm::BasicBlock *other = new_block(), *rare = new_block(), *done = new_block();
  branch_rarely(ir_.CreateNot(is_plain), other, done);

  ir_.SetInsertPoint(other);
  llvm::Value* number_tag =
      ir_.CreateSelect(has_prefix_in(packed, packing::kNegativePrefix, 1), tag(Tag::Integer), tag(Tag::Float));
  branch_rarely(has_prefix_in(packed, packing::kRarePrefix, 1), rare, done);

  // Every cell has a second word, so it can be read before it is known to be wanted.
  ir_.SetInsertPoint(rare);
  llvm::Value* bits = ir_.CreateAnd(packed, packing::kRareBitsMask);
  llvm::Value* is_wide = ir_.CreateICmpULT(bits, word(packing::kWideTags));
  llvm::Value* rare_tag = low_byte(
      ir_.CreateAdd(bits, ir_.CreateSelect(is_wide, word(packing::kFirstWideTag), word(packing::kRareTagBias))));
  llvm::Value* rare_payload =
      ir_.CreateSelect(is_wide, wide_payload_in(packed), ir_.CreateAnd(packed, gc::Slot::kAddressMask));
  ir_.CreateBr(done);

  ir_.SetInsertPoint(done);
  auto merge = [&](llvm::Value* if_plain, llvm::Value* if_number, llvm::Value* if_rare) {
    llvm::PHINode* phi = ir_.CreatePHI(if_plain->getType(), 3);
    phi->addIncoming(if_plain, plain);
    phi->addIncoming(if_number, other);
    phi->addIncoming(if_rare, rare);
    return phi;
  };
  return {merge(plain_tag, number_tag, rare_tag), merge(plain_payload, packed, rare_payload), packed};
}

// The result is kept for the code that it dominates.
Lowering::Lowered Lowering::unpacked(const Node* node) {
  Lowered& value = values_[node->id];
  if (value.packed == nullptr || !may_stay_packed(*node)) return value;
  if (node->is(kAlwaysPlain)) {
    return {ir_.CreateTrunc(ir_.CreateXor(prefix_in(value.packed), packing::kFlippedBits), i8_),
            ir_.CreateAnd(value.packed, packing::kPayloadMask), value.packed};
  }
  const Block*& unpacked_in = unpacked_in_[node->id];
  if (unpacked_in != nullptr && unpacked_in->dominates(block_)) return value;
  Lowered parts = unpack_fully(value.packed);
  if (side_path_depth_ == 0) {
    value = parts;
    unpacked_in = block_;
  }
  return parts;
}

// For a value that has this one tag, or else is not going to be used.
llvm::Value* Lowering::payload_as(const Node* node, Type type) {
  llvm::Value* packed = values_[node->id].packed;
  if (type == type::kFloat) return ir_.CreateBitCast(packed, double_);
  if (is_subset(type, type::kWithoutPayload)) return word(0);
  if (is_subset(type, kAlwaysPlain)) return ir_.CreateAnd(packed, packing::kPayloadMask);
  if (is_subset(type, type::kCell)) return ir_.CreateAnd(packed, gc::Slot::kAddressMask);
  if (type != type::kInteger) return unpacked(node).payload;
  // Code that only wants to know whether a payload is zero casts anything to an integer.
  if (node->is(type::kNumber)) {
    return rarely(
        has_rare_tag(packed, Tag::Integer), [&] { return wide_payload_in(packed); }, narrow_integer_in(packed));
  }
  return rarely(
      ir_.CreateNot(is_narrow_integer(packed)), [&] { return unpacked(node).payload; }, narrow_integer_in(packed));
}

Lowering::Lowered Lowering::lower_packed_check(const Node& check) {
  const Node* input = check.inputs[0];
  llvm::Value* packed = values_[input->id].packed;
  auto guard = [&](llvm::Value* condition) {
    if (check.state != nullptr) lower_guard(check, condition);
  };
  if (check.type == type::kInteger) {
    auto if_wide = [&] {
      guard(has_rare_tag(packed, Tag::Integer));
      return wide_payload_in(packed);
    };
    return {nullptr, rarely(ir_.CreateNot(is_narrow_integer(packed)), if_wide, narrow_integer_in(packed)), packed};
  }
  if (check.type == type::kFloat && check.state != nullptr) {
    // Whatever is no float reads as a NaN, so the usual test needs no other register.
    llvm::Value* number = ir_.CreateBitCast(packed, double_);
    rarely(ir_.CreateFCmpUNO(number, number), [&] {
      guard(test_packed(input, type::kFloat));
      return nullptr;
    });
    return {nullptr, number, packed};
  }
  if (check.state != nullptr) guard(test_packed(input, check.wanted().type));
  if (check.is(type::kBoolean)) return {nullptr, truth_of(input), packed};
  return {nullptr, may_stay_packed(check) ? nullptr : payload_as(input, check.type), packed};
}

llvm::Value* Lowering::packed_to_float(const Node* number) {
  llvm::Value* packed = values_[number->id].packed;
  llvm::Value* converted = ir_.CreateSIToFP(payload_as(number, type::kInteger), double_);
  return ir_.CreateSelect(ir_.CreateICmpULT(packed, word(kFirstNonFloat)), ir_.CreateBitCast(packed, double_),
                          converted);
}

// Null unless comparing two words will do.
llvm::Value* Lowering::packed_identical(const Node* left, const Node* right) {
  auto is_only_packed = [&](const Node* node) { return is_packed(node) && may_stay_packed(*node); };
  if (!is_only_packed(left)) std::swap(left, right);
  if (!is_only_packed(left) || !(is_packed(right) || is_cheap_to_pack(right))) return nullptr;
  llvm::Value* packed = values_[left->id].packed;
  llvm::Value* same_word = ir_.CreateICmpEQ(packed, packed_of(right));
  if (!left->may_be(right->type & kMayBeWide) || right->is_constant()) return same_word;
  return rarely(
      has_prefix_in(packed, packing::kRarePrefix, 1), [&] { return identical_parts(left, right); }, same_word);
}

llvm::Value* Lowering::packed_of(const Node* node) {
  Packing packing = pack(node);
  WEFT_ASSERT(packing.fits == nullptr);
  return packing.word;
}

Lowering::Packing Lowering::pack(const Node* node) {
  if (is_packed(node)) return {values_[node->id].packed};
  if (std::optional<uint64_t> constant = packed_constant(node)) return {word(*constant)};
  llvm::Value* payload = word_of(node);
  llvm::Value* tag = ir_.CreateZExt(tag_of(node), i64_);
  llvm::Value* plain = ir_.CreateOr(ir_.CreateShl(ir_.CreateXor(tag, packing::kFlippedBits), kPayloadBits), payload);
  if (node->is(kAlwaysPlain)) return {plain};

  auto is_no_nan = [&] { return ir_.CreateFCmpORD(float_of(node), float_of(node)); };
  auto is_narrow = [&] { return ir_.CreateICmpEQ(narrow_integer_in(payload), payload); };
  if (node->type == type::kFloat) return {payload, is_no_nan()};
  if (node->type == type::kInteger) return {plain, is_narrow()};

  llvm::Value* fits = is_narrow();
  if (node->may_be(type::kPointer | kRareCells))
    fits = ir_.CreateLogicalAnd(fits, test_type(node, ~(type::kPointer | kRareCells)));
  if (!node->may_be(type::kFloat)) return {plain, fits};
  llvm::Value* is_float = test_type(node, type::kFloat);
  fits = ir_.CreateLogicalOr(ir_.CreateLogicalAnd(fits, ir_.CreateNot(is_float)),
                             ir_.CreateLogicalAnd(is_float, is_no_nan()));
  return {ir_.CreateSelect(is_float, payload, plain), fits};
}

}  // namespace weft::jit
