#include "checker/exhaustion/pasts.h"

#include <limits>
#include <optional>

#include "checker/exhaustion/exhaustion.h"
#include "checker/exhaustion/structure/no_initial.h"
#include "checker/exhaustion/structure/state_spaces.h"
#include "checker/exhaustion/tuning.h"
#include "core/model/initial.h"
#include "core/model/too_many_terms.h"

namespace settle {
namespace {

using namespace engine;

class PastConfigurations {
 public:
  PastConfigurations(const Instance& past, PastSearch search, const Context& context)
      : past_(past),
        is_quick_(search == PastSearch::quick),
        context_(context, {}),
        compiler_(past),
        legitimate_(compiler_.predicate(*past.protocol().legitimate)) {}

  // Returns those that are reached and are not initial themselves. Throws Unfinished.
  ConfigurationList find() {
    Terms& terms = compiler_.terms();
    const Term candidates = terms.either(legitimate_.holds, legitimate_.erroneous);
    if (past_.declared()->initial) {
      const Term initial = compiler_.predicate(*past_.declared()->initial).holds;
      if (has_solution(terms.both(candidates, terms.negation(initial)), tuning::boxes_for_a_past) !=
          false)
        return search(initial);
    }
    const std::optional<bool> some =
        has_solution(candidates, is_quick_ ? tuning::boxes_for_a_past
                                           : std::numeric_limits<std::uint64_t>::max());
    if (!some) give_up();
    has_any_ = *some;
    return {};
  }

  // With the initial ones. Throws Unfinished.
  ConfigurationList find_all(std::uint64_t most) { return search(false_term, most); }

  bool has_any() const { return has_any_; }

 private:
  [[noreturn]] static void give_up() {
    throw Unfinished(Unfinished::Cause::size, "there are too many configurations before the fault");
  }

  // It is empty if so many boxes do not decide.
  std::optional<bool> has_solution(Term condition, std::uint64_t boxes) {
    bool found = false;
    const auto stop = [&](const Digits& /*digits*/) { return !(found = true); };
    const bool is_complete = Solutions(past_, compiler_.terms(), condition).for_each(stop, [&] {
      Supervision::tick(past_.cells().size());
      return boxes-- > 0;
    });
    return found || is_complete ? std::optional(found) : std::nullopt;
  }

  ConfigurationList search(Term left_out,
                           std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) {
    const Model model(compiler_, past_.daemon());
    const Request request{past_.daemon()};
    Planner planner(model, request, context_);
    if (is_quick_ && planner.indexing().configurations() > tuning::small_product &&
        !count_reachable(planner, tuning::few_before_a_fault))
      give_up();
    StateSpaces spaces(planner);
    ConfigurationList found;
    try {
      KripkeStructure& structure = spaces.whole();
      const NodeSet& reachable = *structure.reachable();
      structure.refuse(structure.select(legitimate_.erroneous, reachable),
                       *past_.protocol().legitimate);
      const NodeSet legitimate = structure.select(legitimate_.holds, reachable);
      has_any_ = !legitimate.empty();
      if (legitimate.count() > most) give_up();
      (legitimate - structure.select(left_out, legitimate)).for_each([&](Node node) {
        Supervision::tick(past_.cells().size());
        found.push_back(structure.space().digits_of(node));
      });
    } catch (const NoInitialConfiguration&) {
      has_any_ = false;
    }
    return found;
  }

  const Instance& past_;
  bool is_quick_;
  Context context_;
  Compiler compiler_;
  Predicate legitimate_;
  bool has_any_ = false;
};

}  // namespace

Instance with_pasts_searched(const Instance& instance, PastSearch search, const Context& context) {
  if (!instance.faults().awaits_search) return instance;
  const Context::Scope scope(context);
  std::vector<ConfigurationList> found;
  try {
    for (const Past& past : instance.faults().pasts) {
      PastConfigurations configurations(*past.instance, search, context);
      found.push_back(configurations.find());
      if (past.link && !configurations.has_any() && !instance.protocol().is_migrated)
        throw nothing_to_strike(instance, past);
    }
  } catch (const Unfinished& stop) {
    if (search == PastSearch::whole || stop.cause != Unfinished::Cause::size) throw;
    return instance;
  }
  return striking_also(instance, std::move(found));
}

std::optional<ConfigurationList> configurations_to_strike(const Instance& past,
                                                          std::uint64_t most) {
  try {
    return PastConfigurations(past, PastSearch::quick, Context({.threads = 1})).find_all(most);
  } catch (const TooManyTerms&) {
    return std::nullopt;
  } catch (const Unfinished& stop) {
    if (stop.cause != Unfinished::Cause::size) throw;
    return std::nullopt;
  }
}

}  // namespace settle
