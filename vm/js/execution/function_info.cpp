#include "vm/js/execution/function_info.h"

#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/scripts.h"
#include "vm/stack/script_frame.h"

namespace weft::js {

std::string_view subject_text(const Code& code, const Instruction* instruction) {
  constexpr size_t kMaxLength = 100;
  const FunctionInfo& info = info_of(code);
  uint32_t index = code.index_of(instruction);
  auto subject = std::ranges::lower_bound(info.subjects, index, {}, &FunctionInfo::Subject::instruction);
  if (subject == info.subjects.end() || subject->instruction != index) return {};
  std::string_view text = std::string_view(info.unit->text).substr(subject->begin, subject->end - subject->begin);
  return text.size() > kMaxLength || text.find('\n') != text.npos ? "(intermediate value)" : text;
}

Thrown throw_bad_callee(Thread& thread, const Code& code, const Instruction* instruction, Value callee,
                        std::string_view expected) {
  std::string_view text = subject_text(code, instruction);
  if (text.empty()) return throw_is_not(thread, callee, expected);
  return throw_type_error(thread, std::string(text) + " is not " + std::string(expected));
}

std::optional<ScriptFunctionInfo> describe_script_function(Function& function) {
  if (!function.body.executable->is_script()) return std::nullopt;
  const Code& code = code_of(function.body);
  if (code.description.language != &kLanguage) return std::nullopt;
  const FunctionInfo& info = info_of(code);
  const compiler::FunctionHeader& header = info.header;
  return ScriptFunctionInfo{.name = std::string_view(code.description.name).substr(info.name_begin),
                            .text = info.unit->text_of(header),
                            .length = header.length,
                            .is_strict = header.is_strict,
                            .is_class = header.is_class_constructor()};
}

bool is_whole_text(const Code& code) {
  return info_of(code).header.begin == 0 && info_of(code).header.end >= code.description.source->text.size();
}

void locate(StackEntry& entry, const Code& code, uint32_t instruction) {
  const FunctionInfo& info = info_of(code);
  entry.name_begin = info.name_begin;
  entry.function_offset = info.header.begin;
  entry.is_constructor = info.header.is_class_constructor();
  if (instruction >= info.positions.size()) return;
  entry.offset = info.positions[instruction];
  entry.column = info.unit->position_of(entry.offset).column;
}

StackEntry start_of_function(const StackEntry& entry) {
  auto [line, column] = static_cast<const compiler::SourceUnit&>(*entry.source).position_of(entry.function_offset);
  return {.source = entry.source, .line = line, .column = column};
}

// Only the moves that set up a spread or forwarded list of arguments lie between a `new` and its call.
bool is_construction(const Code& code, uint32_t instruction) {
  auto is_setup = [](Opcode opcode) { return opcode == Opcode::Move || opcode == Opcode::LoadVarargs; };
  while (instruction > 1 && is_setup(code.at(instruction - 1).opcode)) instruction--;
  return instruction > 0 && code.at(instruction - 1).opcode == Opcode::JsPrepareNew;
}

int column_of(const Code& code, uint32_t instruction) {
  const auto* info = dynamic_cast<const FunctionInfo*>(code.description.language_data.get());
  if (info == nullptr || instruction >= info->positions.size()) return 0;
  return info->unit->position_of(info->positions[instruction]).column;
}

}  // namespace weft::js
