#include "checker/proof/logic/query.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <set>
#include <sstream>
#include <utility>

#include "checker/proof/logic/tuning.h"

namespace settle::logic {
namespace {

// The words of a reply, without its parentheses.
std::vector<std::string> words_of(std::string reply) {
  std::ranges::replace_if(reply, [](char c) { return c == '(' || c == ')' || c == '|'; }, ' ');
  std::istringstream stream(reply);
  return {std::istream_iterator<std::string>(stream), {}};
}

}  // namespace

Query::Query(Formulas& formulas, std::vector<Premise> premises, Terms goals, int reach,
             std::int64_t most_work, const Context& context)
    : formulas_(formulas),
      premises_(std::move(premises)),
      goals_(std::move(goals)),
      is_possible_(goals_.size()),
      is_grounded_(reach < unlimited_reach),
      script_(!is_grounded_),
      most_work_(most_work) {
  Terms roots = goals_;
  for (const Premise& premise : premises_) roots.push_back(premise.formula);
  grounding_ = is_grounded_ ? ground(formulas, roots, reach, tuning::most_nodes) : Grounding();
  work_ = tuning::work_of_a_node * static_cast<std::int64_t>(formulas.size());
  if (!grounding_) return;
  work_ += tuning::work_of_a_session;
  std::set<int> sources;
  for (const Premise& premise : premises_) {
    if (premise.formula.is(true)) continue;
    const bool is_traced = premise.source >= 0;
    const Formula is_used =
        is_traced ? switch_of("premise", premise.source) : formulas.boolean(true);
    script_.add_assertion(implies(is_used, premise.formula));
    if (is_traced && sources.insert(premise.source).second)
      assumptions_ += ' ' + script_.text_of(is_used);
  }
  for (const Formula instance : grounding_->instances) script_.add_assertion(instance);
  for (std::size_t goal = 0; goal < goals_.size(); ++goal)
    script_.add_assertion(is_grounded_ ? equals(switch_of("goal", goal), goals_[goal])
                                       : implies(switch_of("goal", goal), goals_[goal]));
  session_.emplace(context);
}

Formula Query::switch_of(const char* kind, std::size_t number) {
  return formulas_.apply(fmt::format("{}#{}", kind, number), Sort::boolean);
}

std::string Query::run(const std::string& commands) {
  return session_->run(script_.take() + commands);
}

Outcome Query::decide(std::size_t goal) {
  if (goals_[goal].is(false)) return {Outcome::Kind::contradiction};
  if (is_possible_[goal]) return {Outcome::Kind::possible};
  if (!session_) return {};
  const std::string wanted = script_.text_of(switch_of("goal", goal));
  const std::vector<std::string> reply = words_of(
      run(fmt::format("(set-option :rlimit {})(check-sat-assuming ({}{}))(set-option :rlimit 0)"
                      "(get-info :rlimit)",
                      std::clamp<std::int64_t>(most_work_ * tuning::resources_of_work, 1, 1 << 30),
                      wanted, assumptions_)));
  const std::int64_t resources = std::stoll(reply.back());
  work_ += (resources - std::exchange(resources_, resources)) / tuning::resources_of_work;
  if (reply.front() == "unsat") {
    Outcome outcome{Outcome::Kind::contradiction};
    for (const std::string& word : words_of(run("(get-unsat-core)"))) {
      if (word.starts_with("premise#")) outcome.sources.push_back(std::stoi(word.substr(8)));
    }
    return outcome;
  }
  if (reply.front() != "sat") return {};
  Terms later;
  for (std::size_t other = goal + 1; other < goals_.size(); ++other)
    later.push_back(switch_of("goal", other));
  const std::vector<std::int64_t> holds = values_of(later);
  for (std::size_t i = 0; i < holds.size(); ++i) {
    if (holds[i] != 0) is_possible_[goal + 1 + i] = true;
  }
  return {Outcome::Kind::possible};
}

std::vector<std::int64_t> Query::values_of(const Terms& terms) {
  // `eval` prints the value alone, on one line.
  std::string commands;
  const bool has_process =
      std::ranges::count(terms, Sort::process, [](Formula t) { return t->sort; }) > 0;
  Terms asked = has_process ? processes() : Terms();
  const auto known = std::ssize(asked);
  asked.insert(asked.end(), terms.begin(), terms.end());
  for (const Formula term : asked)
    commands += fmt::format("(eval {} :completion true)", script_.text_of(term));
  std::istringstream reply(run(commands));
  std::vector<std::string> lines;
  for (std::string line; std::getline(reply, line);) lines.push_back(line);
  lines.resize(asked.size());
  std::vector<std::int64_t> values;
  for (std::size_t i = known; i < asked.size(); ++i) {
    std::string& text = lines[i];
    if (asked[i]->sort == Sort::process) {
      const auto first = std::ranges::find(lines, text) - lines.begin();
      values.push_back(first < known ? first : -1);
    } else if (asked[i]->sort == Sort::boolean) {
      values.push_back(text == "true" ? 1 : 0);
    } else {
      std::erase_if(text, [](char c) { return c == '(' || c == ')' || c == ' '; });
      values.push_back(std::strtoll(text.c_str(), nullptr, 10));  // it stops at the ends of int64
    }
  }
  return values;
}

std::string Query::certificate(std::size_t goal, const std::string& title) const {
  SmtScript script(!is_grounded_);
  script.add_comment(title);
  script.add_comment("The opposite is assumed here, so the answer must be unsat.");
  script.add_assertion(goals_[goal]);
  for (const Premise& premise : premises_) {
    if (premise.formula.is(true)) continue;
    script.add_comment(premise.words);
    script.add_assertion(premise.formula);
  }
  script.add_comment(
      "Instances of the quantifiers `all`, and of the axioms of networks, types and steps.");
  for (const Formula instance : grounding_ ? grounding_->instances : Terms())
    script.add_assertion(instance);
  return script.take() + "(check-sat)\n";
}

}  // namespace settle::logic
