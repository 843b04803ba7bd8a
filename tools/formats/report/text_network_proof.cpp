#include "tools/formats/report/text_network_proof.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/locality/no_proof.h"
#include "core/semantics/scope.h"
#include "specs/network_proof.h"
#include "tools/formats/report/text_argument.h"
#include "tools/formats/report/text_facts.h"
#include "tools/formats/text/words.h"

namespace settle {
namespace {

using Invariants = NetworkProof::Invariants;
using Case = ArgumentWriter::Case;

std::string named_cases(const std::vector<std::string>& wheres) {
  return (wheres.size() == 1 ? "the case " : "the cases ") + some_cases(wheres);
}

class NetworkProofWriter {
 public:
  NetworkProofWriter(const Instance& instance, const ClaimResult& result, bool full)
      : instance_(instance),
        claim_(instance.protocol().claims[result.claim]),
        result_(result),
        proof_(*result.network_proof),
        folder_(instance.network()),
        full_(full) {}

  std::vector<ProofPassage> write() && {
    if (!proof_.lemmas.empty())
      say(fmt::format("The proof uses {}.", named_lemmas(mapped(proof_.lemmas, as_code))));
    for (const auto& region : alike_by(proof_.invariants, &Invariants::region))
      tell_cases(
          mapped(region, [&](const Invariants& own) { return case_of(own); }),
          [&](const Case& one) { return introduction(region[0].region, one.where); },
          "has invariants");
    if (!proof_.time.empty()) {
      say(fmt::format(
          "Suppose that an execution waits for {} longer than {} {}. Count from where that wait "
          "begins. Each fact stays true once it holds.",
          condition_text(claim_.q), quoted_text(claim_.within->span), plural_of(claim_.unit)));
      tell_argument(ArgumentWriter(folder_, proof_.time, &claim_.unit));
    }
    if (!proof_.limit.empty()) {
      say(supposition_of_the_limit() +
          " Look at the steps that it repeats for ever, or at its last configuration.");
      tell_argument(ArgumentWriter(folder_, proof_.limit, nullptr));
    }
    say(conclusion());
    return std::move(passages_);
  }

 private:
  void say(std::string sentence) { passages_.push_back({std::move(sentence)}); }

  Case case_of(const Invariants& invariants) const {
    const std::vector<bool> is_restated = find_restatements(
        mapped(invariants.facts, [](const NetworkProof::Phrase& fact) { return &fact; }));
    std::vector<FactWords> facts;
    for (std::size_t i = 0; i < is_restated.size(); ++i) {
      if (!is_restated[i]) facts.push_back(fact_words(invariants.facts[i]));
    }
    Case one{invariants.where};
    for (const std::vector<FactWords>& alike : alike_by(facts, &FactWords::pattern)) {
      one.forms.insert(alike[0].pattern);
      for (const std::string& clause : folder_.clauses(alike, "holds"))
        one.steps.push_back({static_cast<int>(one.steps.size()) + 1, clause + '.'});
    }
    return one;
  }

  std::string introduction(Invariants::Region region, const std::string& where) const {
    std::string place = "in each reachable configuration";
    if (region == Invariants::Region::waiting) {
      place = "while an execution waits for " + condition_text(claim_.q);
    } else if (region == Invariants::Region::started) {
      place = claim_.scope.from ? fmt::format("from {} on", condition_text(claim_.scope.from))
                                : "once the environment has stopped";
    }
    return fmt::format("By induction on the steps, these invariants hold {}{}:", place,
                       where.empty() ? "" : ", in " + named_cases({where}));
  }

  // `what` is what the proof has for the cases that are left out.
  template <class Introduce>
  void tell_cases(const std::vector<Case>& cases, const Introduce& introduce, const char* what) {
    const auto forms = [&](const Case& one) { return full_ ? one.forms : std::set<std::string>(); };
    for (const std::vector<Case>& alike : alike_by(cases, forms)) {
      passages_.push_back({introduce(alike[0]), alike[0].steps});
      Row others = mapped(alike, &Case::where);
      others.erase(others.begin());
      if (others.empty()) continue;
      say(full_ ? fmt::format("The proof {} of the same forms for {}.", what, named_cases(others))
                : fmt::format("The proof also {} for {}. --full prints them.", what,
                              named_cases(others)));
    }
  }

  void tell_argument(const ArgumentWriter& argument) {
    passages_.back().steps = argument.common_steps();
    const auto introduce = [](const Case& one) {
      return one.where.empty() ? "" : fmt::format("Case `{}`.", one.where);
    };
    tell_cases(argument.cases(), introduce, "has steps");
    const Row symmetric = argument.symmetric_cases();
    if (!symmetric.empty())
      say(fmt::format("A symmetry of the network gives {}.", named_cases(symmetric)));
    if (argument.cases().size() + symmetric.size() < cases_of(instance_, claim_.scope).size())
      say("Each other case supposes all that one of these has used.");
  }

  std::string supposition_of_the_limit() const {
    if (claim_.form == Form::possibly) {
      return fmt::format(
          "Suppose that {} cannot be reached from some configuration. Take an execution from there "
          "that is strongly fair to each action.",
          condition_text(claim_.q));
    }
    const char* opening = !claim_.within ? "Suppose"
                          : claim_.unit == Unit::rounds
                              ? "But a round need not end. So suppose"
                              : "But the environment may move without end. So suppose";
    return fmt::format("{} that an execution {}.", opening, endless_wait(claim_));
  }

  std::string conclusion() const {
    const char* given = proof_.invariants.empty() ? "" : ", given these invariants";
    switch (*result_.method) {
      case Method::satisfiability:
        return fmt::format("The solver finds that nothing violates the claim{}.", given);
      case Method::local_sums:
        return fmt::format("The solver finds that no mover's part of the sum violates the claim{}.",
                           given);
      case Method::potential:
        return fmt::format(
            "The potential shows that executions end. The solver finds no end without {}{}.",
            condition_text(claim_.q), given);
      case Method::induction:
        return fmt::format("The solver shows the claim by induction on the steps{}.", given);
      default:
        return "So the claim holds.";
    }
  }

  const Instance& instance_;
  const Claim& claim_;
  const ClaimResult& result_;
  const NetworkProof& proof_;
  FactFolder folder_;
  bool full_;
  std::vector<ProofPassage> passages_;
};

}  // namespace

std::vector<ProofPassage> proof_passages(const Instance& instance, const ClaimResult& result,
                                         bool full) {
  return NetworkProofWriter(instance, result, full).write();
}

std::string text_proof(const Instance& instance, const ClaimResult& result, Layout layout) {
  return text_proof_section(instance.protocol().claims[result.claim],
                            proof_passages(instance, result, layout.full), layout.style);
}

std::string text_proofs(const Instance& instance, const Report& report, Layout layout) {
  std::string text;
  for (const ClaimResult& result : report.claims) {
    const NetworkProof* proof = result.network_proof.get();
    if (proof == nullptr ||
        (proof->invariants.empty() && proof->limit.empty() && proof->time.empty()))
      continue;
    if (!layout.full) return "\n  --full prints the proofs.\n";
    text += text_proof(instance, result, layout);
  }
  return text;
}

std::string method_note(const ClaimResult& result) {
  std::string note =
      fmt::format("by {}{}", result.method == Method::limit ? "the " : "", name_of(*result.method));
  if (!result.network_proof || result.network_proof->lemmas.empty()) return note;
  return note + ", from " + named_lemmas(result.network_proof->lemmas);
}

}  // namespace settle
