// A build tool: reads the object file of stencils.cpp and writes kStencils as C++.
//
// That file is compiled with a section for each basic block, so every jump is a relocation and blocks can be moved.
// The likeliest path, which is how clang chained them, is joined into the hot part with its jumps taken out.
#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace {

constexpr std::string_view kHolePrefix = "weft_hole_";
constexpr std::string_view kNext = "weft_hole_next";
constexpr size_t kJumpSize = 5, kBranchSize = 6;

[[noreturn]] void fail(const std::string& message) {
  fmt::print(stderr, "extract_stencils: {}\n", message);
  std::exit(EXIT_FAILURE);
}

struct Reference {
  size_t offset;
  uint32_t type;
  std::string symbol;  // If it is not defined in this file.
  size_t section;      // Otherwise.
  int64_t addend;
};

struct Block {
  // The reference of a jump or a conditional branch that ends at `end`.
  Reference* transfer_ending_at(size_t end, size_t size) {
    if (end < size) return nullptr;
    const uint8_t* opcode = &code[end - size];
    if (size == kJumpSize ? opcode[0] != 0xe9 : opcode[0] != 0x0f || (opcode[1] & 0xf0) != 0x80) return nullptr;
    auto found = std::ranges::find(references, end - 4, &Reference::offset);
    return found != references.end() && found->type == R_X86_64_PLT32 ? &*found : nullptr;
  }
  Reference* final_jump() { return transfer_ending_at(code.size(), kJumpSize); }

  std::vector<uint8_t> code;
  std::vector<Reference> references;
};

class ObjectFile {
 public:
  explicit ObjectFile(const char* path) {
    std::ifstream file(path, std::ios::binary);
    bytes_.assign(std::istreambuf_iterator<char>(file), {});
    if (bytes_.size() < sizeof(Elf64_Ehdr)) fail(fmt::format("cannot read {}", path));
    const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(bytes_.data());
    sections_ = {reinterpret_cast<const Elf64_Shdr*>(&bytes_[header.e_shoff]), header.e_shnum};
    for (const Elf64_Shdr& section : sections_) {
      if (section.sh_type == SHT_RELA) relocations_[section.sh_info] = contents<Elf64_Rela>(section);
      if (section.sh_type != SHT_SYMTAB) continue;
      symbols_ = contents<Elf64_Sym>(section);
      names_ = contents<char>(sections_[section.sh_link]).data();
    }
  }

  bool is_code(size_t section) const { return (sections_[section].sh_flags & SHF_EXECINSTR) != 0; }

  size_t section_of(std::string_view name) const {
    for (const Elf64_Sym& symbol : symbols_) {
      if (names_ + symbol.st_name == name) return symbol.st_shndx;
    }
    fail(fmt::format("no symbol {}", name));
  }

  Block read(size_t section) {
    std::span<const uint8_t> code = contents<uint8_t>(sections_[section]);
    Block block{{code.begin(), code.end()}, {}};
    for (const Elf64_Rela& relocation : relocations_[section]) {
      const Elf64_Sym& symbol = symbols_[ELF64_R_SYM(relocation.r_info)];
      block.references.push_back({relocation.r_offset, static_cast<uint32_t>(ELF64_R_TYPE(relocation.r_info)),
                                  symbol.st_shndx == SHN_UNDEF ? names_ + symbol.st_name : "", symbol.st_shndx,
                                  relocation.r_addend + static_cast<int64_t>(symbol.st_value)});
    }
    return block;
  }

 private:
  template <class T>
  std::span<const T> contents(const Elf64_Shdr& section) const {
    return {reinterpret_cast<const T*>(&bytes_[section.sh_offset]), section.sh_size / sizeof(T)};
  }

  std::vector<char> bytes_;
  std::span<const Elf64_Shdr> sections_;
  std::span<const Elf64_Sym> symbols_;
  const char* names_ = nullptr;
  std::map<size_t, std::span<const Elf64_Rela>> relocations_;
};

// One stencil's blocks, arranged in two parts.
class Layout {
 public:
  struct Place {
    bool is_cold;
    size_t offset;
  };

  Layout(ObjectFile& file, size_t entry) : file_(file) {
    append_chain(entry, false);
    for (bool is_cold : {false, true}) {
      const std::vector<Reference>& references = parts[is_cold].references;
      // NOLINTNEXTLINE(modernize-loop-convert): it grows.
      for (size_t i = 0; i < references.size(); i++) {
        if (is_unplaced_block(references[i])) append_chain(references[i].section, true);
      }
    }
  }

  Block parts[2];
  std::map<size_t, Place> places;

 private:
  bool is_block(const Reference& reference) const {
    return reference.symbol.empty() && file_.is_code(reference.section);
  }
  bool is_unplaced_block(const Reference& reference) const {
    return is_block(reference) && !places.contains(reference.section);
  }

  void bypass_lone_jumps(Reference& reference) {
    while (is_block(reference)) {
      if (reference.type != R_X86_64_PLT32 || reference.addend != -4) fail("a stencil takes the address of its code");
      Block block = file_.read(reference.section);
      const Reference* jump = block.final_jump();
      if (jump == nullptr || block.code.size() != kJumpSize) return;
      reference.symbol = jump->symbol;
      reference.section = jump->section;
    }
  }

