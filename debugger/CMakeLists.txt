weft_library(weft_debugger weft_polyglot Threads::Threads ${LIBEDIT})
