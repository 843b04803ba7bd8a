// Lowering of what reads the configuration, the graph, or the behaviour of the system.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/model/lowering/lowering.h"
#include "core/semantics/channels.h"

namespace settle {
namespace {

// Whether the expression names one of the first locals of its frame for which `test` holds.
bool names_local(const Expr& expr, const std::function<bool(int)>& test) {
  if (expr.kind == ExprKind::local) return test(expr.index);
  return std::ranges::any_of(expr.operands,
                             [&](const ExprPtr& operand) { return names_local(*operand, test); });
}

}  // namespace

Term Lowering::digit(int cell, bool after_step) {
  return t_.input({.kind = after_step ? Input::Kind::next_cell : Input::Kind::cell,
                   .index = cell,
                   .size = instance_.cells()[cell].domain.size()});
}

Symbolic Lowering::read(int cell) {
  if (const auto own = view_.written.find(cell); own != view_.written.end()) {
    return own->second.value;
  }
  if (form_ && is_note(instance_, cell))
    return algebra_.constant(instance_.cells()[cell].domain.value(0));
  const auto [entry, added] = decoded_.try_emplace(2 * cell + (view_.after_step ? 1 : 0));
  if (added) {
    entry->second =
        read_copy_ ? read_copy_(cell)
                   : algebra_.decode(instance_.cells()[cell].domain, digit(cell, view_.after_step));
  }
  return entry->second;
}

// Each value that a process, or a position among processes, may have, and where it has it.
std::vector<std::pair<Value, Term>> Lowering::cases(const Symbolic& value, bool is_process) {
  std::vector<std::pair<Value, Term>> found;
  if (value.shape == Symbolic::Shape::none) return found;
  const int n = instance_.network().size();
  Table numbers(n);
  std::iota(numbers.begin(), numbers.end(), 0);
  if (const auto& few = t_.candidates(value.number)) numbers = *few;
  for (const std::int64_t number : numbers) {
    const Term here = t_.equal(value.number, t_.constant(number));
    if (number < 0 || number >= n || here == false_term) continue;
    found.emplace_back(
        is_process ? instance_.process(algebra_.process_of_rank(number)) : Value::integer(number),
        here);
  }
  return found;
}

// The cells that a field or a global may mean, and where it means each. Elsewhere it is an error.
std::vector<std::pair<int, Term>> Lowering::locate(const Expr& place, Frame& frame, bool to_write) {
  const Network& network = instance_.network();
  std::vector<std::pair<Process, Term>> owners;
  if (place.kind == ExprKind::global) {
    owners.emplace_back(no_process, true_term);
  } else {
    const Process actor = view_.actor;
    for (const auto& [value, here] : cases(defined(*place.operands[0], frame), true)) {
      const Process owner = value.index();
      const bool may_reach =
          view_.partner ? owner == view_.partner
                        : actor != no_process && network.adjacent(actor, owner) &&
                              (!to_write || protocol_.variables[place.index].is_on_links());
      if (actor == no_process || owner == actor || may_reach) {
        owners.emplace_back(owner, here);
      } else if (here == true_term && view_.partner) {
        throw Error(fmt::format("the meeting of processes {} and {} {} a variable of process {}",
                                network.name(actor), network.name(*view_.partner),
                                to_write ? "writes" : "reads", network.name(owner)),
                    place.span, "an interaction reads and writes the variables of its two ends");
      } else if (here == true_term) {
        throw Error(fmt::format("process {} {} a variable of process {}, which is not {}",
                                network.name(actor), to_write ? "writes" : "reads",
                                network.name(owner), to_write ? "itself" : "its neighbour"),
                    place.span,
                    "an action reads the variables of p and its neighbours, and writes those of p");
      } else {
        error_where(here);
      }
    }
  }
  const bool is_array = protocol_.variables[place.index].indices != nullptr;
  const Symbolic key = is_array ? lower(*place.operands.back(), frame) : Symbolic();
  std::vector<std::pair<int, Term>> found;
  for (const auto& [owner, here] : owners) {
    Term matched = false_term;
    for (auto [cell, end] = instance_.cells_of(place.index, owner); cell < end; ++cell) {
      const Term matches =
          is_array ? algebra_.equal(key, algebra_.constant(*instance_.cells()[cell].key))
                   : true_term;
      if (matches != false_term) found.emplace_back(cell, t_.both(here, matches));
      matched = t_.either(matched, matches);
    }
    error_where(t_.both(here, t_.negation(matched)));
  }
  return found;
}

Term Lowering::first_value(const Expr& expr, Frame& frame) {
  const auto ghosts = locate(*expr.operands[0], frame, false);
  const Symbolic first = lower(*expr.operands[1], frame);
  Term all = true_term;
  for (const auto& [cell, here] : ghosts) {
    const auto [fits, digit] = algebra_.encode(instance_.cells()[cell].domain, first);
    if (expr.kind == ExprKind::must_fit) {
      error_where(t_.both(here, t_.negation(fits)));
    } else {
      all = t_.both(all,
                    t_.choose(t_.both(here, fits), algebra_.equal(read(cell), first), true_term));
    }
  }
  return all;
}

Symbolic Lowering::graph_function(const Expr& expr, Frame& frame) {
  const auto function = static_cast<GraphFunction>(expr.index);
  std::vector<std::pair<std::vector<Value>, Term>> calls{{{}, true_term}};
  for (std::size_t i = 0; i < expr.operands.size(); ++i) {
    const bool is_position =
        function == GraphFunction::process_at || (function == GraphFunction::at_port && i == 1);
    const Symbolic argument = defined(*expr.operands[i], frame);
    if (is_position) {
      const Term last = t_.constant(instance_.network().size() - 1);
      error_where(t_.either(t_.less(argument.number, false_term), t_.less(last, argument.number)));
    }
    const auto values = cases(argument, !is_position);
    for (const auto& [earlier, here] : std::exchange(calls, {})) {
      for (const auto& [value, also] : values) {
        calls.emplace_back(earlier, t_.both(here, also)).first.push_back(value);
      }
    }
  }
  std::optional<Symbolic> result;
  for (const auto& [arguments, here] : calls) {
    if (const std::optional<Value> value = instance_.apply(function, arguments)) {
      const Symbolic known = algebra_.constant(*value);
      result = result ? algebra_.choose(here, known, *result) : known;
    } else {
      error_where(here);
    }
  }
  return result.value_or(Symbolic());
}

const Lowering::Guards& Lowering::guards(Process p, bool application) {
  if (const auto known = guards_.find({p, application}); known != guards_.end()) {
    return known->second;
  }
  std::map<int, std::vector<int>> by_priority;
  for (const int i : instance_.actions_at(p)) {
    const Action& action = protocol_.actions[i];
    if ((action.role != Role::program) == application) by_priority[action.priority].push_back(i);
  }
  Guards found;
  Frame frame{algebra_.constant(instance_.process(p))};
  const auto evaluate = [&] {
    for (const auto& level : by_priority) {
      const Term open = t_.negation(found.any);
      for (const int action : level.second) {
        const Action& declared = protocol_.actions[action];
        if (std::exchange(view_.partner, declared.partner)) view_.calls.clear();
        Term guard = false_term;
        where(open, [&] { guard = number(*declared.guard, frame); });
        found.enabled[action] = t_.both(open, guard);
        if (level.first != no_priority && !declared.idle) found.any = t_.either(found.any, guard);
      }
    }
  };
  as(p, false, [&] { found.erroneous = errors_of(evaluate); });
  return guards_[{p, application}] = std::move(found);
}

// A term over the configuration before a step, moved to the one that is seen now.
Term Lowering::in_this_view(Term term) {
  if (!view_.after_step) return term;
  return t_.substitute(term, [&](Term input) { return digit(t_.input_of(input).index, true); });
}

Symbolic Lowering::deliverable(const Expr& channel, Frame& frame) {
  const Network& network = instance_.network();
  const Symbolic sender = lower(*channel.operands[0], frame);
  const Process receiver = view_.actor;
  if (receiver == no_process) throw Error("only a process can receive a message", channel.span);
  const bool any_message = protocol_.variables[channel.index].type.ascending;
  Symbolic messages = Symbolic::of(Symbolic::Shape::set);
  for (const auto& [value, is_it] : cases(sender, true)) {
    const Term here = t_.both(t_.negation(sender.absent), is_it);
    if (!network.adjacent(value.index(), receiver)) {
      if (here == true_term) {
        throw Error(fmt::format("process {} receives from process {}, which is not its neighbour",
                                network.name(receiver), network.name(value.index())),
                    channel.operands[0]->span);
      }
      error_where(here);
    }
    const auto cell =
        instance_.find_cell(channel.index, value.index(), instance_.process(receiver));
    const Symbolic queue = cell ? read(*cell) : Symbolic();
    for (std::size_t i = 0; i < queue.items.size() && (i == 0 || any_message); ++i)
      messages.push(queue.items[i], t_.both(here, queue.present[i]));
  }
  return messages;
}

// What an `enabled` or a `moved` says of the process `p`.
Term Lowering::named_move(const Expr& expr, Process p, const Frame& arguments) {
  const bool named = expr.kind != ExprKind::terminal && expr.index != any_program_action;
  const Guards* all = nullptr;
  if (expr.kind != ExprKind::moved) {
    all = &guards(p, named && protocol_.actions[expr.index].role != Role::program);
    error_where(in_this_view(all->erroneous));
  }
  if (!named)
    return all != nullptr ? in_this_view(all->any) : t_.input({Input::Kind::moved, p, expr.index});

  Term some = false_term;
  for (const int index : instance_.actions_at(p)) {
    const Action& action = protocol_.actions[index];
    if (action.family.value_or(index) != expr.index) continue;
    // A meeting with a Byzantine member is a move, but no program is enabled by it.
    if (all != nullptr && !all->enabled.contains(index)) continue;
    Term seen = all != nullptr ? in_this_view(all->enabled.at(index))
                               : t_.input({Input::Kind::moved, p, index});
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      Frame empty;
      seen = t_.both(seen, algebra_.equal(arguments[i], lower(*action.arguments[i], empty)));
    }
    some = t_.either(some, seen);
  }
  return some;
}

