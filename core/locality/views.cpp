#include "core/locality/views.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "core/base/supervision.h"
#include "core/base/wording.h"
#include "core/language/build.h"
#include "core/locality/footprint.h"
#include "core/locality/no_proof.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/steps.h"

namespace settle {
namespace {

constexpr std::int64_t max_views = 16'000'000;
constexpr int max_stars = 5'000;
constexpr int max_star_degree = 32;
constexpr std::size_t max_ends = 4'096;

[[noreturn]] void refuse_view_count() {
  throw NoProof(
      fmt::format("There are too many different neighbourhoods: the limit is {}. Take a "
                  "smaller degree or smaller types.",
                  grouped(max_views)));
}

std::string error_words(const Error& error) {
  return fmt::format("{}{}", error.what(),
                     error.span.source ? ", at " + quoted_place(error.span) : "");
}

std::vector<int> cells_of_state(const LocalProtocol& local, const Instance& instance, Process p,
                                bool only_seen) {
  std::set<int> left_out(local.globals.begin(), local.globals.end());
  for (const Fact& fact : local.facts) {
    if (only_seen && !fact.seen_by_neighbors) left_out.insert(fact.variable);
  }
  std::vector<int> cells;
  for (int i = 0; i < std::ssize(instance.cells()); ++i) {
    const Cell& cell = instance.cells()[i];
    if (cell.owner == p && !left_out.contains(cell.variable)) cells.push_back(i);
  }
  return cells;
}

// Each star of one degree. The leaves are alike, so their ids can ascend.
std::vector<NetworkPlan> star_plans(const Protocol& protocol, int degree) {
  NetworkPlan plain{.size = degree + 1, .names = {"p"}, .ports = {{}}};
  plain.ring_of_two = degree == 1 && has_topology(protocol, Topology::ring);
  for (Process leaf = 1; leaf <= degree; ++leaf) {
    plain.links.emplace_back(star_centre, leaf);
    plain.names.push_back(fmt::format("q{}", leaf));
    plain.ports.front().push_back(leaf);
    plain.ports.push_back({star_centre});
  }
  std::vector<NetworkPlan> plans;
  // Even if ids are never read, their order decides where a quantifier stops.
  for (int lower = 0; lower <= degree; ++lower) {
    plain.ids = {lower};
    for (int leaf = 0; leaf < degree; ++leaf) plain.ids.push_back(leaf < lower ? leaf : leaf + 1);
    do {
      plans.push_back(plain);
      if (std::ssize(plans) > max_stars) refuse_view_count();
    } while (protocol.reads.ports && std::ranges::next_permutation(plain.ports.front()).found);
  }
  const auto split = [&](const auto& change) {
    if (2 * std::ssize(plans) > max_stars) refuse_view_count();
    for (const NetworkPlan& plan : std::exchange(plans, {})) {
      for (const bool choice : {false, true}) change(plans.emplace_back(plan), choice);
    }
  };
  if (protocol.reads.orientation) {
    split([&](NetworkPlan& plan, bool backwards) {
      plan.line = degree == 1 ? std::vector{1, 0} : std::vector{1, 0, 2};
      if (backwards) std::ranges::reverse(plan.line);
    });
  }
  for (const Variable& fact : protocol.variables) {
    if (!fact.from_graph) continue;
    split([&](NetworkPlan& plan, bool truth) {
      plan.attributes[fact.name].assign(plan.size, truth ? "true" : "false");
    });
  }
  return plans;
}

void add_stars(const LocalProtocol& local, ViewSpace& space) {
  const auto protocol = std::make_shared<Protocol>(local.protocol);
  protocol->topologies.clear();
  protocol->parameters.back().value = make_integer(space.max_degree, {});
  const int least = has_topology(local.protocol, Topology::ring) ? space.max_degree : 1;
  double states = 0;
  for (int degree = least; degree <= space.max_degree; ++degree) {
    for (NetworkPlan& plan : star_plans(local.protocol, degree)) {
      Supervision::poll();
      try {
        space.stars.push_back(std::make_unique<Star>(local, protocol, std::move(plan)));
      } catch (const Unsuitable&) {
        continue;
      } catch (const Error& error) {
        throw NoProof(fmt::format("There may be an error in the model at degree {}: {}.", degree,
                                  error_words(error)));
      }
      states += space.stars.back()->states.count() * degree;
      if (states > max_views / 16.0 || std::ssize(space.stars) > max_stars) refuse_view_count();
    }
  }
}

void add_ends(ViewSpace& space) {
  std::map<LinkEnd, int> numbers;
  for (const std::unique_ptr<Star>& star : space.stars) {
    Configuration configuration(star->instance.cells().size());
    star->own_ends.resize(star->degree());
    for (int state = 0; state < star->state_count(); ++state) {
      Supervision::tick(100);
      star->states.fill(state, configuration);
      for (int link = 0; link < star->degree(); ++link) {
        const LinkEnd end = end_of(star->instance, configuration, star->seen_cells[star_centre],
                                   star_centre, link + 1);
        const auto [found, added] = numbers.emplace(end, static_cast<int>(space.ends.size()));
        if (added) space.ends.push_back(end);
        star->own_ends[link].push_back(found->second);
      }
      if (space.ends.size() > max_ends) refuse_view_count();
    }
  }
  for (const std::unique_ptr<Star>& star : space.stars) {
    star->view_count = star->state_count();
    for (const std::vector<int>& own : star->own_ends) {
      std::vector<int>& far = star->far_ends.emplace_back();
      for (int end = 0; end < std::ssize(space.ends); ++end) {
        if (space.ends[end].standing == space.ends[own.front()].standing.reversed())
          far.push_back(end);
      }
      star->places.push_back(star->view_count);
      star->view_count *= std::ssize(far);
      if (star->view_count > max_views) refuse_view_count();
    }
  }
}

// Two processes that write one global in a step may disagree. They never do if each writer has a
// fact that is true of at most one process.
class GlobalWriters {
 public:
  GlobalWriters(const LocalProtocol& local, DaemonKind daemon) : local_(local) {
    const Network path({.size = 3, .links = {{0, 1}, {1, 2}}});
    if (!may_move_together(path, daemon, {0, false}, {2, false})) return;
    for (const int global : local.contested_globals) {
      std::vector<const Fact*>& facts = guards_[global];
      for (const Fact& fact : local.facts) {
        if (fact.exclusive) facts.push_back(&fact);
      }
    }
  }

