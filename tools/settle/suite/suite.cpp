#include "tools/settle/suite/suite.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

#include "core/base/count.h"
#include "core/base/suggest.h"
#include "tools/formats/text/words.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

constexpr int suite_format = 1;
constexpr std::size_t largest_suite = std::size_t{16} << 20;

using Words = std::vector<std::string>;

bool among(const Words& words, const std::string& word) {
  return std::ranges::find(words, word) != words.end();
}

// The keys that a case may have, in the order in which --record writes them.
Words keys_of_case(const Case& test) {
  std::string keys = "protocol,command,graph,graphs,max_degree,args,exit,error,";
  if (test.is_sweep) keys += "instances,failures,least,";
  const char* measured =
      test.is_sweep ? "verdicts,measures" : "configurations,legitimate,verdicts,counts,measures";
  return split_outside_brackets(keys + (test.is_proof ? "verdicts" : measured));
}

// Just past the string or the comment that begins at `at`.
std::size_t end_of_text(std::string_view toml, std::size_t at) {
  const char mark = toml[at];
  if (mark == '#') return toml.find('\n', at);
  const std::string triple(3, mark);
  const std::string_view quotes = toml.substr(at, toml.substr(at).starts_with(triple) ? 3 : 1);
  for (at += quotes.size(); at < toml.size(); ++at) {
    if (toml.substr(at).starts_with(quotes))
      return quotes == triple ? toml.find_first_not_of(mark, at) : at + 1;
    if (mark == '"' && toml[at] == '\\') ++at;
  }
  return std::string_view::npos;
}

// A number past the integers of TOML, which is written in quotes.
bool is_long_count(const std::string& text) {
  return text.find_first_not_of("0123456789") == std::string::npos && !text.starts_with('0') &&
         Count::of_digits(text).rounded() >= 0x1p63L;
}

class SuiteReader {
 public:
  explicit SuiteReader(const std::string& path)
      : source_(std::make_shared<Source>(Source{path, read_whole(path, largest_suite)})) {
    const std::string& text = source_->text;
    line_starts_.push_back(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (text[i] == '\n') line_starts_.push_back(i + 1);
    }
  }

  std::vector<Case> read() const {
    const toml::table file = parse();
    if (const toml::node* format = file.get("format");
        format != nullptr && format->value_exact<std::int64_t>() != suite_format) {
      refuse(*format, fmt::format("this settle reads only suites of format {}", suite_format));
    }
    check_keys(file, {"format", "case"}, "a suite");
    const toml::array* tables = file["case"].as_array();
    if (tables == nullptr || !tables->is_array_of_tables()) {
      throw Error(source_->name + " has no [[case]]");
    }
    std::vector<Case> cases;
    for (const toml::node& table : *tables) cases.push_back(read_case(*table.as_table()));
    return cases;
  }

 private:
  // The library limits the nesting of values but not that of dotted keys, and goes through both by
  // recursion.
  void check_dotted_keys() const {
    constexpr int most_parts = 16;
    const std::string_view text = source_->text;
    int parts = 1;
    for (std::size_t at = 0; at < text.size();) {
      const char c = text[at];
      if (c == '\n' || c == '=' || c == ',') parts = 1;
      if (c == '.' && ++parts > most_parts) {
        const auto place = static_cast<std::uint32_t>(at);
        throw Error(fmt::format("a key has more than {} parts", most_parts),
                    {source_, place, place + 1});
      }
      at = c == '#' || c == '"' || c == '\'' ? end_of_text(text, at) : at + 1;
    }
  }

  toml::table parse() const {
    check_dotted_keys();
    try {
      return toml::parse(source_->text);
    } catch (const toml::parse_error& error) {
      throw Error(std::string(error.description()), span(error.source()));
    }
  }

  std::uint32_t offset(toml::source_position position) const {
    const std::string& text = source_->text;
    std::size_t at =
        line_starts_[std::clamp<std::size_t>(position.line, 1, line_starts_.size()) - 1];
    for (std::size_t column = 1; column < position.column && at < text.size();) {
      if ((text[++at] & 0xC0) != 0x80) ++column;
    }
    return static_cast<std::uint32_t>(at);
  }

  Span span(const toml::source_region& region) const {
    return {source_, offset(region.begin), offset(region.end)};
  }

  [[noreturn]] void refuse(const toml::node& node, const std::string& message) const {
    throw Error(message, span(node.source()));
  }

  void check_keys(const toml::table& table, const Words& known, const std::string& owner) const {
    for (const auto& entry : table) {
      const std::string key(entry.first.str());
      if (among(known, key)) continue;
      const std::string guess = did_you_mean(key, known);
      throw Error(fmt::format("'{}' is not a key of {}", key, owner), span(entry.first.source()),
                  guess.empty() ? "the keys are " + joined(known) : guess);
    }
  }

  std::string text(const toml::node& node) const {
    if (!node.is_string()) refuse(node, "expected a string in quotes");
    return node.as_string()->get();
  }

  std::string word(const toml::node& node, const Words& known) const {
    if (!among(known, text(node))) refuse(node, "expected " + joined(known, " or "));
    return text(node);
  }

  Answer read_answer(const std::string& key, const std::string& name,
                     const toml::node& node) const {
    Answer answer{.key = key, .name = name, .span = span(node.source())};
    const std::optional<double> real = node.value_exact<double>();
    if (key == "verdicts") {
      answer.text = word(node, {"holds", "fails", "unknown"});
    } else if (node.is_integer() && key != "error") {
      answer.text = std::to_string(node.as_integer()->get());
    } else if (key == "error" || key == "least" || is_long_count(node.value_or(std::string()))) {
      answer.text = text(node);
    } else if (key == "measures" && real && std::isfinite(*real)) {
      answer.text = fmt::format("{}", *real);
      answer.range = {*real, *real};
    } else if (key == "measures") {
      answer.text = word(node, {"unbounded", "unknown", "none"});
    } else {
      refuse(node, "expected an integer");
    }
    return answer;
  }

