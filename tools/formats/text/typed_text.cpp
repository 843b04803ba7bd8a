#include "tools/formats/text/typed_text.h"

#include <algorithm>
#include <array>
#include <string>

namespace settle {

// The words are told from the name and the text alone, since a saved report has nothing else.
std::size_t untyped_length(const Source& source) {
  const std::string_view flag = typed_name(source.name);
  const auto through = [&](std::string_view words) {
    const std::size_t at = source.text.find(words);
    return at == std::string::npos ? 0 : at + words.size();
  };
  if (flag == "--faults") return through(" ");
  if (flag == "--measure")
    return through(source.text.starts_with("measure " + source.name.substr(2) + ": ") ? ": " : " ");
  if (flag == "--list") return through(": witness ");
  if (flag == "--initial" || (flag == "--eval" && source.text.starts_with("property eval")))
    return through(": ");
  return 0;
}

std::string_view typed_name(std::string_view source_name) {
  constexpr std::array<std::string_view, 3> repeatable{"--initial", "--eval", "--measure"};
  const std::size_t mark = source_name.find_last_not_of("0123456789");
  if (mark == std::string_view::npos || source_name[mark] != '_') return source_name;
  const std::string_view flag = source_name.substr(0, mark);
  return std::ranges::count(repeatable, flag) > 0 ? flag : source_name;
}

std::vector<Row> typed_rows(const std::vector<Source>& declarations) {
  std::vector<Row> rows;
  for (const Source& source : declarations) {
    if (source.name == "--faults") continue;  // a heading has the faults of the protocol
    rows.push_back({source.name.substr(source.name.starts_with("--") ? 2 : 0),
                    source.text.substr(untyped_length(source))});
  }
  return rows;
}

}  // namespace settle
