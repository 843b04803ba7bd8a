#include "checker/proof/every_network/small_networks.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "checker/driver/driver.h"
#include "checker/exhaustion/structure/no_initial.h"
#include "checker/proof/every_network/degree_proof.h"
#include "checker/proof/tuning.h"
#include "checker/verify.h"
#include "core/base/wording.h"
#include "core/language/build.h"
#include "core/locality/footprint.h"
#include "core/locality/no_proof.h"
#include "core/topology/families.h"
#include "core/topology/variations.h"

namespace settle {
namespace {

void add_numbers(const Expr& expr, std::set<std::int64_t>& numbers) {
  if (expr.kind == ExprKind::integer) numbers.insert(expr.number);
  for (const ExprPtr& operand : expr.operands) add_numbers(*operand, numbers);
}

// The greatest numbers in guards, definitions and parameters. An id may be compared with one.
std::vector<std::int64_t> special_ids(const Protocol& protocol) {
  std::set<std::int64_t> numbers;
  for (const Action& action : protocol.actions) add_numbers(*action.guard, numbers);
  for (const Definition& definition : protocol.definitions) add_numbers(*definition.body, numbers);
  for (const Parameter& parameter : protocol.parameters) add_numbers(*parameter.value, numbers);
  constexpr std::int64_t greatest = std::int64_t{1} << 60;
  std::erase_if(numbers, [](std::int64_t number) { return number < 2 || number > greatest; });
  std::vector<std::int64_t> ids(numbers.rbegin(), numbers.rend());
  ids.resize(std::min(ids.size(), proof_tuning::most_special_ids));
  return ids;
}

// Each graph of up to five processes, and then some rings, paths, stars and trees, as far as their
// degree allows.
std::vector<NetworkPlan> small_graphs(const Protocol& protocol, int max_degree) {
  std::string families = has_topology(protocol, Topology::ring)
                             ? "ring:2..12"
                             : "connected:2..5,ring:6..12,path:6..12,trees:6,grid:2x3";
  if (max_degree >= 6)
    families += fmt::format(",star:7..{}", std::min(max_degree + 1, proof_tuning::largest_star));
  std::vector<NetworkPlan> graphs = read_family(families);
  std::erase_if(graphs,
                [&](const NetworkPlan& graph) { return Network(graph).max_degree() > max_degree; });
  return graphs;
}

// The choices of ids, root, orientation and ports that the protocol can tell apart. If they are
// many, it is an even sample of them.
std::vector<NetworkPlan> labellings_of(const Protocol& protocol, const NetworkPlan& graph) {
  if (graph.size > proof_tuning::largest_varied) return {graph};
  const Reads& reads = protocol.reads;
  const Aspects read{reads.ids, reads.root, reads.orientation, reads.ports};
  std::vector<NetworkPlan> all;
  try {
    all = variations(graph, read, read);
  } catch (const Error&) {
    return {graph};  // there are too many to list
  }
  std::vector<NetworkPlan> sample;
  const std::size_t stride =
      (all.size() + proof_tuning::most_labellings - 1) / proof_tuning::most_labellings;
  for (std::size_t i = 0; i < all.size(); i += stride) sample.push_back(std::move(all[i]));
  if (!reads.ids || graph.size > 3) return sample;
  for (const std::int64_t id : special_ids(protocol)) {
    NetworkPlan& shifted = sample.emplace_back(graph);
    shifted.ids.clear();
    for (Process p = 0; p < graph.size; ++p) shifted.ids.push_back(id + p);
  }
  return sample;
}

// The protocol with one choice of values for its open parameters.
struct Variant {
  std::shared_ptr<const Protocol> protocol;
  std::string words;  // how it differs from the given one
};

// The least values come first, and then the next few of each parameter.
std::vector<Variant> variants_of(const std::shared_ptr<const Protocol>& protocol,
                                 const std::vector<int>& open_parameters) {
  constexpr int further_values = 3;
  std::vector<Variant> variants{{protocol}};
  for (int more = 1; more <= further_values; ++more) {
    for (const int index : open_parameters) {
      const auto raised = std::make_shared<Protocol>(*protocol);
      Parameter& parameter = raised->parameters[index];
      const Span span = parameter.value->span;
      parameter.value = make_expr(ExprKind::add, span, {parameter.value, make_integer(more, span)});
      variants.push_back(
          {raised, fmt::format(", where {} = {} + {}", parameter.name, text_of(span), more)});
    }
  }
  return variants;
}

class SmallNetworks final : public Engine {
 public:
  SmallNetworks(const Setting& setting, std::shared_ptr<const Protocol> protocol, bool is_first,
                double most_effort)
      : Engine(setting),
        protocol_(std::move(protocol)),
        is_first_(is_first),
        effort_left_(
            std::min(request_.effort.value_or(1) * proof_tuning::usual_search, most_effort)) {}

  // The small graphs have no attributes to give a constant that is `from graph`.
  std::optional<std::string> objection_to(int /*claim*/) const override {
    if (std::ranges::any_of(protocol_->variables, &Variable::from_graph)) return "";
    return std::nullopt;
  }

