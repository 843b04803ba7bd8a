#include "tools/settle/sweep/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "tools/settle/json/read_report.h"
#include "tools/settle/text/words.h"

namespace settle {
namespace {

using Kind = Amount::Kind;

// What is known of the worse of two amounts.
Amount worse_amount(const Amount& a, const Amount& b, const Quantity& quantity) {
  if (a.kind == Kind::none || b.kind == Kind::none) return a.kind == Kind::none ? b : a;
  if (a.kind == Kind::unbounded || b.kind == Kind::unbounded) {
    if (!quantity.least_is_worst) return {Kind::unbounded};
    return a.kind == Kind::unbounded ? b : a;
  }
  if (a.kind == Kind::enclosure && b.kind == Kind::enclosure) {
    return extreme_of(a, b, quantity.least_is_worst ? Optimum::least : Optimum::greatest);
  }
  if (quantity.enclosed || (a.kind == Kind::unknown && b.kind == Kind::unknown)) return {};
  const bool exact = a.kind == Kind::exact && b.kind == Kind::exact;
  if (quantity.least_is_worst)
    return exact ? Amount{Kind::exact, std::min(a.value, b.value)} : Amount{};
  if (a.kind == Kind::unknown || b.kind == Kind::unknown)
    return {Kind::at_least, a.kind == Kind::unknown ? b.value : a.value};
  return {exact ? Kind::exact : Kind::at_least, std::max(a.value, b.value)};
}

// Whether `amount` is worse than the worst so far, as far as is known.
bool surpasses(const Amount& amount, const Amount& worst, const Quantity& quantity) {
  if (amount.kind == Kind::unknown || amount.kind == Kind::none) return false;
  if (worst.kind == Kind::unknown || worst.kind == Kind::none) return true;
  if (amount.kind == Kind::unbounded || worst.kind == Kind::unbounded)
    return amount.kind != worst.kind && (worst.kind == Kind::unbounded) == quantity.least_is_worst;
  if (quantity.least_is_worst)
    return std::pair(amount.value, amount.high) < std::pair(worst.value, worst.high);
  return std::pair(amount.value, amount.low) > std::pair(worst.value, worst.low);
}

template <class Item>
Item& named(std::vector<Item>& items, const Item& item) {
  const auto known = std::ranges::find(items, item.name, &Item::name);
  return known != items.end() ? *known : items.emplace_back(item);
}

void note_first(std::optional<NotableInstance>& first, const SweepInstance& instance,
                const std::string& explanation) {
  if (!first) first = {instance.plan.label, instance.setting, explanation};
}

}  // namespace

void VerdictCounts::add(ExitStatus status) {
  ++(status == exit_holds   ? holds
     : status == exit_fails ? fails
     : status == exit_error ? errors
                            : unknown);
}

Amount Group::worst(const Quantity& quantity) const {
  const auto known = found.find(quantity.name);
  if (known == found.end()) return {};
  return partial ? worse_amount(known->second, {}, quantity) : known->second;
}

std::string Group::graph_with_worst(const Quantity& quantity) const {
  const auto known = attained_on.find(quantity.name);
  return known == attained_on.end() || worst(quantity).kind == Kind::unknown ? "" : known->second;
}

Amount Summary::worst(const Quantity& quantity) const {
  Amount amount = groups.empty() ? Amount{} : groups.front().worst(quantity);
  for (const Group& group : groups) amount = worse_amount(amount, group.worst(quantity), quantity);
  return stopped.empty() ? amount : worse_amount(amount, {}, quantity);
}

Group& Summary::group_of(const SweepInstance& instance) {
  int key = instance.plan.size;
  if (grouping != Grouping::size) {
    const Network network(instance.plan);
    key = grouping == Grouping::diameter ? network.diameter() : network.max_degree();
  }
  const auto peers = std::ranges::equal_range(groups, key, {}, &Group::key);
  const auto known = std::ranges::find(peers, instance.setting, &Group::setting);
  if (known == peers.end())
    return *groups.insert(known, {key, instance.setting, instance.formulas});
  for (std::size_t i = 0; i < instance.formulas.size(); ++i) {
    std::erase_if(known->formulas[i], [&](const Formula& formula) {
      return std::ranges::count(instance.formulas[i], formula.text, &Formula::text) == 0;
    });
  }
  return *known;
}

const char* Summary::key_name() const {
  return grouping == Grouping::size ? "n" : grouping == Grouping::diameter ? "diameter" : "degree";
}

void Summary::skip(const NotableInstance& unsuitable) {
  ++skipped;
  if (!first_skipped) first_skipped = unsuitable;
}

void Summary::add(const SweepInstance& instance, const Field& result) {
  if (const std::optional<Field> reason = result.find("skipped")) {
    return skip({instance.plan.label, instance.setting, reason->text()});
  }
  if (last_graph_ != instance.graph) ++graphs;
  last_graph_ = instance.graph;
  Group& group = group_of(instance);
  const auto outcome = static_cast<ExitStatus>(result["exit"].index());
  status = worse(status, outcome);
  counts.add(outcome);
  group.counts.add(outcome);
  if (const auto error = result.find("error"))
    note_first(first_error, instance, (*error)["text"].text());
  if (const auto limit = result.find("stopped")) {
    note_first(first_unknown, instance, (*limit)["message"].text());
  }
  if (const auto size = result.find("configurations")) configurations += size->integer();
  add_answers(instance, result, group);
  add_warnings(instance, result);
}

void Summary::add_answers(const SweepInstance& instance, const Field& result, Group& group) {
  const JobTemplate& job_template = *instance.job_template;
  const auto add_amount = [&](const Quantity& quantity, const std::optional<Field>& given) {
    const Amount amount = given ? read_amount(*given) : Amount{};
    const auto [worst, first] = group.found.emplace(named(quantities, quantity).name, amount);
    if (surpasses(amount, first ? Amount{} : worst->second, quantity))
      group.attained_on[quantity.name] = instance.plan.label;
    if (!first) worst->second = worse_amount(worst->second, amount, quantity);
  };
  for (const int index : job_template.request.measures) {
    const Measure& measure = job_template.protocol->measures[index];
    const bool enclosed =
        measure.kind == MeasureKind::probability || measure.kind == MeasureKind::expected;
    const Optimum extreme = enclosed ? job_template.request.averaging.extreme(measure)
                            : measure.kind == MeasureKind::value ? measure.optimum
                                                                 : Optimum::greatest;
    add_amount({measure.name, enclosed, extreme == Optimum::least,
                has_means_in(*job_template.protocol, job_template.request)
                    ? meaning_of(measure, job_template.request.averaging)
                    : ""},
               result["measures"].find(measure.name));
  }
  // An instance with an error has no answers at all.
  const std::vector<Field> answers = result["properties"].items();
  for (std::size_t i = 0; i < job_template.request.claims.size(); ++i) {
    const Claim& claim = job_template.protocol->claims[job_template.request.claims[i]];
    ClaimCounts& entry = named(claims, {claim.name, job_template.decides(claim)});
    const bool answered = i < answers.size();
    const Verdict verdict = answered ? read_verdict(answers[i]["verdict"]) : Verdict::unknown;
    if (claim.within) {
      add_amount({"worst " + claim.name}, answered ? answers[i].find("worst_case") : std::nullopt);
    }
    entry.counts.add(verdict == Verdict::holds   ? exit_holds
                     : verdict == Verdict::fails ? exit_fails
                                                 : exit_unknown);
    if (verdict != Verdict::fails) continue;
    const std::optional<Field> given = answers[i].find("explanation");
    const std::string explanation = claim.name + " fails. " + (given ? given->text() : "");
    note_first(entry.failure, instance, explanation);
    if (entry.decides) note_first(first_failure, instance, explanation);
  }
}

void Summary::add_warnings(const SweepInstance& instance, const Field& result) {
  const std::optional<Field> given = result.find("warnings");
  if (!given) return;
  std::vector<std::string> messages;
  std::set<std::string> places;
  for (const Field& warning : given->items()) {
    const std::string message = warning["message"].text();
    if (!warning.flag("affects_answers")) {
      messages.push_back(message);
      continue;
    }
    const std::string place =
        !warning.find("file") ? ""
                              : fmt::format("{}:{}:{}", warning["file"].text(),
                                            warning["line"].integer(), warning["column"].integer());
    const std::string& name = place.empty() ? message : place;
    if (!places.insert(name).second) continue;
    ++named(answer_warnings, {name, place, {instance.plan.label, instance.setting, message}})
          .instances;
  }
  if (result.find("stopped")) return;
  if (!std::exchange(any_warnings_seen_, true)) warnings = messages;
  std::ranges::sort(messages);
  std::erase_if(warnings,
                [&](const std::string& w) { return !std::ranges::binary_search(messages, w); });
}

void Summary::stop(int size, const std::string& why, ExitStatus outcome) {
  stopped = why;
  status = worse(status, outcome);
  for (Group& group : groups) group.partial = grouping != Grouping::size || group.key >= size;
}

}  // namespace settle
