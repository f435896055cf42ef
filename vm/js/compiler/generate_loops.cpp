#include "vm/js/compiler/generator.h"
#include "vm/js/execution/iteration.h"

namespace weft::js::compiler {

// #sec-createperiterationenvironment. Only a closure can tell one turn's variable from the next one's.
void Generator::renew_loop_variables(Scope* scope) {
  for (Variable& variable : scope ? scope->variables : List<Variable>{}) {
    if (!variable.is_captured || variable.kind != VariableKind::Let) continue;
    emit(Opcode::GetBox, variable.index, variable.index);
    emit(Opcode::NewBox, variable.index);
  }
  if (scope && scope->keeper) make_keeper(*scope);
}

void Generator::return_to_loop_header() {
  builder_.return_to_loop_header(compilation_.unit->line_of(position_), position_);
}

void Generator::for_statement(For& node) {
  EnteredScope scope = enter_scope(node.scope);
  dispose_after(node.scope, [&] { for_loop(node); });
  leave_scope(scope);
}

void Generator::for_loop(For& node) {
  if (node.start) node.start->is(Kind::Declaration) ? declaration(node.start->as<Declaration>()) : discard(*node.start);
  renew_loop_variables(node.scope);
  Control& control = controls_.emplace_back(Control{.kind = Control::kLoop});
  uint32_t head = builder_.loop_head();
  if (node.test) branch(*node.test, false, control.end);
  statement(*node.body);
  bind(control.next);
  position_ = node.position;
  if (node.update) return_to_loop_header();
  renew_loop_variables(node.scope);
  if (node.update) discard(*node.update);
  loop_to(head);
  bind(control.end);
  controls_.pop_back();
}

void Generator::do_while(For& node) {
  Control& control = controls_.emplace_back(Control{.kind = Control::kLoop});
  uint32_t head = builder_.loop_head();
  statement(*node.body);
  bind(control.next);
  position_ = node.test->position;
  begin_counted_statement();
  branch(*node.test, false, control.end);
  loop_to(head);
  bind(control.end);
  controls_.pop_back();
}

// The loop's own variables are in their dead zone meanwhile.
void Generator::evaluate_subject(ForEach& node, Reg to) {
  EnteredScope scope = enter_scope(node.scope);
  move(to, operand(*node.subject));
  leave_scope(scope);
  position_ = node.subject->position;
}

void Generator::for_each_body(ForEach& node, Reg value) {
  EnteredScope scope = enter_scope(node.scope);
  dispose_after(node.scope, [&] {
    size_t first_pending = pending_locals_.size();
    if (node.declaration) add_resource(node.declaration->disposal, value);
    assign(*node.target, value, node.declaration && !node.declaration->is_var ? Binding::Initialize : Binding::Assign);
    describe_locals(first_pending);
    statement(*node.body);
  });
  leave_scope(scope);
  position_ = node.position;
}

// The keys are listed at the start, and each is checked again when its turn comes.
void Generator::for_in(ForEach& node) {
  if (node.declaration && node.declaration->is_var) declaration(*node.declaration);
  Reg object = allocate();
  evaluate_subject(node, object);
  Control& control = controls_.emplace_back(Control{.kind = Control::kLoop});
  jump_on_type(true, object, kNullishTypes, control.end);
  operate(Operation::ToObject, object, {object});
  Reg keys = allocate();
  operate(Operation::Enumerate, keys, {object});
  load_value(allocate(), Value::nil());
  load_value(allocate(), Value::integer(0));

  Reg key = allocate();
  Reg is_present = allocate();
  uint32_t head = here();
  jump(Opcode::JsNextElement, control.end, key, keys);
  move(is_present, key);
  operate(Operation::HasProperty, is_present, {is_present, object});
  jump(Opcode::JsUnlessTrue, control.next, is_present);
  for_each_body(node, key);
  bind(control.next);
  return_to_loop_header();
  loop_to(head);
  bind(control.end);
  controls_.pop_back();
}

void Generator::for_of(ForEach& node) {
  Reg saved = allocate();
  Reg iteration = allocate(kIterationSlots);
  evaluate_subject(node, iteration);
  if (node.is_async) {
    operate(Operation::GetAsyncIterator, iteration, {iteration});
    get_field(iteration + 1, iteration, names(thread_).next);
  } else {
    note_subject(node.subject);
    emit(Opcode::JsOpenIterator, iteration);
  }

  Label end, has_value;
  Reg value = allocate();
  uint32_t head = here();
  if (!node.is_async) {
    jump(Opcode::JsNextElement, end, value, iteration);
    jump(Opcode::JumpUnlessNil, has_value, value);
  }
  call_next(value, iteration, node.is_async, end);
  bind(has_value);

  Control& control = controls_.emplace_back(Control{.kind = Control::kLoop, .value = saved});
  uint32_t begin = here();
  for_each_body(node, value);
  Range guarded{begin, here()};
  bind(control.next);
  return_to_loop_header();
  loop_to(head);
  finish_iteration(iteration, node.is_async, {&guarded, 1}, end);
}

void Generator::check_result(Reg result) {
  Label is_object;
  jump_on_type(true, result, kObjectTypes, is_object);
  operate(Operation::ThrowBadResult, {}, {result});
  bind(is_object);
}

void Generator::call_next(Reg value, Reg iteration, bool is_async, Label& done) {
  Temporaries temporaries(*this);
  call_method(value, iteration + 1, iteration);
  if (is_async) await(value);
  check_result(value);
  Reg is_done = allocate();
  get_field(is_done, value, names(thread_).done);
  jump(Opcode::JsIfTrue, done, is_done);
  get_field(value, value, names(thread_).value);
}

void Generator::close_iterator(Reg iteration, bool is_async) {
  is_async ? call_return_method(iteration, true) : void(emit(Opcode::JsCloseIterator, iteration));
}

void Generator::call_return_method(Reg iterator, bool is_async) {
  Temporaries temporaries(*this);
  Label done;
  Reg result = allocate();
  operate(Operation::GetMethod, result, {iterator, Value(names(thread_).return_.name())});
  jump_on_type(true, result, kUndefinedType, done);
  call_method(result, result, iterator);
  if (is_async) await(result);
  check_result(result);
  bind(done);
}

// Ends the innermost Control with the code that closes its iterator, for each way out and for an error.
void Generator::finish_iteration(Reg iteration, bool is_async, std::span<const Range> guarded, Label& end) {
  Control control = pop_control();
  for (Exit& exit : control.exits) {
    bind(exit.pad);
    close_iterator(iteration, is_async);
    bool ends_here = exit.how == Leaving::Break && exit.target == controls_.size();
    ends_here ? jump(Opcode::Jump, end) : leave(exit.how, exit.target, *control.value);
  }
  if (std::ranges::any_of(guarded, [](Range range) { return range.begin < range.end; })) {
    catch_here(guarded, *control.value);
    uint32_t begin = here();
    close_iterator(iteration, is_async);
    catch_here({begin, here()}, allocate());
    emit(Opcode::JsThrow, *control.value);
  }
  bind(end);
}

}  // namespace weft::js::compiler
