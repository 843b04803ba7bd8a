// Properties, queries, lemmas and measures.
#include <algorithm>
#include <utility>

#include "core/base/suggest.h"
#include "core/language/build.h"
#include "core/language/parser/parser.h"

namespace settle {

Claim Parser::claim(Declaration& into) {
  const std::string& keyword = in_.advance().text;
  Claim made{in_.expect_name("the name of the " + keyword)};
  made.query = keyword == "query";
  made.lemma = keyword == "lemma";
  into.keeps_text = into.overrides && (in_.at_declaration() || in_.at(Token::Kind::end));
  if (into.keeps_text) return made;
  in_.expect(":");
  made.scope = scope();
  form(made);
  if (in_.accept("explain")) made.explanation = explanation();
  return made;
}

// A `from` has all the `forall` prefixes in its frame, also those after it. A first reading
// counts them.
Scope Parser::scope() {
  const std::size_t first = in_.position();
  const auto count = static_cast<int>(prefixes(0).forall.size());
  in_.seek(first);
  locals_ = nullptr;
  references_.clear();
  return prefixes(count);
}

Scope Parser::prefixes(int forall_count) {
  Scope made;
  std::vector<ExprPtr> from;
  while (true) {
    if (accept_prefix("forall")) {
      for (Binder& binder : binders()) made.forall.push_back(std::move(binder));
      in_.expect(":");
    } else if (accept_prefix("from")) {
      const Level level(*this);
      while (frame_size() < forall_count) bind("");
      from.push_back(expression());
      in_.expect(":");
    } else if (accept_prefix("without")) {
      in_.expect("environment");
      in_.expect(":");
      made.without_environment = true;
    } else if (accept_prefix("almost")) {
      in_.expect("surely");
      in_.accept(":");
      made.almost_surely = true;
    } else {
      break;
    }
  }
  if (!from.empty()) made.from = join_all(ExprKind::logical_and, from);
  return made;
}

void Parser::form(Claim& into) {
  if (accept_prefix("always")) {
    into.form = accept_prefix("eventually") ? Form::always_eventually : Form::always;
  } else if (accept_prefix("eventually")) {
    into.form = accept_prefix("always") ? Form::eventually_always : Form::eventually;
  } else if (accept_prefix("every")) {
    in_.expect("step");
    into.form = Form::every_step;
  } else if (accept_prefix("closed")) {
    into.form = Form::closed;
  } else if (accept_prefix("possibly")) {
    into.form = Form::possibly;
  } else if (accept_prefix("witness")) {
    into.form = Form::witness;
  } else {
    const Span start = in_.here();
    into.p = expression();
    into.form = in_.at("unless") ? Form::unless : Form::leadsto;
    if (!in_.accept("unless") && !in_.accept("leadsto")) {
      const std::string meant =
          did_you_mean(text_of(start), {"always", "eventually", "every", "closed", "possibly",
                                        "witness", "forall", "from", "without", "almost"});
      if (!meant.empty()) throw Error("a claim cannot start like this", start, meant);
      if (!in_.at_declaration() && !in_.at(Token::Kind::end)) in_.expected("'leadsto' or 'unless'");
      throw Error("this claim does not say when the condition holds", into.p->span,
                  "start it with always, eventually, closed, possibly, witness or 'every step'");
    }
  }
  const bool is_invariant = into.form == Form::always || into.form == Form::closed ||
                            into.form == Form::every_step || into.form == Form::witness;
  (is_invariant ? into.p : into.q) = expression();
  if (!in_.at("within")) return;
  if (into.form != Form::eventually && into.form != Form::leadsto) {
    throw Error("only 'eventually' and 'leadsto' take a bound", in_.here());
  }
  in_.advance();
  into.within = expression();
  into.unit = unit();
}

Unit Parser::unit() {
  if (in_.accept("steps") || in_.accept("step")) return Unit::steps;
  if (in_.accept("moves") || in_.accept("move")) return Unit::moves;
  if (in_.accept("rounds") || in_.accept("round")) return Unit::rounds;
  in_.expected("'steps', 'moves' or 'rounds'", {"steps", "moves", "rounds"});
}

Measure Parser::measure() {
  Measure made{in_.expect_name("the name of the measure")};
  in_.expect(":");
  made.scope = scope();
  if (in_.at("max") || in_.at("min")) {
    extreme_value(made);
    return made;
  }
  std::optional<Optimum> optimum;
  if (in_.at("least") || in_.at("greatest"))
    optimum = in_.advance().text == "least" ? Optimum::least : Optimum::greatest;
  if (in_.accept("probability")) {
    made.optimum = optimum.value_or(Optimum::least);
    probability(made);
    return made;
  }
  if (in_.accept("expected")) {
    made.kind = MeasureKind::expected;
    made.optimum = optimum.value_or(Optimum::greatest);
  } else if (optimum) {
    in_.expected("'expected' or 'probability'", {"expected", "probability"});
  }
  if (in_.at("messages")) {
    messages(made);
    return made;
  }
  made.unit = unit();
  if (made.kind == MeasureKind::worst_case && made.unit == Unit::moves &&
      (in_.at("of") || in_.at("by"))) {
    counted_moves(made);
    return made;
  }
  if (made.kind == MeasureKind::worst_case && made.unit == Unit::rounds && in_.accept("to")) {
    in_.expect("ensure");
    made.kind = accept_prefix("step") ? MeasureKind::rounds_to_step : MeasureKind::rounds_to_state;
  } else {
    in_.expect("until");
  }
  made.target = expression();
  return made;
}

// `of Q`, and then perhaps `within E steps` or `given R`.
void Parser::probability(Measure& into) {
  into.kind = MeasureKind::probability;
  in_.expect("of");
  into.target = expression();
  if (in_.accept("within")) {
    into.horizon = expression();
    if (!in_.accept("step")) in_.expect("steps");
  } else if (in_.accept("given")) {
    into.given = expression();
  }
  if (in_.at(into.horizon ? "given" : "within"))
    throw Error("a probability takes either 'within' or 'given'", in_.here());
}

// `messages`, and then perhaps `until Q`.
void Parser::messages(Measure& into) {
  const Span word = in_.here();
  if (into.kind == MeasureKind::expected) {
    throw Error("'expected' takes steps, moves or rounds", word,
                "`settle sample` estimates the mean of 'messages until Q'");
  }
  in_.advance();
  into.kind = MeasureKind::messages;
  into.unit = Unit::moves;
  into.target = in_.accept("until") ? expression() : make_boolean(false, word);
}

// `max E when P`. In `max(q in V: E) when P`, the one word serves for both.
void Parser::extreme_value(Measure& into) {
  into.kind = MeasureKind::value;
  into.optimum = in_.at("min") ? Optimum::least : Optimum::greatest;
  if ((in_.at("probability", 1) && in_.at("of", 2)) ||
      (in_.at("expected", 1) && !in_.declares("expected"))) {
    throw Error("'min' and 'max' take an integer expression", in_.here(),
                "before 'probability' and 'expected', write 'least' or 'greatest'");
  }
  if (!(in_.at("(", 1) && in_.at("in", 3) && in_.find_inside(":", 1))) in_.advance();
  into.value = expression();
  into.target = in_.accept("when") ? expression() : make_boolean(true, into.value->span);
}

// `of ACTION by PROCESS until Q`, with at least one of the first two parts.
void Parser::counted_moves(Measure& into) {
  into.kind = MeasureKind::counted_moves;
  const std::size_t first = in_.position();
  const Node action =
      in_.accept("of")
          ? reference(Reference::Use::value, in_.expect_name("the name of an action"), first + 1)
          : nullptr;
  const Node movers = in_.accept("by") ? node(ExprKind::set, first, {expression()})
                                       : node(ExprKind::graph, first, {},
                                              static_cast<int>(GraphFunction::processes));
  const Node mover = local(frame_size(), first);
  const Node moved =
      action ? reference(Reference::Use::call, {"moved", action->span}, first, {mover, action})
             : node(ExprKind::moved, first, {mover}, any_program_action);
  into.value = node(ExprKind::count, first, {movers, moved});
  into.target = in_.accept("until") ? expression() : make_boolean(false, into.value->span);
}

// The holes see the names that `where` binds after them, so the strings are read last.
Explanation Parser::explanation() {
  const std::size_t first = in_.position();
  if (!in_.at(Token::Kind::text)) in_.expected("a string");
  while (in_.at(Token::Kind::text) || in_.at("{")) {
    in_.seek(std::max(in_.position(), in_.peek().partner) + 1);
  }
  const std::size_t strings_end = in_.position();
  Explanation made;
  made.condition = make_boolean(true, in_.since(first));
  if (in_.accept("where")) {
    made.binders = binders();
    in_.expect(":");
    made.condition = expression();
  }
  const std::size_t end = in_.position();
  made.text.emplace_back();
  for (in_.seek(first); in_.position() < strings_end;) {
    if (in_.accept("{")) {
      made.holes.push_back(expression());
      in_.expect("}");
      made.text.emplace_back();
    } else {
      made.text.back() += in_.advance().text;
    }
  }
  in_.seek(end);
  return made;
}

}  // namespace settle
