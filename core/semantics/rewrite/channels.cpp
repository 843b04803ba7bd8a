// Channels as lists.
//
// Under the central daemon an action changes the list itself. Under the others both ends may act in
// one step, so each only notes what it does, in a cell of its own, and complete_step in
// core/semantics/channels.h puts those notes together.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/language/build.h"
#include "core/language/models.h"
#include "core/language/walk.h"
#include "core/semantics/evaluator.h"
#include "core/semantics/rewrite/rewrite.h"
#include "core/semantics/rewrite/tree_builder.h"

namespace settle {
namespace {

// Each procedure takes the sender, the receiver, and a list of one message or a position.
class ChannelRewriter {
 public:
  ChannelRewriter(const Instance& instance, Protocol& protocol, int variable, ExprPtr is_byzantine)
      : instance_(instance),
        protocol_(protocol),
        channel_(instance.protocol().variables[variable]),
        variable_(variable),
        is_byzantine_(std::move(is_byzantine)),
        build_(protocol, channel_.span),
        is_shared_(instance.daemon().kind != DaemonKind::central),
        capacity_(build_.node(ExprKind::call, {build_.local(0)},
                              build_.add_definition(1, channel_.type.expr))) {}

  void run() {
    check_capacity();
    if (is_shared_) {
      check_one_user(Transfer::send);
      check_one_user(Transfer::receive);
      add_transit_variables();
      complete_tests_if_full();
    }

    for (Action& action : protocol_.actions) replace_transfers(action.body);
    for (std::size_t i = protocol_.procedures.size(); i-- > 0;) {
      Block body = std::move(protocol_.procedures[i].body);
      replace_transfers(body);
      protocol_.procedures[i].body = std::move(body);
    }
    build_.move_to(channel_.span);
    if (channel_.lossy) add_losses();
  }

 private:
  ExprPtr cell_of(int variable) const {
    return build_.node(ExprKind::field, {build_.local(0), build_.local(1)}, variable);
  }
  ExprPtr queue() const { return cell_of(variable_); }
  ExprPtr size_of(const ExprPtr& list) const { return build_.node(ExprKind::size, {list}); }
  ExprPtr plus(const ExprPtr& a, const ExprPtr& b) const {
    return build_.node(ExprKind::add, {a, b});
  }
  ExprPtr positions_in(const ExprPtr& list) const {
    return build_.node(ExprKind::range,
                       {build_.integer(0), plus(size_of(list), build_.integer(-1))});
  }

  // Where a message leaves the list, or enters an unordered one. `locals` are in scope.
  ExprPtr position_of(const ExprPtr& message, const ExprPtr& list, int locals) const {
    if (!channel_.type.ascending) return build_.integer(0);
    const ExprPtr item = build_.node(ExprKind::item, {list, build_.local(locals)});
    const ExprPtr is_less =
        build_.node(ExprKind::less, {build_.node(ExprKind::sequence, {item}), message});
    return build_.node(ExprKind::count, {positions_in(list), is_less});
  }

  void check_capacity() const {
    for (Process p = 0; p < instance_.network().size(); ++p) {
      const std::int64_t capacity =
          Evaluator(instance_, {}, {instance_.process(p)}).integer(*channel_.type.expr);
      if (capacity < 1) {
        throw Error(fmt::format("the capacity of `{}` is {}, and must be 1 or more", channel_.name,
                                capacity),
                    channel_.type.expr->span);
      }
    }
  }

  const Action* first_user(Transfer way, bool of_program) const {
    const auto uses = [&](const Statement& statement) {
      return statement.transfer == way && statement.target->index == variable_;
    };
    for (const Action& action : instance_.protocol().actions) {
      if ((action.role == Role::program) == of_program &&
          any_statement(instance_.protocol(), action.body, uses))
        return &action;
    }
    return nullptr;
  }

  // An end has one note, so two of its actors in one step would lose a message or take one twice.
  void check_one_user(Transfer way) const {
    const Action* program = first_user(way, /*of_program=*/true);
    const Action* application = first_user(way, /*of_program=*/false);
    if (program == nullptr || application == nullptr) return;
    throw Error(
        fmt::format("`{}` and `{}` both {} on `{}`, and the {} daemon may take a program and its "
                    "application in one step",
                    program->name, application->name, way == Transfer::send ? "send" : "receive",
                    channel_.name, name_of(instance_.daemon().kind)),
        application->span, "take the central daemon, or give the environment a channel of its own");
  }

