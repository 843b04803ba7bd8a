#include "checker/proof/every_network/every_network.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <utility>

#include "checker/exhaustion/structure/no_initial.h"
#include "checker/proof/every_network/neighborhoods.h"
#include "checker/proof/every_network/small_networks.h"
#include "checker/proof/potential/synthesis.h"
#include "core/base/wording.h"
#include "core/language/models.h"
#include "core/locality/no_proof.h"
#include "specs/linear_bound.h"

namespace settle {
namespace {

// In the unit of default_search_effort.
constexpr double max_effort_of_one_check = 1e6;
constexpr double effort_of_starting = 1e3;
// Before any proof, the networks of up to so many processes are checked, if that is quick.
constexpr int smallest_size = 3;
constexpr double max_effort_of_a_first_check = 2e4;

class EveryNetworkProver {
 public:
  EveryNetworkProver(std::shared_ptr<const Protocol> protocol, int max_degree,
                     const Request& request, Context& context, double search_effort)
      : protocol_(std::move(protocol)),
        max_degree_(max_degree),
        request_(request),
        context_(context),
        effort_left_(search_effort) {}

  EveryNetworkReport run() {
    Report& report = result_.report;
    for (const int claim : request_.claims) report.claims.push_back({.claim = claim});
    for (const int measure : request_.measures)
      report.measures.push_back(MeasureResult::unknown(measure, "A measure needs one network."));
    try {
      check_the_smallest();
      int done = 0;
      for (ClaimResult& result : report.claims) {
        context_.begin_task(protocol_->claims[result.claim].name, done++, tasks());
        result.verdict == Verdict::fails ? add_proved_bound(result) : prove(result);
        publish_proofs();
      }
      context_.begin_task("counterexamples", done, tasks());
      look_for_counterexamples();
    } catch (const Unfinished& stop) {
      report.stopped = stop;
    } catch (const std::bad_alloc&) {
      report.stopped.emplace(Unfinished::Cause::memory, "out of memory. Take a smaller degree");
    }
    for (ClaimResult& result : report.claims) {
      if (report.stopped && result.verdict == Verdict::unknown && result.explanation.empty())
        result.explanation = report.stopped->what();
    }
    return std::move(result_);
  }

 private:
  struct Ending {
    std::shared_ptr<const Certificate> certificate;
    std::optional<MoveTable> moves;  // that it covers
    std::string reason;              // why there is none
  };

  int tasks() const { return static_cast<int>(request_.claims.size()) + 1; }

  // A counterexample is left out, since it cannot be shown without its network.
  void publish_proofs() {
    Report proofs = result_.report;
    for (ClaimResult& result : proofs.claims) {
      if (result.trace) result = {.claim = result.claim};
    }
    context_.publish(proofs);
  }

  // For a claim that fails: the bound that does hold, if it has `within` and there is a potential.
  void add_proved_bound(ClaimResult& failed) {
    if (!protocol_->claims[failed.claim].within) return;
    ClaimResult attempt{.claim = failed.claim};
    prove(attempt);
    note_bound(failed, attempt);
  }

  static void note_bound(ClaimResult& failed, const ClaimResult& attempt) {
    if (!attempt.certificate || !attempt.certificate->bound) return;
    failed.explanation +=
        fmt::format(" No execution takes more than {} moves, on n processes and m links.",
                    attempt.certificate->bound->words());
  }

  void prove(ClaimResult& result) {
    context_.poll();
    try {
      if (const char* extension = model_extension(*protocol_, request_.daemon))
        throw NoProof(fmt::format("A proof for every network does not cover {}.", extension));
      if (protocol_->claims[result.claim].awaits_step)
        throw NoProof("A proof cannot wait for a step.");
      const LocalQuery query = lower_for_every_network(*protocol_, result.claim);
      const Ending* known = nullptr;
      if (query.kind == LocalQuery::Kind::settles) {
        known = &ending(query.environment || !has_applications(*protocol_));
        if (!known->certificate) throw NoProof(known->reason);
      }
      context_.begin_pass("neighbourhoods", 0);
      prove_on_views(query, request_.daemon, max_degree_);
      // An unknown `within` still reports the bound that is proved.
      if (known != nullptr) result.certificate = known->certificate;
      if (known != nullptr && query.within) result.certificate = certificate_within(query, *known);
      result.verdict = Verdict::holds;
    } catch (const NoProof& obstacle) {
      result.explanation = obstacle.what();
    }
  }

