#include "vm/lua/names.h"

#include <algorithm>

#include "vm/bytecode/code.h"
#include "vm/bytecode/liveness.h"
#include "vm/lua/state.h"

namespace weft::lua {
namespace {

constexpr int32_t kMaxIndexCalledInteger = 255;

Name name_of_local(const Code& code, uint32_t index, uint32_t reg) {
  if (code.description.hides_debug_info) return {};
  for (const LocalVariable& local : code.description.locals) {
    if (local.reg == reg && local.begin <= index && index < local.end) return {"local", local.name};
  }
  return {};
}

Name name_of_capture(const Code& code, uint32_t capture) {
  if (code.description.hides_debug_info) return {"upvalue", "?"};
  return {"upvalue", code.description.captures[capture].name};
}

// The instruction that gave the register the value it has at `index`, unless a branch may have skipped it.
std::optional<uint32_t> find_definition(const Code& code, uint32_t index, uint32_t reg) {
  uint32_t definition = index;
  do {
    if (definition-- == 0) return std::nullopt;
  } while (std::ranges::count(register_effects(code, code.at(definition)).defs, reg) == 0);

  for (uint32_t earlier = 0; earlier < definition; earlier++) {
    Instruction instruction = code.at(earlier);
    uint32_t target = earlier + instruction.x;
    if (jumps(instruction.opcode) && definition < target && target <= index) return std::nullopt;
  }
  return definition;
}

// A variable or a constant. It never follows a field, so a long chain of them costs no recursion.
Name name_of_simple(const Code& code, uint32_t index, uint32_t reg) {
  if (Name local = name_of_local(code, index, reg)) return local;
  std::optional<uint32_t> definition = find_definition(code, index, reg);
  if (!definition) return {};
  Instruction instruction = code.at(*definition);
  switch (instruction.opcode) {
    case Opcode::Move:
    case Opcode::GetBox: return name_of_local(code, *definition, instruction.b);
    case Opcode::GetCapture: return name_of_capture(code, instruction.b);
    case Opcode::LoadConstant:
      if (Value value = code.constants()[instruction.x]; value.is_string())
        return {"constant", value.as_string()->view()};
      return {};
    default: return {};
  }
}

Name name_of_field(Name table, std::string_view key) {
  return {table.text == "_ENV" && table.kind != "constant" ? "global" : "field", key};
}

Name name_of_element(const Code& code, uint32_t index, Instruction access) {
  Name key = name_of_simple(code, index, access.c);
  if (key.kind == "constant") {
    bool is_method = access.c == access.a && access.b == access.a + kHeaderSlots;
    return is_method ? Name{"method", key.text} : name_of_field(name_of_simple(code, index, access.b), key.text);
  }
  Instruction previous = code.at(key ? 0 : find_definition(code, index, access.c).value_or(0));
  if (previous.opcode == Opcode::LoadInteger && previous.x >= 0 && previous.x <= kMaxIndexCalledInteger) {
    return {"field", "integer index"};
  }
  return name_of_field(name_of_simple(code, index, access.b), "?");
}

Name name_of_register(const Code& code, uint32_t index, uint32_t reg) {
  if (Name simple = name_of_simple(code, index, reg)) return simple;
  std::optional<uint32_t> definition = find_definition(code, index, reg);
  if (!definition) return {};
  Instruction instruction = code.at(*definition);
  auto key = [&] { return code.constants()[instruction.x].as_string()->view(); };
  switch (instruction.opcode) {
    case Opcode::GetField: return name_of_field(name_of_simple(code, *definition, instruction.b), key());
    case Opcode::GetCapturedField: return name_of_field(name_of_capture(code, instruction.b), key());
    case Opcode::GetMethod: return {"method", key()};
    case Opcode::GetIndex: return name_of_element(code, *definition, instruction);
    default: return {};
  }
}

// Concatenation works from the right, and blames the left one of a pair.
std::optional<uint32_t> find_in_concat(Frame& frame, Instruction concat, Value operand) {
  uint32_t last = concat.a + concat.b - 1;
  for (uint32_t reg = last; reg-- > concat.a;) {
    if (frame.read(reg).is_identical(operand)) return reg;
    if (reg + 1 == last && frame.read(last).is_identical(operand)) return last;
  }
  return std::nullopt;
}

std::optional<uint32_t> find_operand(Frame& frame, Instruction instruction, Value operand) {
  if (instruction.opcode == Opcode::LuaConcat) return find_in_concat(frame, instruction, operand);
  const OpcodeInfo& opcode = info(instruction.opcode);
  if (opcode.b == Operand::Use && frame.read(instruction.b).is_identical(operand)) return instruction.b;
  bool is_arithmetic = opcode.with_constant && opcode.c == Operand::Use;
  if (is_arithmetic && frame.read(instruction.c).is_identical(operand)) return instruction.c;
  return std::nullopt;
}

std::optional<Metamethod> metamethod_of(Opcode opcode) {
  using enum Opcode;
  switch (opcode) {
#define WEFT_OPERATOR(name) \
  case Lua##name:           \
  case Lua##name##Constant: return Metamethod::name;
    WEFT_LUA_BINARY_OPERATORS(WEFT_OPERATOR)
#undef WEFT_OPERATOR
    case GetField:
    case GetMethod:
    case GetCapturedField:
    case GetIndex: return Metamethod::Index;
    case SetField:
    case SetCapturedField:
    case SetIndex: return Metamethod::NewIndex;
    case LuaIfEqual:
    case LuaUnlessEqual: return Metamethod::Equal;
    case LuaIfLess:
    case LuaUnlessLess:
    case LuaIfLessConstant:
    case LuaUnlessLessConstant:
    case LuaIfGreaterConstant:
    case LuaUnlessGreaterConstant: return Metamethod::Less;
    case LuaIfLessEqual:
    case LuaUnlessLessEqual:
    case LuaIfLessEqualConstant:
    case LuaUnlessLessEqualConstant:
    case LuaIfGreaterEqualConstant:
    case LuaUnlessGreaterEqualConstant: return Metamethod::LessEqual;
    case LuaNegate: return Metamethod::Negate;
    case LuaComplement: return Metamethod::Complement;
    case LuaLength: return Metamethod::Length;
    case LuaConcat: return Metamethod::Concat;
    case LuaClose: return Metamethod::Close;
    default: return std::nullopt;
  }
}

constexpr std::string_view kMetamethodNames[] = {
#define WEFT_METAMETHOD(name, text) text,
    WEFT_LUA_METAMETHODS(WEFT_METAMETHOD)
#undef WEFT_METAMETHOD
};

const String* find_key(const Object& table, Function& function) {
  Value key;
  Value value;
  for (Object::Cursor cursor = 0; table.next(cursor, key, value);) {
    if (key.is_string() && value.is_identical(&function)) return key.as_string();
  }
  return nullptr;
}

}  // namespace

bool is_lua(const Code& code) { return code.description.language == &kLanguage; }

const Code* lua_code_of(const Function& function) {
  if (!function.executable->is_script()) return nullptr;
  const auto* code = static_cast<const Code*>(function.executable);
  return is_lua(*code) ? code : nullptr;
}

Name name_of_operand(Frame& frame, Value operand) {
  std::optional<uint32_t> index = frame.instruction();
  if (!index || !is_lua(*frame.code())) return {};
  const Code& code = *frame.code();
  Instruction instruction = code.at(*index);
  if (info(instruction.opcode).b == Operand::Capture) {
    bool is_it = frame.function().captures()[instruction.b]->get().is_identical(operand);
    return is_it ? name_of_capture(code, instruction.b) : Name{};
  }
  std::optional<uint32_t> reg = find_operand(frame, instruction, operand);
  return reg ? name_of_register(code, *index, *reg) : Name{};
}

Name name_of_callee(Frame& caller) {
  std::optional<uint32_t> index = caller.instruction();
  if (!index || !is_lua(*caller.code())) return {};
  Instruction instruction = caller.code()->at(*index);
  if (instruction.opcode == Opcode::LuaIterate) return {"for iterator", "for iterator"};
  if (info(instruction.opcode).feedback == FeedbackKind::Call) {
    return name_of_register(*caller.code(), *index, instruction.a);
  }
  std::optional<Metamethod> metamethod = metamethod_of(instruction.opcode);
  return metamethod ? Name{"metamethod", kMetamethodNames[static_cast<size_t>(*metamethod)]} : Name{};
}

Name name_of_frame(const StackWalker& walker) {
  StackWalker outward = walker;
  if (outward.frame().was_tail_called()) return {};
  if (outward.frame().reason() == CallReason::Probe) return {"hook", "?"};
  if (outward.frame().reason() == CallReason::Finalizer) return {"metamethod", "__gc"};
  return outward.skip(1) ? name_of_callee(outward.frame()) : Name{};
}

std::string find_in_modules(Thread& thread, Function& function) {
  Value name;
  Value module;
  for (Object::Cursor cursor = 0; Realm::of(thread).loaded->next(cursor, name, module);) {
    if (!name.is_string()) continue;
    std::string_view prefix = name.as_string()->view();
    if (module.is_identical(&function)) return std::string(prefix);
    if (const String* key = module.is_object() ? find_key(*module.as_object(), function) : nullptr) {
      return (prefix == "_G" ? "" : std::string(prefix) + ".").append(key->view());
    }
  }
  return {};
}

int visible_line(const Frame& frame) {
  const Code* code = frame.code();
  return code && !code->description.hides_debug_info ? frame.line().value_or(-1) : -1;
}

std::string_view visible_source(const Code* code) {
  if (!code) return "[C]";
  if (code->description.hides_debug_info) return "?";
  return code->description.source->display_name;
}

}  // namespace weft::lua
