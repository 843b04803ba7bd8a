#include "checker/job/job_spec.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/suggest.h"
#include "core/base/wording.h"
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

void refuse_name(const std::string& kind, const std::string& name,
                 const std::vector<std::string>& known) {
  std::string hint = did_you_mean(name, known);
  if (!hint.empty()) hint += '\n';
  hint += known.empty() ? "there is none" : "choose from " + joined(known);
  throw Misuse(fmt::format("unknown {} '{}'", kind, name), hint);
}

int find_name(const std::vector<std::string>& known, const std::string& kind,
              const std::string& name) {
  const auto found = std::ranges::find(known, name);
  if (found == known.end()) refuse_name(kind, name, known);
  return static_cast<int>(found - known.begin());
}

}  // namespace settle
