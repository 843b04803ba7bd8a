// Channels, with `send` and `receive`, and the two ends of an interaction.
#include <utility>

#include "core/language/parser/parser.h"

namespace settle {

// `channel c: TYPE capacity K`, and then in any order `to WHOM`, `lossy`, `unordered`, and
// `drops` or `blocks`.
Variable Parser::channel() {
  Variable made{in_.expect_name("the name of the channel")};
  made.purpose = Purpose::channel;
  bind("p");
  in_.expect(":");
  const std::size_t first = in_.position();
  made.type = {.kind = TypeExpr::Kind::list_of, .parts = {type()}};
  if (!in_.accept("capacity"))
    in_.expected("'capacity K', the most messages that the channel holds", {"capacity"});
  made.type.expr = expression();
  made.type.span = in_.since(first);
  while (true) {
    if (in_.accept("lossy")) {
      made.lossy = true;
    } else if (in_.accept("unordered")) {
      made.type.ascending = true;
    } else if (in_.at("drops") || in_.at("blocks")) {
      if (made.overflow != Overflow::error)
        throw Error("a full channel either drops or blocks: write one of the two", in_.here());
      made.overflow = in_.advance().text == "drops" ? Overflow::drops : Overflow::blocks;
    } else if (!made.indices && in_.accept("to")) {
      made.indices = expression();
    } else {
      break;
    }
  }
  if (!made.indices) made.indices = neighbors_of_p(first);
  if (made.lossy && made.overflow == Overflow::error) made.overflow = Overflow::drops;
  return made;
}

Parser::Node Parser::neighbors_of_p(std::size_t first) {
  return node(ExprKind::graph, first, {local(0, first)},
              static_cast<int>(GraphFunction::neighbors));
}

Parser::Node Parser::channel_between(const Named& name, std::size_t first, ExprPtr sender,
                                     ExprPtr receiver) {
  return subscript(reference(Reference::Use::field, name, first, {std::move(sender)}), first,
                   std::move(receiver));
}

// `(a, b)`: the first takes the place of `p`, and the second is each of its neighbours.
void Parser::interaction_ends(Action& into) {
  if (!in_.accept("(")) in_.expected("the two ends of the link, as in (a, b)");
  const Named initiator = in_.expect_name("a name for the initiator");
  bind(initiator.name);
  in_.expect(",");
  const std::size_t first = in_.position();
  const Named responder = in_.expect_name("a name for the responder");
  if (responder.name == initiator.name) throw Error("the two ends need two names", responder.span);
  into.binders.push_back({responder, neighbors_of_p(first)});
  bind(responder.name);
  in_.expect(")");
}

// How far ahead in this guard a `receive` stands, outside all brackets.
std::optional<std::size_t> Parser::find_receive() const {
  for (std::size_t ahead = 0; !in_.at("->", ahead) && !in_.at(Token::Kind::end, ahead);
       ahead = in_.peek(ahead).partner > 0 ? in_.past_bracket(ahead) : ahead + 1) {
    if (in_.at("receive", ahead) && in_.at(Token::Kind::word, ahead + 1) &&
        (in_.at("on", ahead + 2) || in_.at("from", ahead + 2)) && in_.at_new_name(ahead + 1)) {
      return ahead;
    }
  }
  return std::nullopt;
}

// `READY and receive m on c from q and CONDITION`. The action is enabled if some message that can
// be delivered meets the condition. Its first statements pick such a message and take it out of the
// channel. Without `from` there is an action for each neighbour.
void Parser::receive(Action& into, std::size_t ahead) {
  const std::size_t start = in_.position();
  const std::size_t first = start + ahead;
  Node sender;
  if (!in_.at("from", ahead + 4)) {
    into.binders.push_back({{"", in_.here()}, neighbors_of_p(start)});
    sender = local(frame_size(), start);
    bind("");
  }
  std::vector<Node> ready;
  while (in_.position() < first) {
    ready.push_back(expression(binding::comparison));
    in_.expect("and", "only 'and' joins 'receive' to the rest of a guard");
  }
  if (into.interaction) throw Error("an interaction cannot receive a message", in_.here());
  in_.expect("receive");
  const Named message = in_.expect_name("a name for the message");
  in_.expect("on", "write 'receive m on CHANNEL from SENDER'");
  const Named name = in_.expect_name("the name of a channel");
  if (in_.accept("from")) sender = expression(binding::interval);
  into.receives_from = channel_between(name, first, sender, local(0, start));
  const Node offered = node(ExprKind::deliverable, first, {into.receives_from});
  const Span span = in_.since(first);
  const Node taken = node(ExprKind::sequence, first, {local(frame_size(), start)});
  bind(message.name);
  const Node condition = in_.accept("and") ? expression(binding::conjunction)
                                           : node(ExprKind::boolean, first, {}, 0, 1);
  if (in_.at("or") || in_.at("implies"))
    in_.expected("'->'", {}, "only 'and' joins 'receive' to the rest of a guard: add parentheses");
  into.guard = node(ExprKind::exists, first, {offered, condition});
  for (auto part = ready.rbegin(); part != ready.rend(); ++part)
    into.guard = node(ExprKind::logical_and, start, {*part, into.guard});
  into.body = {{.kind = StatementKind::let,
                .span = span,
                .pick = Pick::any,
                .value = node(ExprKind::filter, first, {offered, condition})},
               {.kind = StatementKind::assign,
                .span = span,
                .target = into.receives_from,
                .value = taken,
                .transfer = Transfer::receive}};
}

int Parser::position_of_sender() const {
  const std::optional<int> self = find_local(locals_, "p");
  if (!self) throw Error("the sender is always p, and there is no p here", in_.here());
  return *self;
}

// A statement or a global may be named `send`, so a bracket after the word decides nothing by
// itself.
bool Parser::at_send() const {
  if (!in_.at("send") || in_.at_declaration(1)) return false;
  if (!in_.at("(", 1) && !in_.at("[", 1)) return in_.at_operand(1);
  const std::size_t after = in_.past_bracket(1);
  return !in_.at(Token::Kind::text, after) &&
         is_one_of(in_.peek(after).text, {"on", "mod", "+", "-", "*", "/"});
}

// `send E on c to q`.
void Parser::send(Statement& into) {
  const std::size_t first = in_.position();
  const int self = position_of_sender();
  in_.advance();
  const std::size_t message = in_.position();
  into.value = node(ExprKind::sequence, message, {expression()});
  const char* usage = "write 'send MESSAGE on CHANNEL to RECEIVER'";
  in_.expect("on", usage);
  const Named name = in_.expect_name("the name of a channel");
  in_.expect("to", usage);
  const Node receiver = expression(binding::interval);
  into.kind = StatementKind::assign;
  into.target = channel_between(name, first, local(self, first), receiver);
  into.transfer = Transfer::send;
}

// The `(c to q)` after the word `full`, which stands at `first`.
Parser::Node Parser::full(std::size_t first) {
  in_.expect("(");
  const Node sender = local(position_of_sender(), first);
  const Named name = in_.expect_name("the name of a channel");
  in_.expect("to");
  const Node receiver = expression();
  in_.expect(")");
  return reference(Reference::Use::full, name, first, {sender, receiver});
}

}  // namespace settle