Term Lowering::observation(const Expr& expr, Frame& frame) {
  Term some = false_term;
  if (expr.kind == ExprKind::terminal) {
    for (Process p = 0; p < instance_.network().size(); ++p)
      some = t_.either(some, named_move(expr, p, {}));
    return t_.negation(some);
  }
  const Symbolic who = defined(*expr.operands[0], frame);
  Frame arguments;
  for (std::size_t i = 1; i < expr.operands.size(); ++i)
    arguments.push_back(lower(*expr.operands[i], frame));
  for (const auto& choice : cases(who, true)) {
    where(choice.second, [&] {
      some = t_.either(some,
                       t_.both(choice.second, named_move(expr, choice.first.index(), arguments)));
    });
  }
  return some;
}

Term Lowering::temporal(const Expr& expr, Frame& frame) {
  const auto varies = [&](int local) {
    return local < std::ssize(frame) && !algebra_.is_constant(frame[local]);
  };
  if (names_local(expr, varies)) {
    throw Error("a nested claim cannot use a name whose value depends on the configuration",
                expr.span,
                "quantify over its values, as in `exists v in S: v == E and (always ...)`");
  }
  Predicate body;
  as(no_process, false,
     [&] { body.erroneous = errors_of([&] { body.holds = number(*expr.operands[0], frame); }); });
  const auto input_for = [&](bool possibly, Term predicate) {
    return t_.nested({possibly, expr.number != 0, predicate}, view_.after_step);
  };
  // The claim has an error wherever an execution can come to an error of its predicate.
  if (body.erroneous != false_term) error_where(input_for(true, body.erroneous));
  return input_for(expr.kind == ExprKind::possibly, body.holds);
}

}  // namespace settle
