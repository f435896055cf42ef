weft_library(weft_polyglot weft_lua weft_node)
