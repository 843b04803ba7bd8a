#include "checker/job/job_spec.h"

#include <algorithm>

#include "core/base/words.h"

namespace settle {

std::vector<std::string> split_outside_brackets(std::string_view text, std::string_view separator) {
  std::vector<std::string> parts;
  std::size_t begin = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '(' || text[at] == '{' || text[at] == '[') ++depth;
    if (text[at] == ')' || text[at] == '}' || text[at] == ']') --depth;
    if (depth == 0 && at >= begin && text.substr(at).starts_with(separator)) {
      parts.emplace_back(words::trim(text.substr(begin, at - begin)));
      begin = at + separator.size();
    }
  }
  parts.emplace_back(words::trim(text.substr(begin)));
  return parts;
}

bool is_measure_form(const std::string& text) {
  return std::ranges::any_of(split_outside_brackets(text), [](const std::string& part) {
    return part.find_first_of(" \t\n(") != std::string::npos;
  });
}

}  // namespace settle
