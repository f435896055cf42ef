#include "tests/unit/jit/graph_parser.h"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "jit/graph/helpers.h"

namespace weft::jit {
namespace {

using Words = std::vector<std::string>;

Words split(const std::string& text, char separator) {
  Words words;
  std::istringstream stream(text);
  for (std::string word; std::getline(stream, word, separator);) {
    if (!word.empty()) words.push_back(word);
  }
  return words;
}

[[noreturn]] void refuse(const std::string& word) { throw std::invalid_argument("cannot read '" + word + "'"); }

template <class Item>
const Item* find_named(std::initializer_list<const Item*> items, const std::string& name) {
  auto found = std::ranges::find_if(items, [&](const Item* item) { return item->name == name; });
  if (found == items.end()) refuse(name);
  return *found;
}

template <class Row, size_t kCount>
size_t find_row(const Row (&rows)[kCount], const std::string& name) {
  const Row* found = std::ranges::find_if(rows, [&](const Row& row) { return row.name == name; });
  if (found == rows + kCount) refuse(name);
  return found - rows;
}

Type parse_type(const std::string& text) {
  Type type = type::kNone;
  for (const std::string& name : split(text, '|')) {
    const auto* found = std::ranges::find(type::kNames, name, &type::Name::text);
    if (found == std::end(type::kNames)) refuse(name);
    type |= found->members;
  }
  return type;
}

// What stands between a node's angle brackets, such as "elements,offset=16".
class PayloadText {
 public:
  explicit PayloadText(const std::string& text) : items(split(text, ',')) {}

  template <class Number>
  Number number(const std::string& key, int base = 10) const {
    for (const std::string& item : items) {
      if (item.starts_with(key + '='))
        return static_cast<Number>(std::stoll(item.substr(key.size() + 1), nullptr, base));
    }
    return {};
  }
  template <class Target>
  Target* address(const std::string& key) const {
    return std::bit_cast<Target*>(number<uint64_t>(key, 16));
  }

  Words items;
};

const Field* find_field(const std::string& name) {
  using namespace field;
  return find_named({&kCellKind, &kShape, &kElements, &kAnnex, &kCapacity, &kBorderHint, &kBoxState, &kExecutable,
                     &kCapture, &kStringLength, &kFunction, &kOpenCount},
                    name);
}

const Helper* find_helper(const std::string& name) {
  constexpr double (*kIdentity)(double) = [](double number) { return number; };
  return find_named({&helper::get(), &helper::get_name(), &helper::set_integer(), &helper::grow_overflow(),
                     &helper::trace_exit(), &helper::real_function<kIdentity>()},
                    name);
}

class Parser {
 public:
  // The nodes that have numbers are made first, so that a phi can name one that comes later.
  std::unique_ptr<Graph> run(const std::string& text) {
    for (size_t at = 1; at + 1 < text.size(); at++) {
      if (text[at] != 'v' || !std::isdigit(text[at + 1]) || std::isalpha(text[at - 1])) continue;
      while (numbered_.size() <= std::stoul(text.substr(at + 1, 9))) numbered_.push_back(graph_->add(Node{}));
    }
    for (const std::string& line : split(text, '\n')) {
      if (line.starts_with("graph ")) {
        graph_->name = line.substr(line.find(' ') + 1);
      } else if (line.starts_with('b')) {
        parse_heading(split(line, ' '));
      } else {
        parse_node(split(line, ' '));
      }
    }
    return std::move(graph_);
  }

 private:
  Block* block_named(const std::string& word) {
    auto index = static_cast<uint32_t>(std::stoul(word.substr(word.find('b') + 1)));
    while (graph_->blocks.size() <= index) graph_->blocks.push_back(graph_->add_block());
    graph_->blocks[index]->index = index;
    return graph_->blocks[index];
  }

  void parse_heading(const Words& words) {
    block_ = block_named(words[0]);
    for (const std::string& word : words) {
      if (word.starts_with("<-")) block_->predecessors.push_back(block_named(word));
    }
  }

  Node* parse_use(const std::string& word) {
    if (word == "home") return nullptr;
    if (word[0] == 'v') return numbered_.at(std::stoul(word.substr(1)));
    if (std::isalpha(word[0])) {
      Words parts = split(word, ':');
      return graph_->constant(parse_type(parts[0]), parts.size() > 1 ? std::stoull(parts[1], nullptr, 16) : 0);
    }
    bool is_float = word.find('.') != std::string::npos;
    return graph_->constant(is_float ? Value::floating(std::stod(word)) : Value::integer(std::stoll(word)));
  }

