#include "checker/study/summary.h"

#include <algorithm>
#include <set>
#include <utility>

#include "checker/job/job.h"
#include "core/language/build.h"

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

void note_first(std::optional<NotableInstance>& first, const StudyInstance& instance,
                const std::string& explanation) {
  if (!first) first = {instance.plan.label, instance.setting, explanation};
}

}  // namespace

void VerdictCounts::add(Conclusion conclusion) {
  ++(conclusion == Conclusion::holds   ? holds
     : conclusion == Conclusion::fails ? fails
     : conclusion == Conclusion::error ? errors
                                       : unknown);
}

Summary::Summary(const JobTemplate& job, const StudySpec& spec)
    : protocol(job.protocol->name),
      daemon(job.request.daemon),
      has_faults(job.protocol->faults.kind != FaultKind::none) {
  for (const Parameter& parameter : job.protocol->parameters) {
    const auto given = spec.parameters.find(parameter.name);
    parameters.emplace_back(parameter.name, given != spec.parameters.end()
                                                ? given->second
                                                : std::string(text_of(parameter.value->span)));
  }
  if (!spec.grouping.empty()) grouping = spec.grouping;
  if (!spec.samples) return;
  for (const Measure& measure : experiment_of(job, spec).measures) times.push_back(measure.name);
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

Group& Summary::group_of(const StudyInstance& instance) {
  const LargeNetworks large;
  std::vector<int> key;
  const NetworkPlan& plan = instance.plan;
  for (const Grouping by : grouping) {
    if (by == Grouping::size) {
      key.push_back(plan.size);
    } else if (by == Grouping::diameter) {
      key.push_back(is_complete(plan) ? 1 : Network(plan).diameter());
    } else {
      key.push_back(is_complete(plan) ? plan.size - 1 : Network(plan).max_degree());
    }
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

std::vector<std::string> Summary::key_names() const {
  std::vector<std::string> names;
  for (const Grouping by : grouping)
    names.emplace_back(grouping_names[static_cast<std::size_t>(by)]);
  return names;
}

void Summary::skip(const NotableInstance& unsuitable) {
  ++skipped;
  if (!first_skipped) first_skipped = unsuitable;
  if (!times.empty()) all_skipped.push_back(unsuitable);
}

void Summary::add(const StudyInstance& instance, const InstanceResult& result) {
  if (result.resumed) ++resumed;
  if (const std::optional<Error>& refusal = result.skipped)
    return skip({instance.plan.label, instance.setting, refusal->what(), refusal->span});
  if (last_graph_ != instance.graph) ++graphs;
  last_graph_ = instance.graph;
  conclusion = std::max(conclusion, result.conclusion);
  counts.add(result.conclusion);
  if (result.error) note_first(first_error, instance, result.error->text);
  if (result.stopped) ++cut_short;
  if (result.stopped) note_first(first_unknown, instance, result.stopped->what());
  Group& group = group_of(instance);
  group.counts.add(result.conclusion);
  if (result.sampled) {
    group.samples.push_back(samples.size());
    samples.emplace_back(*result.sampled, instance.setting);
  }
  if (!times.empty()) return;
  configurations += result.configurations;
  add_answers(instance, result, group);
  if (result.parameters) add_warnings(instance, result);
}

void Summary::add_answers(const StudyInstance& instance, const InstanceResult& result,
                          Group& group) {
  const JobTemplate& job_template = *instance.job_template;
  const auto add_amount = [&](const Quantity& quantity, const Amount& amount) {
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
    const auto found = result.measures.find(measure.name);
    add_amount({measure.name, enclosed, extreme == Optimum::least,
                has_means_in(*job_template.protocol, job_template.request)
                    ? meaning_of(measure, job_template.request.averaging)
                    : ""},
               found != result.measures.end() ? found->second : Amount());
  }
  for (std::size_t i = 0; i < job_template.request.claims.size(); ++i) {
    const Claim& claim = job_template.protocol->claims[job_template.request.claims[i]];
    ClaimCounts& entry = named(claims, {claim.name, job_template.decides(claim), claim.lemma});
    // An instance with an error has no answers at all.
    const bool answered = i < result.answers.size();
    const auto [verdict, worst_case, reason] =
        answered ? result.answers[i] : InstanceResult::Answer();
    if (claim.within) add_amount({"worst " + claim.name}, worst_case);
    entry.counts.add(verdict == Verdict::holds   ? Conclusion::holds
                     : verdict == Verdict::fails ? Conclusion::fails
                                                 : Conclusion::unknown);
    if (verdict == Verdict::unknown && answered && entry.decides && !result.stopped && !first_open)
      note_first(first_open, instance, claim.name + " is unknown. " + reason);
    if (verdict != Verdict::fails) continue;
    const std::string explanation = claim.name + " fails. " + reason;
    note_first(entry.failure, instance, explanation);
    if (entry.decides) note_first(first_failure, instance, explanation);
  }
}

void Summary::add_warnings(const StudyInstance& instance, const InstanceResult& result) {
  std::vector<std::string> messages;
  std::set<std::string> places;
  for (const auto& [message, affects_answers, place] : result.warnings) {
    if (!affects_answers) {
      messages.push_back(message);
      continue;
    }
    const std::string& name = place.empty() ? message : place;
    if (!places.insert(name).second) continue;
    ++named(answer_warnings, {name, place, {instance.plan.label, instance.setting, message}})
          .instances;
  }
  if (result.stopped) return;
  if (!std::exchange(any_warnings_seen_, true)) warnings = messages;
  std::ranges::sort(messages);
  std::erase_if(warnings,
                [&](const std::string& w) { return !std::ranges::binary_search(messages, w); });
}

void Summary::stop(int size, const std::string& why, Conclusion outcome) {
  stopped = why;
  conclusion = std::max(conclusion, outcome);
  const auto by_size = std::ranges::find(grouping, Grouping::size);
  for (Group& group : groups)
    group.partial = by_size == grouping.end() || group.key[by_size - grouping.begin()] >= size;
}

}  // namespace settle
