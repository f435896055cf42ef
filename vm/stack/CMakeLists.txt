weft_library(weft_stack weft_bytecode ${BOOST_CONTEXT})
