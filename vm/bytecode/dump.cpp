#include "vm/bytecode/dump.h"

#include <fmt/core.h>

#include "vm/bytecode/code.h"
#include "vm/object/string.h"

namespace weft {
namespace {

constexpr size_t kMaxShownLength = 60;

std::string quote(std::string_view text) {
  std::string quoted = "\"";
  for (unsigned char byte : text.substr(0, kMaxShownLength)) {
    bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
    quoted += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\x{:02x}", byte);
  }
  return quoted + (text.size() > kMaxShownLength ? "\"..." : "\"");
}

std::string constant_text(Value value) {
  switch (value.tag()) {
    case Tag::Nil: return "nil";
    case Tag::False: return "false";
    case Tag::True: return "true";
    case Tag::Integer: return std::to_string(value.as_integer());
    case Tag::Float: {
      std::string text = fmt::format("{}", value.as_float());
      return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
    }
    case Tag::Undefined: return "undefined";
    case Tag::Null: return "null";
    case Tag::String: return quote(value.as_string()->bytes());
    default: return "?";
  }
}

std::string template_text(const Code& code, const ObjectTemplate& shape) {
  std::string text;
  for (uint32_t name : shape.names) text += (text.empty() ? "" : ", ") + constant_text(code.constants()[name]);
  if (shape.element_count != 0) text += fmt::format("{}[{}]", text.empty() ? "" : ", ", shape.element_count);
  return "{" + text + "}";
}

std::string operand_text(const Code& code, uint32_t index, Operand kind, int32_t operand) {
  switch (kind) {
    case Operand::None: return {};
    case Operand::Def:
    case Operand::Use:
    case Operand::UseDef:
    case Operand::Base: return fmt::format(" r{}", operand);
    case Operand::Count: return operand == kOpen ? " open" : fmt::format(" {}", operand);
    case Operand::Integer: return fmt::format(" {}", operand);
    case Operand::Capture: return " ^" + code.description.captures[operand].name;
    case Operand::Constant: return " " + constant_text(code.constants()[operand]);
    case Operand::Child: return fmt::format(" #{}", operand);
    case Operand::Template: return " " + template_text(code, code.description.templates[operand]);
    case Operand::Operation: return fmt::format(" {}", operation_names(code.at(index).opcode)[operand]);
    case Operand::Target: return fmt::format(" -> {}", index + operand);
  }
  return {};
}

void append_function(const Code& code, std::string& text) {
  const CodeDescription& description = code.description;
  text += fmt::format("function {} ({}:{}), {} registers\n", description.name.empty() ? "?" : description.name,
                      description.source ? description.source->display_name : "?", description.first_line,
                      description.frame_size);
  for (const Capture& capture : description.captures) {
    text += fmt::format("  capture {} from {}{}\n", capture.name, capture.from_register ? "r" : "^", capture.index);
  }
  for (const LocalVariable& local : description.locals) {
    text += fmt::format("  local {} in r{} over [{}, {})\n", local.name, local.reg, local.begin, local.end);
  }
  for (const Handler& handler : description.handlers) {
    text += fmt::format("  catch [{}, {}) in r{} -> {}\n", handler.begin, handler.end, handler.reg, handler.target);
  }
  for (uint32_t index = 0; index < code.instruction_count; index++) {
    text +=
        fmt::format("  {:4} {:>5} {}\n", index, fmt::format("[{}]", code.lines[index]), dump_instruction(code, index));
  }
}

}  // namespace

std::string dump_instruction(const Code& code, uint32_t index) {
  Instruction instruction = code.at(index);
  const OpcodeInfo& opcode = info(instruction.opcode);
  return opcode.name + operand_text(code, index, opcode.a, instruction.a) +
         operand_text(code, index, opcode.b, instruction.b) + (instruction.takes_open ? "+open" : "") +
         operand_text(code, index, opcode.c, instruction.c) + operand_text(code, index, opcode.x, instruction.x);
}

std::string dump_bytecode(const Code& code, Nested nested) {
  std::string text;
  append_function(code, text);
  if (nested == Nested::Omit) return text + '\n';
  for (const Code* child : code.description.children) text += '\n' + dump_bytecode(*child);
  return text;
}

}  // namespace weft
