#include "tools/formats/text/diagnostic.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace settle {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::size_t context = 100;  // bytes shown of each part of a long line
constexpr std::size_t bytes_per_checkpoint = 1024;

// The line on which a span begins, cut at the ends of the span.
struct MarkedLine {
  std::string_view before;
  std::string_view marked;
  std::string_view after;
};

// Where the first line begins, as the user sees it.
std::size_t start_of_text(const Source& source) {
  return source.text.starts_with(byte_order_mark) ? byte_order_mark.size() : untyped_length(source);
}

MarkedLine line_of(Span span) {
  const std::string_view text = span.source->text;
  // What is wrong with the words that were put before a flag's text is wrong with all of that text.
  if (const std::size_t untyped = untyped_length(*span.source); span.begin < untyped) {
    span.begin = static_cast<std::uint32_t>(untyped);
    if (span.end <= untyped) span.end = static_cast<std::uint32_t>(text.size());
  }
  std::string_view before = text.substr(0, span.begin);
  std::string_view rest = text.substr(before.size());
  before.remove_prefix(std::min(before.size(), start_of_text(*span.source)));
  before.remove_prefix(before.rfind('\n') + 1);
  rest = rest.substr(0, rest.find_first_of("\r\n"));
  const std::string_view marked = rest.substr(0, std::max(span.end, span.begin) - span.begin);
  return {before, marked, rest.substr(marked.size())};
}

// Tabs become spaces, so that the marks line up under any tab stops.
std::string visible(std::string_view text) {
  std::string shown;
  for (const char c : text) shown += c == '\t' ? "    " : std::string(1, c);
  return printable(shown);
}

std::size_t character_start(std::string_view text, std::size_t at) {
  while (at > 0 && (text[at] & 0xC0) == 0x80) --at;
  return at;
}

std::string head(std::string_view text) {
  if (text.size() <= context) return visible(text);
  return visible(text.substr(0, character_start(text, context))) + "...";
}

std::string tail(std::string_view text) {
  if (text.size() <= context) return visible(text);
  return "..." + visible(text.substr(character_start(text, text.size() - context)));
}

std::string draw(std::string_view kind, Ink ink, const Error& error, Style style) {
  const std::optional<Place> place = PlaceFinder().find(error.span);
  const std::string origin =
      place ? fmt::format("{}:{}:{}:", typed_name(place->file), place->line, place->column)
            : "settle:";
  std::string text =
      fmt::format("{} {} {}\n", style(Ink::strong, origin), style(ink, kind), error.what());
  if (place) {
    const MarkedLine line = line_of(error.span);
    const std::string before = tail(line.before);
    const std::string marked = head(line.marked);
    const std::string number = fmt::format("{:>5}", place->line);
    std::string marks(std::max<std::size_t>(screen_width(marked), 1), '~');
    marks.front() = '^';
    text += fmt::format("{} | {}{}{}\n", number, before, marked, head(line.after));
    text += fmt::format("{} | {}{}\n", std::string(number.size(), ' '),
                        std::string(screen_width(before), ' '), style(ink, marks));
  }
  return text + paragraph(error.hint, "  ");
}

}  // namespace

std::optional<Place> PlaceFinder::find(const Span& span) {
  if (!span.source) return std::nullopt;
  const std::string_view text = span.source->text;
  const auto advanced = [&](Position position, std::size_t begin, std::size_t end) {
    if (begin == 0) begin = start_of_text(*span.source);
    for (std::size_t at = begin; at < end; ++at) {
      if ((text[at] & 0xC0) != 0x80) ++position.column;
      if (text[at] == '\n') position = {position.line + 1, 1};
    }
    return position;
  };
  const std::size_t offset = std::min<std::size_t>(span.begin, text.size());
  const std::size_t wanted = offset / bytes_per_checkpoint;
  std::vector<Position>& known = checkpoints_.try_emplace(span.source, 1).first->second;
  while (known.size() <= wanted) {
    const std::size_t end = known.size() * bytes_per_checkpoint;
    known.push_back(advanced(known.back(), end - bytes_per_checkpoint, end));
  }
  const Position position = advanced(known[wanted], wanted * bytes_per_checkpoint, offset);
  return Place{span.source->name, position.line, position.column};
}

std::string draw(const Error& error, Style style) { return draw("error:", Ink::bad, error, style); }

std::string draw(const Warning& warning, Style style) {
  return draw("warning:", Ink::doubt, Error(warning.message, warning.span), style);
}

std::string draw(std::vector<Warning> warnings, Style style) {
  if (warnings.size() > most_warnings)
    std::ranges::stable_partition(warnings, &Warning::affects_answers);
  const std::size_t shown = std::min(warnings.size(), most_warnings);
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) text += draw(warnings[i], style);
  return text + more_warnings(warnings.size() - shown);
}

std::string more_warnings(std::size_t count) {
  if (count == 0) return "";
  return fmt::format("... and {}; --json lists them all.\n", counted(count, "more warning"));
}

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
