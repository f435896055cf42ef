// One page with no script: a table of the files, and then the text of each with its counts.
#include <fmt/core.h>

#include <algorithm>

#include "profiler/coverage/formats.h"
#include "profiler/text.h"

namespace weft::profiler::coverage {
namespace {

constexpr size_t kMaxLineBytes = 1000, kMaxNotes = 12;  // A minified file is one line.

// Only the file that a link has chosen is shown, so that a browser need not lay out a whole project.
constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>weft coverage</title>
<style>
  :root { color-scheme: light dark; font: 14px system-ui, sans-serif; }
  body { margin: 16px 24px; }
  h1, h2 { font-size: 18px; }
  table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
  th, td { padding: 3px 12px; text-align: right; white-space: pre; }
  th { border-bottom: 1px solid #8888; }
  nav :is(th, td):first-child { text-align: left; }
  section:not(:target, :only-of-type) { display: none; }
  section table { width: 100%; font: 13px ui-monospace, monospace; }
  section td { padding: 0 8px; vertical-align: top; }
  section td:nth-child(-n + 2) { width: 1px; opacity: 0.7; }
  section td:last-child { text-align: left; white-space: pre-wrap; overflow-wrap: anywhere; }
  small { margin-left: 16px; opacity: 0.7; font: 12px system-ui, sans-serif; user-select: none; }
  p span { padding: 2px 8px; }
  .run { background: #2a22; }
  .partly { background: #eb05; }
  .missed { background: #e334; }
</style>
<h1>weft coverage</h1>
)";
constexpr std::string_view kLegend = R"(<p><span class="run">ran</span>
<span class="partly">has a branch or a function that did not</span> <span class="missed">never ran</span>
)";

std::string escaped(std::string_view text) {
  std::string result;
  for (char byte : text) result += byte == '<' ? "&lt;" : byte == '&' ? "&amp;" : std::string_view(&byte, 1);
  return result;
}

std::string shown(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  std::string spaced;
  for (char byte : line.substr(0, 2 * kMaxLineBytes)) spaced += byte == '\t' ? "    " : std::string_view(&byte, 1);
  return escaped(printable(spaced, kMaxLineBytes));
}

std::string_view class_of(const Line& line) {
  auto has_gap = [](const Line::Choice& ways) { return std::ranges::min(ways) == 0; };
  bool is_partial =
      std::ranges::any_of(line.choices, has_gap) || std::ranges::count(line.functions, 0U, &Line::Function::calls) != 0;
  return line.count == 0 ? "missed" : is_partial ? "partly" : "run";
}

std::string notes_on(const Line& line) {
  std::vector<std::string> notes;
  for (const auto& [name, calls] : line.functions)
    notes.push_back(fmt::format("{}: {} call{}", escaped(name), calls, calls == 1 ? "" : "s"));
  for (const Line::Choice& ways : line.choices) {
    std::string& note = notes.emplace_back("branches");
    for (const uint64_t& count : ways) note += fmt::format("{}{}", &count == ways.data() ? " " : " | ", count);
  }
  if (notes.size() > kMaxNotes) {
    notes.resize(kMaxNotes);
    notes.emplace_back("...");
  }
  std::string text;
  for (const std::string& note : notes) text += fmt::format("<small>{}</small>", note);
  return text;
}

void write_row(std::string_view title, const Shares& shares, Output& output) {
  output.print("<tr><td>{}<td>{}<td>{}<td>{}\n", title, shares.lines.as_text(), shares.branches.as_text(),
               shares.functions.as_text());
}

void write_text(const CoveredFile& file, Output& output) {
  int number = 1;
  for (std::string_view rest = file.text; !rest.empty(); number++) {
    std::string_view text = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(text.size() + 1, rest.size()));
    if (auto found = file.lines.find(number); found != file.lines.end()) {
      const Line& line = found->second;
      output.print("<tr class=\"{}\"><td>{}<td>{}<td>{}{}\n", class_of(line), number, line.count, shown(text),
                   notes_on(line));
    } else {
      output.print("<tr><td>{}<td><td>{}\n", number, shown(text));
    }
  }
}

}  // namespace

void write_page(const Summary& summary, Output& output) {
  output.write(kHead);
  output.write("<nav><table>\n<tr><th>file<th>lines<th>branches<th>functions\n");
  for (size_t index = 0; const CoveredFile& file : summary.files)
    write_row(fmt::format("<a href=\"#file{}\">{}</a>", index++, escaped(file.name)), file.shares, output);
  write_row("all", summary.shares, output);
  output.write("</table></nav>\n");
  for (size_t index = 0; const CoveredFile& file : summary.files) {
    output.print("<section id=\"file{}\"><h2>{}</h2>\n{}<table>\n", index++, escaped(file.name), kLegend);
    write_text(file, output);
    output.write("</table></section>\n");
  }
}

}  // namespace weft::profiler::coverage
