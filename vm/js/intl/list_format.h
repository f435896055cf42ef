#pragma once

#include <unicode/ulistformatter.h>

#include "vm/js/intl/parts.h"

namespace weft::js::intl {

class ListWriter {
 public:
  // The type and the style are as Intl.ListFormat has them.
  void open(const std::string& locale, std::string_view type, std::string_view style, Status& status);
  TextParts write(const std::vector<std::u16string>& items, Status& status) const;  // Each item is an "element".

 private:
  Owned<UListFormatter, ulistfmt_close> formatter_;
};

}  // namespace weft::js::intl
