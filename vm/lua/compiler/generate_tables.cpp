#include "vm/lua/compiler/generator.h"

namespace weft::lua {
namespace {

constexpr uint32_t kElementsPerBatch = 50;

String* spelled_name(const TableEntry& entry) {
  std::optional<Value> key = entry.key ? entry.key->constant() : std::nullopt;
  return key && key->is_string() && key->as_string()->is_interned() ? key->as_string() : nullptr;
}

bool is_open(const TableEntry& entry) { return !entry.key && !entry.next && entry.value->is_multiple(); }

}  // namespace

ObjectTemplate Generator::template_for(const TableExpression& table) {
  ObjectTemplate shape;
  for (const TableEntry& entry : table.entries) {
    if (!entry.key && !is_open(entry)) shape.element_count++;
    String* name = spelled_name(entry);
    if (!name || shape.names.size() == Shape::kMaxInlineSlots) continue;
    uint32_t index = builder_.constant(name);
    if (std::ranges::find(shape.names, index) == shape.names.end()) shape.names.push_back(index);
  }
  auto is_metamethod = [](const TableEntry& entry) {
    String* name = spelled_name(entry);
    return name != nullptr && name->view().starts_with("__");
  };
  shape.expects_metatable = names_setmetatable_ || table.is_only_argument;
  for (const TableEntry& entry : table.entries) shape.expects_metatable &= !is_metamethod(entry);
  return shape;
}

void Generator::emit_table(const TableExpression& table, Register to) {
  std::vector<ObjectTemplate>& templates = builder_.description.templates;
  size_t template_index = templates.size();
  templates.push_back(template_for(table));
  Register object = reserve();
  emit(table.line, Opcode::NewObject, object, 0, 0, static_cast<int32_t>(template_index));

  uint32_t next_slot = 0;
  uint32_t next_element = 1;
  Values batch{};
  auto flush = [&](int line) {
    emit_taking(batch, line, Opcode::InitElements, object, 0, static_cast<int32_t>(next_element));
    next_element += batch.fixed;
    batch = {};
    free_ = object + 1;
  };
  for (const TableEntry& entry : table.entries) {
    if (entry.key) {
      emit_keyed_entry(entry, object, template_index, next_slot);
    } else if (is_open(entry)) {
      push_multiple(*entry.value, kOpen);
      batch.is_open = true;
    } else {
      to_next(*entry.value);
      if (++batch.fixed == kElementsPerBatch) flush(entry.value->use.line);
    }
  }
  if (batch.fixed > 0 || batch.is_open) flush(table.end_line);
  emit_move(to, object, table.use.line);
}

// The template lists names in order of first appearance, so each of its slots is initialised once, in turn.
void Generator::emit_keyed_entry(const TableEntry& entry, Register table, size_t template_index, uint32_t& next_slot) {
  Register base = free_;
  int line = entry.value->use.line;
  if (String* name = spelled_name(entry)) {
    Register value = to_any(*entry.value);
    const std::vector<uint32_t>& names = builder_.description.templates[template_index].names;
    if (next_slot < names.size() && names[next_slot] == builder_.constant(name)) {
      emit(line, Opcode::InitField, table, value, next_slot++);
    } else {
      emit(line, Opcode::SetField, value, table, 0, constant(name));
    }
  } else {
    Held key = hold(*entry.key);
    Register value = to_any(*entry.value);
    emit(line, Opcode::SetIndex, value, table, fetch(key, line));
  }
  free_ = base;
}

}  // namespace weft::lua
