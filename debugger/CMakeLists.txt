weft_library(weft_debugger weft_stack Threads::Threads ${LIBEDIT} ${ICU})
