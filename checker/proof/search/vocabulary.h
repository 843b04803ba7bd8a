// The conditions that a proof on one network may speak of, each as a term and in words.
//
// A stored proof names the parts of the text by their words, and finds them here again. So a later
// version may add parts, and must keep all of these.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "checker/proof/syntax/parts.h"
#include "core/model/model.h"
#include "specs/network_proof.h"

namespace settle::sat {

using Phrase = NetworkProof::Phrase;

// With Test::none it is the cell's digit.
Term test_of_cell(const Model& model, int cell, Phrase::Test test, std::int64_t position);

// Whether the digits of the cells are in the order of their values. Then `less` of them has words.
bool are_comparable(const Cell& a, const Cell& b);

// Such as "q = 3, k = 0".
std::string case_words(const Instance& instance, const Scope& scope,
                       const std::vector<Value>& bindings);

class Vocabulary {
 public:
  // An expression with a value for each of its free names.
  struct Part {
    enum class Kind {
      condition,
      value,    // it stands in `next`
      enabled,  // a program, or one action of any actor
      moved,
    };

    Term term{};
    Kind kind = Kind::condition;
    Process subject = no_process;  // the first of those values that is a process
    std::optional<int> claim;      // the one that it is a part of
    bool is_of_initial = false;
  };

  // It has the parts of the guards, of `initial`, of this claim, of the lemmas and of each claim
  // with `always`.
  Vocabulary(Compiler& compiler, const Model& model, int claim);

  const std::vector<Part>& parts() const { return parts_; }  // a term may occur several times

  // A term has words if it is a part, a test of a cell or a comparison of two, or is made of those
  // by `not`, `and` and `or`.
  std::optional<Phrase> words_of(Term term) const;
  Term term_of(const Phrase& phrase) const;  // throws Rejected

 private:
  using Words = std::pair<std::string, std::string>;  // as Phrase::text and Phrase::where

  void add_actors();
  void add_parts(const logic::Subjects& subjects, const ExprPtr& expr, Part origin,
                 const std::vector<Process>* processes = nullptr);
  void add_instances(const logic::Subjects& subjects, const Expr& expr, Part part,
                     const std::vector<Process>* processes);
  void add(Part part, Words words);
  Words words_of_cell(int cell) const;
  std::optional<Phrase> as_test_of_cell(Term term) const;
  Words words_of_less(int cell, int other) const;
  std::optional<Phrase> as_comparison(Term term) const;
  std::optional<Term> comparison_in(const Words& words) const;
  Term term_of_atom(const Phrase& phrase) const;

  Compiler& compiler_;
  const Model& model_;
  const Instance& instance_;
  std::vector<Part> parts_;
  std::map<Term, Words> words_;
  std::map<Words, Term> terms_;
  std::map<Words, int> cells_;
  std::size_t visits_ = 0;
};

}  // namespace settle::sat
