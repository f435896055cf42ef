#include "jit/orc/linker.h"

#include <llvm/ExecutionEngine/JITLink/JITLink.h>
#include <llvm/ExecutionEngine/Orc/Core.h>
#include <llvm/ExecutionEngine/Orc/ExecutorProcessControl.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>

#include <cstring>
#include <mutex>

#include "gc/log.h"
#include "jit/orc/arena.h"
#include "jit/x86_64/target.h"

extern "C" {
extern void (*const weft_llvm_constructors_begin[])();
extern void (*const weft_llvm_constructors_end[])();
}

namespace weft::jit {
namespace {

namespace jitlink = llvm::jitlink;
namespace orc = llvm::orc;

constexpr uint64_t kLinksBetweenSweeps = 1024;

// ORC's own manager spends a page on each segment of each function. This one packs them.
class ArenaMemory final : public jitlink::JITLinkMemoryManager {
 public:
  explicit ArenaMemory(Arena& arena) : arena_(arena) {}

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

  Arena& arena_;
  std::map<char*, size_t> sizes_;
};

}  // namespace

struct LinkedCode::Tracker {
  Tracker(Linker& linker, orc::ResourceTrackerSP resources) : linker(linker), resources(std::move(resources)) {}
  Tracker(const Tracker&) = delete;
  Tracker& operator=(const Tracker&) = delete;
  ~Tracker() {
    std::lock_guard lock(linker.mutex_);
    llvm::consumeError(std::exchange(resources, nullptr)->remove());
  }

  Linker& linker;
  orc::ResourceTrackerSP resources;
};

class Linker::Session {
 public:
  explicit Session(Linker& linker)
      : linker_(linker),
        session_(std::make_unique<orc::UnsupportedExecutorProcessControl>(nullptr, nullptr, target::kTriple)),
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
    // ORC keeps the name of every function that it has ever linked, until it is told to sweep them.
    if (functions_ % kLinksBetweenSweeps == 0) session_.getSymbolStringPool()->clearDeadEntries();
    orc::ResourceTrackerSP resources = library_.createResourceTracker();
    llvm::cantFail(layer_.add(resources, std::move(graph)));
    llvm::Expected<orc::ExecutorSymbolDef> symbol = session_.lookup({&library_}, name);
    if (symbol)
      return {symbol->getAddress().toPtr<char*>(), size, std::make_shared<LinkedCode::Tracker>(linker_, resources)};
    report(symbol.takeError());
    llvm::consumeError(resources->remove());
    return {};
  }

  Arena arena;

 private:
  static void report(llvm::Error error) {
    std::string message = llvm::toString(std::move(error));
    WEFT_LOG(Warning, "cannot link: {}", message);
  }

  Linker& linker_;
  ArenaMemory memory_{arena};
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

Linker::Linker() = default;
Linker::~Linker() = default;

Linker::Session& Linker::session() {
  if (!session_) {
    start_llvm();
    session_ = std::make_unique<Session>(*this);
    has_started_ = true;
  }
  return *session_;
}

void Linker::before_fork() {
  mutex_.lock();
  if (session_) session_->arena.before_fork();
}

void Linker::after_fork(bool is_child) {
  if (session_) session_->arena.after_fork(is_child);
  mutex_.unlock();
}

LinkedCode Linker::link(const MachineCode& code) {
  std::lock_guard lock(mutex_);
  Session& linking = session();
  std::unique_ptr<jitlink::LinkGraph> graph = target::make_link_graph("machine code");
  using llvm::BitmaskEnumDetail::operator|;
  jitlink::Section& text = graph->createSection(".text", orc::MemProt::Read | orc::MemProt::Exec);
  jitlink::Block& block = graph->createContentBlock(text, code.bytes, orc::ExecutorAddr(), Arena::kAlignment, 0);
  llvm::SmallDenseMap<const void*, jitlink::Symbol*, 32> targets;
  for (const MachineCode::Reference& reference : code.references) {
    jitlink::Symbol*& symbol = targets[reference.target];
    if (symbol == nullptr) {
      symbol = &graph->addAbsoluteSymbol("", orc::ExecutorAddr::fromPtr(reference.target), 0, jitlink::Linkage::Strong,
                                         jitlink::Scope::Local, false);
    }
    target::add_distance(block, static_cast<uint32_t>(reference.offset), *symbol, reference.addend);
  }
  jitlink::Symbol& function = graph->addDefinedSymbol(block, 0, "function", code.bytes.size() - code.data_bytes,
                                                      jitlink::Linkage::Strong, jitlink::Scope::Default, true, true);
  return linking.link(std::move(graph), function);
}

LinkedCode Linker::link(const ObjectCode& object) {
  std::lock_guard lock(mutex_);
  Session& linking = session();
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
  target::call_without_stubs(function->getBlock());
  return linking.link(std::move(graph), *function);
}

}  // namespace weft::jit