  // `jcc next; jmp other` becomes `jncc other; jmp next`, so that the jump can go.
  static void end_with_next(Block& block, Reference& jump) {
    Reference* branch = block.transfer_ending_at(block.code.size() - kJumpSize, kBranchSize);
    if (branch == nullptr || branch->symbol != kNext) return;
    block.code[branch->offset - 1] ^= 1;
    std::swap(branch->symbol, jump.symbol);
    std::swap(branch->section, jump.section);
  }

  void append_chain(size_t first, bool is_cold) {
    Block& part = parts[is_cold];
    for (std::optional<size_t> section = first; section;) {
      places[*section] = {is_cold, part.code.size()};
      Block block = file_.read(*section);
      section.reset();
      for (Reference& reference : block.references) bypass_lone_jumps(reference);
      if (Reference* jump = block.final_jump()) {
        if (!is_cold) end_with_next(block, *jump);
        if (is_unplaced_block(*jump)) section = jump->section;
        if (section || (!is_cold && jump->symbol == kNext)) {
          block.references.erase(block.references.begin() + (jump - block.references.data()));
          block.code.resize(block.code.size() - kJumpSize);
        }
      }
      for (Reference& reference : block.references) {
        reference.offset += part.code.size();
        part.references.push_back(reference);
      }
      part.code.insert(part.code.end(), block.code.begin(), block.code.end());
    }
  }

  ObjectFile& file_;
};

class Writer {
 public:
  explicit Writer(ObjectFile& file) : file_(file) {}

  void add(size_t entry) {
    Layout layout(file_, entry);
    std::string hot = part(layout, layout.parts[0]);
    table_ += fmt::format("    {{{}, {}}},\n", hot, part(layout, layout.parts[1]));
  }

  std::string text() const {
    return fmt::format(
        "// Made by extract_stencils.\n#include \"jit/baseline/stencil.h\"\nnamespace weft::jit {{\n{}"
        "constinit const Stencil kStencils[] = {{\n{}}};\n}}\n",
        definitions_, table_);
  }

 private:
  static std::string list(const std::vector<uint8_t>& bytes) {
    std::string text;
    for (uint8_t byte : bytes) text += fmt::format("{},", byte);
    return text;
  }

  std::string array(std::string_view type, const std::string& elements) {
    if (elements.empty()) return "{}";
    std::string name = fmt::format("kArray{}", arrays_++);
    definitions_ += fmt::format("alignas(16) constexpr {} {}[] = {{{}}};\n", type, name, elements);
    return name;
  }

  std::string external(const Reference& reference) {
    std::string& name = externals_[{reference.symbol, reference.section}];
    if (!name.empty()) return name;
    if (reference.symbol.empty()) return name = array("uint8_t", list(file_.read(reference.section).code));
    name = fmt::format("kSymbol{}", externals_.size());
    definitions_ += fmt::format("extern const char {}[] asm(\"{}\");\n", name, reference.symbol);
    return name;
  }

  // Such a reference is to a word that holds the address, which a linker would put in its global offset table.
  static bool is_indirect(const Reference& reference) {
    return reference.type == R_X86_64_GOTPCREL || reference.type == R_X86_64_GOTPCRELX ||
           reference.type == R_X86_64_REX_GOTPCRELX;
  }

  std::string pointer_to(const std::string& name) {
    std::string& pointer = pointers_[name];
    return pointer.empty() ? pointer = array("const void*", name) : pointer;
  }

  std::string patch(const Layout& layout, const Reference& reference) {
    std::string_view form = "kAbsolute32";
    if (reference.type == R_X86_64_64) form = "kAbsolute64";
    bool is_relative = reference.type == R_X86_64_PLT32 || reference.type == R_X86_64_PC32 || is_indirect(reference);
    if (is_relative) form = "kRelative32";
    std::string hole = "external";
    std::string address = "nullptr";
    int64_t addend = reference.addend;
    if (reference.symbol.starts_with(kHolePrefix)) {
      hole = reference.symbol.substr(kHolePrefix.size());
    } else if (auto place = layout.places.find(reference.section); place != layout.places.end()) {
      hole = place->second.is_cold ? "cold" : "hot";
      addend += static_cast<int64_t>(place->second.offset);
    } else {
      if (!is_relative) fail(fmt::format("a stencil holds the absolute address of '{}'", reference.symbol));
      address = is_indirect(reference) ? pointer_to(external(reference)) : external(reference);
    }
    return fmt::format("{{{}, Patch::{}, Hole::{}, {}, {}}},", reference.offset, form, hole, addend, address);
  }

  std::string part(const Layout& layout, const Block& block) {
    std::string patches;
    for (const Reference& reference : block.references) patches += patch(layout, reference);
    std::string code = array("uint8_t", list(block.code));
    return fmt::format("{{{}, {}}}", code, array("Patch", patches));
  }

  ObjectFile& file_;
  std::map<std::pair<std::string, size_t>, std::string> externals_;
  std::map<std::string, std::string> pointers_;
  size_t arrays_ = 0;
  std::string definitions_, table_;
};

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) fail("usage: extract_stencils OBJECT OUTPUT");
  ObjectFile file(arguments[1]);
  Writer writer(file);
  for (const Reference& entry : file.read(file.section_of("weft_stencil_table")).references) writer.add(entry.section);
  std::ofstream output(arguments[2]);
  if (!(output << writer.text()).flush()) fail(fmt::format("cannot write {}", arguments[2]));
}
