#include "tools/formats/report/text_proof.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cctype>
#include <utility>

#include "core/locality/no_proof.h"
#include "tools/formats/text/words.h"

namespace settle {
namespace {

using Passages = std::vector<ProofPassage>;

// The name of its one subject, if that ranges over all processes. Otherwise it is empty.
std::string process_of(const Proof::Fact& fact) {
  const std::string p = fact.subjects.substr(0, fact.subjects.find(' '));
  return fact.subjects == p + " in V" ? p : "";
}

std::string range_of(const Proof::Fact& fact) {
  if (fact.subjects.empty()) return "";
  const std::string p = process_of(fact);
  return p.empty() ? " for all " + as_code(fact.subjects) : " at every process " + p;
}

std::string fact_clause(const Proof::Fact& fact) {
  const std::string& text = fact.text;
  const std::string p = process_of(fact);
  if (fact.is_constant || p.empty())
    return as_code(text) + (fact.is_constant ? " stops changing" : " holds") + range_of(fact);
  if (text == fmt::format("not enabled({})", p)) return "no process is enabled";
  const std::string action = text.substr(text.rfind(' ') + 1, text.size() - text.rfind(' ') - 2);
  if (text == fmt::format("not moved({}, {})", p, action))
    return "no process takes " + as_code(action);
  if (text == fmt::format("not enabled({}, {})", p, action))
    return as_code(action) + " is enabled at no process";
  return fmt::format("every process {} has `{}`", p, text);
}

// Leaves out half of an equation that is listed, and a tuple whose items are.
std::vector<Proof::Fact> without_restatements(const std::vector<Proof::Fact>& facts) {
  std::vector<Proof::Fact> told = facts;
  std::erase_if(told, [&](const Proof::Fact& fact) {
    const auto is_listed = [&](std::string text) {
      return text != fact.text &&
             std::ranges::count(facts,
                                Proof::Fact{fact.subjects, std::move(text), fact.is_constant}) > 0;
    };
    if (!fact.is_constant)
      return is_listed(boost::replace_last_copy(fact.text, " <= ", " == ")) ||
             is_listed(boost::replace_last_copy(fact.text, " >= ", " == "));
    if (!fact.text.starts_with('(') || !fact.text.ends_with(')')) return false;
    std::vector<std::string> items;
    std::string inner = fact.text.substr(1, fact.text.size() - 2);
    boost::iter_split(items, inner, boost::first_finder(", "));
    return std::ranges::all_of(items, is_listed);
  });
  return told;
}

// One clause, or else the facts of a list with what announces them, which may be nothing.
ProofStep statement_of(const std::vector<Proof::Fact>& facts) {
  const Proof::Fact& first = facts.front();
  if (facts.size() == 1) return {.text = fact_clause(first)};
  const auto settles_with_first = [&](const Proof::Fact& fact) {
    return fact.is_constant && fact.subjects == first.subjects;
  };
  if (!std::ranges::all_of(facts, settles_with_first)) return {.facts = mapped(facts, fact_clause)};
  constexpr std::size_t longest_clause = 50;
  const std::string predicate = " stop changing" + range_of(first);
  auto texts = mapped(facts, [](const Proof::Fact& fact) { return as_code(fact.text); });
  if (with_and(texts).size() <= longest_clause) return {.text = with_and(texts) + predicate};
  return {.text = "these" + predicate, .facts = std::move(texts)};
}

// The passages of one case.
class CaseWriter {
 public:
  explicit CaseWriter(const Claim& claim) : claim_(claim) {}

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
    if (std::ranges::count(stages, Proof::Rule::chain, &Proof::Stage::rule) > 0) {
      say("The first step and the bounds of what is assumed add up to the bound of the claim.");
      return std::move(passages_);
    }
    if (steps_ == 0) return {{"The claim follows directly."}};
    conclude_bound();
    if (is_supposed_) {
      say("This is a contradiction: the daemon allows no such execution. So the claim holds.");
    } else if (!claim_.within) {
      say(is_refuted_ ? "This is a contradiction, so the claim holds." : "The claim follows.");
    }
    return std::move(passages_);
  }

 private:
  std::string target() const { return condition_text(claim_.q); }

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

