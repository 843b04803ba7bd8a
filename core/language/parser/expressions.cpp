// Expressions, by precedence climbing.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/language/parser/parser.h"

namespace settle {
namespace {

struct Operator {
  std::string_view text;
  ExprKind kind;
  int precedence;
};

constexpr Operator operators[] = {
    {"implies", ExprKind::implies, binding::implication},
    {"or", ExprKind::logical_or, binding::disjunction},
    {"and", ExprKind::logical_and, binding::conjunction},
    {"==", ExprKind::equal, binding::comparison},
    {"!=", ExprKind::not_equal, binding::comparison},
    {"<", ExprKind::less, binding::comparison},
    {"<=", ExprKind::less_equal, binding::comparison},
    {">", ExprKind::greater, binding::comparison},
    {">=", ExprKind::greater_equal, binding::comparison},
    {"in", ExprKind::member, binding::comparison},
    {"not in", ExprKind::member, binding::comparison},
    {"..", ExprKind::range, binding::interval},
    {"+", ExprKind::add, binding::sum},
    {"-", ExprKind::subtract, binding::sum},
    {"*", ExprKind::multiply, binding::product},
    {"/", ExprKind::divide, binding::product},
    {"mod", ExprKind::modulo, binding::product},
    {"^", ExprKind::power, binding::exponent},
};

constexpr std::pair<std::string_view, ExprKind> aggregates[] = {{"count", ExprKind::count},
                                                                {"sum", ExprKind::sum},
                                                                {"min", ExprKind::minimum},
                                                                {"max", ExprKind::maximum}};

const Operator* operator_at(const Cursor& in) {
  const bool not_in = in.at("not") && in.at("in", 1);
  for (const Operator& candidate : operators) {
    if (not_in ? candidate.text == "not in" : in.at(candidate.text)) return &candidate;
  }
  return nullptr;
}

// Whether `x in` or `x, y in` stands that far ahead.
bool at_binder(const Cursor& in, std::size_t ahead) {
  while (in.at(Token::Kind::word, ahead) && in.at(",", ahead + 1)) ahead += 2;
  return in.at(Token::Kind::word, ahead) && in.at("in", ahead + 1);
}

}  // namespace

Parser::Node Parser::expression(int loosest) {
  const Level level(*this);
  const std::size_t first = in_.position();
  Node left = unary();
  bool compared = false;
  for (const Operator* op = operator_at(in_); op != nullptr && op->precedence >= loosest;
       op = operator_at(in_)) {
    if (compared && op->precedence == binding::comparison) {
      throw Error("comparisons cannot be chained", in_.here(),
                  "write a < b and b < c, or add parentheses");
    }
    compared = op->precedence == binding::comparison;
    in_.accept("not");
    in_.advance();
    const bool groups_right =
        op->precedence == binding::implication || op->precedence == binding::exponent;
    Node right = expression(groups_right ? op->precedence : op->precedence + 1);
    left = node(op->kind, first, {left, right});
    if (op->kind == ExprKind::range && !references_.empty() && references_.back().node == right) {
      references_.back().range = left;
    }
    if (op->text == "not in") left = node(ExprKind::logical_not, first, {left});
  }
  return left;
}

Parser::Node Parser::unary() {
  const std::size_t first = in_.position();
  if (accept_prefix("not"))
    return node(ExprKind::logical_not, first, {expression(binding::comparison)});
  if (in_.accept("-")) return node(ExprKind::negate, first, {expression(binding::product + 1)});
  if (accept_prefix("forall")) return quantified(ExprKind::forall, first);
  if (accept_prefix("exists")) return quantified(ExprKind::exists, first);
  if (!accept_prefix("if")) return postfix();
  const Node condition = expression();
  in_.expect("then");
  const Node yes = expression();
  in_.expect("else");
  return node(ExprKind::conditional, first, {condition, yes, expression()});
}

Parser::Node Parser::postfix() {
  const std::size_t first = in_.position();
  Node value = primary();
  while (true) {
    if (in_.accept(".")) {
      const Named name = in_.expect_name("the name of a variable");
      value = reference(Reference::Use::field, name, first, {value});
    } else if (in_.accept("[")) {
      const Node position = expression();
      const Node otherwise = in_.accept("else") ? expression() : nullptr;
      in_.expect("]");
      value = subscript(value, first, position, otherwise);
    } else {
      return value;
    }
  }
}

Parser::Node Parser::primary() {
  const std::size_t first = in_.position();
  if (in_.at(Token::Kind::integer) || in_.at(Token::Kind::decimal)) {
    const Token token = in_.advance();
    const auto literal = [&](std::int64_t number) {
      return node(ExprKind::integer, first, {}, 0, number);
    };
    if (token.kind == Token::Kind::integer) return literal(token.number);
    return node(ExprKind::decimal, first, {literal(token.number), literal(token.denominator)});
  }
  if (in_.at(Token::Kind::word)) return name_or_call();
  if (in_.at("(")) return parenthesized();
  if (in_.at("{") || in_.at("[")) return collection();
  if (in_.accept("none")) return node(ExprKind::none, first);
  if (in_.accept("{}")) return node(ExprKind::set, first);
  in_.expected("an expression");
}

Parser::Node Parser::name_or_call() {
  const std::size_t first = in_.position();
  const std::string& word = in_.peek().text;
  const std::optional<int> position = find_local(locals_, word);
  // `legitimate` and imported names may be followed by what makes them look like a declaration.
  if (!position && !in_.declares(word) && in_.at_declaration() && !in_.at(":", 1) &&
      !in_.at_declaration(1)) {
    in_.expected("an expression");
  }
  const Named name = in_.expect_name("a name");
  if (!in_.at("("))
    return position ? local(*position, first) : reference(Reference::Use::value, name, first);
  if (name.name == "full" && in_.at(Token::Kind::word, 1) && in_.at("to", 2) && in_.at_new_name(1))
    return full(first);
  for (const auto& [spelling, kind] : aggregates) {
    if (name.name != spelling || !at_binder(in_, 1)) continue;
    if (in_.callable(spelling) && !in_.find_inside(":")) break;
    in_.advance();
    Node aggregate = quantified(kind, first);
    const bool is_extreme = kind == ExprKind::minimum || kind == ExprKind::maximum;
    const Node otherwise = is_extreme && in_.accept("else") ? expression() : nullptr;
    in_.expect(")");
    aggregate->span = in_.since(first);
    if (!otherwise) return aggregate;
    // min(x in S: E else D) is min({E for x in S} else D), so that D is not in the scope of x.
    aggregate->kind = ExprKind::image;
    return node(kind == ExprKind::minimum ? ExprKind::least : ExprKind::greatest, first,
                {aggregate, otherwise});
  }
  in_.advance();
  if (is_one_of(name.name, {"min", "max"}) && !in_.at(")")) return least_or_greatest(name, first);
  return reference(Reference::Use::call, name, first, expression_list(")"));
}

// What follows `min(` or `max(`. Only the built-in functions take a default.
Parser::Node Parser::least_or_greatest(const Named& name, std::size_t first) {
  const Node leading = expression();
  if (in_.accept("else")) {
    const Node otherwise = expression();
    in_.expect(")");
    return node(name.name == "min" ? ExprKind::least : ExprKind::greatest, first,
                {leading, otherwise});
  }
  if (!in_.accept(",") && !in_.at(")")) in_.expected("',' or ')'");
  std::vector<ExprPtr> arguments = expression_list(")");
  arguments.insert(arguments.begin(), leading);
  return reference(Reference::Use::call, name, first, std::move(arguments));
}

Parser::Node Parser::parenthesized() {
  const std::size_t first = in_.position();
  if (at_label(1)) {
    std::vector<ExprPtr> fields;
    std::vector<std::string> names = tuple_items([&] { fields.push_back(expression()); });
    Node tuple = node(ExprKind::sequence, first, std::move(fields), 0, /*a tuple*/ 1);
    tuple->names = std::move(names);
    return tuple;
  }
  in_.expect("(");
  const bool alone = in_.at("without") && in_.at("environment", 1);
  if (alone) {
    in_.seek(in_.position() + 2);
    in_.expect(":");
  }
  const bool always = accept_prefix("always");
  if (always || accept_prefix("possibly")) {
    const Node predicate = expression();
    in_.expect(")");
    return node(always ? ExprKind::always : ExprKind::possibly, first, {predicate}, 0,
                alone ? 1 : 0);
  }
  if (alone) in_.expected("'always' or 'possibly'", {"always", "possibly"});
  Node inner = expression();
  if (!in_.accept(",")) {
    in_.expect(")");
    return inner;
  }
  if (in_.at(")")) in_.expected("an expression");
  std::vector<ExprPtr> items = expression_list(")");
  items.insert(items.begin(), inner);
  return node(ExprKind::sequence, first, std::move(items), 0, /*a tuple*/ 1);
}

bool Parser::at_label(std::size_t ahead) const {
  return in_.at(Token::Kind::word, ahead) && in_.at(":", ahead + 1);
}

// Reads (A, B) or (a: A, b: B), in a value or in a type, and returns the names. `item` reads each
// of A and B.
std::vector<std::string> Parser::tuple_items(const std::function<void()>& item) {
  const std::size_t first = in_.position();
  const bool has_names = at_label(1);
  std::vector<std::string> names;
  do {
    in_.advance();
    if (at_label() != has_names) {
      throw Error("either all the items of a tuple have names, or none has", in_.here(),
                  "write (a: A, b: B), or (A, B)");
    }
    if (has_names) {
      const Named name = in_.expect_name("the name of a field");
      if (std::ranges::count(names, name.name) > 0)
        throw Error(fmt::format("the field '{}' is named twice", name.name), name.span);
      names.push_back(name.name);
      reference(Reference::Use::label, name, in_.position() - 1);
      in_.advance();
    }
    item();
  } while (in_.at(","));
  in_.expect(")");
  if (names.size() == 1) throw Error("a tuple has two fields or more", in_.since(first));
  return names;
}

// {a, b}, {x in S: C}, {E for x in S} or {E for x in S: C}. A list has square brackets, and all
// these forms but the second.
Parser::Node Parser::collection() {
  const bool is_list = in_.at("[");
  const std::string_view bracket = is_list ? "]" : "}";
  const std::size_t first = in_.position();
  const std::size_t close = in_.peek().partner;
  const std::optional<std::size_t> loop = in_.find_inside("for");
  const bool is_comprehension = loop && at_binder(in_, *loop + 1);
  const bool is_filter = !is_list && in_.at("in", 2) && in_.find_inside(":");
  in_.seek(first + (is_comprehension ? *loop + 1 : 1));
  if (is_list && !is_comprehension) return node(ExprKind::sequence, first, expression_list("]"));
  const Level level(*this);
  if (!is_comprehension && !is_filter) return node(ExprKind::set, first, expression_list("}"));

  const Named name = in_.expect_name("a name");
  in_.expect("in");
  Node set = expression();
  bind(name.name);
  const Node condition = in_.accept(":") ? expression() : nullptr;
  in_.expect(bracket, in_.at("if") ? "the condition follows a colon, as in 'for x in S: C'" : "");
  if (condition) set = node(ExprKind::filter, first, {set, condition});
  if (!is_comprehension) return set;
  in_.seek(first + 1);
  const Node element = expression();
  in_.expect("for");
  in_.seek(close + 1);
  return node(is_list ? ExprKind::listing : ExprKind::image, first, {set, element});
}

// The binders, colon and body of a quantifier or an aggregate.
Parser::Node Parser::quantified(ExprKind kind, std::size_t first) {
  const Level level(*this);
  const std::vector<Binder> bound = binders();
  if (bound.size() > 1 && (kind == ExprKind::minimum || kind == ExprKind::maximum)) {
    throw Error("min and max take one variable", bound[1].span, "nest one in another");
  }
  in_.expect(":");
  Node body = expression();
  for (auto binder = bound.rbegin(); binder != bound.rend(); ++binder) {
    body = node(kind, first, {binder->set, body});
    if (kind == ExprKind::count) kind = ExprKind::sum;
  }
  return body;
}

// `p, q in V, r in N(p)`. The names stay bound.
std::vector<Binder> Parser::binders() {
  std::vector<Binder> bound;
  do {
    const std::vector<Named> names = in_.expect_names("a name");
    in_.expect("in");
    // The set is parsed again for each name, since each has one more local in its frame.
    const Locals before = locals_;
    const std::size_t set_begin = in_.position();
    for (const Named& name : names) {
      in_.seek(set_begin);
      bound.push_back({name, expression()});
      bind("");
    }
    locals_ = before;
    for (const Named& name : names) bind(name.name);
  } while (in_.accept(","));
  return bound;
}

std::vector<ExprPtr> Parser::expression_list(std::string_view close) {
  std::vector<ExprPtr> list;
  while (!in_.accept(close)) {
    const bool is_labelled = at_label();
    list.push_back(expression());
    if (in_.accept(",") || in_.at(close)) continue;
    std::string hint;
    if (in_.at("else")) hint = "a default stands in min(S else D), max(S else D) and L[i else D]";
    if (in_.at(":") && close == "]") hint = "write [E for x in S], or [E for x in S: C]";
    if (is_labelled && close == ")" && !in_.at("in", 2))
      hint = "only the items of a tuple have names, and then all of them, as in (a: 1, b: 2)";
    in_.expected(fmt::format("',' or '{}'", close), {}, hint);
  }
  return list;
}

}  // namespace settle
