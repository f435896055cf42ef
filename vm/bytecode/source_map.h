// What a generated text was made from, by its source map (ECMA-426).
//
// A text names its map in a comment, as a `data:` URL or a file. One that does not may still have its map beside it, as
// NAME.map. A map is read when it is first asked for, by any thread, and lives as long as its Source.
#pragma once

#include <optional>

#include "vm/bytecode/code.h"

namespace weft {

// Lines and columns count from 1, and columns in UTF-16 units. A column of 0 is unknown.
struct SourcePlace {
  std::shared_ptr<const Source> source;
  int line = 0, column = 0;
  std::string_view name = {};  // What the original calls the identifier that is there, if a map says.
};

std::string path_of(const Source& source);  // The file that the source claims to be, perhaps relative; empty if none.

class SourceMap {
 public:
  struct Segment {
    int line, column;  // In the generated text.
    int original;      // Among the originals, or -1 if this part has none.
    int original_line, original_column;
    int name;  // Or -1.
  };

  // Null if the source has no map, or a broken one. A broken map is reported once, on standard error.
  static const SourceMap* of(const Source& generated);

  // With no column, the origin of the first part of the line that has one.
  std::optional<SourcePlace> origin_of(int line, int column) const;

  // An original is named "@" and its path, or else by its URL. Its text is the map's copy, or else its file's. It is
  // empty if there is neither, as in many packages.
  std::vector<std::shared_ptr<const Source>> originals;
  std::vector<std::string> names;
  std::vector<Segment> segments;  // In the order of the generated text.
  bool is_named_in_text = false;
};

}  // namespace weft
