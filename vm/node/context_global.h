// The global object of a `vm` context. It stores nothing: it is a live view of the object that the program gave to
// `createContext`, with the realm's own globals behind that.
#pragma once

#include "vm/js/runtime/realm.h"

namespace weft::js::node {

void contextify(Thread& thread, Realm& realm, Value object);  // Before any script has run in the realm.

}  // namespace weft::js::node
