#include "tools/formats/report/text_proof.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "checker/proof/theorem/expression_text.h"
#include "core/locality/no_proof.h"
#include "tools/formats/text/words.h"

namespace settle {
namespace {

using Passages = std::vector<ProofPassage>;

std::string as_code(const std::string& text) { return '`' + text + '`'; }

std::string with_and(std::vector<std::string> items) {
  const std::string last = items.back();
  items.pop_back();
  return items.empty() ? last : joined(items) + " and " + last;
}

std::string named_lemmas(const std::vector<std::string>& names) {
  return (names.size() == 1 ? "the lemma " : "the lemmas ") + with_and(names);
}

std::string fact_clause(const Proof::Fact& fact) {
  const std::string& text = fact.text;
  const std::string p = fact.subjects.substr(0, fact.subjects.find(' '));
  if (fact.subjects != p + " in V") {
    return as_code(text) + (fact.is_constant ? " stops changing" : " holds") +
           (fact.subjects.empty() ? "" : " for all " + as_code(fact.subjects));
  }
  if (fact.is_constant) return fmt::format("`{}` stops changing at every process {}", text, p);
  if (text == fmt::format("not enabled({})", p)) return "no process is enabled";
  const std::string action = text.substr(text.rfind(' ') + 1, text.size() - text.rfind(' ') - 2);
  if (text == fmt::format("not moved({}, {})", p, action))
    return "no process takes " + as_code(action);
  if (text == fmt::format("not enabled({}, {})", p, action))
    return as_code(action) + " is enabled at no process";
  return fmt::format("every process {} has `{}`", p, text);
}

// The passages of one case.
class CaseWriter {
 public:
  CaseWriter(const Protocol& protocol, const Claim& claim) : protocol_(protocol), claim_(claim) {}

  Passages write(const std::vector<Proof::Stage>& stages) && {
    rounds_left_ = std::ranges::count(stages, Proof::Rule::round, &Proof::Stage::rule);
    const auto is_of_wait = [](const Proof::Stage& stage) {
      return stage.region >= Proof::Region::waiting;
    };
    for (auto stage = stages.begin(); stage != stages.end(); ++stage) {
      if (std::all_of(stage, stages.end(), is_of_wait)) conclude_bound();
      if (stage->rule == Proof::Rule::round) --rounds_left_;
      if (!stage->facts.empty()) add(*stage);
    }
    if (steps_ == 0) return {{"The claim follows directly."}};
    conclude_bound();
    if (is_supposed_) {
      say("No execution that the daemon allows can go on or end like that. This contradicts the "
          "supposition, so the claim holds.");
    } else if (!claim_.within) {
      say("The claim follows.");
    }
    return std::move(passages_);
  }

 private:
  // The name stands in for a condition that is too long for a sentence.
  std::string quoted(const ExprPtr& condition, const char* name) const {
    constexpr std::size_t longest = 60;
    const std::string text =
        logic::expression_text(protocol_, *condition, mapped(claim_.scope.forall, &Binder::name));
    return text.size() > longest ? name : as_code(text);
  }

  std::string target() const { return quoted(claim_.q, "the target"); }

  void say(const std::string& sentence) {
    if (passages_.empty() || !passages_.back().steps.empty())
      return passages_.push_back({sentence});
    passages_.back().text += ' ' + sentence;
  }

  void conclude_bound() {
    if (!claim_.within || std::exchange(has_bound_, true)) return;
    say(fmt::format("{} {} holds within {} {}.", steps_ == 0 ? "It follows directly that" : "So",
                    target(), quoted_text(claim_.within->span), plural_of(claim_.unit)));
  }

  std::string endless_wait() const {
    if (claim_.form == Form::eventually) return "never reaches " + target();
    if (claim_.form == Form::eventually_always) return "lacks " + target() + " again and again";
    if (claim_.form != Form::leadsto) return "lacks " + target() + " from some point on";
    return fmt::format("comes to {}, and never to {} from there", quoted(claim_.p, "the premise"),
                       target());
  }

  void introduce(const Proof::Stage& stage) {
    if (stage.rule == Proof::Rule::round && !std::exchange(counts_rounds_, true))
      say(fmt::format("Count the rounds back from the bound {}.",
                      quoted_text(claim_.within->span)));
    if (stage.region >= Proof::Region::waiting && !std::exchange(is_supposed_, true)) {
      say(fmt::format("{} that an execution {}.",
                      claim_.within ? "But a round need not end. So suppose" : "Suppose",
                      endless_wait()));
    }
    if (stage.region == Proof::Region::limit && region_ != stage.region)
      say("Look at the steps that it repeats for ever, or at its last configuration.");
    if (passages_.empty()) passages_.emplace_back();
  }

