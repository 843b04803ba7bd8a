#include "core/base/error.h"

#include <algorithm>

namespace settle {

std::size_t line_number(const Span& span) {
  const std::string& text = span.source->text;
  return 1 + std::count(text.begin(), text.begin() + span.begin, '\n');
}

}  // namespace settle
