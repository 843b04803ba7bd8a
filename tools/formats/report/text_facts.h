// The facts of a proof on one network, in the language's words. A proof has each fact again for
// many processes and values, and a reader is told it once, with a list of those.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <type_traits>
#include <vector>

#include "core/topology/network.h"
#include "specs/network_proof.h"

namespace settle {

// The items that have the same key, in the order in which each key first occurs.
template <class Item, class Key>
std::vector<std::vector<Item>> alike_by(const std::vector<Item>& items, const Key& key) {
  std::map<std::decay_t<std::invoke_result_t<Key, const Item&>>, std::size_t> places;
  std::vector<std::vector<Item>> groups;
  for (const Item& item : items) {
    const auto [place, is_new] = places.try_emplace(std::invoke(key, item), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(item);
  }
  return groups;
}

struct FactWords {
  std::string text;     // such as "p.d == 3"
  std::string pattern;  // the same with `_` for each value that a variable is compared with
  std::string where;    // the values of its free names, such as "p = 4"
};

FactWords fact_words(const NetworkProof::Phrase& fact);

// Marks each comparison of a variable whose value another of these true facts gives.
std::vector<bool> find_restatements(const std::vector<const NetworkProof::Phrase*>& facts);

// Such as "`k = 1`, `k = 2` and 7 more".
std::string some_cases(const std::vector<std::string>& wheres);

class FactFolder {
 public:
  explicit FactFolder(const Network& network);

  // A few clauses such as "`p.d == 3` holds for p = 2 to 7", for facts that have one pattern.
  std::vector<std::string> clauses(const std::vector<FactWords>& facts,
                                   const std::string& predicate) const;
  // Such as " for every process p but 0". It is empty if the facts have no free name.
  std::string range(const std::vector<std::string>& wheres) const;
  std::string processes(const std::vector<std::string>& names) const;  // such as "2 to 7 and 9"
  bool is_process(const std::string& name) const { return indices_.contains(name); }

 private:
  const Network& network_;
  std::map<std::string, Process> indices_;  // by name
};

}  // namespace settle