  Payload parse_payload(const Node& node, const PayloadText& text) {
    std::string first = text.items.empty() ? "" : text.items[0];
    switch (node.info().payload) {
      case PayloadKind::None:
      case PayloadKind::Primitive: return {};  // Only its front end could name one.
      case PayloadKind::Bits: return Bits{std::stoull(first, nullptr, 16)};
      case PayloadKind::StackSlot: return StackSlot{std::stoll(first)};
      case PayloadKind::Wanted: return Wanted{parse_type(first)};
      case PayloadKind::Helper: return find_helper(first);
      case PayloadKind::FieldAccess: return FieldAccess{find_field(first), text.number<int64_t>("offset")};
      case PayloadKind::SlotAccess:
        return SlotAccess{find_named({&family::kProperties, &family::kElements, &family::kBoxes}, first),
                          text.number<int64_t>("offset"), text.address<String>("name")};
      case PayloadKind::RawType: {
        RawType::Form form = first == "float"    ? RawType::kFloat
                             : first == "signed" ? RawType::kSigned
                                                 : RawType::kUnsigned;
        return RawType{text.number<uint8_t>("bytes"), form};
      }
      case PayloadKind::ObjectLayout:
        return ObjectLayout{node.type, text.address<Shape>("shape"), text.number<uint32_t>("slots")};
      case PayloadKind::Capacity: return Capacity{static_cast<uint32_t>(std::stoul(first))};
      case PayloadKind::CellLayout: return CellLayout{text.number<CellKind>("kind"), text.number<uint32_t>("bytes")};
      case PayloadKind::ClosureLayout:
        return ClosureLayout{node.type, text.address<Code>("code"), text.number<uint8_t>("kind")};
      case PayloadKind::PollKind: return PollKind{first == "charges_turns", first == "at_entry"};
      case PayloadKind::CallKind: return CallKind{first == "tail"};
      case PayloadKind::SlowInstruction:
        return SlowInstruction{static_cast<Opcode>(find_row(kOpcodeInfo, first)), nullptr};
      case PayloadKind::TagTable: {
        TagTable table{node.type};
        for (const std::string& item : text.items) {
          std::string tag = split(item, '=')[0];
          table.bits.at(std::countr_zero(parse_type(tag))) = text.number<uint64_t>(tag, 16);
        }
        return graph_->add(table);
      }
      case PayloadKind::Cases: {
        Cases cases;
        for (const std::string& item : text.items) cases.push_back(std::stoll(item));
        return graph_->add(std::move(cases));
      }
    }
  }

  void parse_frame_item(FrameState& frame, const std::string& word) {
    Words parts = split(word, '=');
    Node* value = parse_use(parts.at(1));
    if (parts[0] == "function") {
      frame.function = value;
    } else if (parts[0] == "vararg") {
      frame.varargs.push_back(value);
    } else {
      frame.registers.push_back({static_cast<uint32_t>(std::stoul(parts[0].substr(1))), value});
    }
  }

  // All that follows the operation and its payload.
  void parse_operands(Node& node, std::span<const std::string> words) {
    const std::map<std::string, ExitReason::Kind> reasons{
        {"unreached", ExitReason::kUnreached}, {"guess", ExitReason::kGuess}, {"planned", ExitReason::kPlanned}};
    FrameState* frame = nullptr;
    for (std::string word : words) {
      if (word.ends_with(']') || word.ends_with('}')) word.pop_back();
      if (word.starts_with("->")) {
        block_->successors.push_back(block_named(word));
      } else if (word.starts_with("[@")) {
        FrameState*& link = frame == nullptr ? node.state : frame->caller;
        frame = link = graph_->add(FrameState{.instruction = static_cast<uint32_t>(std::stoul(word.substr(2)))});
      } else if (word.starts_with('{')) {
        node.virtual_cells.push_back({parse_use(word.substr(1)), {}});
      } else if (reasons.contains(word)) {
        node.reason.kind = reasons.at(word);
      } else if (!node.virtual_cells.empty()) {
        node.virtual_cells.back().fields.push_back(parse_use(word));
      } else if (frame != nullptr) {
        parse_frame_item(*frame, word);
      } else if (word.starts_with("over=")) {
        node.old_type = parse_type(word.substr(word.find('=') + 1));
      } else if (word == "young") {
        node.is_young = true;
      } else {
        node.inputs.push_back(parse_use(word));
      }
    }
  }

  void parse_node(const Words& words) {
    constexpr size_t kWordsOfResult = 3;  // As in "v1: integer =".
    bool has_result = words.at(0).ends_with(':');
    Node& node = *(has_result ? parse_use(words[0]) : graph_->add(Node{}));
    if (has_result) node.type = parse_type(words.at(1));
    std::span<const std::string> rest = std::span(words).subspan(has_result ? kWordsOfResult : 0);
    Words operation = split(rest[0], '<');
    node.op = static_cast<Op>(find_row(operation_table::kRows, operation[0]));
    bool takes_default = node.info().payload == PayloadKind::PollKind || node.info().payload == PayloadKind::CallKind;
    if (operation.size() > 1 || takes_default)
      node.payload = parse_payload(node, PayloadText(operation.size() > 1 ? split(operation[1], '>')[0] : ""));
    node.block = block_;
    parse_operands(node, rest.subspan(1));
    (node.op == Op::Phi ? block_->phis : block_->nodes).push_back(&node);
  }

  std::unique_ptr<Graph> graph_ = std::make_unique<Graph>();
  std::vector<Node*> numbered_;
  Block* block_ = nullptr;
};

}  // namespace

std::unique_ptr<Graph> parse_graph(const std::string& text) { return Parser().run(text); }

}  // namespace weft::jit