  // A step has a move, and a round has a step, so a bound on the moves holds in each unit.
  std::shared_ptr<const Certificate> certificate_within(const LocalQuery& query,
                                                        const Ending& known) const {
    const std::optional<MoveBound>& best = known.certificate->bound;
    if (!best || !known.moves)
      throw NoProof("Every execution gets there, but the lexicographic ranking gives no bound.");
    const int least = query.local.admits_two_processes ? 1 : 2;
    const int most = std::min(max_degree_, Network::max_size);
    const std::string proved = fmt::format(
        "Every execution gets there within {} moves, on n processes and m links.", best->words());
    if (!is_linear(*protocol_, *query.within, least, most)) {
      throw NoProof(
          fmt::format("{} settle cannot compare that with the bound {}, which is not linear in n "
                      "and m with whole factors.",
                      proved, quoted_text(query.within->span)));
    }
    const auto suffices = [&](const std::optional<MoveBound>& bound) {
      return bound && is_within(*bound, *protocol_, *query.within, least, most);
    };
    if (suffices(best)) return known.certificate;
    // The best potential for dense networks need not be the best for sparse ones.
    for (const double weight : {(1 + links_per_process()) / 2, 0.9}) {
      RankingSearch search = find_ranking(*protocol_, *known.moves, weight);
      if (!suffices(search.bound)) continue;
      auto other = std::make_shared<Certificate>(*known.certificate);
      other->ranking = std::move(search.ranking);
      other->bound = search.bound;
      return other;
    }
    throw NoProof(fmt::format("{} That is too weak to prove the bound {} on every network.", proved,
                              quoted_text(query.within->span)));
  }

  const Ending& ending(bool with_environment) {
    const auto [found, added] = endings_.try_emplace(with_environment);
    Ending& known = found->second;
    if (!added) return known;
    context_.begin_pass("a potential", 0);
    try {
      for (const auto tables : {Certificate::Tables::shared, Certificate::Tables::by_degree}) {
        MoveTable moves = moves_on_every_network(*protocol_, max_degree_, request_.daemon.kind,
                                                 with_environment, tables);
        RankingSearch search = find_ranking(*protocol_, moves, links_per_process());
        if (search.left.empty()) {
          known.certificate = std::make_shared<Certificate>(Certificate{
              tables, max_degree_, with_environment, std::move(search.ranking), search.bound});
          known.moves = std::move(moves);
          break;
        }
        if (known.reason.empty()) known.reason = describe_defeat(*protocol_, moves, search);
        if (search.too_hard || search.hopeless) break;
      }
    } catch (const NoProof& obstacle) {
      if (known.reason.empty()) known.reason = obstacle.what();
    }
    return known;
  }

  // On the densest networks.
  double links_per_process() const { return protocol_->topologies.empty() ? max_degree_ / 2.0 : 1; }

  std::vector<ClaimResult*> open_claims() {
    std::vector<ClaimResult*> open;
    for (ClaimResult& result : result_.report.claims) {
      if (result.verdict == Verdict::unknown) open.push_back(&result);
    }
    return open;
  }

  // The small graphs have no attributes to give a constant that is `from graph`.
  bool fits_small_graphs() const {
    return std::ranges::none_of(protocol_->variables, &Variable::from_graph);
  }

  // That meets the errors which compiling finds, and refutes most false claims at once. A claim
  // that is vacuous on all these networks gets its warning.
  void check_the_smallest() {
    if (!fits_small_graphs()) return;
    context_.begin_pass("the smallest networks", 0);
    const double effort =
        std::exchange(effort_left_, std::min(effort_left_, max_effort_of_a_first_check * 10));
    for (const NetworkPlan& graph : small_graphs(*protocol_, max_degree_)) {
      if (graph.size > smallest_size) continue;
      for (NetworkPlan& plan : labellings_of(*protocol_, graph)) {
        if (open_claims().empty() || !check_on(std::move(plan), max_effort_of_a_first_check)) break;
      }
    }
    for (const ClaimResult* result : open_claims()) {
      const auto [warning, networks] = vacuous_[result->claim];
      if (networks == 0 || networks < networks_checked_) continue;
      result_.report.warnings.push_back(
          {fmt::format("on each of the smallest networks, {}", warning.message), warning.span});
    }
    effort_left_ = effort;
    networks_checked_ = 0;
  }