  // Why the facts hold.
  std::string reason(const Proof::Stage& stage) const {
    if (stage.rule == Proof::Rule::round) {
      return rounds_left_ == 0
                 ? "at the bound, and from then on"
                 : fmt::format("with {} left, and from then on", counted(rounds_left_, "round"));
    }
    if (stage.rule == Proof::Rule::induction) return "by induction on the steps";
    if (stage.key.empty()) return "";
    if (stage.key.starts_with("the ")) return "by induction on " + stage.key;
    const bool may_change =
        stage.region == Proof::Region::limit && stage.key.find('.') != std::string::npos;
    return fmt::format("by induction on {}`{}`", may_change ? "the least value of " : "",
                       stage.key);
  }

  // Where they hold, unless the passage or the reason has said so.
  std::string place(const Proof::Stage& stage) const {
    if (stage.rule == Proof::Rule::round || stage.region == Proof::Region::limit) return "";
    if (stage.region == Proof::Region::waiting) return "throughout that wait";
    if (stage.region == Proof::Region::started && claim_.scope.from)
      return fmt::format("from {} on", quoted(claim_.scope.from, "the claim's start"));
    if (stage.region == Proof::Region::started && claim_.scope.without_environment)
      return "once the environment has stopped";
    return "in each reachable configuration";
  }

  void add(const Proof::Stage& stage) {
    introduce(stage);
    region_ = stage.region;
    std::vector<ProofStep>& steps = passages_.back().steps;
    std::vector<std::string> openings{reason(stage), place(stage)};
    std::erase(openings, "");
    ProofStep step{++steps_, joined(openings), mapped(stage.facts, fact_clause)};
    if (openings.empty()) step.text = steps.empty() ? "there" : "then";
    step.text[0] = static_cast<char>(std::toupper(step.text[0]));
    if (step.facts.size() > 1) {
      step.text += ':';
    } else {
      step.text += (step.text == "Then" ? " " : ", ") + std::exchange(step.facts, {}).front() + '.';
    }
    steps.push_back(std::move(step));
  }

  const Protocol& protocol_;
  const Claim& claim_;
  Passages passages_;
  Proof::Region region_ = Proof::Region::anywhere;  // of the last step
  int steps_ = 0;
  std::int64_t rounds_left_ = 0;
  bool counts_rounds_ = false;
  bool has_bound_ = false;
  bool is_supposed_ = false;
};

// Its first line has the mark in place of the end of the indent.
std::string marked_paragraph(const std::string& mark, const std::string& text, std::size_t indent) {
  return paragraph(text, std::string(indent, ' ')).replace(indent - mark.size(), mark.size(), mark);
}

}  // namespace

std::vector<ProofPassage> proof_passages(const Protocol& protocol, const Claim& claim,
                                         const Proof& proof) {
  std::vector<std::string> premises;
  if (!proof.lemmas.empty()) premises.push_back(named_lemmas(mapped(proof.lemmas, as_code)));
  if (!proof.induction.empty())
    premises.push_back("by induction, the claim for each smaller " + as_code(proof.induction));
  if (!has_facts(proof)) {
    return {{premises.empty() ? "It follows directly from the protocol."
                              : fmt::format("It follows from {}.", joined(premises, ", and "))}};
  }

  // Cases that read the same are told once.
  using Told = std::pair<Passages, std::vector<std::string>>;
  std::vector<Told> cases;
  for (const Proof::Case& one : proof.cases) {
    Passages passages = CaseWriter(protocol, claim).write(one.stages);
    auto same = std::ranges::find(cases, passages, &Told::first);
    if (same == cases.end()) same = cases.insert(same, {std::move(passages), {}});
    same->second.push_back(as_code(one.values));
  }
  Passages all;
  if (!premises.empty()) all.push_back({fmt::format("Assume {}.", joined(premises, ", and "))});
  for (auto& [passages, values] : cases) {
    if (proof.cases.size() > 1) {
      std::string& first = passages.front().text;
      first = fmt::format("Case {}.{}{}", joined(values, " or "), first.empty() ? "" : " ", first);
    }
    all.insert(all.end(), passages.begin(), passages.end());
  }
  return all;
}

std::string text_proof(const Protocol& protocol, const Claim& claim, const Proof& proof,
                       const std::string& indent) {
  std::string text;
  for (const ProofPassage& passage : proof_passages(protocol, claim, proof)) {
    text += paragraph(passage.text, indent);
    for (const ProofStep& step : passage.steps) {
      const std::string mark = fmt::format("{:3}. ", step.number);
      text += marked_paragraph(mark, step.text, indent.size() + mark.size());
      for (const std::string& fact : step.facts)
        text += marked_paragraph("- ", fact, indent.size() + mark.size() + 2);
    }
  }
  return text;
}

bool has_facts(const Proof& proof) {
  return std::ranges::any_of(proof.cases, [](const Proof::Case& one) {
    return std::ranges::any_of(one.stages, [](const auto& stage) { return !stage.facts.empty(); });
  });
}

std::string proof_note(const Proof& proof) {
  return "by theorem" + (proof.induction.empty() ? "" : ", by induction on " + proof.induction) +
         (proof.lemmas.empty() ? "" : ", from " + named_lemmas(proof.lemmas));
}

}  // namespace settle
