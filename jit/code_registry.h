// The life of optimized code, from the request for it until its memory is freed.
//
// Once code is invalidated it is no longer called, and every frame that runs it, on any thread, is rebuilt for the
// interpreter. If that happens during a collection, the rebuilding waits until the collection ends. The code is freed
// later, when no stack walker can be looking at its safepoints.
#pragma once

#include <functional>
#include <unordered_map>

#include "gc/charge.h"
#include "jit/compile_queue.h"
#include "vm/object/watchpoint.h"

namespace weft::jit {

class CodeRegistry;

class OptimizedCode final : public Dependent, public std::enable_shared_from_this<OptimizedCode> {
 public:
  explicit OptimizedCode(CodeRegistry& registry) : registry_(registry) {}

  void invalidate() override;
  // Where to enter the best code so far, which may be the successor's. Null until some is installed.
  Entry entry() const {
    return successor && successor->linked ? successor->entry() : reinterpret_cast<Entry>(linked.start());
  }

  Code* code = nullptr;
  std::optional<uint32_t> loop_head;
  bool is_embedded = false;
  std::vector<Tag> tags;  // For code that is entered at a loop: the registers' tags when it was requested.
  bool is_quick = false;
  int64_t fuel = 0;  // What quick code may still run before LLVM takes the function over. See Policy.
  // For quick code: LLVM's code for the same function. The two are invalidated together.
  std::shared_ptr<OptimizedCode> successor;
  std::string name;
  double compile_ms = 0;  // Includes the successor's or predecessor's time, since both are lost together.
  bool is_valid = true;
  std::function<void()> on_invalid;  // Tells the owner, which may then release this object.
  std::shared_ptr<CompileJob> job;   // Until it is installed.
  LinkedCode linked;
  std::vector<CompiledSafepoint> safepoints;
  gc::Charge charge;

 private:
  CodeRegistry& registry_;
};

class CodeRegistry {
 public:
  explicit CodeRegistry(Runtime& runtime) : runtime_(runtime) {}

  void add(OptimizedCode& code);
  void retire(std::shared_ptr<OptimizedCode> code);
  void free_retired();

  const Safepoint* find(const void* return_address) const {
    auto found = safepoints_.find(return_address);
    return found != safepoints_.end() ? found->second : nullptr;
  }

  void defer_rebuilding() { is_deferring_ = true; }
  void rebuild_frames();

 private:
  Runtime& runtime_;
  std::unordered_map<const void*, const Safepoint*> safepoints_;
  std::vector<std::shared_ptr<OptimizedCode>> retired_;
  bool may_be_on_a_stack_ = false;
  bool is_deferring_ = false;
};

}  // namespace weft::jit
