weft_library(weft_wasm weft_ops)
