#include "jit/lower/backend.h"

#include <llvm-c/Disassembler.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/JumpThreading.h>
#include <llvm/Transforms/Scalar/LoopRotation.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Vectorize/LoopVectorize.h>

#include <cmath>
#include <cstdio>
#include <mutex>

#include "jit/graph/front_end.h"
#include "jit/graph/helpers.h"
#include "jit/graph/work.h"
#include "jit/lower/lowering.h"
#include "jit/lower/origins.h"
#include "jit/orc/stack_maps.h"
#include "jit/passes/counted_loop.h"
#include "jit/quick/compiler.h"
#include "jit/x86_64/target.h"
#include "vm/stack/routine.h"

namespace weft::jit {
namespace {

constexpr const char* kLlvmOptions[] = {
    "weft",
    "-use-registers-for-deopt-values",     // Or every value in a frame state is kept in memory, on the usual path too.
    "-restrict-statepoint-remat",          // Or an exit may want more registers than there are.
    "-disable-lsr",                        // Strength reduction makes each guard an induction variable.
    "-grow-region-complexity-budget=300",  // Splitting live ranges around calls is a third of the time otherwise.
    "-cgpp-huge-func=100",                 // With fewer blocks than this, each change starts CodeGenPrepare over.
    "-experimental-debug-variable-locations=false",  // Origins are only lines.
    "-enable-shrink-wrap=false",                     // The handler of a fault counts on the frame being there.
    // These take time, and find next to nothing in code that has been through the graph's passes.
    "-disable-early-taildup", "-disable-postra-machine-sink", "-disable-postra-machine-licm", "-disable-early-ifcvt",
    "-disable-mergeicmps", "-disable-partial-libcall-inlining", "-disable-post-ra"};

enum class Passes : uint8_t { Few, Usual, WithVectors };

void start_target() {
  static std::once_flag started;
  std::call_once(started, [] {
    start_llvm();
    target::register_with_llvm();
    std::vector<const char*> words(std::begin(kLlvmOptions), std::end(kLlvmOptions));
    words.insert(words.end(), std::begin(target::kLlvmOptions), std::end(target::kLlvmOptions));
    llvm::cl::ParseCommandLineOptions(static_cast<int>(words.size()), words.data());
  });
}

// LLVM's own handler would end the process. The function simply stays in its tier.
void note_failure(const llvm::DiagnosticInfo* diagnostic, void* has_failed) {
  if (diagnostic->getSeverity() == llvm::DS_Error) *static_cast<bool*>(has_failed) = true;
}

std::vector<CompiledSafepoint> place_safepoints(std::vector<CompiledSafepoint> unplaced,
                                                std::span<const StackMap> maps) {
  // LLVM may have duplicated a call, so one safepoint can have several stack maps.
  std::vector<uint32_t> uses_left(unplaced.size());
  for (const StackMap& map : maps) uses_left[map.id]++;
  std::vector<CompiledSafepoint> placed;
  placed.reserve(maps.size());
  for (const StackMap& map : maps) {
    CompiledSafepoint& safepoint = --uses_left[map.id] == 0 ? placed.emplace_back(std::move(unplaced[map.id]))
                                                            : placed.emplace_back(unplaced[map.id]);
    safepoint.return_offset = map.return_offset;
    auto place = [&](Location& location) {
      if (location.kind == Location::kRegister) location = map.operands[location.value];
    };
    auto place_source = [&](ValueSource& source) {
      place(source.tag);
      place(source.payload);
    };
    place(safepoint.base);
    for (FrameRecord& frame : safepoint.frames) {
      place_source(frame.function);
      std::ranges::for_each(frame.registers, place_source);
      std::ranges::for_each(frame.varargs, place_source);
    }
    for (EliminatedCell& cell : safepoint.cells) std::ranges::for_each(cell.fields, place_source);
  }
  return placed;
}

llvm::Function& lower_graph(Graph& graph, llvm::Module& module, CompiledFunction& output, Lowering::Goal goal) {
  // For a processor that cannot round.
  output.object.imports = {{"floor", helper::address_of(+[](double x) { return std::floor(x); })},
                           {"ceil", helper::address_of(+[](double x) { return std::ceil(x); })}};
  output.node_count = live_node_count(graph);
  return Lowering(graph, module, output, goal).run();
}

}  // namespace

class Backend::Machinery {
 public:
  explicit Machinery(const Options& options)
      : options_(options), target_(target::make_machine()), builder_(target_.get()) {
    builder_.registerModuleAnalyses(modules_);
    builder_.registerFunctionAnalyses(functions_);
    builder_.registerLoopAnalyses(loops_);
    builder_.crossRegisterProxies(loops_, functions_, call_graphs_, modules_);
    passes_.addPass(llvm::SimplifyCFGPass());
    passes_.addPass(llvm::EarlyCSEPass());
    passes_.addPass(llvm::InstCombinePass(llvm::InstCombineOptions().setVerifyFixpoint(false)));
    passes_.addPass(llvm::JumpThreadingPass());
    passes_.addPass(llvm::SimplifyCFGPass());
    // Code with static types has been through another compiler. Its only common subexpressions are addresses, which are
    // cheaper to compute again, so no pass here looks for them.
    few_passes_.addPass(llvm::SimplifyCFGPass());
    few_passes_.addPass(llvm::InstCombinePass(llvm::InstCombineOptions().setVerifyFixpoint(false)));
    few_passes_.addPass(llvm::SimplifyCFGPass());
    loop_passes_.addPass(llvm::createFunctionToLoopPassAdaptor(llvm::LoopRotatePass()));
    loop_passes_.addPass(llvm::LoopVectorizePass());
    loop_passes_.addPass(llvm::InstCombinePass(llvm::InstCombineOptions().setVerifyFixpoint(false)));
    loop_passes_.addPass(llvm::SimplifyCFGPass());
    WEFT_CHECK(
        !target_->addPassesToEmitFile(code_generator_, object_stream_, nullptr, llvm::CodeGenFileType::ObjectFile));
  }

