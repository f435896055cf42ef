#include "debugger/engine/surroundings.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "vm/bytecode/ancestor.h"
#include "vm/stack/runtime.h"

namespace weft::debugger {
namespace {

const Code& code_in(const Function& function) { return static_cast<const Code&>(*function.executable); }

// Where a captured variable was declared.
struct Origin {
  const Ancestor* function;  // Null if the whole text captures it.
  uint16_t index;
  uint32_t definition;  // It was in scope at this instruction.
};

Origin origin_of(const Code& code, uint16_t index) {
  const Capture* capture = &code.description.captures[index];
  const Lineage* lineage = &code.lineage;
  for (; lineage->parent && !capture->from_register; lineage = &lineage->parent->lineage())
    capture = &lineage->parent->captures()[capture->index];
  return {lineage->parent.get(), capture->index, lineage->definition};
}

bool is_declared_by(const Origin& origin, const Declaration& declaration) {
  if (origin.function != declaration.function) return false;
  return origin.function == nullptr || (origin.index == declaration.index && declaration.begin <= origin.definition &&
                                        origin.definition < declaration.end);
}

bool is_within(const Ancestor* inner, const Ancestor& outer) {
  while (inner != nullptr && inner != &outer) inner = inner->lineage().parent.get();
  return inner != nullptr;
}

Function* script_function_in(gc::Cell& cell) {
  Function* function = is_kind(cell, CellKind::Function) ? static_cast<Function*>(&cell) : nullptr;
  if (is_kind(cell, CellKind::CallableInstance))
    function = Function::of(Value(Tag::Instance, reinterpret_cast<uint64_t>(&cell)));
  return function != nullptr && function->executable->is_script() ? function : nullptr;
}

}  // namespace

bool Declaration::is_unique() const {
  return !is_receiver && !is_per_turn && (function == nullptr || function->has_run_once());
}

std::vector<Declaration> declarations_around(const Code& code) {
  const Inspector& inspector = inspector_of(code);
  std::vector<Declaration> found;
  std::unordered_set<std::string_view> names{"this"};
  if (std::string_view receiver = inspector.inherited_receiver(code); !receiver.empty())
    found.push_back({.name = std::string(receiver), .is_receiver = true});
  auto is_new = [&](const std::string& name) { return is_spellable(name) && names.insert(name).second; };
  for (const Lineage* lineage = &code.lineage; lineage->parent; lineage = &lineage->parent->lineage()) {
    const Ancestor& parent = *lineage->parent;
    for (const LocalVariable& local : parent.locals() | std::views::reverse) {
      bool is_hoisted = inspector.traits.hoists_names && local.depth == 0;
      if ((!is_hoisted && (lineage->definition < local.begin || local.end <= lineage->definition)) ||
          !is_new(local.name))
        continue;
      found.push_back({local.name, &parent, local.reg, is_hoisted ? 0 : local.begin,
                       is_hoisted ? UINT32_MAX : local.end, local.is_constant, lineage->is_in_loop && local.depth > 0});
    }
    for (size_t index = 0; !parent.lineage().parent && index < parent.captures().size(); index++) {
      if (const std::string& name = parent.captures()[index].name; is_new(name))
        found.push_back({.name = name, .index = static_cast<uint16_t>(index)});
    }
  }
  return found;
}

Surroundings::Surroundings(Thread& running, FrameHandle frame, Effort effort)
    : running_(running), frame_(frame), effort_(effort) {
  std::optional<Frame> found = frame.find();
  add_own(found ? found->function() : *frame.awaiter.value().function);
  code_ = &code_in(*own_[0]);
}

void Surroundings::add_own(Function& function) {
  own_.push_back(&function);
  for (uint16_t index = 0; const Capture& capture : code_in(function).description.captures) {
    Holding holding{&function, index++};
    own_holdings_.emplace(capture.name, holding);
    Value keeper = capture.name == Capture::kKeeperName ? holding.box()->get() : Value::nil();
    if (keeper.is_function() || keeper.is_callable_instance()) add_own(*Function::of(keeper));
  }
}

void Surroundings::search_heap() {
  if (effort_ == Effort::Cheap || std::exchange(has_searched_, true)) return;
  running_.runtime->collect_now(gc::Collection::Full);
  for (gc::Cell* cell : running_.runtime->heap.cells()) {
    Function* function = script_function_in(*cell);
    if (function == nullptr || code_in(*function).description.source != code_->description.source) continue;
    others_.push_back(function);
    for (uint16_t index = 0; const Capture& capture : code_in(*function).description.captures)
      other_holdings_.emplace(capture.name, Holding{function, index++});
  }
  kin_.clear();
}

// A box proves kinship if one call of the ancestor made it, itself or through a function inside it.
const Surroundings::Kin& Surroundings::kin_in(const Ancestor& ancestor) {
  auto [entry, is_new] = kin_.try_emplace(&ancestor);
  Kin& kin = entry->second;
  if (!is_new) return kin;
  auto proofs_of = [&](Function& function) {
    std::vector<Box*> boxes;
    auto count = static_cast<uint16_t>(code_in(function).description.captures.size());
    for (uint16_t index = 0; index < count; index++)
      if (is_within(origin_of(code_in(function), index).function, ancestor))
        boxes.push_back(function.captures()[index]);
    return boxes;
  };
  std::unordered_multimap<Box*, Function*> holders;
  for (Function* function : others_)
    for (Box* box : proofs_of(*function)) holders.emplace(box, function);
  for (std::vector<Function*> pending = own_; !pending.empty();) {
    Function* function = pending.back();
    pending.pop_back();
    if (!kin.functions.insert(function).second) continue;
    for (Box* box : proofs_of(*function)) {
      if (!kin.boxes.insert(box).second) continue;
      for (auto [holder, end] = holders.equal_range(box); holder != end; ++holder) pending.push_back(holder->second);
    }
  }
  return kin;
}

Whereabouts Surroundings::in_box(const Declaration& declaration, Box* box) const {
  return {
      {declaration.name, Variable::kClosure, declaration.is_constant, VariableHome{VariableHome::kFixedBox, 0, box}},
      frame_};
}

std::optional<Whereabouts> Surroundings::find_in_frames(const Declaration& declaration) {
  const Code* code = declaration.function != nullptr ? declaration.function->code() : nullptr;
  for (Thread* thread = running_.runtime->threads_with_fiber; thread != nullptr && code != nullptr;
       thread = thread->next_with_fiber) {
    for (StackWalker walker(*thread); !walker.done(); walker.advance()) {
      Frame& frame = walker.frame();
      uint32_t instruction = frame.instruction().value_or(0);
      if (frame.code() != code || instruction < declaration.begin || instruction >= declaration.end) continue;
      std::vector<Variable> variables = variables_of(*running_.runtime, frame);
      auto is_proof = [&](const Variable& variable) {
        return kin_in(*declaration.function).boxes.contains(variable.box(frame));
      };
      if (!declaration.is_unique() && std::ranges::none_of(variables, is_proof)) continue;
      for (const Variable& variable : variables) {
        if (variable.name != declaration.name || variable.depth < 0 || !variable.home ||
            variable.home->index != declaration.index)
          continue;
        Box* box = variable.box(frame);
        return box != nullptr ? in_box(declaration, box) : Whereabouts{variable, {thread, frame.address()}};
      }
    }
  }
  return std::nullopt;
}

std::optional<Whereabouts> Surroundings::find_in_others(const Declaration& declaration, bool& is_doubtful) {
  for (auto [entry, end] = other_holdings_.equal_range(declaration.name); entry != end; ++entry) {
    const Holding& holding = entry->second;
    if (!is_declared_by(origin_of(code_in(*holding.function), holding.capture), declaration)) continue;
    if (declaration.is_unique() ||
        (!declaration.is_per_turn && kin_in(*declaration.function).functions.contains(holding.function)))
      return in_box(declaration, holding.box());
    is_doubtful = true;
  }
  return std::nullopt;
}

Whereabouts Surroundings::find(const Declaration& declaration) {
  auto gone = [&](std::string_view reason) {
    return Whereabouts{{.name = declaration.name},
                       {},
                       fmt::format("'{}' belongs to an enclosing function, and {}; a program that starts under the "
                                   "debugger keeps every variable",
                                   declaration.name, reason)};
  };
  if (declaration.is_receiver) return gone("this one does not use it");
  for (auto [entry, end] = own_holdings_.equal_range(declaration.name); entry != end; ++entry) {
    const Holding& holding = entry->second;
    if (is_declared_by(origin_of(code_in(*holding.function), holding.capture), declaration))
      return in_box(declaration, holding.box());
  }
  if (declaration.function == nullptr) {
    if (Box* box = inspector_of(*code_).box_of_text(running_, *code_->description.source, declaration.index))
      return in_box(declaration, box);
  }
  bool is_doubtful = false;
  for (bool has_searched : {false, true}) {
    if (has_searched) search_heap();
    std::optional<Whereabouts> found = declaration.is_per_turn ? std::nullopt : find_in_frames(declaration);
    if (!found) found = find_in_others(declaration, is_doubtful);
    if (found) return *found;
  }
  if (declaration.is_per_turn) return gone("this closure has not kept the one from its own turn of the loop");
  if (is_doubtful || (!declaration.is_unique() && is_running(*running_.runtime, declaration.function->code())))
    return gone("nothing tells which call of that function made this closure");
  return gone("is gone: its scope has ended, and no closure that is still alive uses it");
}

}  // namespace weft::debugger