  void add(const Instance& star, const Configuration& configuration, const ProcessMove& move) {
    const auto cell = [&](int variable) { return star.cells_of(variable, star_centre).first; };
    for (auto& [global, facts] : guards_) {
      if (!move.writes.contains(cell(global))) continue;
      std::erase_if(facts, [&](const Fact* fact) {
        return configuration[cell(fact->variable)] == Value::boolean(fact->negated);
      });
      if (facts.empty()) {
        throw NoProof(
            fmt::format("Two processes may write different values to the global `{}` in one step.",
                        local_.protocol.variables[global].name));
      }
    }
  }

 private:
  const LocalProtocol& local_;
  std::map<int, std::vector<const Fact*>> guards_;  // the facts that all writers so far have had
};

bool facts_meet_definitions(const LocalProtocol& local, const Instance& star,
                            const Configuration& configuration) {
  return std::ranges::all_of(local.facts, [&](const Fact& fact) {
    if (!fact.definition) return true;
    const std::vector<Value> frame(fact.frame_size, star.process(star_centre));
    const Value value = evaluate(star, {}, *fact.definition, configuration, frame);
    return Value::boolean(truth_of(value, *fact.definition)) ==
           configuration[star.cells_of(fact.variable, star_centre).first];
  });
}

}  // namespace

Star::Star(const LocalProtocol& local, std::shared_ptr<const Protocol> protocol, NetworkPlan plan)
    : instance(std::move(protocol), Network(std::move(plan))),
      states(instance, cells_of_state(local, instance, star_centre, false)) {
  for (Process p = 0; p <= degree(); ++p)
    seen_cells.push_back(cells_of_state(local, instance, p, true));
}

void ViewSpace::load(const Star& star, std::int64_t view, Configuration& configuration) const {
  configuration.resize(star.instance.cells().size());
  star.states.fill(star.state_of(view), configuration);
  const Value centre = star.instance.process(star_centre);
  for (Process leaf = 1; leaf <= star.degree(); ++leaf) {
    const Value self = star.instance.process(leaf);
    const Value elsewhere = Value::process(leaf, max_star_degree + leaf);  // no process has this id
    // Both lists go by variable and key.
    const std::vector<SeenCell>& seen = ends[star.far_end(view, leaf - 1)].cells;
    for (std::size_t i = 0; i < seen.size(); ++i)
      configuration[star.seen_cells[leaf].at(i)] =
          with_processes(seen[i].value, self, centre, elsewhere);
  }
}

std::string ViewSpace::describe(const Star& star, std::int64_t view) const {
  Configuration configuration;
  load(star, view, configuration);
  std::string text = "- p: " + words_of(star.instance, configuration, star.states.cells());
  for (int link = 0; link < star.degree(); ++link)
    text += fmt::format("\n- q{}: {}", link + 1,
                        words_of(star.instance, ends[star.far_end(view, link)]));
  return text;
}

std::vector<ViewSpace> view_spaces(const LocalProtocol& local, int max_degree) {
  const bool ring = has_topology(local.protocol, Topology::ring);
  const int top =
      ring || has_topology(local.protocol, Topology::path) ? std::min(max_degree, 2) : max_degree;
  if (top > max_star_degree) refuse_view_count();
  std::vector<ViewSpace> spaces;
  std::int64_t views = 0;
  for (int degree = top; degree >= (local.admits_two_processes ? 1 : 2); --degree) {
    ViewSpace space{degree};
    add_stars(local, space);
    add_ends(space);
    for (const std::unique_ptr<Star>& star : space.stars) views += star->view_count;
    if (views > max_views) refuse_view_count();
    spaces.insert(spaces.begin(), std::move(space));
    if (!local.reads_max_degree && !ring) break;
  }
  if (views == 0)
    throw NoProof(fmt::format("The protocol admits no graph of degree {} or less.", max_degree));
  return spaces;
}

void for_each_view(const LocalProtocol& local, const ViewSpace& space, DaemonKind daemon,
                   const ViewVisitor& visit) {
  GlobalWriters writers(local, daemon);
  for (int position = 0; position < std::ssize(space.stars); ++position) {
    const Star& star = *space.stars[position];
    Configuration configuration;
    for (std::int64_t view = 0; view < star.view_count; ++view) {
      Supervision::tick(20);
      space.load(star, view, configuration);
      std::vector<ProcessMove> moves;
      try {
        if (!facts_meet_definitions(local, star.instance, configuration)) continue;
        moves = moves_of_process(star.instance, daemon, configuration, star_centre, true);
      } catch (const Error& error) {
        refuse_error_in_view(error, space, star, view);
      }
      for (const ProcessMove& move : moves) writers.add(star.instance, configuration, move);
      visit(position, view, moves);
    }
  }
}

void refuse_error_in_view(const Error& error, const ViewSpace& space, const Star& star,
                          std::int64_t view) {
  throw NoProof(fmt::format("There is an evaluation error if this neighbourhood can occur: {}.\n{}",
                            error_words(error), space.describe(star, view)));
}

}  // namespace settle
