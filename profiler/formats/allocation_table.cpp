// The report of allocations for a person: the lines that allocate most, and those of which most stays alive.
#include <algorithm>
#include <tuple>

#include "profiler/formats/columns.h"
#include "profiler/formats/formats.h"

namespace weft::profiler {
namespace {

constexpr size_t kShownRows = 15;

double megabytes(uint64_t bytes) { return static_cast<double>(bytes) / 1e6; }

struct Row {
  AllocatedBytes bytes;
  std::string name, place;
};

void write_rows(Page& page, std::string_view title, std::vector<Row> rows, uint64_t AllocatedBytes::* figure,
                uint64_t total) {
  std::erase_if(rows, [&](const Row& row) { return row.bytes.*figure == 0; });
  if (rows.empty()) return;
  std::ranges::sort(rows, std::greater(), [&](const Row& row) { return std::tie(row.bytes.*figure, row.place); });
  size_t hidden = page.is_file ? 0 : rows.size() - std::min(rows.size(), kShownRows);
  rows.resize(rows.size() - hidden);
  size_t name_width = 8, place_width = 4;
  for (const Row& row : rows) {
    name_width = std::max(name_width, width_of(row.name));
    place_width = std::max(place_width, width_of(page.shortened(row.place)));
  }
  constexpr std::string_view kHead = " share allocated MB  alive MB  ";
  page.share_room(kHead.size() + 1, name_width, place_width);

  page.line(fmt::format("\n{}:\n{}{} function", title, kHead, fitted("line", place_width)));
  for (const Row& row : rows) {
    page.line(fmt::format("{:5.1f}% {:12.2f} {:9.2f}  {} {}", 100 * megabytes(row.bytes.*figure) / megabytes(total),
                          megabytes(row.bytes.all), megabytes(row.bytes.alive),
                          fitted(page.shortened(row.place), place_width), fitted(row.name, name_width)));
  }
  if (hidden > 0) page.line(fmt::format("and {} more; a file named *.txt gets them all", hidden));
}

}  // namespace

void write_allocation_table(const Profile& profile, Output& output) {
  std::vector<Row> rows;
  AllocatedBytes total;
  for (const auto& [where, bytes] : profile.allocations) {
    rows.push_back(
        {bytes, where.callee.empty() ? where.function : where.function + " > " + where.callee, where.line.text()});
    total.all += bytes.all;
    total.alive += bytes.alive;
  }
  Page page(output);
  page.line(fmt::format("{} samples of {:.1f} MB, of which {:.1f} MB are still alive", profile.samples,
                        megabytes(total.all), megabytes(total.alive)));
  write_rows(page, "Most allocated", rows, &AllocatedBytes::all, total.all);
  write_rows(page, "Most still alive", rows, &AllocatedBytes::alive, total.alive);
}

}  // namespace weft::profiler
