weft_library(weft_js weft_ops ${ICU} ${TOMMATH})
