weft_library(weft_lua weft_ops)
