#include "jit/graph/base_case.h"

#include <algorithm>

#include "jit/graph/front_end.h"
#include "jit/graph/history.h"
#include "vm/bytecode/liveness.h"

namespace weft::jit {
namespace {

constexpr size_t kMaxRunLength = 12;

// Follows the code to its first choice, call or return, and notes the registers that it writes on the way.
std::optional<uint32_t> end_of_run(const Code& code, uint32_t index, std::vector<uint16_t>& written) {
  for (size_t length = 0; length < kMaxRunLength; length++) {
    Instruction instruction = code.at(index);
    bool always_jumps =
        instruction.opcode == Opcode::Jump || front_end_of(code).jumps_in_plain_calls(instruction.opcode);
    if (!always_jumps && (jumps(instruction.opcode) || !falls_through(instruction.opcode))) return index;
    if (info(instruction.opcode).feedback == FeedbackKind::Call) return index;
    std::ranges::copy(register_effects(code, instruction).defs, std::back_inserter(written));
    index += always_jumps ? instruction.x : 1;
  }
  return std::nullopt;
}

bool returns_at_once(const Code& code, uint32_t index) {
  std::vector<uint16_t> written;
  std::optional<uint32_t> end = end_of_run(code, index, written);
  return end && info(code.at(*end).opcode).leaves_frame && code.at(*end).opcode != Opcode::TailCall;
}

// Whether the test compiles to no more than guards and a branch.
bool is_plain_test(Code& code, uint32_t index) {
  Instruction test = code.at(index);
  const OpcodeInfo& form = info(test.opcode);
  if (form.x != Operand::Target || form.a != Operand::Use) return false;
  if (form.feedback == FeedbackKind::None) return true;
  const auto& profile = code.feedback<Profile>(test);
  const History* history = History::of(code);
  return profile.events == 0 && is_subset(profile.left | profile.right, type::kNumber) &&
         (history == nullptr || !history->failed_guesses.contains(index));
}

}  // namespace

std::optional<BaseCase> find_base_case(Code& code) {
  std::vector<uint16_t> written;
  std::optional<uint32_t> test = end_of_run(code, 1, written);
  if (!test || code.traps || code.description.is_variadic || !is_plain_test(code, *test)) return std::nullopt;
  auto is_argument = [&](uint16_t reg) {
    return reg < code.description.parameter_count && std::ranges::count(written, reg) == 0;
  };
  if (!std::ranges::all_of(register_effects(code, code.at(*test)).uses, is_argument)) return std::nullopt;
  if (returns_at_once(code, *test + 1)) return BaseCase{*test, false};
  if (returns_at_once(code, *test + code.at(*test).x)) return BaseCase{*test, true};
  return std::nullopt;
}

}  // namespace weft::jit