  void read_answers(const std::string& key, const toml::node& node, Case& test) const {
    if (!among({"verdicts", "counts", "measures", "least"}, key)) {
      test.expected.push_back(read_answer(key, "", node));
      return;
    }
    if (!node.is_table()) refuse(node, "expected a table, such as { name = value }");
    for (const auto& [name, value] : *node.as_table()) {
      test.expected.push_back(read_answer(key, std::string(name.str()), value));
      test.expected.back().span = span(name.source());
    }
  }

  // The key that names the networks decides, unless it is `graph`.
  bool asks_for_proof(const toml::table& table) const {
    const toml::node* command = table.get("command");
    const Words known = table.contains("graphs")       ? Words{"sweep", "prove"}
                        : table.contains("max_degree") ? Words{"prove"}
                                                       : Words{"check", "prove"};
    return (command != nullptr ? word(*command, known) : known.front()) == "prove";
  }

  Case read_case(const toml::table& table) const {
    Case test{.span = span(table.source()),
              .line = table.source().begin.line,
              .folder = folder_of(source_->name),
              .is_sweep = table.contains("graphs"),
              .is_proof = asks_for_proof(table),
              .has_graph = table.contains("graph") || table.contains("graphs")};
    check_keys(table, keys_of_case(test),
               fmt::format("a case{}{}", test.is_proof ? " for 'prove'" : "",
                           test.is_sweep ? " with 'graphs'" : ""));
    const auto given = [&](const char* key) { return table.contains(key); };
    const auto networks = std::ranges::count_if(std::array{"graph", "graphs", "max_degree"}, given);
    if (!given("protocol") || networks > 1 || (networks == 0 && !test.is_proof)) {
      refuse(table,
             "a case needs 'protocol', and either 'graph' or 'graphs' or 'max_degree'. With "
             "command = \"prove\" it may have none of those three");
    }
    for (const auto& [key, node] : table) {
      if (key == "command") continue;
      if (key == "protocol") {
        test.protocol = text(node);
      } else if (key == "graph" || key == "graphs") {
        test.graph = text(node);
      } else if (key == "max_degree") {
        test.max_degree = node.value_exact<std::int64_t>();
        if (!test.max_degree) refuse(node, "expected an integer");
      } else if (key == "args") {
        if (!node.is_array()) refuse(node, R"(expected an array, such as ["-p", "K=3"])");
        for (const toml::node& argument : *node.as_array()) test.args.push_back(text(argument));
      } else {
        read_answers(std::string(key.str()), node, test);
      }
    }
    std::ranges::sort(test.expected, {}, [](const Answer& answer) { return answer.span.begin; });
    return test;
  }

  std::shared_ptr<const Source> source_;
  std::vector<std::size_t> line_starts_;
};

std::string toml_string(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value<std::string>(text),
                              toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string toml_value(const Answer& answer) {
  if (answer.range) {
    // TOML wants a digit after the point, and from version 10 fmt may end a number with the point.
    const std::string mean =
        fmt::format("{:#.9g}", (answer.range->first + answer.range->second) / 2);
    return mean.ends_with('.') ? mean + '0' : mean;
  }
  const bool integer = answer.text.find_first_not_of("-0123456789") == std::string::npos;
  return integer && answer.key != "error" && !is_long_count(answer.text) ? answer.text
                                                                         : toml_string(answer.text);
}

std::string toml_key(const std::string& name) {
  const auto bare = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  return std::ranges::all_of(name, bare) ? name : toml_string(name);
}

std::string case_text(const Case& test) {
  std::string text = fmt::format("\n[[case]]\nprotocol = {}\n", toml_string(test.protocol));
  if (test.is_proof) text += "command = \"prove\"\n";
  if (test.max_degree) text += fmt::format("max_degree = {}\n", *test.max_degree);
  if (test.has_graph)
    text += fmt::format("{} = {}\n", test.is_sweep ? "graphs" : "graph", toml_string(test.graph));
  if (!test.args.empty())
    text += fmt::format("args = [{}]\n", joined(mapped(test.args, toml_string)));
  for (const std::string& key : keys_of_case(test)) {
    Words entries;
    for (const Answer& answer : test.expected) {
      if (answer.key != key) continue;
      if (answer.name.empty()) text += fmt::format("{} = {}\n", key, toml_value(answer));
      if (!answer.name.empty())
        entries.push_back(toml_key(answer.name) + " = " + toml_value(answer));
    }
    if (!entries.empty()) text += fmt::format("{} = {{ {} }}\n", key, joined(entries));
  }
  return text;
}

}  // namespace

std::string Case::title() const {
  Words words{protocol};
  if (has_graph) words.push_back(graph);
  if (max_degree) words.push_back(fmt::format("--max-degree {}", *max_degree));
  if (is_proof) words.insert(words.begin(), command());
  for (const std::string& argument : args) words.push_back(shell_word(argument));
  return joined(words, " ");
}

const Answer* Case::expects(const std::string& key) const {
  const auto found = std::ranges::find(expected, key, &Answer::key);
  return found == expected.end() ? nullptr : &*found;
}

std::vector<Case> read_suite(const std::string& path) { return SuiteReader(path).read(); }

std::string suite_text(const std::vector<Case>& cases) {
  std::string text = fmt::format("format = {}\n", suite_format);
  for (const Case& test : cases) text += case_text(test);
  return text;
}

}  // namespace settle
