#include "jit/orc/linker.h"

#include <llvm/ExecutionEngine/JITLink/JITLink.h>
#include <llvm/ExecutionEngine/JITLink/x86_64.h>
#include <llvm/ExecutionEngine/Orc/Core.h>
#include <llvm/ExecutionEngine/Orc/ExecutorProcessControl.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>

#include <cstring>
#include <mutex>

#include "gc/log.h"
#include "jit/orc/arena.h"

extern "C" {
extern void (*const weft_llvm_constructors_begin[])();
extern void (*const weft_llvm_constructors_end[])();
}

namespace weft::jit {
namespace {

namespace jitlink = llvm::jitlink;
namespace orc = llvm::orc;

constexpr const char* kTriple = "x86_64-unknown-linux-gnu";

// ORC's own manager spends a page on each segment of each function. This one packs them.
class ArenaMemory final : public jitlink::JITLinkMemoryManager {
 public:
  explicit ArenaMemory(bool is_for_perf) : arena_(is_for_perf) {}

  void allocate(const jitlink::JITLinkDylib*, jitlink::LinkGraph& graph, OnAllocatedFunction done) override {
    jitlink::BasicLayout layout(graph);
    size_t size = 0;
    for (auto& [group, segment] : layout.segments()) size += extent(segment);
    char* start = arena_.allocate(size);
    if (start == nullptr) return done(llvm::createStringError("the code arena is full"));
    sizes_[start] = size;
    std::memset(arena_.writable(start), 0, size);
    char* next = start;
    for (auto& [group, segment] : layout.segments()) {
      segment.Addr = orc::ExecutorAddr::fromPtr(next);
      segment.WorkingMem = arena_.writable(next);
      next += extent(segment);
    }
    llvm::cantFail(layout.apply());
    done(std::make_unique<Allocation>(*this, start));
  }

  void deallocate(std::vector<FinalizedAlloc> allocations, OnDeallocatedFunction done) override {
    for (FinalizedAlloc& allocation : allocations) release(allocation.release().toPtr<char*>());
    done(llvm::Error::success());
  }

 private:
  class Allocation final : public InFlightAlloc {
   public:
    Allocation(ArenaMemory& memory, char* start) : memory_(memory), start_(start) {}
    void finalize(OnFinalizedFunction done) override { done(FinalizedAlloc(orc::ExecutorAddr::fromPtr(start_))); }
    void abandon(OnAbandonedFunction done) override {
      memory_.release(start_);
      done(llvm::Error::success());
    }

   private:
    ArenaMemory& memory_;
    char* start_;
  };

  static size_t extent(const jitlink::BasicLayout::Segment& segment) {
    return llvm::alignTo(segment.ContentSize + segment.ZeroFillSize, Arena::kAlignment);
  }
  void release(char* start) { arena_.free(start, sizes_.extract(start).mapped()); }

  Arena arena_;
  std::map<char*, size_t> sizes_;
};

}  // namespace

struct LinkedCode::Tracker {
  explicit Tracker(orc::ResourceTrackerSP resources) : resources(std::move(resources)) {}
  Tracker(const Tracker&) = delete;
  Tracker& operator=(const Tracker&) = delete;
  ~Tracker() { llvm::consumeError(resources->remove()); }