  void introduce(const Proof::Stage& stage) {
    if (stage.rule == Proof::Rule::round && !std::exchange(counts_rounds_, true))
      say(fmt::format("Count the rounds back from the bound {}.",
                      quoted_text(claim_.within->span)));
    if (stage.region >= Proof::Region::waiting && !std::exchange(is_supposed_, true)) {
      say(fmt::format("{} that an execution {}.",
                      claim_.within ? "But a round need not end. So suppose" : "Suppose",
                      endless_wait(claim_)));
    }
    if (stage.region == Proof::Region::violating && !std::exchange(is_refuted_, true))
      say(claim_.form == Form::always
              ? "Suppose that a configuration violates the claim."
              : "Suppose that a step violates the claim, and look at the configuration before it.");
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
    if (stage.region == Proof::Region::violating) return "in that configuration";
    if (stage.region == Proof::Region::waiting) return "throughout that wait";
    if (stage.region == Proof::Region::started && claim_.scope.from)
      return fmt::format("from {} on", condition_text(claim_.scope.from));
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
    if (openings.empty()) openings.emplace_back(steps.empty() ? "in those steps" : "then");
    std::string opening = joined(openings);
    opening[0] = static_cast<char>(std::toupper(opening[0]));
    ProofStep step = statement_of(without_restatements(stage.facts));
    if (!step.text.empty())
      opening += opening == "Then"                                      ? " "
                 : opening.ends_with('`') && step.text.starts_with('`') ? ", it follows that "
                                                                        : ", ";
    step.text = opening + step.text + (step.facts.empty() ? '.' : ':');
    step.number = ++steps_;
    steps.push_back(std::move(step));
  }

  const Claim& claim_;
  Passages passages_;
  Proof::Region region_ = Proof::Region::anywhere;  // of the last step
  int steps_ = 0;
  std::int64_t rounds_left_ = 0;
  bool counts_rounds_ = false;
  bool has_bound_ = false;
  bool is_supposed_ = false;  // that a wait never ends
  bool is_refuted_ = false;   // a safety claim is supposed to fail
};

// Its first line has the mark in place of the end of the indent.
std::string marked_paragraph(const std::string& mark, const std::string& text, std::size_t indent) {
  return paragraph(text, std::string(indent, ' ')).replace(indent - mark.size(), mark.size(), mark);
}

std::string text_steps(const std::vector<ProofStep>& steps, std::size_t indent) {
  std::string text;
  for (const ProofStep& step : steps) {
    const std::string mark = fmt::format("{:3}. ", step.number);
    text += marked_paragraph(mark, step.text, indent + mark.size());
    for (const std::string& fact : step.facts)
      text += marked_paragraph("- ", fact, indent + mark.size() + 2);
    text += text_steps(step.inner, indent + mark.size() - 2);
  }
  return text;
}

}  // namespace

std::string named_lemmas(const std::vector<std::string>& names) {
  return (names.size() == 1 ? "the lemma " : "the lemmas ") + with_and(names);
}

// What `legitimate` declares has no text of its own.
std::string condition_text(const ExprPtr& condition) {
  return condition->kind == ExprKind::legitimate ? "`legitimate`" : quoted_text(condition->span);
}

std::string endless_wait(const Claim& claim) {
  const std::string target = condition_text(claim.q);
  if (claim.form == Form::eventually) return "never reaches " + target;
  if (claim.form == Form::eventually_always) return "lacks " + target + " again and again";
  if (claim.form != Form::leadsto) return "lacks " + target + " from some point on";
  return fmt::format("comes to {}, and never to {} from there", condition_text(claim.p), target);
}

std::vector<ProofPassage> proof_passages(const Claim& claim, const Proof& proof) {
  std::vector<std::string> premises;
  if (!proof.lemmas.empty())
    premises.push_back(
        fmt::format("The proof uses {}.", named_lemmas(mapped(proof.lemmas, as_code))));
  if (!proof.induction.empty()) {
    premises.push_back(
        fmt::format("By induction, assume the claim for each smaller `{}`.", proof.induction));
  }
  if (!has_facts(proof) && !claim.within) {
    premises.emplace_back("The claim follows directly.");
    return {{joined(premises, " ")}};
  }

  // Cases that read the same are told once.
  using Told = std::pair<Passages, std::vector<std::string>>;
  std::vector<Told> cases;
  for (const Proof::Case& one : proof.cases) {
    Passages passages = CaseWriter(claim).write(one.stages);
    auto same = std::ranges::find(cases, passages, &Told::first);
    if (same == cases.end()) same = cases.emplace(same, std::move(passages), Row());
    same->second.push_back(as_code(one.values));
  }
  Passages all;
  if (!premises.empty()) all.push_back({joined(premises, " ")});
  for (auto& [passages, values] : cases) {
    if (proof.cases.size() > 1) {
      std::string& first = passages.front().text;
      first = fmt::format("Case {}.{}{}", joined(values, " or "), first.empty() ? "" : " ", first);
    }
    all.insert(all.end(), passages.begin(), passages.end());
  }
  return all;
}

std::string text_proof(const std::vector<ProofPassage>& passages, const std::string& indent) {
  std::string text;
  for (const ProofPassage& passage : passages)
    text += paragraph(passage.text, indent) + text_steps(passage.steps, indent.size());
  return text;
}

std::string text_proof_section(const Claim& claim, const std::vector<ProofPassage>& passages,
                               Style style) {
  return fmt::format("\n{}\n{}",
                     style(Ink::strong, fmt::format("== {} holds: a proof", claim.name)),
                     text_proof(passages, "  "));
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
