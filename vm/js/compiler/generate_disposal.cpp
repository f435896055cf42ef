// `using` and `await using`. A scope that has one is compiled as if it were a `try`, whose `finally` disposes.
#include "vm/js/compiler/generator.h"
#include "vm/js/execution/resource_stack.h"

namespace weft::js::compiler {

void Generator::guard_resources(Disposal disposal, const std::function<void()>& body) {
  Temporaries temporaries(*this);
  Reg resources = allocate();
  load_value(resources, Value::undefined());
  call_helper(resources, ResourceStack::kCreate, resources);
  Reg outer = std::exchange(resources_, resources);
  // An error may come before a variable has its value, so none that the body declares can be in scope after it.
  auto scoped_body = [&] {
    size_t first_open = open_locals_.size();
    body();
    end_locals(first_open);
  };
  guard(scoped_body, position_, [&](Reg error, const auto& jump_unless_thrown) {
    Label unwinds, done;
    Reg step = allocate();
    jump_unless_thrown(unwinds);
    call_helper(step, ResourceStack::kNoteError, resources, error);
    bind(unwinds);
    uint32_t head = disposal == Disposal::Async ? builder_.loop_head() : here();
    call_helper(step, ResourceStack::kUnwind, resources);
    if (disposal == Disposal::Sync) return;

    Label again;
    jump(Opcode::JsUnlessTrue, done, step);
    call_helper(step, ResourceStack::kTakeAwaited, resources);
    uint32_t begin = here();
    await(step);
    Range awaiting{begin, here()};
    jump(Opcode::Jump, again);
    catch_here(awaiting, step);
    call_helper(step, ResourceStack::kNoteError, resources, step);
    bind(again);
    loop_to(head);
    bind(done);
  });
  resources_ = outer;
}

void Generator::add_resource(Disposal disposal, Reg value) {
  if (disposal == Disposal::None) return;
  Temporaries temporaries(*this);
  call_helper(allocate(), disposal == Disposal::Async ? ResourceStack::kUseAsync : ResourceStack::kUse, resources_,
              value);
}

}  // namespace weft::js::compiler