  // `lower` fills the module, and gives its one function.
  CompiledFunction compile(const std::string& name, Passes passes,
                           llvm::function_ref<llvm::Function&(llvm::Module&, CompiledFunction&)> lower) {
    llvm::LLVMContext context;
    context.setDiscardValueNames(true);
    bool has_failed = false;
    context.setDiagnosticHandlerCallBack(note_failure, &has_failed);
    llvm::Module module(name, context);
    module.setTargetTriple(target::kTriple);
    module.setDataLayout(target_->createDataLayout());

    CompiledFunction output;
    llvm::Function& function = lower(module, output);
    if (options_.verify) WEFT_CHECK(!llvm::verifyModule(module, &llvm::errs()));
    (passes == Passes::Few ? few_passes_ : passes_).run(function, functions_);
    if (passes == Passes::WithVectors) loop_passes_.run(function, functions_);
    Lowering::after_passes(module);
    loops_.clear();
    functions_.clear();
    modules_.clear();
    if (options_.dump_llvm) module.print(llvm::errs(), nullptr);

    code_generator_.run(module);
    if (!has_failed) output.object.bytes.assign(object_.begin(), object_.end());
    object_.clear();
    return output;
  }

 private:
  const Options options_;
  std::unique_ptr<llvm::TargetMachine> target_;
  llvm::PassBuilder builder_;
  llvm::LoopAnalysisManager loops_;
  llvm::FunctionAnalysisManager functions_;
  llvm::CGSCCAnalysisManager call_graphs_;
  llvm::ModuleAnalysisManager modules_;
  llvm::FunctionPassManager passes_, few_passes_, loop_passes_;
  llvm::SmallVector<char, 0> object_;
  llvm::raw_svector_ostream object_stream_{object_};
  llvm::legacy::PassManager code_generator_;  // To make one takes as long as to compile a small function.
};

Backend::Backend(const Options& options) : options_(options) {}
Backend::~Backend() = default;

Backend::Machinery& Backend::machinery() {
  start_target();
  if (!machinery_) machinery_ = std::make_unique<Machinery>(options_);
  return *machinery_;
}

CompiledFunction Backend::compile_quickly(Graph& graph) const {
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  llvm::Module module(graph.name, context);
  CompiledFunction compiled;
  llvm::Function& function = lower_graph(graph, module, compiled, Lowering::Goal::Quick);
  Lowering::after_passes(module);
  if (options_.verify) WEFT_CHECK(!llvm::verifyModule(module, &llvm::errs()));
  if (options_.dump_llvm) module.print(llvm::errs(), nullptr);

  quick::Program program = quick::select(function, compiled.object.imports);
  quick::Output output = quick::generate(program);
  compiled.machine_code = std::move(output.code);
  compiled.safepoints = place_safepoints(std::move(compiled.safepoints), output.stack_maps);
  for (auto [offset, origin] : output.origins) compiled.origins.rows.push_back({offset, origin});
  compiled.origins.origins = std::move(graph.origins);
  return compiled;
}

CompiledFunction Backend::compile(Graph& graph) {
  bool vectorises = has_clean_loop(graph);
  auto goal = vectorises || graph.has_vectors ? Lowering::Goal::LlvmWithVectors : Lowering::Goal::Llvm;
  CompiledFunction compiled = machinery().compile(
      graph.name,
      vectorises                    ? Passes::WithVectors
      : graph.has_only_static_types ? Passes::Few
                                    : Passes::Usual,
      [&](llvm::Module& module, auto& output) -> auto& { return lower_graph(graph, module, output, goal); });
  if (compiled.object.bytes.empty()) return {};
  compiled.safepoints = place_safepoints(std::move(compiled.safepoints), read_stack_maps(compiled.object));
  if (!graph.origins.empty()) compiled.origins = {read_origins(compiled.object), std::move(graph.origins)};
  return compiled;
}

CompiledFunction Backend::compile(const Routine& routine) {
  return machinery().compile(routine.name, Passes::Usual, [&](llvm::Module& module, auto&) -> auto& {
    llvm::Function* function = front_end_of(*routine.language).lower_routine(routine, module);
    WEFT_CHECK(function != nullptr);
    return *function;
  });
}

void print_assembly(std::string_view name, const LinkedCode& code) {
  start_target();
  LLVMDisasmContextRef disassembler = LLVMCreateDisasm(target::kTriple, nullptr, 0, nullptr, nullptr);
  std::string text = "code " + std::string(name) + "\n";
  for (size_t offset = 0, size = 1; offset < code.size() && size != 0; offset += size) {
    char line[160];
    char* instruction = code.start() + offset;
    size = LLVMDisasmInstruction(disassembler, reinterpret_cast<uint8_t*>(instruction), code.size() - offset,
                                 reinterpret_cast<uint64_t>(instruction), line, sizeof line);
    if (size != 0) text += llvm::utohexstr(reinterpret_cast<uint64_t>(instruction), true) + line + "\n";
  }
  LLVMDisasmDispose(disassembler);
  std::fputs(text.c_str(), stderr);
}

}  // namespace weft::jit
