#include "tools/formats/text/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "tools/formats/text/latex_signs.h"

namespace settle {
namespace {

std::string describe_enclosure(double low, double high) {
  if (low == high) return fmt::format("{}", low);
  if (!std::isfinite(high)) return fmt::format("at least {:.7g}", low * (1 - 1e-6));
  // The ends of a tiny or a huge one share a power of ten, as in "between 1.2e-30 and 1.3e-30".
  const int exponent =
      high < 1e-9 || high > 1e15 ? static_cast<int>(std::floor(std::log10(high))) : 0;
  const auto shifted = [&](double value, double outwards) {
    return exponent == 0 ? value : value * std::pow(10.0, -exponent) * (1 + outwards * 1e-15);
  };
  low = shifted(low, -1);
  high = shifted(high, 1);
  // Print two digits past the first one in which the ends differ, but no more than a double has.
  const int room = 14 - static_cast<int>(std::ceil(std::log10(high)));
  const int decimals =
      std::max(0, std::min(room, 1 - static_cast<int>(std::log10(high - low) - 1)));
  const double scale = std::pow(10.0, decimals);
  const auto digits = [&](double scaled) {
    if (exponent == 0) return fmt::format("{:.{}f}", scaled / scale, decimals);
    return scaled == 0 ? "0" : fmt::format("{:.{}f}e{}", scaled / scale, decimals, exponent);
  };
  return fmt::format("between {} and {}", digits(std::floor(low * scale)),
                     digits(std::ceil(high * scale)));
}

// A fraction that is too long to take in at a glance is left to the JSON.
std::string describe_enclosure(const Amount& amount) {
  constexpr std::size_t longest_fraction = 40;
  const std::string& fraction = amount.fraction;
  if (fraction.empty() || !std::isfinite(amount.high) || (amount.low == 0 && amount.high > 0))
    return describe_enclosure(amount.low, amount.high) + (amount.partial ? " so far" : "");
  const std::string rounded = fmt::format("{:.10g}", amount.low);
  if (fraction.size() > longest_fraction) return "about " + rounded;
  if (fraction.find('/') == std::string::npos) return fraction;
  return fmt::format("{} ({}{})", fraction, rounded.size() > 10 ? "about " : "", rounded);
}

}  // namespace

std::string signed_grouped(std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  return value < 0 ? '-' + grouped(-bits) : grouped(bits);
}

std::string describe_seconds(double seconds) {
  if (seconds < 10) return fmt::format("{:.2f} s", seconds);
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  if (seconds < 7200) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

std::string describe(const Amount& amount) {
  switch (amount.kind) {
    case Amount::Kind::exact:
      return signed_grouped(amount.value);
    case Amount::Kind::at_least:
      return "at least " + signed_grouped(amount.value);
    case Amount::Kind::enclosure:
      return describe_enclosure(amount);
    case Amount::Kind::unbounded:
      return "unbounded";
    case Amount::Kind::none:
      return "none";
    case Amount::Kind::unknown:
      break;
  }
  return "unknown";
}

std::string describe(const Daemon& daemon) {
  constexpr std::array fairness{"unfair", "weakly fair", "strongly fair", "globally fair"};
  return fmt::format("{}, {}{}, {}", name_of(daemon.kind),
                     fairness[static_cast<std::size_t>(daemon.fairness)],
                     daemon.by_action ? " by action" : "",
                     daemon.bound > 0 ? fmt::format("{}-bounded", daemon.bound) : "no bound");
}

const char* name_of(Certainty certainty) {
  constexpr std::array names{"impossible", "merely possible", "with probability 1", "certain"};
  return names[static_cast<std::size_t>(certainty)];
}

const char* plural_of(Unit unit) {
  constexpr std::array names{"steps", "moves", "rounds"};
  return names[static_cast<std::size_t>(unit)];
}

std::string shell_word(const std::string& word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("-_=:,./+@").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

std::string as_code(const std::string& text) { return '`' + text + '`'; }

std::string with_and(std::vector<std::string> items) {
  const std::string last = items.back();
  items.pop_back();
  return items.empty() ? last : joined(items) + " and " + last;
}

std::string paragraph(std::string_view text, std::string_view indent, std::size_t width) {
  const std::size_t room = width - indent.size();
  std::string lines;
  while (!text.empty()) {
    std::size_t end = std::min(text.find('\n'), text.size());
    if (end > room) end = std::min({end, text.rfind(' ', room), text.find(' ', room)});
    lines.append(indent).append(text.substr(0, end)).push_back('\n');
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::string table(const std::vector<Row>& rows, std::string_view indent) {
  std::vector<std::size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i + 1 < row.size(); ++i) {
      widths[i] = std::max(widths[i], screen_width(row[i]));
    }
  }
  std::string text;
  for (const Row& row : rows) {
    std::string line(indent);
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += row[i];
      if (i + 1 < row.size()) line.append(widths[i] + 2 - screen_width(row[i]), ' ');
    }
    line.resize(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

std::string facts_table(std::vector<Row> rows, Style style) {
  for (Row& row : rows) row[0] = style(Ink::faint, row[0]);
  return table(rows, "  ");
}

std::string titled_table(std::vector<Row> rows, Style style) {
  for (std::string& title : rows.front()) title = style(Ink::faint, title);
  return '\n' + table(rows, "  ");
}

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
  return with_latex_signs(result);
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
