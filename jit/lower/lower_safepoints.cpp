// Frame states become "deopt" bundles, and the records that say how to read them.
#include <utility>

#include "jit/lower/lowering.h"
#include "vm/bytecode/code.h"

namespace weft::jit {

class Lowering::SafepointWriter {
 public:
  SafepointWriter(Lowering& lowering, const Node& node, Safepoint& safepoint) : lowering_(lowering), node_(node) {
    for (const FrameState* frame = node.state; frame != nullptr; frame = frame->caller) {
      safepoint.frames.insert(safepoint.frames.begin(), record_of(*frame));
    }
    for (const VirtualCell& cell : node.virtual_cells) safepoint.cells.push_back(record_of(cell));
  }

  Location locate(llvm::Value* value) {
    if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value))
      return {Location::kConstant, constant->getSExtValue()};
    auto position = std::ranges::find(operands, value) - operands.begin();
    if (position == std::ssize(operands)) operands.push_back(value);
    return {Location::kRegister, position};
  }

  std::vector<llvm::Value*> operands;

 private:
  // The word of a wide value may be used again after a collection, so its cell must be kept.
  bool is_named_by_word(const Node* value) const {
    if (!lowering_.is_packed(value) || lowering_.is_narrow_[value->id]) return false;
    return lowering_.is_only_packed(value) ||
           (value->may_be(type::kInteger | type::kPointer) && effects_of(node_).may_collect);
  }

  ValueSource source_of(const Node* value, uint32_t reg = 0) {
    ValueSource source{.reg = static_cast<int32_t>(reg)};
    auto cell = std::ranges::find(node_.virtual_cells, value, &VirtualCell::allocation);
    if (value == nullptr) {
      source.kind = ValueSource::kAtHome;
    } else if (cell != node_.virtual_cells.end()) {
      source.kind = ValueSource::kEliminated;
      source.payload.value = cell - node_.virtual_cells.begin();
    } else if (value->is(type::kInt32 | type::kFloat32)) {
      source.is_narrow = true;
      source.payload = locate(lowering_.machine_value_of(value, value->is_constant() ? type::kInt32 : value->type));
    } else if (is_named_by_word(value)) {
      source.kind = ValueSource::kPacked;
      source.payload = locate(lowering_.values_[value->id].packed);
    } else {
      // A float stays in the register that it is in.
      llvm::Value* payload = value->is_constant() ? nullptr : lowering_.values_[value->id].payload;
      source.tag = locate(lowering_.tag_of(value));
      bool is_float = payload != nullptr && payload->getType()->isDoubleTy() && !llvm::isa<llvm::Constant>(payload);
      source.payload = locate(is_float ? payload : lowering_.word_of(value));
    }
    return source;
  }

  FrameRecord record_of(const FrameState& frame) {
    FrameRecord record{frame.code,       frame.instruction,        frame.base, frame.tail_called, frame.varargs_at_home,
                       frame.open_count, source_of(frame.function)};
    for (const FrameState::Register& live : frame.registers) {
      // The high half of a vector is taken from the whole, so that nothing has to carry it round a loop.
      if (!record.registers.empty() && std::cmp_equal(record.registers.back().reg, live.index)) continue;
      record.registers.push_back(source_of(live.value, live.index));
      if (live.value == nullptr || live.value->type != type::kVector) continue;
      ValueSource& high = record.registers.emplace_back(ValueSource(record.registers.back()));
      high.reg++;
      high.payload = locate(lowering_.ir_.CreateExtractElement(lowering_.values_[live.value->id].payload, 1));
    }
    for (const Node* value : frame.varargs) record.varargs.push_back(source_of(value));
    return record;
  }

  EliminatedCell record_of(const VirtualCell& cell) {
    EliminatedCell record{cell.allocation->op == Op::NewBox ? CellKind::Box : CellKind::Object};
    if (cell.allocation->op == Op::NewCell) record.kind = cell.allocation->cell_layout().kind;
    if (cell.allocation->op == Op::NewClosure) {
      ClosureLayout layout = cell.allocation->closure_layout();
      record = {layout.is_embedded() ? CellKind::CallableInstance : CellKind::Function, layout.code,
                layout.function_kind};
    }
    for (const Node* field : cell.fields) record.fields.push_back(source_of(field));
    return record;
  }

  Lowering& lowering_;
  const Node& node_;
};

llvm::CallInst* Lowering::call_at_safepoint(const Node& node, Continuation continuation, llvm::FunctionCallee callee,
                                            llvm::ArrayRef<llvm::Value*> arguments) {
  std::string id = std::to_string(output_.safepoints.size());
  CompiledSafepoint& safepoint = output_.safepoints.emplace_back();
  safepoint.continuation = continuation;
  safepoint.reason = node.reason;
  SafepointWriter writer(*this, node, safepoint);
  // As an integer, since LLVM keeps a pointer in a bundle in memory, for a collector to move.
  if (!effects_of(node).may_collect) safepoint.base = writer.locate(ir_.CreatePtrToInt(base_, i64_));

  llvm::CallInst* call = ir_.CreateCall(callee, arguments, llvm::OperandBundleDef("deopt", writer.operands));
  call->setCallingConv(llvm::CallingConv::PreserveNone);
  call->addFnAttr(llvm::Attribute::get(module_.getContext(), "statepoint-id", id));
  call->addFnAttr(llvm::Attribute::NoMerge);
  return call;
}

}  // namespace weft::jit
