// Values as the heap packs them: see vm/object/packing.h. Here a packed word is always a turned one.
//
// What is loaded from a slot stays one word until its tag or its payload is asked for. Tests of its type read the word,
// a check leaves only the unpacking that its type needs, and to store it again or name it in a frame state needs none.
#include "jit/lower/lowering.h"

namespace weft::jit {
namespace {

using packing::code_of;
using packing::kCodeBits;
using packing::kLastFloatCode;
using packing::kRareCode;

constexpr Type kRareCells = type::kTagged & ~(tag_bit(Tag::Thread) - 1);
constexpr Type kMayBeWide = type::kInteger | type::kPointer;
// These are packed by one shift, whatever their payload.
constexpr Type kAlwaysPlain = packing::kPlainTags & ~kMayBeWide;

// A bit for each code that these tags have when they are not rare. The lowest stands for all those of floats.
uint32_t codes_of(Type tags) {
  uint32_t codes = 0;
  for (Type rest = tags & (packing::kPlainTags | type::kFloat); rest != 0; rest &= rest - 1)
    codes |= 1U << (code_of(static_cast<Tag>(std::countr_zero(rest))) - kLastFloatCode);
  return codes;
}

std::optional<uint64_t> packed_constant(const Node* node) {
  uint64_t packed = 0;
  return node->is_constant() && packing::try_pack(node->constant(), packed) ? std::optional(packing::turned(packed))
                                                                            : std::nullopt;
}

bool is_cheap_to_pack(const Node* node) {
  return node->is(kAlwaysPlain) || packed_constant(node) || node->fits_in_slot;
}

bool may_stay_packed(const Node& node) { return !std::has_single_bit(node.type) && !node.is(type::kBoolean); }

}  // namespace

// A Phi or a Select stays packed if one of its inputs is packed, and the others are or easily can be. One that gives
// numbers does not, since its result will almost surely be used in arithmetic.
void Lowering::find_packed_values() {
  std::vector<const Node*> merges;
  for (const Block* block : graph_.blocks) {
    for (const std::vector<Node*>* nodes : {&block->phis, &block->nodes}) {
      for (const Node* node : *nodes) {
        bool is_choice =
            (node->op == Op::Phi || node->op == Op::Select) && may_stay_packed(*node) && !node->is(type::kNumber);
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

bool Lowering::is_only_packed(const Node* node) const {
  return is_packed(node) && may_stay_packed(*node) && !node->is(type::kNumber);
}

llvm::Value* Lowering::has_code(llvm::Value* packed, uint16_t first, uint16_t last) {
  llvm::Value* code = ir_.CreateTrunc(packed, ir_.getInt16Ty());
  if (first == last) return ir_.CreateICmpEQ(code, ir_.getInt16(first));
  return ir_.CreateICmpULE(ir_.CreateSub(code, ir_.getInt16(first)), ir_.getInt16(last - first));
}

llvm::Value* Lowering::holds_cell(llvm::Value* packed) { return has_code(packed, gc::Slot::kFirstCellCode, kRareCode); }

llvm::Value* Lowering::has_rare_tag(llvm::Value* packed, Tag tag) {
  constexpr uint64_t kPattern = packing::kRareBitsMask << kCodeBits | kRareCode;
  return ir_.CreateICmpEQ(ir_.CreateAnd(packed, kPattern), word(packing::turned(packing::rare_word(tag, 0))));
}

llvm::Value* Lowering::packed_has_tag_in(llvm::Value* packed, Type tags, Type possible) {
  if (std::optional<Tag> tag = only_tag(tags); tag && is_subset(tags, type::kWithoutPayload))
    return ir_.CreateICmpEQ(packed, word(packing::turned(packing::plain_word(*tag, 0))));
  constexpr Type kMayBeRare = kRareCells | kMayBeWide;
  Type rare = tags & kMayBeRare;
  bool has_all_rare = rare != 0 && is_subset(possible & kMayBeRare, tags);
  uint32_t codes = codes_of(tags) | (has_all_rare ? 1U << (kRareCode - kLastFloatCode) : 0);

  llvm::Value* holds = ir_.getFalse();
  auto or_else = [&](llvm::Value* condition) { holds = ir_.CreateLogicalOr(holds, condition); };
  while (codes != 0) {
    int first = std::countr_zero(codes), count = std::countr_one(codes >> first);
    or_else(has_code(packed, first == 0 ? 0 : kLastFloatCode + first, kLastFloatCode + first + count - 1));
    codes &= ~0U << (first + count);
  }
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

llvm::Value* Lowering::payload_in(llvm::Value* packed) { return ir_.CreateAShr(packed, kCodeBits); }

// The result is opaque, or LLVM would undo the rotation and compare with constants that each take a register.
llvm::Value* Lowering::turned(llvm::Value* stored) {
  return opaque(ir_.CreateIntrinsic(i64_, llvm::Intrinsic::fshl, {stored, stored, word(packing::kTurn)}));
}

llvm::Value* Lowering::turned_back(llvm::Value* packed) {
  if (auto* constant = llvm::dyn_cast<llvm::ConstantInt>(packed))
    return word(packing::turned_back(constant->getZExtValue()));
  return ir_.CreateIntrinsic(i64_, llvm::Intrinsic::fshr, {packed, packed, word(packing::kTurn)});
}

llvm::Value* Lowering::rare_address_in(llvm::Value* packed) {
  return ir_.CreateAnd(payload_in(packed), ~packing::kRareBitsMask);
}

llvm::Value* Lowering::wide_payload_in(llvm::Value* packed) {
  return ir_.CreateLoad(i64_, offset_from(rare_address_in(packed), offsetof(packing::Wide, payload)));
}

// For a word that is not rare.
Lowering::Lowered Lowering::unpack_common(llvm::Value* packed, Type type) {
  llvm::Value* tag = is_subset(type, type::kNumber) ? tag_constant(Tag::Integer) : plain_tag_in(packed);
  if ((type & type::kFloat) == 0) return {tag, payload_in(packed), packed};
  llvm::Value* is_float = has_code(packed, 0, kLastFloatCode);
  return {ir_.CreateSelect(is_float, tag_constant(Tag::Float), tag),
          ir_.CreateSelect(is_float, turned_back(packed), payload_in(packed)), packed};
}

llvm::Value* Lowering::plain_tag_in(llvm::Value* packed) {
  return ir_.CreateTrunc(ir_.CreateXor(packed, packing::kFlippedBits), i8_);
}

// The tag and payload of any node, packed or not. The result is cached for the code that it dominates.
Lowering::Lowered Lowering::unpacked(const Node* node) {
  Lowered& value = values_[node->id];
  if (!is_only_packed(node)) return value;
  llvm::Value* packed = value.packed;
  if (!node->may_be(kMayBeWide | kRareCells)) return unpack_common(packed, node->type);
  const Block*& unpacked_in = unpacked_in_[node->id];
  if (unpacked_in != nullptr && unpacked_in->dominates(block_)) return value;
  Lowered parts = unpack_common(packed, node->type);
  llvm::BasicBlock *common = ir_.GetInsertBlock(), *rare = new_block(), *done = new_block();
  branch_rarely(has_code(packed, kRareCode, kRareCode), rare, done);
  continue_in(rare);
  llvm::Value* bits = ir_.CreateAnd(payload_in(packed), packing::kRareBitsMask);
  llvm::Value* is_wide = ir_.CreateICmpULT(bits, word(packing::kWideTags));
  llvm::Value* bias = ir_.CreateSelect(is_wide, word(packing::kFirstWideTag), word(packing::kRareTagBias));
  llvm::Value* rare_tag = ir_.CreateTrunc(ir_.CreateAdd(bits, bias), i8_);
  // Every cell has a second word, so it can be read before it is known to be wanted.
  llvm::Value* rare_payload = ir_.CreateSelect(is_wide, wide_payload_in(packed), rare_address_in(packed));
  ir_.CreateBr(done);
  continue_in(done);
  for (auto [part, if_rare] : {std::pair(&parts.tag, rare_tag), std::pair(&parts.payload, rare_payload)}) {
    llvm::PHINode* phi = ir_.CreatePHI(if_rare->getType(), 2);
    phi->addIncoming(*part, common);
    phi->addIncoming(if_rare, rare);
    *part = phi;
  }
  if (side_path_depth_ == 0) {
    value = parts;
    unpacked_in = block_;
  }
  return parts;
}

// For a value that has this one tag, or else is not going to be used.
llvm::Value* Lowering::payload_as(const Node* node, Type type) {
  llvm::Value* packed = values_[node->id].packed;
  if (type == type::kFloat) {
    llvm::Value* loaded = loaded_floats_[unchecked(const_cast<Node*>(node))->id];
    return loaded != nullptr ? loaded : ir_.CreateBitCast(turned_back(packed), double_);
  }
  if (is_subset(type, type::kWithoutPayload)) return word(0);
  if (is_subset(type, kAlwaysPlain)) return payload_in(packed);
  if (is_subset(type, type::kCell)) return rare_address_in(packed);
  // Code that only wants to know whether a payload is zero casts anything to an integer. It asks about floats apart.
  if (!node->may_be(kMayBeWide)) return payload_in(packed);
  return rarely(has_code(packed, kRareCode, kRareCode), [&] { return unpacked(node).payload; }, payload_in(packed));
}

Lowering::Lowered Lowering::lower_packed_check(const Node& check) {
  const Node* input = check.inputs[0];
  llvm::Value* packed = values_[input->id].packed;
  if (llvm::Value* number = loaded_floats_[unchecked(check.inputs[0])->id];
      number != nullptr && check.type == type::kFloat && check.state != nullptr) {
    // All other values look like NaNs, so most floats are known without a look at their bits.
    rarely(ir_.CreateFCmpUNO(number, number), [&] {
      lower_guard(check, has_code(turned(ir_.CreateBitCast(number, i64_)), 0, kLastFloatCode));
      return nullptr;
    });
    return {nullptr, number, packed};
  }
  bool is_number = check.is(type::kNumber) && check.may_be(type::kInteger) && is_only_packed(input);
  if (is_number && check.state != nullptr && !graph_.takes_wide_integers) {
    lower_guard(check, has_code(packed, check.may_be(type::kFloat) ? 0 : code_of(Tag::Integer), code_of(Tag::Integer)));
    is_narrow_[check.id] = true;
    return unpack_common(packed, check.type);
  }
  is_narrow_[check.id] = is_narrow_[input->id];
  if (check.state != nullptr) lower_guard(check, test_type(input, check.wanted().type));
  if (is_only_packed(&check)) return {.packed = packed};
  if (is_number) {
    Lowered number = unpack_common(packed, check.type);
    number.payload =
        rarely(has_code(packed, kRareCode, kRareCode), [&] { return wide_payload_in(packed); }, number.payload);
    return number;
  }
  Lowered result = is_only_packed(input) && !check.is(type::kBoolean) ? Lowered{nullptr, payload_as(input, check.type)}
                                                                      : convert(input, check.type);
  result.packed = packed;
  return result;
}

// Null unless comparing two words will do.
llvm::Value* Lowering::packed_identical(const Node* left, const Node* right) {
  if (!is_only_packed(left)) std::swap(left, right);
  if (!is_only_packed(left) || !(is_packed(right) || is_cheap_to_pack(right))) return nullptr;
  llvm::Value* packed = values_[left->id].packed;
  llvm::Value* same_word = ir_.CreateICmpEQ(packed, packed_of(right));
  if (!left->may_be(right->type & kMayBeWide) || right->is_constant()) return same_word;
  return rarely(has_code(packed, kRareCode, kRareCode), [&] { return identical_parts(left, right); }, same_word);
}

llvm::Value* Lowering::plain_word_of(const Node* node, llvm::Value* tag) {
  llvm::Value* code = ir_.CreateXor(ir_.CreateZExt(tag, i64_), packing::kFlippedBits);
  return ir_.CreateOr(ir_.CreateShl(word_of(node), kCodeBits), code);
}

llvm::Value* Lowering::packed_of(const Node* node) {
  if (is_packed(node)) return values_[node->id].packed;
  std::optional<uint64_t> constant = packed_constant(node);
  return constant ? word(*constant) : plain_word_of(node, tag_of(node));
}

// Unlike the others here, this gives a word as it is stored.
Lowering::Packing Lowering::pack(const Node* node) {
  if (node->type == type::kFloat) return {is_storable_[node->id] ? float_of(node) : storable(float_of(node))};
  if (is_packed(node) || is_cheap_to_pack(node)) return {turned_back(packed_of(node))};

  if (node->type == type::kInteger) {
    llvm::Value* shifted = scale_up(word_of(node), kCodeBits);
    return {turned_back(ir_.CreateOr(ir_.CreateExtractValue(shifted, 0), code_of(Tag::Integer))),
            ir_.CreateExtractValue(shifted, 1)};
  }
  llvm::Value* plain = plain_word_of(node, node->is(type::kNumber) ? tag_constant(Tag::Integer) : tag_of(node));
  // LLVM would rather test the range, with two constants that each take a register.
  llvm::Value* is_wide =
      node->may_be(kMayBeWide) ? ir_.CreateICmpNE(payload_in(opaque(plain)), word_of(node)) : ir_.getFalse();
  // What may be a cell is seldom a float.
  if (!node->may_be(type::kFloat) || node->may_be(type::kCell))
    return {turned_back(plain), ir_.CreateOr(is_wide, test_type(node, kRareCells | type::kFloat))};
  llvm::Value* is_float = test_type(node, type::kFloat);
  llvm::Value* float_fails =
      is_storable_[node->id] ? ir_.getFalse() : ir_.CreateFCmpUNO(float_of(node), float_of(node));
  return {ir_.CreateSelect(is_float, word_of(node), turned_back(plain)),
          ir_.CreateSelect(is_float, float_fails, is_wide)};
}

}  // namespace weft::jit
