weft_library(weft_object weft_gc)
