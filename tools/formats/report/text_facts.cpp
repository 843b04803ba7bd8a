#include "tools/formats/report/text_facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>
#include <cctype>
#include <optional>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>

#include "tools/formats/text/words.h"

namespace settle {
namespace {

using Phrase = NetworkProof::Phrase;
using Equations = std::vector<std::pair<std::string, std::string>>;  // names with their values

constexpr std::size_t most_clauses = 4;  // of one pattern
constexpr std::size_t most_cases = 4;
constexpr std::size_t most_runs = 16;  // of processes

bool is_in_a_name(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '\'';
}

// A value may have commas of its own, as a tuple has.
Equations equations_in(const std::string& where) {
  Row pieces;
  boost::iter_split(pieces, where, boost::first_finder(", "));
  Equations equations;
  for (const std::string& piece : pieces) {
    const auto end = std::ranges::find_if_not(piece, is_in_a_name);
    if (std::string_view(end, piece.end()).starts_with(" = ")) {
      equations.emplace_back(std::string(piece.begin(), end), std::string(end + 3, piece.end()));
    } else if (!equations.empty()) {
      equations.back().second += ", " + piece;
    }
  }
  return equations;
}

// So that more facts read alike, the key in `p.a[3]` becomes a free name, and the parts of a
// conjunction are sorted.
Phrase in_normal_form(Phrase phrase) {
  for (Phrase& part : phrase.all) part = in_normal_form(std::move(part));
  std::ranges::stable_sort(phrase.all, {}, [](const Phrase& part) {
    return std::tie(part.text, part.test, part.is_negated, part.value);
  });
  std::string& text = phrase.text;
  if (!text.starts_with("p.") || !text.ends_with(']') || equations_in(phrase.where).size() != 1)
    return phrase;
  const auto bracket = std::find_if_not(text.begin() + 2, text.end(), is_in_a_name);
  if (*bracket != '[') return phrase;
  const std::string key(bracket + 1, text.end() - 1);
  if (key == "p" || !std::ranges::all_of(key, is_in_a_name)) return phrase;
  text.replace(bracket, text.end(), "[q]");
  phrase.where += ", q = " + key;
  return phrase;
}

void collect_wheres(const Phrase& phrase, std::set<std::string>& wheres) {
  if (!phrase.where.empty()) wheres.insert(phrase.where);
  for (const Phrase& part : phrase.all) collect_wheres(part, wheres);
}

bool has_a_space_outside_brackets(const std::string& text) {
  int depth = 0;
  for (const char c : text) {
    depth += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
    if (c == ' ' && depth == 0) return true;
  }
  return false;
}

std::string as_operand(const std::string& text) {
  return has_a_space_outside_brackets(text) ? '(' + text + ')' : text;
}

// Where the parts of a phrase give the same name different values, it calls them p1, p2 and so on.
class PhraseWriter {
 public:
  explicit PhraseWriter(const Phrase& whole) {
    std::set<std::string> wheres;
    collect_wheres(whole, wheres);
    if (wheres.size() <= 1) common_where_ = wheres.empty() ? "" : *wheres.begin();
  }

  std::string text_of(const Phrase& phrase, bool with_values) {
    if (phrase.test != Phrase::Test::none) return test_of(phrase, with_values ? phrase.value : "_");
    if (phrase.text.empty() && phrase.all.empty()) return phrase.is_negated ? "false" : "true";
    Row parts;
    for (const Phrase& part : phrase.all) {
      const std::string own = text_of(part, with_values);
      parts.push_back(part.is_negated || part.test != Phrase::Test::none ? own : as_operand(own));
    }
    const std::string text = parts.empty() ? renamed(phrase) : joined(parts, " and ");
    return phrase.is_negated ? "not " + as_operand(text) : text;
  }

  std::string where() const {
    return common_where_.value_or(joined(mapped(
        numbered_, [](const auto& equation) { return equation.first + " = " + equation.second; })));
  }

 private:
  std::string test_of(const Phrase& phrase, const std::string& value) {
    const bool no = phrase.is_negated;
    if (phrase.test == Phrase::Test::contains)
      return fmt::format("{} {} {}", value, no ? "not in" : "in", renamed(phrase));
    const char* sign = phrase.test == Phrase::Test::equals ? (no ? "!=" : "==") : (no ? "<" : ">=");
    return fmt::format("{} {} {}", renamed(phrase), sign, value);
  }

  std::string numbered_name(const std::string& name, const std::string& value) {
    const char letter = name[0] < 'p' ? 'i' : 'p';  // a number, or else a process
    const auto is_same = [&](const auto& one) {
      return one.first[0] == letter && one.second == value;
    };
    if (const auto known = std::ranges::find_if(numbered_, is_same); known != numbered_.end())
      return known->first;
    return numbered_.emplace_back(letter + std::to_string(numbered_.size() + 1), value).first;
  }