  void add_transit_variables() {
    const auto add = [&](const char* what, TypeExpr type, const Value& empty) {
      Variable made{
          {fmt::format("{}({})", what, channel_.name)}, std::move(type), channel_.indices};
      made.purpose = Purpose::transit;
      made.original = variable_;
      const int index = build_.add_variable(std::move(made));
      std::vector<ExprPtr> are_empty;
      for (Cell cell : instance_.cells()) {
        if (std::exchange(cell.variable, index) == variable_)
          are_empty.push_back(build_.equal(build_.place_of(cell), build_.literal(empty)));
      }
      build_.restrict_initial(build_.all(are_empty));
      return index;
    };
    TypeExpr in_order = channel_.type;
    in_order.ascending = false;
    const TypeExpr position{.expr = build_.node(ExprKind::range, {build_.integer(0), capacity_})};
    sent_ = add("sent", in_order, Value::sequence({}));
    taken_ = add("taken", position, Value::integer(0));
    lost_ = add("lost", position, Value::integer(0));
  }

  // What the channel holds, with all that the action has sent so far.
  ExprPtr contents() const { return is_shared_ ? plus(queue(), cell_of(sent_)) : queue(); }

  void complete_tests_if_full() {
    for (Definition& definition : protocol_.definitions) {
      if (definition.tests_if_full == variable_)
        definition.body =
            make_expr(ExprKind::greater_equal, definition.span, {size_of(contents()), capacity_});
    }
  }

  // A list that is too long for its type is the error of a full channel. Before that, the first
  // assignment meets the error of a message outside the type, also if there is no room.
  Block sending(Overflow overflow) const {
    const ExprPtr target = is_shared_ ? cell_of(sent_) : queue();
    const ExprPtr message = build_.local(2);
    const ExprPtr old = build_.local(3);
    const ExprPtr held = build_.local(4);
    Block block{build_.let(target), build_.let(contents()), build_.assign(target, message)};
    const ExprPtr is_full = build_.node(ExprKind::greater_equal, {size_of(held), capacity_});
    if (overflow == Overflow::blocks)
      block.push_back(build_.branch(is_full, {{StatementKind::blocked, channel_.span}}));
    // A synchronous step may make room, so there the step as a whole is tested.
    if (overflow == Overflow::error && is_shared_ &&
        instance_.daemon().kind != DaemonKind::synchronous)
      block.push_back(build_.assign(target, plus(held, message)));

    ExprPtr longer = plus(old, message);
    if (channel_.type.ascending && !is_shared_) {
      const ExprPtr position = position_of(message, old, 5);
      longer = plus(plus(build_.node(ExprKind::take, {old, position}), message),
                    build_.node(ExprKind::drop, {old, position}));
    }
    if (overflow != Overflow::error) {
      longer = build_.node(ExprKind::conditional,
                           {build_.node(ExprKind::less, {size_of(old), capacity_}), longer, old});
    }
    block.push_back(build_.assign(target, longer));
    return block;
  }

  // A forgery never waits for room, and no send by a Byzantine process is an error.
  Block sending_by_anybody(Transfer way) const {
    if (way == Transfer::forge) return sending(Overflow::drops);
    if (!is_byzantine_ || channel_.overflow != Overflow::error) return sending(channel_.overflow);
    Statement choice = build_.branch(is_byzantine_, sending(Overflow::drops));
    choice.otherwise = sending(Overflow::error);
    return {choice};
  }

  Block removal(const ExprPtr& position, int note) const {
    const ExprPtr next = plus(position, build_.integer(1));
    if (is_shared_) return {build_.assign(cell_of(note), next)};
    return {build_.assign(queue(), plus(build_.node(ExprKind::take, {queue(), position}),
                                        build_.node(ExprKind::drop, {queue(), next})))};
  }

  // Each gets a procedure of its own, so that an error in it shows the place where it is written.
  void replace_transfers(Block& block) {
    for (Statement& statement : block) {
      replace_transfers(statement.body);
      replace_transfers(statement.otherwise);
      if (statement.transfer == Transfer::none || statement.target->index != variable_) continue;
      const std::vector<ExprPtr>& ends = statement.target->operands;
      build_.move_to(statement.span);
      Block body = statement.transfer == Transfer::receive
                       ? removal(position_of(build_.local(2), queue(), 3), taken_)
                       : sending_by_anybody(statement.transfer);
      const int procedure = build_.add_procedure(3, std::move(body));
      protocol_.procedures[procedure].is_send = statement.transfer == Transfer::send;
      statement = build_.call(procedure, {ends[0], ends[1], statement.value});
    }
  }