  std::optional<Report> answer_together(const Request& taken) override {
    for (const int claim : taken.claims) found_.claims.push_back({claim});
    for (ClaimResult& result : found_.claims) open_.push_back(&result);
    found_.stopped = stop_of([&] { search(); });
    for (ClaimResult* result : open_) {
      if (found_.stopped || networks_checked_ == 0) break;
      const auto [warning, networks] = vacuous_[result->claim];
      if (!is_first_) {
        result->explanation =
            fmt::format("There is no counterexample on {}, the largest with {} processes.",
                        counted(networks_checked_, "small network"), largest_checked_);
      } else if (networks >= networks_checked_) {
        found_.warnings.push_back(
            {fmt::format("on each of the smallest networks, {}", warning.message), warning.span});
      }
    }
    return std::move(found_);
  }

 private:
  void search() {
    const std::vector<Variant> variants = variants_of(protocol_, request_.open_parameters);
    for (const NetworkPlan& graph : small_graphs(
             *protocol_, problem_.max_degree != 0 ? problem_.max_degree : Network::max_size)) {
      if (open_.empty() || effort_left_ <= 0) break;
      if (is_first_ && graph.size > proof_tuning::smallest_size) continue;
      const std::vector<NetworkPlan> plans = labellings_of(*protocol_, graph);
      for (const Variant& variant : variants) {
        for (const NetworkPlan& plan : plans) {
          if (open_.empty() || !check_on(variant, Network(plan))) break;
        }
      }
    }
  }

  // Returns false if the network is too large for the effort that is left.
  bool check_on(const Variant& variant, const Network& network) {
    try {
      return check_on(std::make_shared<const Instance>(variant.protocol, network));
    } catch (const Unsuitable&) {
      return true;
    } catch (const NoInitialConfiguration&) {
      return true;
    } catch (Error& error) {
      std::vector<std::string> ids;
      for (const std::int64_t id : network.plan().ids) ids.push_back(std::to_string(id));
      error.hint += fmt::format("{}on the graph {}, with the ids {} and the root {}{}",
                                error.hint.empty() ? "" : "\n", network.plan().label,
                                joined(ids, ","), network.root(), variant.words);
      throw;
    }
  }

  bool check_on(const std::shared_ptr<const Instance>& instance) {
    auto effort = static_cast<double>(open_.size());
    for (const Cell& cell : instance->cells()) effort *= static_cast<double>(cell.domain.size());
    const double most = is_first_ ? proof_tuning::most_first_check : proof_tuning::most_check;
    if (effort > std::min(most, effort_left_)) return false;
    effort_left_ -= effort + proof_tuning::effort_of_starting;

    Report report;
    try {
      report = check(*instance, open_);
    } catch (const Error&) {
      if (!drop_erroneous_lemmas(*instance)) throw;
      report = check(*instance, open_);
    }
    for (std::size_t i = 0; i < open_.size(); ++i) {
      const int claim = open_[i]->claim;
      note_vacuity(claim, report.warnings);
      if (report.claims[i].verdict != Verdict::fails) continue;
      *open_[i] = std::move(report.claims[i]);
      open_[i]->network = instance;
      note_bound(*open_[i], *std::ranges::find(report_.claims, claim, &ClaimResult::claim));
    }
    std::erase_if(open_, [](const ClaimResult* result) { return result->network != nullptr; });
    context_.poll();
    if (report.stopped) return false;
    ++networks_checked_;
    largest_checked_ = std::max(largest_checked_, instance->network().size());
    return true;
  }

  Report check(const Instance& instance, const std::vector<ClaimResult*>& claims) {
    Request request{.daemon = request_.daemon};
    for (const ClaimResult* result : claims) request.claims.push_back(result->claim);
    Context inner(context_, {});
    return verify(instance, request, inner);
  }

  // An error in a lemma that nobody has asked for only keeps the proofs from using it.
  bool drop_erroneous_lemmas(const Instance& instance) {
    check(instance, {});  // the model may have the error by itself
    return std::erase_if(open_, [&](ClaimResult* result) {
             try {
               if (std::ranges::count(request_.claims, result->claim) == 0)
                 check(instance, {result});
               return false;
             } catch (const Error& error) {
               result->explanation =
                   fmt::format("On {} it has an error in {}: {}.", instance.network().plan().label,
                               quoted_place(error.span), error.what());
               return true;
             }
           }) > 0;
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
  bool is_first_;
  double effort_left_;
  Report found_;
  std::vector<ClaimResult*> open_;                  // in `found_`
  std::map<int, std::pair<Warning, int>> vacuous_;  // by claim, with the number of networks
  int networks_checked_ = 0, largest_checked_ = 0;
};

}  // namespace

Turn smallest_networks(const std::shared_ptr<const Protocol>& protocol) {
  return {"the smallest networks",
          maker_of<SmallNetworks>(protocol, true, proof_tuning::first_search)};
}

Turn small_networks_before_lemmas(const std::shared_ptr<const Protocol>& protocol) {
  return {"counterexamples",
          maker_of<SmallNetworks>(protocol, false, proof_tuning::search_before_lemmas),
          Turn::Reason::is_left_out};
}

Turn small_networks(const std::shared_ptr<const Protocol>& protocol) {
  return {"counterexamples",
          maker_of<SmallNetworks>(protocol, false, std::numeric_limits<double>::infinity()),
          Turn::Reason::follows_earlier};
}

}  // namespace settle
