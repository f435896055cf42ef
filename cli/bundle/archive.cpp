#include "cli/bundle/archive.h"

#include <link.h>
#include <zlib.h>

#include <cstring>

namespace weft::cli::bundle {
namespace {

// Its section keeps it in the file, though it is all zeros.
[[gnu::section(".data")]] volatile Stamp stamp_in_image;

struct Encoder {
  void number(uint64_t value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); }
  void text(std::string_view value) {
    number(value.size());
    bytes += value;
  }

  std::string bytes;
};

// It trusts its input, which has already passed its checksum.
struct Decoder {
  uint64_t number() {
    uint64_t value = 0;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }
  std::string_view text() { return take(number()); }
  std::string_view take(size_t size) {
    std::string_view part = rest.substr(0, size);
    rest.remove_prefix(part.size());
    return part;
  }

  std::string_view rest;
};

}  // namespace

Stamp own_stamp() { return {stamp_in_image.index_begin, stamp_in_image.index_end, stamp_in_image.index_checksum}; }

uint64_t place_of_stamp() {
  auto search_executable = [](dl_phdr_info* object, size_t, void* place) {
    uintptr_t address = reinterpret_cast<uintptr_t>(&stamp_in_image) - object->dlpi_addr;
    for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz)
        *static_cast<uint64_t*>(place) = address - segment.p_vaddr + segment.p_offset;
    }
    return 1;  // The executable comes first.
  };
  uint64_t place = 0;
  dl_iterate_phdr(search_executable, &place);
  return place;
}

uint32_t checksum_of(std::string_view bytes, uint32_t so_far) {
  return crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string encode_index(const Start& start, std::span<const bundled::SearchPlace> places,
                         std::span<const StoredEntry> entries) {
  Encoder index;
  index.text(start.script);
  index.number(start.options.size());
  for (const std::string& option : start.options) index.text(option);
  index.number(places.size());
  for (const auto& [list, place] : places) {
    index.text(list);
    index.text(place);
  }
  index.number(entries.size());
  for (const StoredEntry& entry : entries) {
    index.text(entry.path);
    index.number(static_cast<uint64_t>(entry.kind));
    if (entry.kind == bundled::Kind::Link) {
      index.text(entry.target);
    } else {
      for (uint64_t number : {entry.begin, entry.size, uint64_t{entry.checksum}}) index.number(number);
    }
  }
  return std::move(index.bytes);
}

std::optional<Index> decode_index(std::string_view file, const Stamp& stamp) {
  if (stamp.index_begin >= stamp.index_end || stamp.index_end > file.size()) return std::nullopt;
  Decoder input{file.substr(stamp.index_begin, stamp.index_end - stamp.index_begin)};
  if (checksum_of(input.rest) != stamp.index_checksum || !file.substr(stamp.index_end).starts_with(kEnding))
    return std::nullopt;
  Index index;
  index.start.script = input.text();
  index.start.options.resize(input.number());
  for (std::string& option : index.start.options) option = input.text();
  index.tree.search_places.resize(input.number());
  for (auto& [list, place] : index.tree.search_places) {
    list = input.text();
    place = input.text();
  }
  index.tree.entries.resize(input.number());
  for (bundled::Entry& entry : index.tree.entries) {
    entry.path = input.text();
    entry.kind = static_cast<bundled::Kind>(input.number());
    if (entry.kind == bundled::Kind::Link) {
      entry.bytes = input.text();
      continue;
    }
    uint64_t begin = input.number();
    entry.bytes = file.substr(begin, input.number());
    entry.checksum = input.number();
  }
  return index;
}

}  // namespace weft::cli::bundle
