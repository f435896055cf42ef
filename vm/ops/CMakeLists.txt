weft_library(weft_ops weft_stack)