  orc::ResourceTrackerSP resources;
};

class Linker::Session {
 public:
  explicit Session(bool is_for_perf)
      : memory_(is_for_perf),
        session_(std::make_unique<orc::UnsupportedExecutorProcessControl>(nullptr, nullptr, kTriple)),
        layer_(session_, memory_),
        library_(session_.createBareJITDylib("weft")) {
    session_.setErrorReporter([](llvm::Error error) { report(std::move(error)); });
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { llvm::consumeError(session_.endSession()); }

  LinkedCode link(std::unique_ptr<jitlink::LinkGraph> graph, jitlink::Symbol& function) {
    std::string name = "f" + std::to_string(functions_++);
    function.setName(name);
    size_t size = function.getSize();
    auto tracker = std::make_shared<LinkedCode::Tracker>(library_.createResourceTracker());
    llvm::cantFail(layer_.add(tracker->resources, std::move(graph)));
    llvm::Expected<orc::ExecutorSymbolDef> symbol = session_.lookup({&library_}, name);
    if (symbol) return {symbol->getAddress().toPtr<char*>(), size, std::move(tracker)};
    report(symbol.takeError());
    return {};
  }

 private:
  static void report(llvm::Error error) {
    std::string message = llvm::toString(std::move(error));
    WEFT_LOG(Warning, "cannot link: {}", message);
  }

  ArenaMemory memory_;
  orc::ExecutionSession session_;
  orc::ObjectLinkingLayer layer_;
  orc::JITDylib& library_;
  uint64_t functions_ = 0;
};

void start_llvm() {
  static std::once_flag started;
  std::call_once(started, [] {
    WEFT_LOG(Info, "starting LLVM");
    for (auto* constructor : std::span(weft_llvm_constructors_begin, weft_llvm_constructors_end)) constructor();
  });
}

Linker::Linker(bool is_for_perf) {
  start_llvm();
  session_ = std::make_unique<Session>(is_for_perf);
}

Linker::~Linker() = default;

LinkedCode Linker::link(const MachineCode& code) {
  auto graph = std::make_unique<jitlink::LinkGraph>("baseline", llvm::Triple(kTriple), sizeof(void*),
                                                    llvm::endianness::little, jitlink::x86_64::getEdgeKindName);
  using llvm::BitmaskEnumDetail::operator|;
  jitlink::Section& text = graph->createSection(".text", orc::MemProt::Read | orc::MemProt::Exec);
  jitlink::Block& block = graph->createContentBlock(text, code.bytes, orc::ExecutorAddr(), Arena::kAlignment, 0);
  llvm::SmallDenseMap<const void*, jitlink::Symbol*, 32> targets;
  for (const MachineCode::Reference& reference : code.references) {
    jitlink::Symbol*& target = targets[reference.target];
    if (target == nullptr) {
      target = &graph->addAbsoluteSymbol("", orc::ExecutorAddr::fromPtr(reference.target), 0, jitlink::Linkage::Strong,
                                         jitlink::Scope::Local, false);
    }
    block.addEdge(reference.is_relative ? jitlink::x86_64::Delta32 : jitlink::x86_64::Pointer32Signed, reference.offset,
                  *target, reference.addend);
  }
  jitlink::Symbol& function = graph->addDefinedSymbol(block, 0, "function", code.bytes.size(), jitlink::Linkage::Strong,
                                                      jitlink::Scope::Default, true, true);
  return session_->link(std::move(graph), function);
}

LinkedCode Linker::link(const ObjectCode& object) {
  llvm::MemoryBufferRef buffer({object.bytes.data(), object.bytes.size()}, "optimized");
  std::unique_ptr<jitlink::LinkGraph> graph = llvm::cantFail(jitlink::createLinkGraphFromObject(buffer));
  for (jitlink::Symbol* symbol : llvm::to_vector(graph->external_symbols())) {
    auto import = object.imports.find(std::string_view(symbol->getName()));
    if (import != object.imports.end()) graph->makeAbsolute(*symbol, orc::ExecutorAddr::fromPtr(import->second));
  }
  for (jitlink::Section* section : llvm::to_vector(llvm::make_pointer_range(graph->sections()))) {
    if (section->getName().starts_with(".debug")) graph->removeSection(*section);
  }
  jitlink::Symbol* function = nullptr;
  for (jitlink::Symbol* symbol : graph->defined_symbols()) {
    if (symbol->isCallable() && symbol->getScope() == jitlink::Scope::Default) function = symbol;
  }
  WEFT_CHECK(function != nullptr);
  // Every import is in reach, so no call needs a stub.
  for (jitlink::Edge& edge : function->getBlock().edges()) {
    if (edge.getKind() == jitlink::x86_64::BranchPCRel32) edge.setKind(jitlink::x86_64::PCRel32);
  }
  return session_->link(std::move(graph), *function);
}

}  // namespace weft::jit
