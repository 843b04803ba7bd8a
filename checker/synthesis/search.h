// One search for a solution, with its own solver and its own compiled networks.
#pragma once

#include <deque>
#include <utility>

#include "checker/synthesis/lessons.h"
#include "checker/synthesis/renamings.h"
#include "checker/synthesis/synthesis.h"

namespace settle::synthesis {

class Search {
 public:
  enum class Outcome { open, found, none };

  // A large network is checked on all threads of the context.
  Search(std::vector<Goal> goals, const Holes& holes, int variant, Context& context);

  // Throws the error of a first candidate if all candidates have it. Then it adds the tiny
  // networks. What it learns of a candidate, it learns of the renamed ones too.
  void begin(const std::vector<Renaming>& renamings, bool excludes_renamed);
  // Tries candidates until it has done this much work. The solution is the last candidate.
  Outcome take_turn(std::int64_t work);
  const Filling& candidate() const { return candidate_; }
  void exclude(const Filling& solution) { formula_.learn(nogood_of(solution)); }
  bool is_solution(const Filling& filling);

  void learn_from(const Search& other);
  void forget_news() { news_.clear(); }
  Findings take_findings() { return std::exchange(findings_, {}); }  // since the last call
  int variant() const { return variant_; }
  std::int64_t work() const { return checking_work_ + formula_.work(); }

 private:
  // A network is compiled when the first candidate comes to it.
  struct Network {
    Network(Goal goal, const Holes& holes, Formula& formula)
        : compiled(std::move(goal)),
          residuals(compiled.model(), holes, formula),
          lessons(compiled, formula, residuals) {}

    CompiledNetwork compiled;
    Residuals residuals;
    Lessons lessons;
  };

  Network& network(std::size_t goal);
  std::vector<Refutation> check(std::size_t goal, const Filling& filling);
  bool learn_on(std::size_t goal);
  void learn(const Lesson& lesson);

  std::vector<Goal> goals_;
  const Holes& holes_;
  int variant_;
  Context& context_;
  Context one_thread_;
  Formula formula_;
  std::deque<Network> networks_;
  Filling candidate_;
  std::vector<Renaming> renamings_;
  std::vector<Nogood> news_;  // since the other searches were last told
  Findings findings_;
  std::int64_t checking_work_ = 0;
};

}  // namespace settle::synthesis
