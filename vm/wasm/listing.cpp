// A function in the text format, for a debugger to show.
#include <fmt/core.h>

#include <algorithm>

#include "vm/support/one_of.h"
#include "vm/wasm/arithmetic.h"
#include "vm/wasm/names.h"
#include "vm/wasm/source_lines.h"

namespace weft::wasm {
namespace {

std::string text_of_immediates(const Module& module, const Decoded& decoded, std::span<const std::string> locals) {
  Action action = decoded.row->action;
  if (is_one_of(action, Action::GetLocal, Action::SetLocal, Action::TeeLocal)) return " $" + locals[decoded.index];
  if (is_one_of(action, Action::Call, Action::TailCall, Action::FunctionReference))
    return " $" + name_of_function(module, decoded.index);
  std::string text;
  switch (decoded.row->immediates) {
    case Immediates::Index:
    case Immediates::IndexAndZero: return fmt::format(" {}", decoded.index);
    case Immediates::TwoIndices: return fmt::format(" {} {}", decoded.index, decoded.second_index);
    case Immediates::Labels:
      for (uint32_t label : decoded.labels) text += fmt::format(" {}", label);
      return text;
    case Immediates::Catches:
      for (const auto& [tag, gives_reference, label] : decoded.catches)
        text += fmt::format(" (catch{}{} {}{})", tag ? "" : "_all", gives_reference ? "_ref" : "",
                            tag ? fmt::format("{} ", *tag) : "", label);
      return text;
    case Immediates::Type: return fmt::format(" {}", name_of(decoded.type));
    case Immediates::Address: return decoded.index != 0 ? fmt::format(" offset={}", decoded.index) : "";
    case Immediates::AddressAndLane: return fmt::format(" offset={} {}", decoded.index, decoded.lane);
    case Immediates::Lane: return fmt::format(" {}", decoded.lane);
    case Immediates::I32:
    case Immediates::I64: return fmt::format(" {}", from_bits<int64_t>(decoded.bits));
    case Immediates::F32: return fmt::format(" {}", from_bits<float>(decoded.bits));
    case Immediates::F64: return fmt::format(" {}", from_bits<double>(decoded.bits));
    case Immediates::Vector: return fmt::format(" i64x2 {:#x} {:#x}", decoded.bits, decoded.high_bits);
    default: return text;
  }
}

}  // namespace

std::string list_function(const Module& module, const FunctionDeclaration& function, std::string_view name,
                          std::vector<LineTable::Row>& rows) {
  constexpr size_t kDeepestIndentation = 30;
  Reader reader = module.reader_of(function);
  std::vector<ValueType> types;
  read_locals(reader, *function.signature, types);
  std::vector<std::string> locals = names_of_locals(module, function, types.size());
  std::string text = fmt::format("func ${} {}\n", name, function.signature->text());
  Decoded decoded;
  for (size_t depth = 1; !reader.is_at_end();) {
    reader.instruction(decoded);
    Action action = decoded.row->action;
    if (ends_part(action)) depth--;
    text.append(2 * std::min(depth, kDeepestIndentation), ' ').append(decoded.row->name);
    text.append(text_of_immediates(module, decoded, locals)).push_back('\n');
    if (opens_block(action) || begins_next_part(action)) depth++;
    rows.push_back({decoded.offset, 0, static_cast<int>(rows.size()) + 2});
  }
  return text;
}

}  // namespace weft::wasm
