#include "checker/proof/syntax/lemma_scope.h"

#include <algorithm>

#include "core/locality/process_moves.h"

namespace settle::logic {
namespace {

// The first locals of each are prefixes, and neither may use those.
bool is_same_text(const Expr& a, int prefixes_of_a, const Expr& b, int prefixes_of_b) {
  if (a.kind != b.kind || a.number != b.number) return false;
  if (a.kind == ExprKind::local)
    return a.index >= prefixes_of_a && a.index - prefixes_of_a == b.index - prefixes_of_b;
  return a.index == b.index &&
         std::ranges::equal(a.operands, b.operands, [&](const ExprPtr& x, const ExprPtr& y) {
           return is_same_text(*x, prefixes_of_a, *y, prefixes_of_b);
         });
}

bool has_same_from(const Scope& a, const Scope& b) {
  return a.from && b.from &&
         is_same_text(*a.from, static_cast<int>(a.forall.size()), *b.from,
                      static_cast<int>(b.forall.size()));
}

}  // namespace

bool covers_executions(const Protocol& protocol, const Claim& lemma, const Claim& claim,
                       Region region) {
  if (region == Region::anywhere) return false;
  const bool has_started = region >= Region::started;
  if (lemma.scope.from && !(has_started && has_same_from(lemma.scope, claim.scope))) return false;
  if (!has_applications(protocol)) return true;
  const bool applications_stop = has_started && claim.scope.without_environment;
  // An execution in which the applications have stopped may be unfair to them.
  return lemma.scope.without_environment ? applications_stop
                                         : !applications_stop || !is_liveness(lemma);
}

bool starts_anywhere(const Protocol& protocol, const Claim& lemma) {
  return !lemma.scope.from && (!protocol.initial || lemma.scope.without_environment);
}

bool covers_starts(const Protocol& protocol, const Claim& lemma, const Claim& claim) {
  if (starts_anywhere(protocol, lemma)) return true;
  if (claim.form != Form::eventually) return false;
  return has_same_from(lemma.scope, claim.scope) ||
         (!lemma.scope.from && !claim.scope.from && !claim.scope.without_environment);
}

}  // namespace settle::logic
