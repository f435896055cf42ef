// #sec-moduleevaluation: runs modules after their dependencies, a cycle at a time, and lets them wait for each other.
#include "vm/js/compiler/compile.h"
#include "vm/js/modules/module.h"
#include "vm/js/runtime/errors.h"

namespace weft::js {
namespace {

using Status = Module::Status;

Result<Value> execute(Thread& thread, Module& module) {
  if (module.is_synthetic()) {
    TRY(run_synthetic(thread, module));
    return Value::undefined();
  }
  TRY(check_synthetic_imports(thread, module));
  return call(thread, compiler::make_function(thread, *module.body, module.boxes), Value::undefined());
}

void finish(Thread& thread, Module& module, Value error) {
  module.status = Status::Evaluated;
  module.async_order = 0;
  module.error = error;
  if (module.completion == nullptr) return;
  error.is_nil() ? module.completion->fulfill(thread, Value::undefined()) : module.completion->reject(thread, error);
}

// #sec-async-module-execution-rejected
void reject_with_ancestors(Thread& thread, Module& first, Value error) {
  for (std::vector<Module*> pending{&first}; !pending.empty();) {
    Module& module = *pending.back();
    pending.pop_back();
    if (module.status == Status::Evaluated) continue;
    finish(thread, module, error);
    pending.insert(pending.end(), module.async_parents.rbegin(), module.async_parents.rend());
  }
}

// #sec-gather-available-ancestors, in the order in which they are to run.
std::vector<Module*> available_ancestors(Module& module) {
  std::vector<Module*> ready;
  for (std::vector<Module*> ended{&module}; !ended.empty();) {
    Module& child = *ended.back();
    ended.pop_back();
    for (Module* parent : child.async_parents) {
      if (!parent->error.is_nil() || !parent->cycle_root->error.is_nil() || --parent->pending_dependencies > 0)
        continue;
      ready.push_back(parent);
      if (!parent->has_await) ended.push_back(parent);
    }
  }
  std::ranges::sort(ready, {}, &Module::async_order);
  return ready;
}

Result<Value> execute_async(Thread& thread, Module& module);

// The context is the module's `async_order`, and not its address, since it may have been released meanwhile.
Result<void> on_settled(Thread& thread, Value context, Value outcome, bool is_rejected) {
  std::list<Module>& records = Modules::of(thread).records;
  auto waiting = std::ranges::find(records, context.payload(), &Module::async_order);
  if (waiting == records.end()) return {};
  Module& module = *waiting;
  if (is_rejected) reject_with_ancestors(thread, module, outcome);
  if (module.status == Status::Evaluated) return {};
  finish(thread, module, Value::nil());
  for (Module* parent : available_ancestors(module)) {
    if (parent->status == Status::Evaluated) continue;
    Completion completion =
        attempt(thread, [&] { return (parent->has_await ? execute_async : execute)(thread, *parent); });
    if (completion.is_abrupt) {
      reject_with_ancestors(thread, *parent, completion.value);
    } else if (!parent->has_await) {
      finish(thread, *parent, Value::nil());
    }
  }
  return {};
}

Result<Value> execute_async(Thread& thread, Module& module) {
  Value promise = TRY(execute(thread, module));
  TRY(await_value(thread, promise, on_settled, Value::integer(static_cast<int64_t>(module.async_order))));
  return promise;
}

// #sec-innermoduleevaluation
class Evaluation {
 public:
  explicit Evaluation(Thread& thread) : thread_(thread) {}

  Result<void> visit(Module& module) {
    if (!module.error.is_nil()) return throw_value(thread_, module.error);
    if (module.status != Status::Linked) return {};
    TRY(check_stack(thread_));
    uint32_t index = module.ancestor_index = count_++;
    module.status = Status::Evaluating;
    stack.push_back(&module);
    for (Module* dependency : module.dependencies) TRY(depend_on(module, dependency));

    if (module.pending_dependencies > 0 || module.has_await) module.async_order = ++Modules::of(thread_).async_count;
    if (module.pending_dependencies == 0) TRY((module.has_await ? execute_async : execute)(thread_, module));
    if (module.ancestor_index == index) close_cycle(module);
    return {};
  }

  std::vector<Module*> stack;

 private:
  Result<void> depend_on(Module& module, Module* dependency) {
    TRY(visit(*dependency));
    if (dependency->status == Status::Evaluating) {
      module.ancestor_index = std::min(module.ancestor_index, dependency->ancestor_index);
    } else {
      dependency = dependency->cycle_root;
      if (!dependency->error.is_nil()) return throw_value(thread_, dependency->error);
    }
    if (dependency->async_order == 0) return {};
    module.pending_dependencies++;
    dependency->async_parents.push_back(&module);
    return {};
  }

  void close_cycle(Module& root) {
    for (Module* member = nullptr; member != &root; stack.pop_back()) {
      member = stack.back();
      member->status = member->async_order == 0 ? Status::Evaluated : Status::EvaluatingAsync;
      member->cycle_root = &root;
    }
  }

  Thread& thread_;
  uint32_t count_ = 0;
};

}  // namespace

Promise* evaluate(Thread& thread, Module& requested) {
  Module& module = *requested.cycle_root;
  if (module.completion) return module.completion;
  Promise* promise = module.completion = Promise::create(thread);
  promise->is_handled = true;  // Whoever runs a module reports its failure.
  Evaluation evaluation(thread);
  Completion completion = attempt(thread, [&]() -> Result<Value> {
    TRY(evaluation.visit(module));
    return Value::undefined();
  });
  if (completion.is_abrupt) {
    // A later import gets this error.
    if (thread.is_terminating())
      completion.value =
          Error::create(thread, Intrinsic::Error, "The module was stopped before it had finished running");
    for (Module* failed : evaluation.stack) {
      failed->status = Status::Evaluated;
      failed->error = completion.value;
    }
    promise->reject(thread, completion.value);
  } else if (module.async_order == 0) {
    promise->fulfill(thread, Value::undefined());
  }
  return promise;
}

}  // namespace weft::js
