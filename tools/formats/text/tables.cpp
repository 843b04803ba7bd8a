#include "tools/formats/text/tables.h"

#include <algorithm>
#include <map>

namespace settle {

// A spreadsheet takes a cell that starts with a sign for a formula, unless a space comes first.
std::string csv_text(const std::string& text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\" " : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

// Each of these characters means something to TeX, or is missing from its default fonts.
std::string latex_text(std::string_view text) {
  static const std::map<char, std::string_view> spelled = {{'\\', "\\textbackslash{}"},
                                                           {'^', "\\textasciicircum{}"},
                                                           {'~', "\\textasciitilde{}"},
                                                           {'<', "\\textless{}"},
                                                           {'>', "\\textgreater{}"},
                                                           {'|', "\\textbar{}"},
                                                           {'"', "\\texttt{\\char34}"},
                                                           {'[', "{[}"},
                                                           {'*', "{*}"},
                                                           {'-', "{-}"},
                                                           {'`', "{`}"},
                                                           {'\n', " "},
                                                           {'\r', " "}};
  std::string result;
  for (const char c : text) {
    if (std::string_view("#$%&_{}").find(c) != std::string_view::npos) result += '\\';
    const auto found = spelled.find(c);
    result += found == spelled.end() ? std::string_view(&c, 1) : found->second;
  }
  return result;
}

std::string comment_line(const std::string& mark, std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return mark + ' ' + text + '\n';
}

std::string latex_comment(const std::string& text) { return comment_line("%", text); }

std::string latex_tabular(const std::vector<Row>& rows, char alignment) {
  std::string text =
      "\\begin{tabular}{" + (alignment + std::string(rows[0].size() - 1, 'r')) + "}\n\\hline\n";
  for (const Row& row : rows)
    text += joined(row, " & ") + (&row == rows.data() ? " \\\\\n\\hline\n" : " \\\\\n");
  return text + "\\hline\n\\end{tabular}\n";
}

}  // namespace settle