  std::string renamed(const Phrase& atom) {
    if (common_where_) return atom.text;
    const Equations equations = equations_in(atom.where);
    std::string text;
    for (auto next = atom.text.begin(); next != atom.text.end();) {
      const auto end = std::max(std::find_if_not(next, atom.text.end(), is_in_a_name), next + 1);
      const std::string word(std::exchange(next, end), end);
      const auto bound = std::ranges::find(equations, word, &Equations::value_type::first);
      text += bound == equations.end() || text.ends_with('.') ? word
                                                              : numbered_name(word, bound->second);
    }
    return text;
  }

  std::optional<std::string> common_where_;
  Equations numbered_;
};

std::string first_few(Row items) {
  if (const std::size_t count = items.size(); count > most_cases + 1) {
    items.resize(most_cases);
    items.push_back(grouped(count - most_cases) + " more");
  }
  return with_and(std::move(items));
}

// Such as "(p, q) = (0, 1) and (1, 2)", if all have the same names.
std::string some_values(const Row& wheres) {
  const auto tuple_of = [](const std::string& where, auto side) {
    const Row items = mapped(equations_in(where), side);
    return items.size() == 1 ? items[0] : '(' + joined(items) + ')';
  };
  const std::string names = tuple_of(wheres[0], &Equations::value_type::first);
  Row values;
  for (const std::string& where : wheres) {
    if (tuple_of(where, &Equations::value_type::first) != names) return some_cases(wheres);
    values.push_back(tuple_of(where, &Equations::value_type::second));
  }
  return names + " = " + first_few(std::move(values));
}

}  // namespace

FactWords fact_words(const Phrase& fact) {
  const Phrase normal = in_normal_form(fact);
  PhraseWriter writer(normal);
  return {writer.text_of(normal, true), writer.text_of(normal, false), writer.where()};
}

std::vector<bool> find_restatements(const std::vector<const Phrase*>& facts) {
  const auto gives_value = [](const Phrase* fact) {
    return fact->test == Phrase::Test::equals && !fact->is_negated;
  };
  std::set<std::array<std::string, 2>> known;
  for (const Phrase* fact : facts) {
    if (gives_value(fact)) known.insert({fact->text, fact->where});
  }
  return mapped(facts, [&](const Phrase* fact) {
    return !gives_value(fact) && known.contains({fact->text, fact->where});
  });
}

std::string some_cases(const std::vector<std::string>& wheres) {
  return first_few(mapped(wheres, as_code));
}

FactFolder::FactFolder(const Network& network) : network_(network) {
  for (Process p = 0; p < network.size(); ++p) indices_.emplace(network.name(p), p);
}

std::string FactFolder::processes(const std::vector<std::string>& names) const {
  std::set<Process> left;
  for (const std::string& name : names) left.insert(indices_.at(name));
  // Only numbers say which processes lie between two of them.
  const auto is_next = [&](Process p) {
    return left.contains(p + 1) && network_.name(p) == std::to_string(p) &&
           network_.name(p + 1) == std::to_string(p + 1);
  };
  Row runs;
  while (!left.empty() && runs.size() < most_runs) {
    const Process first = *left.begin();
    Process last = first;
    while (is_next(last)) ++last;
    if (last == first + 1) last = first;
    runs.push_back(network_.name(first) + (last == first ? "" : " to " + network_.name(last)));
    left.erase(left.begin(), left.upper_bound(last));
  }
  if (!left.empty()) runs.push_back(grouped(left.size()) + " more");
  return with_and(std::move(runs));
}

std::string FactFolder::range(const std::vector<std::string>& wheres) const {
  Row distinct;
  std::set<std::string> seen{""};
  for (const std::string& where : wheres) {
    if (seen.insert(where).second) distinct.push_back(where);
  }
  if (distinct.empty()) return "";
  const std::string head = distinct[0].substr(0, distinct[0].find(" = ") + 3);
  const auto names_a_process = [&](const std::string& where) {
    return head[0] >= 'p' && where.starts_with(head) && is_process(where.substr(head.size()));
  };
  if (!std::ranges::all_of(distinct, names_a_process)) return " for " + some_values(distinct);
  std::string every = " for every process " + head.substr(0, head.size() - 3);
  Row named;
  Row others;
  for (const auto& [name, index] : indices_)
    (seen.contains(head + name) ? named : others).push_back(name);
  if (others.empty()) return every;
  if (others.size() <= 2 && named.size() > 2 * others.size())
    return every + " but " + processes(others);
  return " for " + head + processes(named);
}

std::vector<std::string> FactFolder::clauses(const std::vector<FactWords>& facts,
                                             const std::string& predicate) const {
  const std::vector<std::vector<FactWords>> texts = alike_by(facts, &FactWords::text);
  if (texts.size() > most_clauses) {
    return {fmt::format("`{}` {}{}, with certain values ({})", facts[0].pattern, predicate,
                        range(mapped(facts, &FactWords::where)), counted(facts.size(), "fact"))};
  }
  return mapped(texts, [&](const std::vector<FactWords>& same) {
    return fmt::format("`{}` {}{}", same[0].text, predicate,
                       range(mapped(same, &FactWords::where)));
  });
}

}  // namespace settle
