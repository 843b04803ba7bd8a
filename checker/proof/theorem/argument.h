// A proof for every network as the rules see it, with expressions in place of words.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "checker/proof/syntax/lemma_scope.h"
#include "checker/proof/syntax/parts.h"
#include "checker/proof/translation/theory.h"
#include "specs/proof.h"

namespace settle::logic {

using Rule = Proof::Rule;

// For all values of its subjects, the expression is true throughout a region, or is constant there.
// Its frame has the claim's prefixes, if `has_prefixes`, and then the subjects.
struct Fact {
  std::vector<ExprPtr> subjects;  // their sets, which do not depend on the configuration
  ExprPtr expr;
  bool has_prefixes = false;
  bool is_about_steps = false;
  Proof::Fact words;

  bool is_constant() const { return words.is_constant; }
  bool is_about_each_process() const { return !subjects.empty() && is_all_processes(*subjects[0]); }
};

using Facts = std::vector<const Fact*>;

// Its frame is that of a fact about each process. Without an expression, it is the position on a
// ring or a path.
struct Key {
  ExprPtr expr;
  bool has_prefixes = false;
  bool is_backwards = false;
  std::string words;
};

// The facts of a stage with a key, and those of a round, are about each process.
struct Stage {
  Rule rule = Rule::consequence;
  Region region = Region::limit;
  const Key* key = nullptr;
  Facts facts;
};

// The argument for one case of a claim.
struct Argument {
  const Claim& claim() const { return coverage->protocol.claims[claim_index]; }
  std::int64_t rounds() const { return std::ranges::count(stages, Rule::round, &Stage::rule); }

  bool is_chain() const { return std::ranges::count(stages, Rule::chain, &Stage::rule) > 0; }

  const Coverage* coverage = nullptr;
  int claim_index = 0;
  std::vector<std::optional<std::int64_t>> values;  // of the prefixes that the case fixes
  // Claims that have been proved by these rules. The claim itself may be among them, and then
  // stands for its cases with a smaller value of its last integer prefix.
  std::vector<int> lemmas;
  std::vector<Stage> stages;
};

// A premise's source is a lemma, by its index among the claims, or a fact.
inline int source_of(const Argument& argument, std::size_t stage, std::size_t position) {
  std::size_t source = argument.coverage->protocol.claims.size() + position;
  for (std::size_t i = 0; i < stage; ++i) source += argument.stages[i].facts.size();
  return static_cast<int>(source);
}

// Whether the fact speaks of a variable without indices, at every process.
inline bool is_whole_variable(const Fact& fact) {
  const Expr& expr = *fact.expr;
  if (expr.kind == ExprKind::global) return expr.operands.empty() && fact.subjects.empty();
  return expr.kind == ExprKind::field && expr.operands.size() == 1 && !fact.has_prefixes &&
         fact.subjects.size() == 1 && fact.is_about_each_process() &&
         expr.operands[0]->kind == ExprKind::local;
}

}  // namespace settle::logic
