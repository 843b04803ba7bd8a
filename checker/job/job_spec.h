// What is asked of a protocol, in names and texts, before the protocol is loaded.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "checker/request.h"
#include "core/base/error.h"

namespace settle {

struct JobSpec {
  // Changes to the protocol
  std::map<std::string, std::string> parameters;
  std::set<std::string> open_parameters;  // those of them that stand for each greater value too
  std::vector<std::string> initial;
  std::string faults;  // such as "transient:1", in place of the protocol's own
  std::vector<std::string> eval;
  std::vector<Source> conditions;  // to be parsed with it, and not checked
  bool allows_holes = false;

  // Changes to the network: a list of ids or a node, or "random", or in a study "all"
  std::string ids;
  std::string root;

  // Each of these that is set overrides that part of the protocol's daemon
  std::optional<DaemonKind> daemon_kind;
  std::optional<Fairness> fairness;
  std::optional<int> bound;
  std::optional<bool> fairness_by_action;

  // The questions. With no property named and none in `eval`, all but the lemmas are asked
  std::vector<std::string> properties;
  bool lemmas = false;                // every lemma is asked too
  std::vector<std::string> measures;  // names, and forms as is_measure_form tells them
  std::string list;                   // a condition, whose configurations are listed
  std::size_t list_limit = 100;
  std::size_t worst = 0;
  std::vector<std::string> histograms;

  // How they are answered: see Request
  Portfolio portfolio = Portfolio::check;
  Reductions reductions;
  Store store = Store::automatic;
  double precision = Request().precision;
  Averaging averaging;
  std::optional<double> effort;
  std::uint64_t seed = 0;
  bool until_stopped = false;
};

// The parts between separators, without the blanks around them. Brackets protect a separator.
std::vector<std::string> split_outside_brackets(std::string_view text,
                                                std::string_view separator = ",");
// Whether it is the text of a measure, and not a list of names.
bool is_measure_form(const std::string& text);

// An error in what is asked, as opposed to one in a protocol or a graph.
class Misuse : public Error {
 public:
  explicit Misuse(const std::string& message, std::string advice = {})
      : Error(message, {}, std::move(advice)) {}
};

// Throws a Misuse that says that there is no `kind` called `name`, and lists the known names.
[[noreturn]] void refuse_name(const std::string& kind, const std::string& name,
                              const std::vector<std::string>& known);

// These give the index of that name, or of the item that has it. They throw as refuse_name does.
int find_name(const std::vector<std::string>& known, const std::string& kind,
              const std::string& name);

template <class Item>
int find_named(const std::vector<Item>& items, const std::string& kind, const std::string& name) {
  std::vector<std::string> names;
  for (const Item& item : items) {
    if (item.name == name) return static_cast<int>(names.size());
    names.push_back(item.name);
  }
  refuse_name(kind, name, names);
}

}  // namespace settle