  // The receiver's application loses a message, from any position.
  void add_losses() {
    std::map<Process, std::vector<int>> receivers;
    for (const Cell& cell : instance_.cells()) {
      if (cell.variable == variable_) receivers[cell.owner].push_back(cell.key->index());
    }
    Block body = removal(build_.local(2), lost_);
    body.insert(body.begin(), build_.let(positions_in(queue()), Pick::any));
    const int lose = build_.add_procedure(2, std::move(body));
    Action loss{{"Lose_" + channel_.name}, Role::environment, no_priority, build_.any({})};
    loss.at.emplace();
    const int family = build_.add_action(loss);
    for (auto& [sender, at] : receivers) {
      const std::vector<ExprPtr> ends{build_.process(sender), build_.local(0)};
      loss = protocol_.actions[family];
      loss.name = fmt::format("{}({})", loss.name, instance_.network().name(sender));
      loss.guard = build_.is_not_empty(build_.node(ExprKind::field, ends, variable_));
      loss.body = {build_.call(lose, ends)};
      loss.at = std::move(at);
      loss.family = family;
      loss.loses_on = {variable_, sender};
      protocol_.actions.push_back(loss);
    }
  }

  const Instance& instance_;
  Protocol& protocol_;
  const Variable& channel_;
  int variable_;
  ExprPtr is_byzantine_;  // about local 0; empty without such faults
  TreeBuilder build_;
  bool is_shared_;
  ExprPtr capacity_;
  int sent_ = 0, taken_ = 0, lost_ = 0;  // variables
};

// An action that sends on a channel which blocks is enabled only if its statements can run through.
void guard_blocking_sends(Protocol& protocol) {
  const auto may_block = [&](const Block& block) {
    return any_statement(protocol, block, [&](const Statement& statement) {
      return statement.transfer == Transfer::send &&
             protocol.variables[statement.target->index].overflow == Overflow::blocks;
    });
  };
  for (Definition& definition : protocol.definitions) {
    const std::optional<int> procedure = definition.tests_room_for;
    if (!procedure || !may_block(protocol.procedures[*procedure].body)) continue;
    std::vector<ExprPtr> frame(definition.arity);
    for (int i = 0; i < definition.arity; ++i) frame[i] = make_local(i, definition.span);
    definition.body = make_expr(ExprKind::can_send, definition.span, frame, *procedure);
  }
  for (Action& action : protocol.actions) {
    if (!may_block(action.body)) continue;
    TreeBuilder build(protocol, action.span);
    action.guard = build.all({action.guard, build.node(ExprKind::can_send, {build.local(0)},
                                                       build.add_procedure(1, action.body))});
  }
}

}  // namespace

void implement_channels(const Instance& declared, Protocol& protocol, const FaultEncoding& faults) {
  if (has_blocking_channels(protocol)) guard_blocking_sends(protocol);
  const ExprPtr is_byzantine = protocol.faults.are_byzantine() ? faults.is_faulty : nullptr;
  const std::vector<Variable>& variables = declared.protocol().variables;
  for (int variable = 0; variable < std::ssize(variables); ++variable) {
    if (variables[variable].purpose == Purpose::channel)
      ChannelRewriter(declared, protocol, variable, is_byzantine).run();
  }
}

// The three variables of each channel come last, in the order of the channels.
std::vector<SharedChannel> find_shared_channels(const Instance& instance) {
  const std::vector<Variable>& variables = instance.protocol().variables;
  int notes = static_cast<int>(std::ranges::find(variables, Purpose::transit, &Variable::purpose) -
                               variables.begin());
  std::vector<SharedChannel> found;
  for (int variable = 0; notes < std::ssize(variables); ++variable) {
    if (variables[variable].purpose != Purpose::channel) continue;
    for (int queue = 0; queue < std::ssize(instance.cells()); ++queue) {
      const Cell& cell = instance.cells()[queue];
      if (cell.variable != variable) continue;
      const auto note = [&](int i) {
        return instance.find_cell(notes + i, cell.owner, cell.key).value();
      };
      found.push_back({queue, note(0), note(1), note(2),
                       instance.cells()[note(1)].domain.size() - 1,
                       variables[variable].overflow == Overflow::error});
    }
    notes += 3;
  }
  return found;
}

}  // namespace settle
