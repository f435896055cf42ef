# Writes OUTPUT, which defines vm/node/embedded.h with the text of each script below FOLDER.
file(GLOB_RECURSE scripts RELATIVE ${FOLDER} ${FOLDER}/*.js)
set(entries "")
foreach(script ${scripts})
  file(READ ${FOLDER}/${script} text)
  string(REGEX REPLACE "\\.js$" "" name ${script})
  string(APPEND entries "{\"${name}\", R\"script('use strict';${text})script\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"vm/node/embedded.h\"
namespace weft::js::node {
using std::operator\"\"sv;
constexpr EmbeddedScript kScripts[] = {${entries}};
std::span<const EmbeddedScript> embedded_scripts() { return kScripts; }
}
")
