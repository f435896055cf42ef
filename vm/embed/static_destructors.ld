/* See static_destructors.cpp. libuv's destructor would wait for every read that is under way. */
SECTIONS {
  /DISCARD/ : { *libuv_a.a:*(.fini_array .fini_array.*) }
} INSERT AFTER .text;
