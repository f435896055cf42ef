#include "profiler/coverage/counts.h"

#include <cstring>
#include <utility>

namespace weft::profiler::coverage {
namespace {

constexpr uint64_t kVersion = 1;  // A child may be another release.

void put(std::string& bytes, uint64_t number) { bytes.append(reinterpret_cast<const char*>(&number), sizeof number); }

void put(std::string& bytes, std::string_view text) {
  put(bytes, text.size());
  bytes += text;
}

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <class Number = uint64_t>
  Number number() {
    uint64_t word = 0;
    if (std::string_view bytes = take(sizeof word); !bytes.empty()) std::memcpy(&word, bytes.data(), sizeof word);
    return static_cast<Number>(word);
  }
  std::string text() { return std::string(take(number())); }
  bool has_failed() const { return has_failed_; }

 private:
  std::string_view take(size_t size) {
    has_failed_ |= size > rest_.size();
    return has_failed_ ? "" : std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  std::string_view rest_;
  bool has_failed_ = false;
};

}  // namespace

void add(Counts& sum, Counts more) {
  sum.merge(more);  // This leaves the files that both have.
  for (auto& [path, file] : more) {
    Tallies& tallies = sum[path].tallies;
    tallies.merge(file.tallies);
    for (const auto& [site, tally] : file.tallies) tallies[site].count += tally.count;
  }
}

std::string encode(const Counts& counts) {
  std::string bytes;
  put(bytes, kVersion);
  put(bytes, counts.size());
  for (const auto& [path, file] : counts) {
    put(bytes, path);
    put(bytes, file.text);
    put(bytes, file.tallies.size());
    for (const auto& [site, tally] : file.tallies) {
      for (int64_t field : std::initializer_list<int64_t>{site.line, site.column, site.kind, site.number, site.way})
        put(bytes, field);
      put(bytes, tally.count);
      put(bytes, tally.name);
    }
  }
  return bytes;
}

std::optional<Counts> decode(std::string_view bytes) {
  Reader reader(bytes);
  if (reader.number() != kVersion) return std::nullopt;
  Counts counts;
  for (uint64_t files = reader.number(); files > 0 && !reader.has_failed(); files--) {
    FileCounts& file = counts[reader.text()];
    file.text = reader.text();
    for (uint64_t sites = reader.number(); sites > 0 && !reader.has_failed(); sites--) {
      CountedSite site{.line = reader.number<int>(),
                       .column = reader.number<int>(),
                       .kind = reader.number<CountedSite::Kind>(),
                       .number = reader.number<uint32_t>(),
                       .way = reader.number<uint32_t>()};
      file.tallies.emplace_hint(file.tallies.end(), site, Tally{reader.number(), reader.text()});
    }
  }
  return reader.has_failed() ? std::nullopt : std::optional(std::move(counts));
}

}  // namespace weft::profiler::coverage
