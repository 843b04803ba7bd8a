// The network and the cells of an instance, in words and in memory that is linear in the links.
//
// Processes go by their rank in the order of ids, and the cells of one variable lie together. A
// type that does not mention `p` is stored once. The instance need not have laid out its own cells.
#pragma once

#include <vector>

#include "checker/sampling/code/word.h"
#include "core/semantics/instance.h"

namespace settle::sampling {

// A Domain in words, with the same digits.
struct CellType {
  Word values = none_word;  // a range or a set
  bool subsets = false;     // of those values
  bool adds_none = false;

  std::int64_t count() const {
    return subsets ? std::int64_t{1} << Items(values).size() : Items(values).size();
  }
  std::int64_t size() const { return count() + (adds_none ? 1 : 0); }
  Word value(std::int64_t digit, Arena& arena) const;
  std::int64_t digit(Word value) const;  // or -1
};

// The cells of one variable. An owner is a rank, or 0 for a global.
struct Column {
  int first = 0;
  bool holds_digits = false;    // since its values may be collections; otherwise it holds values
  std::vector<CellType> types;  // one for each owner, or one for all
  std::vector<Word> keys;       // of an array, likewise
  std::vector<int> offsets;     // of an array: where the entries of each owner begin

  const CellType& type(Word owner) const { return types[types.size() == 1 ? 0 : owner]; }
  Items keys_of(Word owner) const { return Items(keys[keys.size() == 1 ? 0 : owner]); }
  int first_of(Word owner) const {
    return first + (offsets.empty() ? static_cast<int>(owner) : offsets[owner]);
  }
  int entry(Word owner, Word key) const;  // fails if the array has none

  // Between a digit and what the cell holds.
  Word stored(Word owner, std::int64_t digit) const;
  std::int64_t digit(Word owner, Word stored) const {
    return holds_digits ? stored : type(owner).digit(stored);
  }
};

class CellLayout {
 public:
  struct Place {
    int variable = 0;
    Word owner = 0;
  };

  // Throws Error for an empty type, or one past a limit.
  explicit CellLayout(const Instance& instance);

  const Instance& instance() const { return instance_; }
  int size() const { return static_cast<int>(indices_.size()); }
  Process index(Word rank) const { return indices_[rank]; }
  Word rank(Process index) const { return ranks_[index]; }
  Word processes() const { return processes_; }
  Word neighbors(Word rank) const { return neighbors_[rank]; }
  // By rank, on a ring or a path.
  const Word* preds() const { return preds_.data(); }
  const Word* succs() const { return succs_.data(); }
  // Under `topology tree`.
  Word parent(Word rank) const { return parents_[rank]; }
  Word children(Word rank) const { return children_[rank]; }
  Word encode(const Value& value, Arena& arena) const;

  int cells() const { return cells_; }
  const Column& column(int variable) const { return columns_[variable]; }
  int owners(int variable) const {
    return instance_.protocol().variables[variable].global ? 1 : size();
  }
  Place place_of(int cell) const;

  // These translate to and from an instance of the same protocol and network that has its cells.
  // That one may have a transient or a link fault too, whose cells `decode` leaves none.
  int plain_cell(const Instance& plain, int cell) const;
  int cell_for(const Instance& plain, int plain_cell) const;
  std::pair<int, Value> decode(const Instance& plain, const Write& write) const;
  Configuration decode(const Instance& plain, std::span<const Word> state) const;
  void encode(const Instance& plain, std::span<const std::int64_t> digits,
              std::span<Word> state) const;

 private:
  void rank_processes();
  void add_column(int variable);
  CellType type_of(const Domain& domain, const Span& where);
  Word set_of(const std::vector<Value>& ascending, const Span& where);

  const Instance& instance_;
  Arena arena_;
  std::vector<Process> indices_;
  std::vector<int> ranks_;
  Word processes_ = none_word;
  std::vector<Word> neighbors_;
  std::vector<Word> preds_, succs_;
  std::vector<Word> parents_, children_;
  std::vector<Column> columns_;
  int cells_ = 0;
  std::int64_t listed_values_ = 0;
};

}  // namespace settle::sampling
