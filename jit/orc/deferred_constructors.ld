/* LLVM's static constructors take longer than all of a short script, so start_llvm runs them on first use. */
SECTIONS {
  .llvm_init_array (TYPE = SHT_INIT_ARRAY) : {
    weft_llvm_constructors_begin = .;
    KEEP(*libLLVM*.a:*(.init_array .init_array.*))
    weft_llvm_constructors_end = .;
  }
} INSERT BEFORE .init_array;