  void look_for_counterexamples() {
    if (open_claims().empty() || !fits_small_graphs()) return;
    for (const NetworkPlan& graph : small_graphs(*protocol_, max_degree_)) {
      if (open_claims().empty() || effort_left_ <= 0) break;
      for (NetworkPlan& plan : labellings_of(*protocol_, graph)) {
        if (open_claims().empty() || !check_on(std::move(plan), max_effort_of_one_check)) break;
      }
    }
    for (ClaimResult* result : open_claims()) {
      if (networks_checked_ == 0) break;
      result->explanation +=
          fmt::format("\nThere is no counterexample on {}, the largest with {} processes.",
                      counted(networks_checked_, "small network"), largest_checked_);
    }
  }

  // Returns false if the network is too large for the effort that is left.
  bool check_on(NetworkPlan plan, double most_effort) {
    const Network network(std::move(plan));
    try {
      return check_on(std::make_shared<const Instance>(protocol_, network), most_effort);
    } catch (const Unsuitable&) {
      return true;
    } catch (const NoInitialConfiguration&) {
      return true;
    } catch (Error& error) {
      std::vector<std::string> ids;
      for (const std::int64_t id : network.plan().ids) ids.push_back(std::to_string(id));
      error.hint += fmt::format("{}on the graph {}, with the ids {} and the root {}",
                                error.hint.empty() ? "" : "\n", network.plan().label,
                                joined(ids, ","), network.root());
      throw;
    }
  }

  bool check_on(const std::shared_ptr<const Instance>& instance, double most_effort) {
    const std::vector<ClaimResult*> open = open_claims();
    auto effort = static_cast<double>(open.size());
    for (const Cell& cell : instance->cells()) effort *= static_cast<double>(cell.domain.size());
    if (effort > std::min(most_effort, effort_left_)) return false;
    effort_left_ -= effort + effort_of_starting;

    Request request{.daemon = request_.daemon};
    for (const ClaimResult* result : open) request.claims.push_back(result->claim);
    Context inner(context_, {});
    Report report = check(*instance, request, inner);
    for (std::size_t i = 0; i < open.size(); ++i) {
      note_vacuity(open[i]->claim, report.warnings);
      if (report.claims[i].verdict != Verdict::fails) continue;
      note_bound(report.claims[i], *open[i]);
      *open[i] = std::move(report.claims[i]);
      result_.networks[open[i]->claim] = instance;
    }
    context_.poll();
    if (report.stopped) return false;
    ++networks_checked_;
    largest_checked_ = std::max(largest_checked_, instance->network().size());
    return true;
  }

  // The only warning that stands at a claim is that it is vacuous.
  void note_vacuity(int claim, const std::vector<Warning>& warnings) {
    const Span& place = protocol_->claims[claim].span;
    const auto found = std::ranges::find_if(warnings, [&](const Warning& warning) {
      return !warning.affects_answers && warning.span.source == place.source &&
             warning.span.begin == place.begin &&
             warning.message.starts_with(fmt::format("'{}'", protocol_->claims[claim].name));
    });
    if (found != warnings.end()) vacuous_[claim] = {*found, vacuous_[claim].second + 1};
  }

  std::shared_ptr<const Protocol> protocol_;
  int max_degree_;
  const Request& request_;
  Context& context_;
  EveryNetworkReport result_;
  std::map<bool, Ending> endings_;                  // with and without the environment
  std::map<int, std::pair<Warning, int>> vacuous_;  // by claim, with the number of networks
  double effort_left_;
  int networks_checked_ = 0, largest_checked_ = 0;
};

}  // namespace

EveryNetworkReport prove_on_every_network(const std::shared_ptr<const Protocol>& protocol,
                                          int max_degree, const Request& request, Context& context,
                                          double search_effort) {
  const Context::Scope scope(context);
  return EveryNetworkProver(protocol, max_degree, request, context, search_effort).run();
}

}  // namespace settle
