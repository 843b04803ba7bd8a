#include "checker/sampling/counts/meeting_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "checker/sampling/code/program.h"
#include "checker/sampling/counts/count_rewriter.h"
#include "checker/sampling/tuning.h"
#include "core/base/supervision.h"
#include "core/base/wording.h"
#include "core/language/walk.h"
#include "core/model/compiler.h"
#include "core/semantics/actions.h"

namespace settle::sampling {
namespace {

void expect_type_without_members(const Protocol& protocol, const TypeExpr& type) {
  expect_no_other_members(protocol, type.expr);
  for (const TypeExpr& part : type.parts) expect_type_without_members(protocol, part);
}

void expect_anonymous(const Protocol& protocol) {
  if (protocol.faults.kind != FaultKind::none)
    refuse_on_counts("faults tell the members apart", protocol.faults.span);
  if (protocol.reads.ids) refuse_on_counts("the protocol reads the ids of the members", {});
  for (const Variable& variable : protocol.variables) {
    if (variable.global || variable.from_graph)
      refuse_on_counts("this variable is more than the state of a member", variable.span);
    expect_no_other_members(protocol, variable.indices);
    expect_type_without_members(protocol, variable.type);
  }
  for (const Action& action : protocol.actions) {
    if (!action.interaction) refuse_on_counts("this action is no meeting", action.span);
    expect_no_other_members(protocol, action.guard);
    any_statement(protocol, action.body, [&](const Statement& statement) {
      for (const ExprPtr& part : {statement.target, statement.value})
        expect_no_other_members(protocol, part);
      for (const ExprPtr& part : statement.arguments) expect_no_other_members(protocol, part);
      return false;
    });
  }
}

}  // namespace

Instance instance_on_two_members(const Protocol& protocol, const NetworkPlan& plan,
                                 const Daemon& daemon) {
  if (daemon.bound > 0) refuse_on_counts("a bound follows each member", {});
  expect_anonymous(protocol);
  const auto copy = std::make_shared<Protocol>(protocol);
  CountRewriter rewriter(protocol, *copy, {{make_graph(GraphFunction::size, {})}});
  for (Parameter& parameter : copy->parameters) parameter.value = rewriter.rewrite(parameter.value);
  for (Requirement& requirement : copy->requirements)
    requirement.condition = rewriter.rewrite(requirement.condition);
  // Four nodes are the fewest on which a complete graph has no topology that can be declared.
  const bool has_topology = !protocol.topologies.empty();
  Instance pair(copy, Network(part_of_complete(plan, has_topology ? 4 : 2)), daemon);
  for (const Cell& cell : pair.cells()) {
    if (cell.domain.has_processes() || (cell.key && Domain{.values = {*cell.key}}.has_processes()))
      refuse_on_counts("this variable names members", protocol.variables[cell.variable].span);
  }
  return pair;
}

void refuse_so_many_states(const Span& span) {
  throw Unsupported(
      fmt::format("the members can have more than {} states", grouped(tuning::most_states)), span);
}

// Compiled terms find the pairs to which a rule applies, and the plain evaluator runs those.
MeetingTable::MeetingTable(const Instance& pair, const std::vector<Digits>& first_states,
                           const std::vector<char>& counted_actions)
    : pair_(pair), cells_(pair.cells().size() / 2) {
  for (const Digits& digits : first_states) {
    Configuration values;
    for (std::size_t i = 0; i < cells_; ++i)
      values.push_back(pair.cells()[i].domain.value(digits[i]));
    state_of(std::move(values));
  }
  Compiler compiler(pair);
  const ExprPtr is_enabled =
      make_expr(ExprKind::enabled, {}, {make_local(0, {})}, any_program_action);
  const Predicate enabled = compiler.predicate(*is_enabled, std::array{pair.process(0)});
  const Routine is_busy(compiler.terms(),
                        std::array{compiler.terms().either(enabled.holds, enabled.erroneous)});
  Digits both(2 * cells_);
  const auto meet = [&](int initiator, int responder) {
    Supervision::tick();
    std::ranges::copy(digits_[responder], std::ranges::copy(digits_[initiator], both.begin()).out);
    if (is_busy.run(both).front() != 0) add_pair(initiator, responder, counted_actions);
  };
  for (int latest = 0; latest < states(); ++latest) {
    for (int other = 0; other < latest; ++other) {
      meet(latest, other);
      meet(other, latest);
    }
    meet(latest, latest);
  }
}

int MeetingTable::state_of(Configuration values) {
  const auto [entry, is_new] = numbers_.try_emplace(values, states());
  if (!is_new) return entry->second;
  if (states() == tuning::most_states) refuse_so_many_states({});
  Digits& digits = digits_.emplace_back();
  for (std::size_t i = 0; i < cells_; ++i)
    digits.push_back(pair_.cells()[i].domain.digit(values[i]).value());
  values_.push_back(std::move(values));
  responders_.emplace_back();
  initiators_.emplace_back();
  return entry->second;
}

// An error counts only if the two ever meet, so it is kept as their outcome.
void MeetingTable::add_pair(int initiator, int responder,
                            const std::vector<char>& counted_actions) {
  const std::size_t first = outcomes_.size();
  Configuration both = values_[initiator];
  both.insert(both.end(), values_[responder].begin(), values_[responder].end());
  try {
    add_outcomes(initiator, responder, both);
  } catch (const Unsupported&) {
    throw;
  } catch (Error& found) {
    found.hint += fmt::format("{}These two members met, of which 0 is the initiator:\n{}",
                              found.hint.empty() ? "" : "\n", pair_.describe(both));
    errors_[{initiator, responder}] = std::current_exception();
    outcomes_.resize(first);
    outcomes_.push_back({initiator, responder, initiator, responder, error});
  }
  const auto is_active = [&](const Outcome& outcome) {
    return outcome.action == error || counted_actions[outcome.action] != 0 ||
           std::minmax(initiator, responder) !=
               std::minmax(outcome.new_initiator, outcome.new_responder);
  };
  if (std::ranges::none_of(std::span(outcomes_).subspan(first), is_active)) {
    outcomes_.resize(first);
    passive_pairs_.emplace_back(initiator, responder);
    return;
  }
  if (outcomes_.size() > tuning::most_outcomes || errors_.size() > tuning::most_erroneous_pairs)
    refuse_on_counts("the meetings of all pairs of states have too many outcomes to list", {});
  responders_[initiator].push_back(
      {responder, static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(outcomes_.size())});
  initiators_[responder].push_back(initiator);
  ++active_pairs_;
}

void MeetingTable::add_outcomes(int initiator, int responder, const Configuration& both) {
  const std::vector<Move> moves = enabled_moves(pair_, both, Actor{0});
  for (const Move& move : moves) {
    for (const auto& [writes, probability] : uniform_writes(pair_, both, move)) {
      std::array after{values_[initiator], values_[responder]};
      for (const auto& [cell, value] : writes) after[cell / cells_][cell % cells_] = value;
      outcomes_.push_back({initiator, responder, state_of(std::move(after[0])),
                           state_of(std::move(after[1])),
                           pair_.protocol().actions[move.action].family.value(),
                           probability / static_cast<double>(moves.size())});
    }
  }
}

std::span<const MeetingTable::Outcome> MeetingTable::outcomes(int initiator, int responder) const {
  const std::vector<Partner>& partners = responders_[initiator];
  const auto found = std::ranges::lower_bound(partners, responder, {}, &Partner::state);
  if (found == partners.end() || found->state != responder) return {};
  return outcomes(*found);
}

bool MeetingTable::is_silent(std::span<const std::int64_t> counts) const {
  const auto can_meet = [&](int a, int b) { return counts[a] > 0 && counts[b] > (a == b ? 1 : 0); };
  for (int state = 0; state < states(); ++state) {
    if (std::ranges::any_of(initiators_[state], [&](int other) { return can_meet(other, state); }))
      return false;
  }
  return std::ranges::none_of(passive_pairs_,
                              [&](const auto& pair) { return can_meet(pair.first, pair.second); });
}

// The caller may add to the error, and other threads may throw it too.
void MeetingTable::throw_error(const Outcome& outcome) const {
  try {
    std::rethrow_exception(errors_.at({outcome.initiator, outcome.responder}));
  } catch (const Error& found) {
    throw Error(found);
  }
}

}  // namespace settle::sampling
