weft_library(weft_support fmt::fmt)
