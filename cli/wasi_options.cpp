#include "cli/wasi_options.h"

#include <cstdlib>

namespace weft::cli {

wasm::wasi::Options wasi_options_of(const CommandLine& line) {
  wasm::wasi::Options options;
  for (const char* word : line.words.subspan(line.script_index)) options.arguments.emplace_back(word);
  for (std::string_view folder : line.wasi_folders) {
    size_t colons = folder.find("::");
    options.folders.push_back(
        {std::string(folder.substr(0, colons)), std::string(folder.substr(colons != folder.npos ? colons + 2 : 0))});
  }
  // A name alone passes weft's own variable on, if there is one.
  for (std::string_view text : line.wasi_variables) {
    std::string variable(text);
    if (text.find('=') != text.npos)
      options.environment.push_back(variable);
    else if (const char* value = std::getenv(variable.c_str()))
      options.environment.push_back(variable + '=' + value);
  }
  return options;
}

}  // namespace weft::cli
