weft_library(weft_interpreter weft_lua weft_js weft_wasm)
