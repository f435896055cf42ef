weft_library(weft_gc fmt::fmt Threads::Threads)
