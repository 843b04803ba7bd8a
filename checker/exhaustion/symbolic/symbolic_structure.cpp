#include "checker/exhaustion/symbolic/symbolic_structure.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "checker/exhaustion/structure/no_initial.h"
#include "checker/exhaustion/tuning.h"
#include "core/model/initial.h"
#include "core/semantics/evaluate.h"

namespace settle::engine {
namespace {

constexpr const char* too_wide = "a variable takes too many values";

// All the digits of a narrow cell, and those of a wide one that `initial` may allow.
std::vector<Table> first_digits(const Model& model, const Context& context) {
  std::optional<Solutions> initial;
  std::vector<Table> all;
  for (const Cell& cell : model.instance().cells()) {
    context.poll();
    // The digits that a shared queue gets are in no write, so they would not be found later.
    const bool is_a_queue = std::ranges::count(model.instance().shared_channels(), std::ssize(all),
                                               &SharedChannel::queue) > 0;
    if (is_a_queue && std::cmp_greater(cell.domain.size(), tuning::widest_level))
      throw BeyondDiagrams{too_wide};
    if (is_a_queue || cell.domain.size() <= tuning_of(context).narrow_cell) {
      Table& digits = all.emplace_back(cell.domain.size());
      std::iota(digits.begin(), digits.end(), 0);
      continue;
    }
    if (!initial) initial.emplace(model, model.initial().holds);
    std::optional<Table> digits = initial->digits_of(int(all.size()), tuning::widest_level);
    if (!digits) throw BeyondDiagrams{too_wide};
    all.push_back(digits->empty() ? Table{0} : *std::move(digits));
  }
  return all;
}

}  // namespace

std::unique_ptr<SymbolicStructure> SymbolicStructure::explore(const Model& model, Context& context,
                                                              const BudgetFor& budget_for) {
  context.begin_pass("reachability, on diagrams", 0);
  std::vector<Table> digits = first_digits(model, context);
  std::uint64_t spent_before = 0;
  long double found = 0;
  for (;;) {
    auto structure = std::make_unique<SymbolicStructure>(model, digits, context);
    SymbolicSpace& space = structure->space_;
    const auto has_found = [&](long double configurations) {
      const DiagramBudget budget = budget_for(found = std::max(found, configurations));
      space.set_budget(budget.total - std::min(budget.total, spent_before + space.effort_spent()),
                       budget.each);
    };
    has_found(0);
    structure->find_reachable(has_found);
    if (!structure->add_written_digits(digits)) {
      structure->refuse_erroneous_steps();
      return structure;
    }
    spent_before +=
        space.effort_spent() + tuning::effort_for_a_level * space.levels().widths.size();
  }
}

SymbolicStructure::SymbolicStructure(const Model& model, std::vector<Table> digits,
                                     Context& context)
    : space_(model, Levels(model, std::move(digits)), context),
      steps_(space_),
      marks_(tuning_of(context).pools_all_marks),
      initial_(space_.set(DiagramTable::nowhere)),
      reachable_(initial_) {}

std::unique_ptr<SymbolicStructure> SymbolicStructure::renewed() const {
  auto fresh =
      std::make_unique<SymbolicStructure>(model(), space_.levels().digits, space_.context());
  fresh->initial_ = fresh->space_.copy_of(initial_);
  fresh->reachable_ = fresh->space_.copy_of(reachable_);
  for (const auto& [environment, set] : transient_sets_)
    fresh->transient_sets_.emplace_back(environment, fresh->space_.copy_of(set));
  return fresh;
}

// The more it has found, the more the other stores would cost, and the more it may spend itself.
void SymbolicStructure::find_reachable(const std::function<void(long double)>& has_found) {
  const DiagramSet everything = space_.set(DiagramTable::everywhere);
  initial_ = space_.where(model().initial().holds);
  if (initial_.empty()) throw NoInitialConfiguration::of(model().instance().protocol());
  const auto with_more = [&](const DiagramSet& found) {
    has_found(space_.count(found).rounded());
    if (found == everything) return found;
    const DiagramSet more = steps_.part_of_closure(found, space_.effort_left() / 2);
    return model().concurrency().forces_any() ? more | graph(true).post(more) : more;
  };
  reachable_ = fixpoint(initial_, with_more);
  reachable_ = graph(true).reached_from(reachable_, everything);
  has_found(space_.count(reachable_).rounded());
}

// A move that writes a digit which its level lacks is in no relation. Adds those digits, and says
// whether there were any. A counter gets some more at once, since it is likely to go on.
bool SymbolicStructure::add_written_digits(std::vector<Table>& digits) {
  std::map<int, std::set<std::int64_t>> missing;
  for (const CompiledActor& actor : model().actors()) {
    for (const Behavior::Alternative& alternative : actor.behavior.alternatives) {
      for (const Behavior::Outcome& outcome : alternative.outcomes) {
        for (const Behavior::Write& write : outcome.writes) {
          const Table& kept = digits[write.cell];
          if (std::ssize(kept) == model().instance().cells()[write.cell].domain.size()) continue;
          const Diagram values = space_.of(write.digit);
          const Diagram lacks = space_.combine(
              space_.new_operation(), values, DiagramTable::nowhere, [&](Diagram value, Diagram) {
                if (space_.level(value) != DiagramTable::leaf_level) return DiagramTable::undecided;
                return Diagram{std::ranges::binary_search(kept, space_.value(value)) ? 0U : 1U};
              });
          const DiagramSet where = (space_.set(lacks) & space_.where(outcome.happens) &
                                    space_.where(write.happens) & reachable_) -
                                   space_.where(actor.behavior.erroneous);
          for (const auto& leaf : space_.leaves_within(where.diagram(), values))
            missing[write.cell].insert(leaf.first);
        }
      }
    }
  }
  for (auto& [cell, added] : missing) {
    Table& kept = digits[cell];
    added.insert(kept.begin(), kept.end());
    std::int64_t low = *added.begin();
    std::int64_t high = *added.rbegin();
    const std::int64_t room = std::int64_t{tuning::widest_level} - 1 - (high - low);
    if (const auto count = std::ssize(added); count > 3 && high - low < 2 * count && room >= 0) {
      const std::int64_t ahead = std::min(count, room) / 2;
      if (low < kept.front()) low = std::max<std::int64_t>(0, low - ahead);
      if (high > kept.back())
        high += std::min(ahead, model().instance().cells()[cell].domain.size() - 1 - high);
      for (; low <= high; ++low) added.insert(low);
    }
    if (added.size() > tuning::widest_level) throw BeyondDiagrams{too_wide};
    kept.assign(added.begin(), added.end());
  }
  return !missing.empty();
}

// Configurations after an erroneous step are meaningless, so an error nearest to the starts is
// reported.
void SymbolicStructure::refuse_erroneous_steps() {
  const DiagramSet erroneous = select(model().step_error(true), reachable_);
  if (erroneous.empty()) return;
  const SymbolicWalk walk = shortest_walk(graph(true), initial_, erroneous, reachable_);
  report_step_error(model(), space_.digits_of(walk.states.back()), true);
}

SymbolicGraph SymbolicStructure::graph(bool environment, const std::vector<Move>& observed) {
  environment = environment || !model().has_environment();
  const auto layout = layouts_.try_emplace({environment, observed}, model(),
                                           StepRules{environment, observed}, marks_);
  return {steps_, layout.first->second, {environment}};
}

DiagramSet SymbolicStructure::reached_from(const DiagramSet& starts, bool environment) {
  environment = environment || !model().has_environment();
  if (starts == reachable_ || (starts == initial_ && environment)) return reachable_;
  for (const Reached& known : recent_) {
    if (known.environment == environment && known.starts == starts) return known.all;
  }
  recent_.push_front({environment, starts, graph(environment).reached_from(starts, reachable_)});
  if (recent_.size() > tuning::cached_executions) recent_.pop_back();
  return recent_.front().all;
}

void SymbolicStructure::define_nested_claims(Term term) {
  Terms& terms = model().terms();
  for (const Term part : terms.inputs({&term, 1})) {
    const Input input = terms.input_of(part);
    if (input.kind != Input::Kind::nested || space_.has_nested(input.index)) continue;
    const NestedClaim claim = terms.nested_of(input);
    const DiagramSet body = select(claim.body, reachable_);
    const DiagramSet able = graph(!claim.without_environment)
                                .leading_to(claim.possibly ? body : reachable_ - body, reachable_);
    space_.define_nested(input.index, claim.possibly ? able : reachable_ - able);
  }
}

DiagramSet SymbolicStructure::select(Term condition, const DiagramSet& among) {
  define_nested_claims(condition);
  space_.begin_operation();
  if (!conditions_.contains(condition)) {
    if (conditions_.size() == tuning::cached_conditions) conditions_.clear();
    conditions_.emplace(condition, space_.where(condition));
  }
  return conditions_.at(condition) & among;
}

void SymbolicStructure::refuse(const DiagramSet& erroneous, const Expr& condition,
                               const std::vector<Value>& bindings) {
  if (erroneous.empty()) return;
  report_evaluation_error(
      model(), space_.digits_of(space_.least(erroneous)), [&](const Configuration& here) {
        holds_in(model().instance(), model().daemon(), condition, here, bindings);
      });
}

}  // namespace settle::engine
