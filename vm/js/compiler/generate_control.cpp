// Leaving statements early, and catching errors.
#include "vm/js/compiler/generator.h"

namespace weft::js::compiler {

Generator::Control Generator::pop_control() {
  Control control = std::move(controls_.back());
  controls_.pop_back();
  return control;
}

// Jumps to the target, or returns; or else goes to the pad of the first statement on the way that must clean up.
void Generator::leave(Leaving how, size_t target, Reg value) {
  for (size_t index = controls_.size(); index-- > target + (how == Leaving::Continue);) {
    Control& control = controls_[index];
    if (!control.value) continue;
    if (how == Leaving::Return) move(*control.value, value);
    auto exit =
        std::ranges::find_if(control.exits, [&](Exit& known) { return known.how == how && known.target == target; });
    return jump(Opcode::Jump, (exit != control.exits.end() ? *exit : control.exits.emplace_back(how, target)).pad);
  }
  if (how == Leaving::Return) return emit_return(value);
  jump(Opcode::Jump, how == Leaving::Break ? controls_[target].end : controls_[target].next);
}

void Generator::jump_statement(Labelled& node) {
  bool is_break = node.is(Kind::Break);
  auto is_target = [&](const Control& control) {
    if (node.label) return control.label == node.label;
    return control.kind == Control::kLoop || (is_break && control.kind == Control::kSwitch);
  };
  size_t target = controls_.size() - 1;
  while (!is_target(controls_[target])) target--;
  while (!is_break && controls_[target].kind != Control::kLoop) target++;
  leave(is_break ? Leaving::Break : Leaving::Continue, target);
}

void Generator::return_statement(Unary& node) {
  bool awaits = node.operand && function_.header.is_async && function_.header.is_generator;
  Reg value = node.operand ? (awaits ? push(*node.operand) : operand(*node.operand)) : allocate();
  position_ = node.position;
  if (!node.operand) load_value(value, Value::undefined());
  if (awaits) await(value);
  leave(Leaving::Return, 0, value);
}

// Makes the next instruction the handler for these ranges.
void Generator::catch_here(std::span<const Range> ranges, Reg error, Handler::Purpose purpose) {
  for (Range range : ranges) {
    if (range.begin < range.end)
      builder_.description.handlers.push_back({range.begin, range.end, here(), error, purpose});
  }
}

void Generator::try_catch(Try& node) {
  uint32_t begin = here();
  block(*node.body);
  if (node.handler == nullptr) return;
  Range guarded{begin, here()};
  Label done;
  jump(Opcode::Jump, done);

  Temporaries temporaries(*this);
  Reg error = allocate();
  catch_here(guarded, error, Handler::kCatches);
  position_ = node.handler->position;
  reset_completion();
  EnteredScope scope = enter_scope(node.catch_scope);
  size_t first_pending = pending_locals_.size();
  if (node.parameter) assign(*node.parameter, error, Binding::Initialize);
  describe_locals(first_pending);
  block(*node.handler);
  leave_scope(scope);
  bind(done);
}

// The finalizer is emitted once. Each way into it sets a number, which says how to go on after it.
void Generator::guard(const std::function<void()>& body, uint32_t finalizer_position, const Finalizer& finalize) {
  constexpr int64_t kNormal = 0, kThrow = 1, kFirstExit = 2;
  Reg way = allocate();
  Reg value = allocate();
  controls_.push_back({.value = value});
  uint32_t begin = here();
  body();
  Range guarded{begin, here()};
  Control control = pop_control();

  Label finalizer, done;
  auto enter = [&](int64_t number, bool has_value) {
    load_value(way, Value::integer(number));
    if (!has_value) load_value(value, Value::undefined());
    jump(Opcode::Jump, finalizer);
  };
  position_ = finalizer_position;
  enter(kNormal, false);
  for (int64_t number = kFirstExit; Exit & exit : control.exits) {
    bind(exit.pad);
    enter(number++, exit.how == Leaving::Return);
  }
  catch_here(guarded, value);
  load_value(way, Value::integer(kThrow));

  bind(finalizer);
  finalize(value, [&](Label& label) { jump_on_equal(false, way, Value::integer(kThrow), label); });

  jump_on_equal(true, way, Value::integer(kNormal), done);
  for (int64_t number = kFirstExit; Exit & exit : control.exits) {
    Label other;
    jump_on_equal(false, way, Value::integer(number++), other);
    leave(exit.how, exit.target, value);
    bind(other);
  }
  emit(Opcode::JsThrow, value);
  bind(done);
}

void Generator::try_finally(Try& node) {
  guard([&] { try_catch(node); }, node.finalizer->position,
        [&](Reg, const auto&) {
          Reg completion = allocate();
          if (completion_) move(completion, *completion_);
          reset_completion();
          block(*node.finalizer);
          if (completion_) move(*completion_, completion);
        });
}

}  // namespace weft::js::compiler
