#include "checker/proof/theorem/proof_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "checker/proof/theorem/tuning.h"
#include "core/language/models.h"
#include "core/locality/no_proof.h"
#include "core/locality/process_moves.h"

namespace settle::logic {
namespace {

struct Discharged {
  Outcome outcome;
  std::string script;
  std::vector<int> constants;  // the sources of the facts that it needs without a premise
};

Discharged discharge(const Obligation& obligation, const Context& context, bool writes_script) {
  for (const int reach : {0, outline_reach, 1, 2, 3, unlimited_reach}) {
    if (reach == outline_reach && !obligation.joins_lemmas) continue;
    const Question question = obligation.question();
    Query query(question.moments->theory.formulas, question.premises, question.goals, reach,
                theorem_tuning::work_of_a_check, context);
    if (Outcome outcome = query.decide(0); outcome.kind == Outcome::Kind::contradiction)
      return {std::move(outcome), writes_script ? query.certificate(0, obligation.title) : "",
              question.moments->constant_sources()};
  }
  return {};
}

std::vector<Discharged> discharge(const std::vector<Obligation>& obligations,
                                  const Context& context, bool writes_scripts) {
  std::vector<Discharged> results(obligations.size());
  context.parallel_for(obligations.size(), [&](std::uint64_t i, int /*worker*/) {
    results[i] = discharge(obligations[i], context, writes_scripts);
  });
  return results;
}

Stage stage_named(const Proof::Stage& named, const Candidates& candidates) {
  Stage stage{named.rule, named.region};
  if (!named.key.empty()) {
    const auto key = std::ranges::find(candidates.keys, named.key, &Key::words);
    if (key == candidates.keys.end())
      throw NoProof(fmt::format("There is no key `{}`.", named.key));
    stage.key = &*key;
  }
  for (const Proof::Fact& words : named.facts) {
    const auto fact = std::ranges::find(candidates.facts, words, &Fact::words);
    if (fact == candidates.facts.end())
      throw NoProof(fmt::format("The protocol has no part `{}`.", words.text));
    stage.facts.push_back(&*fact);
  }
  return stage;
}

}  // namespace

std::optional<std::string> objection_to(const Coverage& coverage, const Claim& claim) {
  if (const char* extension = model_extension(coverage.protocol, coverage.daemon))
    return fmt::format("A proof for every network does not cover {}.", extension);
  if (claim.form == Form::witness) return "A proof for every network cannot give a witness.";
  if (claim.form == Form::possibly && coverage.daemon.bound != 0)
    return "A proof for every network does not cover `possibly` under a bounded daemon.";
  const bool steps_are_rounds =
      coverage.daemon.kind == DaemonKind::synchronous && !has_applications(coverage.protocol);
  if (claim.within && claim.unit != Unit::rounds &&
      !(claim.unit == Unit::steps && steps_are_rounds)) {
    return fmt::format(
        "On networks of any degree settle bounds rounds, and steps only under the synchronous "
        "daemon. "
        "With a bound on the degree, a potential may bound the {}.",
        claim.unit == Unit::steps ? "steps" : "moves");
  }
  return std::nullopt;
}

std::vector<CaseOfClaim> cases_of(const Coverage& coverage, int claim) {
  const Argument whole{&coverage, claim};
  std::vector<CaseOfClaim> cases{{whole}};
  const Premises premises(whole, 0, Region::anywhere);
  for (std::size_t i = 0; i < premises.prefixes().size(); ++i) {
    const Symbolic& prefix = premises.prefixes()[i];
    std::vector<std::string> names;
    if (prefix.enumeration >= 0) names = coverage.protocol.enums[prefix.enumeration].constants;
    if (prefix.term.is_set() && prefix.term->sort == Sort::boolean) names = {"false", "true"};
    if (names.empty() || !prefix.is_none.is(false) ||
        cases.size() * names.size() > theorem_tuning::most_cases)
      continue;
    for (const CaseOfClaim& coarser : std::exchange(cases, {})) {
      for (std::int64_t value = 0; value < std::ssize(names); ++value) {
        CaseOfClaim& finer = cases.emplace_back(coarser);
        finer.argument.values.resize(i);
        finer.argument.values.emplace_back(value);
        finer.words += fmt::format("{}{} = {}", finer.words.empty() ? "" : ", ",
                                   whole.claim().scope.forall[i].name, names[value]);
      }
    }
  }
  return cases;
}

std::vector<SmtFile> check_proof(const Coverage& coverage, int claim, const Proof& proof,
                                 const Context& context, bool writes_files) {
  const std::vector<Claim>& claims = coverage.protocol.claims;
  if (const auto objection = objection_to(coverage, claims[claim])) throw NoProof(*objection);
  std::vector<int> lemmas;
  for (const std::string& name : proof.lemmas) {
    lemmas.push_back(
        static_cast<int>(std::ranges::find(claims, name, &Claim::name) - claims.begin()));
    if (lemmas.back() == std::ssize(claims) || !claims[lemmas.back()].lemma)
      throw NoProof(fmt::format("There is no lemma `{}`.", name));
  }
  if (!proof.induction.empty()) {
    if (proof.induction != induction_prefix({&coverage, claim}))
      throw NoProof(fmt::format("The claim allows no induction on `{}`.", proof.induction));
    lemmas.push_back(claim);
  }
  std::vector<CaseOfClaim> cases = cases_of(coverage, claim);
  if (!std::ranges::equal(cases, proof.cases, {}, &CaseOfClaim::words, &Proof::Case::values))
    throw NoProof("The cases of the proof are not those of the claim.");
  std::vector<SmtFile> files;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    Argument& argument = cases[i].argument;
    const Candidates candidates = candidates_for(argument);
    argument.lemmas = lemmas;
    for (const Proof::Stage& stage : proof.cases[i].stages)
      argument.stages.push_back(stage_named(stage, candidates));
    if (!proof.induction.empty() && argument.is_chain() != cases.front().argument.is_chain())
      throw NoProof("An induction cannot count rounds in one case, and add up bounds in another.");
    const std::vector<Obligation> obligations = obligations_of(argument);
    std::vector<Discharged> results = discharge(obligations, context, writes_files);
    for (std::size_t j = 0; j < results.size(); ++j) {
      if (results[j].outcome.kind != Outcome::Kind::contradiction)
        throw NoProof("The solver does not confirm this step of the proof: " +
                      obligations[j].title);
      if (writes_files) files.push_back({obligations[j].title, std::move(results[j].script)});
    }
  }
  return files;
}

