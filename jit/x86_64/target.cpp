#include "jit/x86_64/target.h"

#include <llvm-c/Target.h>
#include <llvm/ExecutionEngine/JITLink/x86_64.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/SubtargetFeature.h>

#include "jit/orc/arena.h"

namespace weft::jit::target {
namespace {

namespace jitlink = llvm::jitlink;

bool is_within_reach(const jitlink::Symbol& symbol) {
  return symbol.isDefined() || (symbol.isAbsolute() && is_in_own_image(symbol.getAddress().toPtr<const void*>()));
}

}  // namespace

void register_with_llvm() {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeX86Disassembler();
}

std::unique_ptr<llvm::TargetMachine> make_machine() {
  std::string error;
  llvm::SubtargetFeatures features;
  for (const auto& feature : llvm::sys::getHostCPUFeatures()) features.AddFeature(feature.first(), feature.second);
  features.AddFeature("avx512f", false);  // The stubs save sixteen vector registers.
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return std::unique_ptr<llvm::TargetMachine>(
      llvm::TargetRegistry::lookupTarget(kTriple, error)
          ->createTargetMachine(kTriple, llvm::sys::getHostCPUName(), features.getString(), options, llvm::Reloc::PIC_,
                                llvm::CodeModel::Small, llvm::CodeGenOptLevel::Default));
}

std::unique_ptr<jitlink::LinkGraph> make_link_graph(const char* name) {
  return std::make_unique<jitlink::LinkGraph>(name, llvm::Triple(kTriple), sizeof(void*), llvm::endianness::little,
                                              jitlink::x86_64::getEdgeKindName);
}

void add_distance(jitlink::Block& block, uint32_t offset, jitlink::Symbol& symbol, int32_t addend) {
  // These two kinds measure from the end of their four bytes.
  block.addEdge(is_within_reach(symbol) ? jitlink::x86_64::PCRel32 : jitlink::x86_64::BranchPCRel32, offset, symbol,
                addend + 4);
}

void call_without_stubs(jitlink::Block& block) {
  for (jitlink::Edge& edge : block.edges()) {
    if (edge.getKind() == jitlink::x86_64::BranchPCRel32 && is_within_reach(edge.getTarget()))
      edge.setKind(jitlink::x86_64::PCRel32);
  }
}

}  // namespace weft::jit::target
