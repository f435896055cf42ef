// What LLVM and ORC must be told of the processor.
#pragma once

#include <cstdint>
#include <memory>

namespace llvm {
class TargetMachine;
namespace jitlink {
class Block;
class LinkGraph;
class Symbol;
}  // namespace jitlink
}  // namespace llvm

namespace weft::jit::target {

inline constexpr const char* kTriple = "x86_64-unknown-linux-gnu";
inline constexpr intptr_t kJumpReach = intptr_t{1} << 31;

void register_with_llvm();
inline constexpr const char* kLlvmOptions[] = {  // Passes that take time, and find next to nothing in our code.
    "-disable-x86-lea-opt", "-disable-x86-domain-reassignment", "-x86-disable-avoid-SFB",
    "-x86-machine-combiner=false"};
std::unique_ptr<llvm::TargetMachine> make_machine();  // For the processor that this runs on.

std::unique_ptr<llvm::jitlink::LinkGraph> make_link_graph(const char* name);
// Has the linker write, at `offset`, the distance from there to the symbol. Only a jump or a call may go further than
// kJumpReach, through a stub.
void add_distance(llvm::jitlink::Block& block, uint32_t offset, llvm::jitlink::Symbol& symbol, int32_t addend);
void call_without_stubs(llvm::jitlink::Block& block);  // Wherever the callee is within reach.

}  // namespace weft::jit::target
