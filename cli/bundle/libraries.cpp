#include "cli/bundle/libraries.h"

#include <elf.h>

#include <algorithm>
#include <cstring>

namespace weft::cli::bundle {
namespace {

constexpr std::string_view kPartsOfLibc[] = {"libc.so.",  "libm.so.",    "libdl.so.", "libpthread.so.",
                                             "librt.so.", "libutil.so.", "ld-linux"};

// All zeros if it is not within the bytes.
template <class Record>
Record record_at(std::string_view bytes, uint64_t place) {
  Record record{};
  if (place < bytes.size() && bytes.size() - place >= sizeof record) std::memcpy(&record, &bytes[place], sizeof record);
  return record;
}

std::string_view from(std::string_view bytes, uint64_t place) { return bytes.substr(std::min(place, bytes.size())); }

}  // namespace

std::vector<std::string> libraries_needed_by(std::string_view bytes) {
  std::vector<std::string> names;
  if (!bytes.starts_with(ELFMAG)) return names;
  auto header = record_at<Elf64_Ehdr>(bytes, 0);
  auto section = [&](uint64_t index) {
    return record_at<Elf64_Shdr>(bytes, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  for (uint64_t index = 0; index < header.e_shnum; index++) {
    Elf64_Shdr dynamic = section(index);
    if (dynamic.sh_type != SHT_DYNAMIC) continue;
    std::string_view table = from(bytes, dynamic.sh_offset).substr(0, dynamic.sh_size);
    for (size_t place = 0; place < table.size(); place += sizeof(Elf64_Dyn)) {
      auto row = record_at<Elf64_Dyn>(table, place);
      if (row.d_tag != DT_NEEDED) continue;
      std::string_view name = from(bytes, section(dynamic.sh_link).sh_offset + row.d_un.d_val);
      if (std::ranges::none_of(kPartsOfLibc, [&](std::string_view part) { return name.starts_with(part); }))
        names.emplace_back(name.substr(0, name.find('\0')));
    }
  }
  return names;
}

}  // namespace weft::cli::bundle
