// Lowering of actions. An action runs once, with a further input for each `any` and each coin.
// Giving those inputs all their values then yields its alternatives and their outcomes. Only the
// picks that the SolverForm leaves open stay inputs.
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "core/model/lowering/lowering.h"
#include "core/model/too_many_terms.h"

namespace settle {
namespace {

// Lets the alternative happen only where the condition holds, and drops what then never happens.
void keep_only_where(Behavior::Alternative& alternative, Term condition, Terms& terms) {
  const auto never_happens = [](const auto& part) { return part.happens == false_term; };
  for (Behavior::Outcome& outcome : alternative.outcomes) {
    outcome.happens = terms.both(outcome.happens, condition);
    for (Behavior::Write& write : outcome.writes)
      write.happens = terms.both(write.happens, condition);
    std::erase_if(outcome.writes, never_happens);
  }
  std::erase_if(alternative.outcomes, never_happens);
}

Term is_present(const Symbolic& set, Term position, Algebra& algebra) {
  Symbolic flags = Symbolic::of(Symbolic::Shape::sequence);
  for (const Term present : set.present) flags.push(Symbolic::scalar(present), true_term);
  return algebra.item(flags, position).number;
}

}  // namespace

Behavior Lowering::behavior(Process p, bool application) {
  const Guards& all = guards(p, application);
  Behavior result{all.erroneous};
  picker_ = 2 * p + (application ? 2 : 1);  // 0 is for the picks that are listed
  for (const auto& entry : all.enabled) {
    if (entry.second == false_term) continue;
    as(p, false, [&] {
      Frame frame{algebra_.constant(instance_.process(p))};
      view_.partner = protocol_.actions[entry.first].partner;
      updating_ = &protocol_.actions[entry.first].updates;
      add_alternatives(entry.first, protocol_.actions[entry.first].body, frame, entry.second,
                       result);
    });
  }
  return result;
}

// `can_send` occurs only in guards, so this may reset the state of the action being lowered.
Term Lowering::can_send(const Expr& expr, Frame& frame) {
  Frame arguments;
  for (const ExprPtr& operand : expr.operands) arguments.push_back(lower(*operand, frame));
  Behavior trial;
  updating_ = nullptr;
  errors_of([&] {
    as(view_.actor, false, [&] {
      add_alternatives(any_program_action, protocol_.procedures[expr.index].body, arguments,
                       true_term, trial);
    });
  });
  error_where(trial.erroneous);
  Term some = false_term;
  for (const Behavior::Alternative& alternative : trial.alternatives) {
    for (const Behavior::Outcome& outcome : alternative.outcomes)
      some = t_.either(some, outcome.happens);
  }
  return some;
}

void Lowering::run(const Block& block, Frame& frame, Term reached) {
  const std::size_t outer = frame.size();
  for (const Statement& statement : block) {
    reached = t_.both(reached, t_.negation(blocked_));
    if (reached == false_term) break;
    try {
      run(statement, frame, reached);
    } catch (Error& error) {
      if (!error.span.source) error.span = statement.span;
      throw;
    }
  }
  frame.resize(outer);
}

// `reached` says where control comes to the statement.
void Lowering::run(const Statement& statement, Frame& frame, Term reached) {
  switch (statement.kind) {
    case StatementKind::assign:
      where(reached, [&] {
        const Symbolic value = pick(statement, frame, reached);
        for (const auto& [cell, here] : locate(*statement.target, frame, true)) {
          const Term written = write(cell, value, here);
          if (updating_ == nullptr || !updating_->contains(statement.target.get())) continue;
          const Term changes = t_.negation(t_.equal(written, digit(cell, false)));
          updates_[cell] = t_.either(updates_[cell], t_.both(t_.both(reached, here), changes));
        }
      });
      break;
    case StatementKind::let:
      where(reached, [&] { frame.push_back(pick(statement, frame, reached)); });
      break;
    case StatementKind::branch: {
      Term condition{};
      where(reached, [&] { condition = number(*statement.value, frame); });
      branch(statement, condition, frame, reached);
      break;
    }
    case StatementKind::chance: {
      Term heads{};
      where(reached, [&] {
        const Symbolic chance = fraction(*statement.value, frame);
        const Term top = chance.items[0].number;
        const Term bottom = chance.items[1].number;
        error_where(t_.either(t_.less(top, false_term), t_.less(bottom, top)));
        const Term coin = fork(2, statement.span);
        heads = t_.equal(coin, false_term);
        const Term share = t_.choose(heads, top, t_.apply(Op::subtract, bottom, top));
        // A fraction with an error must leave some outcome possible, or the error would go unseen.
        const Term tossed = t_.both(reached, t_.less(false_term, bottom));
        forks_.push_back(
            {coin,
             true,
             t_.choose(tossed, t_.less(false_term, share), heads),
             {t_.choose(reached, share, true_term), t_.choose(reached, bottom, true_term)}});
      });
      branch(statement, heads, frame, reached);
      break;
    }
    case StatementKind::loop: {
      Symbolic set;
      where(reached, [&] { set = algebra_.ascending(defined(*statement.value, frame)); });
      for (std::size_t i = 0; i < set.items.size(); ++i) {
        frame.push_back(set.items[i]);
        branch(statement, set.present[i], frame, reached);
        frame.pop_back();
      }
      break;
    }
    case StatementKind::call: {
      Frame arguments;
      where(reached, [&] {
        for (const ExprPtr& argument : statement.arguments) {
          arguments.push_back(lower(*argument, frame));
        }
      });
      const Procedure& called = protocol_.procedures[statement.index];
      if (called.is_send && !form_) messages_ = t_.add(messages_, reached);
      run(called.body, arguments, reached);
      break;
    }
    case StatementKind::blocked:
      blocked_ = t_.either(blocked_, reached);
      break;
  }
}

// Runs both blocks of a statement from the same state, and joins what they wrote.
void Lowering::branch(const Statement& statement, Term condition, Frame& frame, Term reached) {
  std::map<int, Written> then = view_.written;
  run(statement.body, frame, t_.both(reached, condition));
  std::swap(then, view_.written);
  view_.calls.clear();
  run(statement.otherwise, frame, t_.both(reached, t_.negation(condition)));
  std::map<int, Written> otherwise = std::exchange(view_.written, {});
  for (const auto& entry : then) otherwise.try_emplace(entry.first, Written{read(entry.first)});
  for (const auto& [cell, b] : otherwise) {
    const Written a = then.contains(cell) ? then[cell] : Written{read(cell)};
    view_.written[cell] = {algebra_.choose(condition, a.value, b.value),
                           t_.choose(condition, a.happens, b.happens),
                           t_.choose(condition, a.digit, b.digit)};
  }
  view_.calls.clear();
}

// Of the forks that are listed.
std::uint64_t Lowering::ways_so_far() const {
  std::uint64_t ways = 1;
  for (const Fork& fork : forks_) ways *= fork.is_open ? 1 : t_.bounds(fork.input).high + 1;
  return ways;
}

Term Lowering::fork(std::int64_t ways, const Span& span) {
  if (ways * ways_so_far() > max_outcomes) {
    throw TooManyTerms(
        fmt::format("the picks and coins of one action can fall in more than {} ways",
                    max_outcomes),
        span);
  }
  return t_.input(
      {.kind = Input::Kind::pick, .index = static_cast<int>(forks_.size()), .size = ways});
}

// Whether the terms read a fork of that kind.
bool Lowering::reads(std::span<const Term> roots, bool Fork::* kind) const {
  const std::vector<Term> inputs = t_.inputs(roots);
  return std::ranges::any_of(inputs, [&](Term term) {
    const Input& input = t_.input_of(term);
    return input.kind == Input::Kind::pick && forks_[input.index].*kind;
  });
}

// Nothing, if the elements are to be listed. A set that is no range must ascend.
std::optional<Symbolic> Lowering::open_pick(const Symbolic& set) {
  constexpr std::uint64_t widest = std::uint64_t{1} << 62;
  if (!may_leave_picks_open_ || set.items.empty()) return std::nullopt;
  const bool is_range = set.shape == Symbolic::Shape::range;
  const Bounds all =
      is_range ? Bounds{t_.bounds(set.items[0].number).low, t_.bounds(set.items[1].number).high}
               : Bounds{0, std::ssize(set.items) - 1};
  if (all.high < all.low || all.span() >= widest) return std::nullopt;
  const std::int64_t ways = all.high - all.low + 1;
  if (std::cmp_less_equal(ways, form_->most_alternatives / ways_so_far()) &&
      std::ranges::none_of(forks_, &Fork::is_open))
    return std::nullopt;
  const Term way = t_.input({Input::Kind::pick, static_cast<int>(forks_.size()), picker_, ways});
  const Symbolic asked = Symbolic::scalar(t_.add(way, t_.constant(all.low)));
  forks_.push_back({.input = way, .allowed = true_term, .is_open = true, .asked = asked.number});
  return algebra_.choose(is_range ? algebra_.contains(set, asked) : is_present(set, way, algebra_),
                         is_range ? asked : algebra_.item(set, way),
                         algebra_.extreme(set, /*greatest=*/false));
}

Symbolic Lowering::pick(const Statement& statement, Frame& frame, Term reached) {
  if (statement.pick == Pick::value) return lower(*statement.value, frame);
  const bool coin = statement.pick == Pick::random;
  const Symbolic given = defined(*statement.value, frame);
  // A range is counted from its lower end, which keeps the terms of each way small.
  const bool is_range = given.shape == Symbolic::Shape::range;
  const Symbolic set = is_range ? given : algebra_.ascending(given);
  const Term empty = algebra_.is_empty(set);
  error_where(empty);
  if (empty == true_term) return {};
  if (!coin && reads(set.terms(), &Fork::coin)) {
    throw Error("the set of this `any` depends on an earlier coin", statement.value->span,
                "the daemon picks before any coin is tossed");
  }
  if (std::optional<Symbolic> value = coin ? std::nullopt : open_pick(set))
    return *std::move(value);
  const std::int64_t ways = std::ssize(algebra_.listed(set).items);
  if (ways == 0) return {};
  const Term way = fork(ways, statement.span);
  Symbolic counted = Symbolic::scalar(t_.add(set.items[0].number, way));
  const Term exists = is_range ? algebra_.contains(set, counted) : is_present(set, way, algebra_);
  // Where nothing is picked, only way 0 is allowed. The daemon picks before the coins fall, so it
  // also picks for a statement that only some of their outcomes reach.
  const Term picks =
      t_.both(t_.negation(empty), coin || !reads({&reached, 1}, &Fork::coin) ? reached : true_term);
  forks_.push_back(
      {way,
       coin,
       t_.choose(picks, exists, t_.equal(way, false_term)),
       {true_term, coin ? t_.choose(picks, algebra_.size(set), true_term) : true_term}});
  return is_range ? std::move(counted) : algebra_.item(set, way);
}

// `here` says where the assignment means this cell. Returns the digit of the value.
Term Lowering::write(int cell, const Symbolic& value, Term here) {
  const auto [fits, digit] = algebra_.encode(instance_.cells()[cell].domain, value);
  error_where(t_.both(here, t_.negation(fits)));
  Symbolic seen = algebra_.choose(here, value, read(cell));
  Written& written = view_.written[cell];
  written = {std::move(seen), t_.either(written.happens, here),
             t_.choose(here, digit, written.digit)};
  view_.calls.clear();
  return digit;
}

// What has to be about the configuration alone, since someone asks whether it holds for no pick:
// which outcomes there are, whether a program takes a message, and the errors of a guard.
std::vector<Term> Lowering::terms_without_open_picks(int action) const {
  std::vector<Term> roots{blocked_};
  for (const Fork& fork : forks_) roots.push_back(fork.allowed);
  if (action == any_program_action) {
    roots.push_back(erroneous_);
  } else if (protocol_.actions[action].role == Role::program) {
    for (const SharedChannel& channel : instance_.shared_channels()) {
      if (const auto taken = view_.written.find(channel.taken); taken != view_.written.end())
        roots.push_back(taken->second.happens);
    }
  }
  return roots;
}

void Lowering::run_action(int action, const Block& body, Frame& frame) {
  const auto run_afresh = [&](bool may_leave_picks_open) {
    may_leave_picks_open_ = may_leave_picks_open;
    forks_.clear();
    updates_.clear();
    view_.written.clear();
    view_.calls.clear();
    erroneous_ = blocked_ = messages_ = false_term;
    run(body, frame, true_term);
  };
  run_afresh(form_.has_value());
  if (std::ranges::any_of(forks_, &Fork::is_open) &&
      reads(terms_without_open_picks(action), &Fork::is_open))
    run_afresh(false);
}

void Lowering::add_alternatives(int action, const Block& body, Frame& frame, Term enabled,
                                Behavior& behavior) {
  run_action(action, body, frame);
  for (const Fork& fork : forks_) {
    if (fork.is_open) behavior.open_picks.push_back(fork.asked);
  }

  // The terms of one outcome, with the forks still open.
  Behavior open{t_.both(enabled, erroneous_), {{action, {{enabled}}}}};
  Behavior::Outcome& shape = open.alternatives[0].outcomes[0];
  for (const Fork& fork : forks_) shape.happens = t_.both(shape.happens, fork.allowed);
  const auto masked = [&](Term term) { return t_.choose(shape.happens, term, false_term); };
  for (const Fork& fork : forks_) {
    if (!fork.coin) continue;
    shape.fractions.push_back(
        {masked(fork.probability.numerator), masked(fork.probability.denominator)});
  }
  for (const auto& [cell, written] : view_.written) {
    shape.writes.push_back({cell, masked(written.happens), masked(written.digit)});
  }
  open.erroneous = t_.both(open.erroneous, shape.happens);
  std::vector<Term> roots = open.all_terms();
  roots.insert(roots.end(), {masked(messages_), masked(blocked_)});
  for (const auto& [cell, where] : updates_) roots.push_back(masked(where));

  std::vector<std::int64_t> ways(forks_.size());
  const auto advance = [&](bool coins) {
    for (std::size_t i = forks_.size(); i-- > 0;) {
      if (forks_[i].coin != coins || forks_[i].is_open) continue;
      if (ways[i]++ < t_.bounds(forks_[i].input).high) return true;
      ways[i] = 0;
    }
    return false;
  };
  do {
    Behavior::Alternative alternative{
        .action = action,
        .partner = view_.partner.value_or(no_process),
        .is_fault = action >= 0 && protocol_.actions[action].is_fault};
    Term blocked = false_term;
    std::map<int, Term> updates;
    for (std::size_t i = 0; i < forks_.size(); ++i) {
      if (!forks_[i].coin) alternative.picks.push_back(ways[i]);
    }
    do {
      const std::vector<Term> closed = t_.substitute(roots, [&](Term term) {
        const Input input = t_.input_of(term);
        const bool is_listed = input.kind == Input::Kind::pick && !forks_[input.index].is_open;
        return is_listed ? t_.constant(ways[input.index]) : term;
      });
      auto next = closed.begin();
      behavior.erroneous = t_.either(behavior.erroneous, *next++);
      Behavior::Outcome outcome = shape;
      outcome.happens = *next++;
      for (auto& fraction : outcome.fractions) fraction = {*next++, *next++};
      for (auto& write : outcome.writes) write = {write.cell, *next++, *next++};
      outcome.messages = *next++;
      blocked = t_.either(blocked, *next++);
      for (const auto& [cell, where] : updates_) updates[cell] = t_.either(updates[cell], *next++);
      if (outcome.happens != false_term) alternative.outcomes.push_back(std::move(outcome));
    } while (advance(true));
    const Term is_open = t_.negation(blocked);
    keep_only_where(alternative, is_open, t_);
    for (const auto& [cell, where] : updates)
      behavior.updates[cell] = t_.either(behavior.updates[cell], t_.both(is_open, where));
    if (!alternative.outcomes.empty()) behavior.alternatives.push_back(std::move(alternative));
  } while (advance(false));
}

}  // namespace settle