std::optional<Argument> trimmed(const Argument& argument, const Context& context) {
  std::vector<Obligation> unasked = obligations_of(argument);
  std::set<int> needed{-1};
  for (bool has_grown = true; has_grown;) {
    const auto rest = std::ranges::stable_partition(
        unasked, [&](const Obligation& o) { return !needed.contains(o.proves); });
    const std::vector<Obligation> asked(rest.begin(), rest.end());
    unasked.erase(rest.begin(), rest.end());
    has_grown = !asked.empty();
    for (const Discharged& result : discharge(asked, context, false)) {
      if (result.outcome.kind != Outcome::Kind::contradiction) return std::nullopt;
      needed.insert(result.outcome.sources.begin(), result.outcome.sources.end());
      needed.insert(result.constants.begin(), result.constants.end());
    }
  }
  Argument less = argument;
  std::erase_if(less.lemmas, [&](int lemma) { return !needed.contains(lemma); });
  for (std::size_t i = 0; i < less.stages.size(); ++i) {
    std::size_t position = 0;
    std::erase_if(less.stages[i].facts, [&](const Fact*) {
      return !needed.contains(source_of(argument, i, position++));
    });
  }
  std::erase_if(less.stages, [](const Stage& stage) {
    return stage.facts.empty() && stage.rule != Rule::round && stage.rule != Rule::chain;
  });
  return less;
}

}  // namespace settle::logic
