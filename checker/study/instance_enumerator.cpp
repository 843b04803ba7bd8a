#include "checker/study/instance_enumerator.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <numeric>
#include <set>

#include "checker/job/job_spec.h"
#include "checker/study/sampled_network.h"
#include "core/base/supervision.h"
#include "core/base/wording.h"
#include "core/language/models.h"
#include "core/model/quantifier_order.h"
#include "core/topology/families.h"
#include "core/topology/labels.h"

namespace settle {
namespace {

constexpr int most_renumbered = 6;

// A claim reads the first face of a Byzantine process, and the indices say which one that is.
Reads reads_of(const JobTemplate& job_template) {
  Reads reads = job_template.protocol->reads;
  reads.numbering |= has_faces(job_template.protocol->faults, job_template.request.daemon.kind);
  return reads;
}

Aspects aspects_of(const Reads& reads) {
  return {reads.ids, reads.root, reads.orientation, reads.ports,
          reads.numbering || reads.node_names};
}

bool quantifier_order_matters_on_any(const std::vector<NetworkPlan>& plans,
                                     const JobTemplate& job_template) {
  if (job_template.protocol->reads.quantifiers_in_id_order.empty()) return false;
  return std::ranges::any_of(plans, [&](const NetworkPlan& plan) {
    try {
      return quantifier_order_may_matter(
          Instance(job_template.protocol, Network(plan), job_template.request.daemon),
          job_template.request.claims, job_template.request.measures);
    } catch (const Error&) {
      return false;  // the check of this instance will skip it, or report the error
    }
  });
}

// The same network with node p at index to[p]. What the protocol does not read has its default.
NetworkPlan renumbered(const NetworkPlan& plan, const std::vector<Process>& to, Aspects read) {
  NetworkPlan bare{.size = plan.size};
  for (const auto& [p, q] : plan.links) bare.links.emplace_back(to[p], to[q]);
  bare = Network(bare).plan();
  bare.label = edge_list_label(bare);
  NetworkPlan moved = bare;
  if (read.root) moved.root = to[plan.root];
  for (Process p = 0; p < plan.size; ++p) {
    if (read.ids) moved.ids[to[p]] = plan.ids[p];
    if (read.orientation && !plan.line.empty()) moved.line[p] = to[plan.line[p]];
    if (!read.ports) continue;
    std::ranges::transform(plan.ports[p], moved.ports[to[p]].begin(),
                           [&](Process q) { return to[q]; });
  }
  if (Network(moved).is_ring())
    std::ranges::rotate(moved.line, std::ranges::min_element(moved.line));
  moved.label = label_with_changes(bare, moved);
  return moved;
}

std::vector<NetworkPlan> all_numberings(const std::vector<NetworkPlan>& plans, Aspects read) {
  const NetworkPlan& first = plans.front();
  if (first.size > most_renumbered || !first.weights.empty() || !first.attributes.empty() ||
      first.ring_of_two) {
    throw Misuse(fmt::format("--numbering all: {} cannot be renumbered", first.label),
                 fmt::format("it takes up to {} nodes without weights or attributes, and no ring:2",
                             most_renumbered));
  }
  std::vector<NetworkPlan> result;
  std::set<std::string> seen;
  for (const NetworkPlan& plan : plans) {
    std::vector<Process> to(plan.size);
    std::iota(to.begin(), to.end(), 0);
    do {
      Supervision::tick(256);
      NetworkPlan moved = renumbered(plan, to, read);
      if (seen.insert(moved.label).second) result.push_back(std::move(moved));
    } while (std::ranges::next_permutation(to).found);
    if (result.size() > max_family_size) {
      throw Misuse(fmt::format("--numbering all: {} has more than {} choices", first.label,
                               grouped(max_family_size)));
    }
  }
  return result;
}

}  // namespace

InstanceEnumerator::InstanceEnumerator(const StudySpec& spec, ParameterRanges ranges)
    : spec_(spec),
      ranges_(std::move(ranges)),
      varied_{spec.ids == "all", spec.root == "all", spec.all_orientations, spec.all_ports} {
  note(reads_of(*first_job_template()));
  std::optional<LargeNetworks> large;
  if (spec.takes_large_networks()) large.emplace();
  // A sample draws what is random for each run.
  const auto fixed = [&](const std::string& choice) {
    return choice == "all" || (choice == "random" && spec.samples) ? "" : choice;
  };
  const JobSpec labels{.ids = fixed(spec.ids), .root = fixed(spec.root), .seed = spec.seed};
  for (NetworkPlan& given : read_family(spec.graphs, spec.seed)) {
    if (spec.samples && !spec.varies_networks()) {
      if (!given.drawn_from.empty() && !spec.grouping.empty() &&
          spec.grouping != std::vector{Grouping::size}) {
        throw Misuse(
            fmt::format("--group-by: each run draws {} anew, so it has no one diameter or degree",
                        given.drawn_from),
            "group by n, or fix the graph with +seed=");
      }
      graphs_.push_back(plan_to_sample(std::move(given), spec));
      continue;
    }
    given.drawn_from.clear();
    Supervision::tick(64 * given.links.size());
    const NetworkPlan base = Network(given).plan();
    NetworkPlan& plan = graphs_.emplace_back(base);
    label_network(plan, labels);
    plan.label = label_with_changes(base, plan);
  }
  if (graphs_.empty()) throw Misuse(spec.graphs + " holds no graph");
  for (const Setting& setting : ranges_.settings(graphs_.back())) {
    note(reads_of(*ranges_.job_template(setting)));
  }
  if (!is_only_run_on(graphs_.back())) drop_isomorphic_graphs();
}

// Whether single executions are all that is asked for, on a graph that may be too large to analyse.
bool InstanceEnumerator::is_only_run_on(const NetworkPlan& graph) const {
  return spec_.samples || graph.size > Network::max_size;
}

// What the protocol reads can depend on the parameters, and their ranges on the graph. So before a
// graph is dropped, every setting of the graphs that stay is looked at.
void InstanceEnumerator::drop_isomorphic_graphs() {
  std::vector<NetworkPlan> distinct = distinct_graphs(false);
  if (distinct.size() == graphs_.size()) return;
  bool order_matters = false;
  for (const NetworkPlan& graph : distinct) {
    Supervision::tick(64 * graph.links.size());
    for (const Setting& setting : ranges_.settings(graph)) {
      const auto job_template = ranges_.job_template(setting);
      note(reads_of(*job_template));
      order_matters = order_matters || (!reads_.ids && !varied_.ids &&
                                        quantifier_order_matters_on_any({graph}, *job_template));
    }
  }
  distinct = distinct_graphs(order_matters);
  duplicates_ = graphs_.size() - distinct.size();
  graphs_ = std::move(distinct);
}

std::vector<NetworkPlan> InstanceEnumerator::distinct_graphs(bool order_matters) const {
  if (reads_.numbering && !spec_.all_numberings) return graphs_;
  // When ids are varied, two graphs that have the same ids in other places give the same instances.
  // Graphs with different sets of ids must both stay.
  const auto plain = [](const NetworkPlan& plan) {
    return std::ranges::all_of(plan.ids,
                               [&](std::int64_t id) { return 0 <= id && id < plan.size; });
  };
  return without_isomorphic(
      graphs_,
      {order_matters || (reads_.ids && !(varied_.ids && std::ranges::all_of(graphs_, plain))),
       reads_.root && !varied_.root, reads_.orientation && !varied_.orientation,
       reads_.ports && !varied_.ports, reads_.node_names});
}

void InstanceEnumerator::note(const Reads& reads) {
  reads_ = {reads_.ids || reads.ids,
            reads_.root || reads.root,
            reads_.numbering || reads.numbering,
            reads_.orientation || reads.orientation,
            reads_.ports || reads.ports,
            reads_.node_names || reads.node_names};
}

// A protocol that never reads ids may still depend on them through the order of its quantifiers.
// The choices are then listed again, as for one that reads them.
std::vector<NetworkPlan> InstanceEnumerator::choices(const NetworkPlan& graph,
                                                     const JobTemplate& job_template) {
  Reads reads = reads_of(job_template);
  note(reads);
  if (is_only_run_on(graph) && !spec_.varies_networks()) {
    orientation_matters_ = orientation_matters_ || !graph.line.empty();
    return {graph};
  }
  std::vector<NetworkPlan> plans = choices_reading(graph, reads);
  if (reads.ids || is_only_run_on(graph) || !quantifier_order_matters_on_any(plans, job_template))
    return plans;
  quantifier_order_matters_ = true;
  reads.ids = true;
  return choices_reading(graph, reads);
}

std::vector<NetworkPlan> InstanceEnumerator::choices_reading(const NetworkPlan& graph,
                                                             const Reads& reads) {
  // With all numberings, one choice of each isomorphism class is found first, and then renumbered.
  const bool renumber = reads.numbering && spec_.all_numberings;
  Aspects read = aspects_of(reads);
  if (renumber) read.numbering = false;
  std::vector<NetworkPlan> plans = variations(graph, read, varied_);
  if (read.orientation && !varied_.orientation && !orientation_matters_ && !graph.line.empty()) {
    Aspects more = varied_;
    more.orientation = true;
    orientation_matters_ = variations(graph, read, more).size() > plans.size();
  }
  return renumber ? all_numberings(plans, read) : plans;
}

std::optional<StudyInstance> InstanceEnumerator::next() {
  std::optional<LargeNetworks> large;
  if (spec_.takes_large_networks()) large.emplace();
  while (plans_.empty()) {
    while (settings_.empty()) {
      if (next_graph_ == graphs_.size()) return std::nullopt;
      const std::vector<Setting> settings = ranges_.settings(graphs_[next_graph_++]);
      settings_.assign(settings.begin(), settings.end());
      if (settings.empty()) out_of_range_.push_back(current_graph().label);
    }
    setting_ = std::move(settings_.front());
    settings_.pop_front();
    if (spec_.wants_formulas) formulas_ = ranges_.formulas(setting_, Network(current_graph()));
    const auto job_template = ranges_.job_template(setting_);
    std::ranges::move(choices(current_graph(), *job_template), std::back_inserter(plans_));
  }
  StudyInstance instance{next_graph_ - 1, std::move(plans_.front()), setting_,
                         ranges_.job_template(setting_), formulas_};
  plans_.pop_front();
  return instance;
}

Coverage InstanceEnumerator::coverage() const {
  Coverage coverage;
  const auto add = [&](const char* name, const char* fact, bool read, bool varied) {
    coverage.choices.push_back({name, !read    ? "any (never read)"
                                      : varied ? "all, up to isomorphism"
                                               : "one choice for each graph"});
    if (!read || varied) return;
    coverage.unvaried.emplace_back(name);
    coverage.cautions.push_back(
        fmt::format("{}, and only one choice was tried on each graph; --{} all "
                    "tries them all",
                    fact, name));
  };
  add("ids",
      reads_.ids ? "the protocol reads ids"
                 : "the order of the ids may decide whether a quantifier meets an evaluation error",
      reads_.ids || quantifier_order_matters_, varied_.ids);
  add("root", "the protocol reads the root", reads_.root, varied_.root);
  if (reads_.ports) add("ports", "the protocol reads port numbers", true, varied_.ports);
  if (reads_.orientation) {
    add("orientation", "the protocol reads pred or succ", true,
        varied_.orientation || !orientation_matters_);
  }
  if (reads_.numbering) {
    add("numbering",
        "the protocol reads the numbering of the nodes (index, V[i], or a Byzantine process's "
        "first face)",
        true, spec_.all_numberings);
  }
  return coverage;
}

}  // namespace settle
