#include "tools/formats/paper/math_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "core/base/wording.h"
#include "core/language/build.h"
#include "core/language/linker/built_ins.h"
#include "core/language/rounding.h"
#include "core/language/walk.h"

namespace settle {
namespace {

// The sign of an operator, and the one that it has between sets if that is another.
struct Signs {
  const char* usual;
  const char* of_sets = usual;
};

const std::map<ExprKind, Signs> infix_signs{{ExprKind::implies, {"\\Rightarrow"}},
                                            {ExprKind::logical_or, {"\\vee"}},
                                            {ExprKind::logical_and, {"\\wedge"}},
                                            {ExprKind::equal, {"="}},
                                            {ExprKind::starts_at, {"="}},
                                            {ExprKind::not_equal, {"\\neq"}},
                                            {ExprKind::less, {"<", "\\subsetneq"}},
                                            {ExprKind::less_equal, {"\\leq", "\\subseteq"}},
                                            {ExprKind::greater, {">", "\\supsetneq"}},
                                            {ExprKind::greater_equal, {"\\geq", "\\supseteq"}},
                                            {ExprKind::member, {"\\in"}},
                                            {ExprKind::add, {"+", "\\cup"}},
                                            {ExprKind::subtract, {"-", "\\setminus"}},
                                            {ExprKind::multiply, {"\\cdot", "\\cap"}},
                                            {ExprKind::divide, {"/"}},
                                            {ExprKind::modulo, {"\\bmod"}}};

// By the name of a built-in. {0} is its sign.
const std::map<std::string_view, const char*> built_in_notes{
    {"n", "${0}$ is the number of processes."},
    {"m", "${0}$ is the number of links."},
    {"V", "${0}$ is the set of processes."},
    {"N", "${0}(p)$ is the set of neighbours of $p$."},
    {"max_degree", "${0}$ is the greatest degree."},
    {"index", "${0}(p)$ is the position of $p$ among the processes, from 0."},
    {"pred", "${0}(p)$ is the predecessor of $p$."},
    {"succ", "${0}(p)$ is the successor of $p$."},
    {"port", "${0}(p, q)$ is the number that $p$ has for its neighbour $q$, from 0."},
    {"at_port", "${0}(p, i)$ is the neighbour for which $p$ has the number $i$, from 0."},
    {"parent", "${0}(p)$ is the neighbour of $p$ towards the root, or $\\bot$ at the root."},
    {"children", "${0}(p)$ is the set of neighbours of $p$ away from the root."},
    {"height", "${0}(p)$ is the length of the longest way down from $p$."},
    {"take", "${0}(L, k)$ is the list of the first $k$ items of $L$."},
    {"drop", "${0}(L, k)$ is $L$ without its first $k$ items."},
    {"sorted", "${0}(L)$ is the list of the items of $L$ in ascending order, with repeats."},
    {"reversed", "${0}(L)$ is the list $L$ backwards."},
    {"terminal", "${0}$ says that no action is enabled."},
    {"before", "${0}(E)$ is the value of $E$ before the fault."}};

constexpr const char* subsets_note = "$\\mathcal{P}(S)$ is the set of subsets of $S$.";

std::string braced(const std::string& text) { return "\\{" + text + "\\}"; }

// A break inside brackets is less welcome than one outside.
std::string nested(std::string text) {
  for (std::size_t at = 0; (at = text.find("\\br", at)) != std::string::npos;) {
    at += 3;
    if (text[at] >= '0' && text[at] < '9') ++text[at];
  }
  return text;
}

std::string parenthesized(const std::string& text) { return "(" + nested(text) + ")"; }

MathFrame rounding(MathFrame frame) {
  frame.is_exact = false;
  frame.is_rounded = false;
  return frame;
}

// A cross-over composition puts `not false` before the guards of the first priority.
bool is_not_false(const Expr& expr) {
  return expr.kind == ExprKind::logical_not && expr.operands[0]->kind == ExprKind::boolean &&
         expr.operands[0]->number == 0;
}

// The linker names its own macros in words, as in "enabled in floor".
std::string macro_name(const std::string& name) {
  const std::string last_word = math_name(name.substr(name.rfind(' ') + 1));
  return name.starts_with("enabled in ") ? "\\mathit{Enabled}_{" + last_word + "}" : last_word;
}

}  // namespace

MathFrame MathFrame::with(const std::string& name, const Type& type) const {
  MathFrame larger = *this;
  larger.names.push_back(name);
  larger.types.push_back(type);
  return larger;
}

Type MathWriter::type_of(const Expr& expr, const MathFrame& frame) {
  Typer::Frame types = frame.types;
  Type type = typer_.type_of(expr, types);
  while (typer_.another_pass()) type = typer_.type_of(expr, types);
  return type;
}

MathFrame MathWriter::bind(const std::string& name, const Expr& set, const MathFrame& frame) {
  return frame.with(name.empty() ? words_.fresh_name(set.span, frame.names) : name,
                    type_of(set, frame).element());
}

void MathWriter::note(const std::string& sentence) {
  if (std::ranges::count(notes_, sentence) == 0) notes_.push_back(sentence);
}

void MathWriter::note_order(const Type& type) {
  if (type.kind == Type::Kind::process) note("Processes are ordered by their identifiers.");
  if (type.kind == Type::Kind::boolean) note("$\\mathsf{false} < \\mathsf{true}$.");
  if (type.kind == Type::Kind::tuple) note("Tuples are ordered lexicographically.");
  if (type.kind == Type::Kind::list) note("Lists are ordered lexicographically.");
  if (type.kind == Type::Kind::enumerator) {
    std::vector<std::string> constants = protocol_.enums[type.enumeration].constants;
    for (std::string& constant : constants) constant = math_name(constant, "\\mathsf");
    if (constants.size() > 1) note("$" + joined(constants, " < ") + "$.");
  }
  for (const Type& part : type.parts) note_order(part);
}

std::string MathWriter::text(const Expr& expr, const MathFrame& frame, int least_level) {
  written_.emplace(expr.kind, expr.index);
  using enum ExprKind;
  const bool keeps_exactness =
      is_among(expr.kind, {negate, add, subtract, multiply, divide, conditional, call}) ||
      (frame.is_rounded && keeps_fractions(expr.kind, 0));
  const Piece written =
      frame.is_exact && !keeps_exactness ? piece(expr, rounding(frame)) : piece(expr, frame);
  return written.level < least_level ? parenthesized(written.text) : written.text;
}

MathWriter::Piece MathWriter::piece(const Expr& expr, const MathFrame& frame) {
  if (is_quantifier(expr.kind)) return quantified(expr, frame);
  const auto operand = [&](std::size_t i, int least) {
    return text(*expr.operands[i], frame, least);
  };
  if (expr.kind == ExprKind::conditional) {
    const std::string test = text(*expr.operands[0], rounding(frame), precedence::implication);
    const std::string yes = operand(1, precedence::implication);
    return {fmt::format(R"(\kw{{if}} {} \;\br1\kw{{then}} {} \;\br0\kw{{else}} {})",
                        nested(nested(test)), nested(nested(yes)), operand(2, 0)),
            precedence::quantifier};
  }
  if (expr.kind == ExprKind::negate) return {"-" + operand(0, precedence::atom), precedence::term};
  if (expr.kind == ExprKind::logical_not) {
    const Expr& inner = *expr.operands[0];
    if (inner.kind != ExprKind::member)
      return {"\\neg " + operand(0, precedence::atom), precedence::negation};
    const std::string element = text(*inner.operands[0], frame, precedence::range);
    return {element + " \\notin " + text(*inner.operands[1], frame, precedence::range),
            precedence::comparison};
  }
  if (!infix_signs.contains(expr.kind)) return {atom(expr, frame)};
  const precedence::Level level = precedence::level_of(expr.kind);
  return level < precedence::comparison    ? connective(expr, frame)
         : level == precedence::comparison ? comparison(expr, frame)
                                           : arithmetic(expr, frame);
}

// Not every reader knows that "and" binds more tightly than "or", so it gets parentheses there.
MathWriter::Piece MathWriter::connective(const Expr& expr, const MathFrame& frame) {
  if (expr.kind == ExprKind::logical_and && is_not_false(*expr.operands[0]))
    return {text(*expr.operands[1], frame, precedence::conjunction), precedence::conjunction};
  const precedence::Infix& infix = *precedence::infix_of(expr.kind);
  const auto side = [&](const Expr& operand, int least) {
    const bool is_mixed = expr.kind == ExprKind::logical_or && operand.kind != expr.kind;
    const std::string own = text(operand, frame, is_mixed ? precedence::negation : least);
    return expr.kind == ExprKind::implies ? nested(own) : own;
  };
  const std::string left = side(*expr.operands[0], infix.left());
  return {fmt::format("{} \\br0{} {}", left, infix_signs.at(expr.kind).usual,
                      side(*expr.operands[1], infix.right())),
          infix.level};
}

MathWriter::Piece MathWriter::comparison(const Expr& expr, const MathFrame& frame) {
  using enum ExprKind;
  const Expr& a = *expr.operands[0];
  const Expr& b = *expr.operands[1];
  const std::string left = text(a, frame, precedence::range);
  const std::string right = text(b, frame, precedence::range);
  const auto is_formula = [](const Expr& side) {
    return side.kind != conditional && precedence::level_of(side.kind) <= precedence::comparison;
  };
  if (expr.kind == equal && is_formula(a) && is_formula(b))
    return {left + " \\br0\\Leftrightarrow " + right, precedence::quantifier};
  const Signs& signs = infix_signs.at(expr.kind);
  const char* sign = signs.usual;
  if (is_among(expr.kind, {less, less_equal, greater, greater_equal})) {
    const Type type = common_type(type_of(a, frame), type_of(b, frame)).value_or(Type());
    if (type.kind == Type::Kind::set) {
      sign = signs.of_sets;
    } else {
      note_order(type);
    }
  }
  return {fmt::format("{} {} {}", left, sign, right), precedence::comparison};
}

// On paper, "a + b mod c" may be read either way, and so may a mix of signs between sets. So these
// get more parentheses than the language needs.
MathWriter::Piece MathWriter::arithmetic(const Expr& expr, const MathFrame& frame) {
  const precedence::Infix& infix = *precedence::infix_of(expr.kind);
  const Signs& signs = infix_signs.at(expr.kind);
  const auto joined_by = [&](const char* sign, int left_level, int right_level) {
    const std::string left = text(*expr.operands[0], frame, left_level);
    return fmt::format("{} {} {}", left, sign, text(*expr.operands[1], frame, right_level));
  };
  if (expr.kind == ExprKind::modulo)
    return {joined_by(signs.usual, precedence::atom, precedence::atom), precedence::range};
  const Type::Kind kind = type_of(expr, frame).kind;
  if (kind == Type::Kind::set) {
    const int left_level = expr.operands[0]->kind == expr.kind ? infix.left() : precedence::atom;
    return {joined_by(signs.of_sets, left_level, precedence::atom), infix.level};
  }
  if (kind == Type::Kind::list) {
    note("$\\circ$ joins two lists.");
    return {joined_by("\\circ", infix.left(), infix.right()), infix.level};
  }
  const bool follows_quotient = frame.is_exact && expr.operands[0]->kind == ExprKind::divide;
  const std::string plain =
      joined_by(signs.usual, follows_quotient ? precedence::atom : infix.left(), infix.right());
  if (expr.kind != ExprKind::divide || frame.is_exact) return {plain, infix.level};
  return {"\\lfloor " + nested(plain) + " \\rfloor"};
}

MathWriter::Piece MathWriter::quantified(const Expr& expr, const MathFrame& frame) {
  const Expr* set = expr.operands[0].get();
  const std::string name = words_.local_of(expr);
  const Expr& body = *expr.operands[1];
  // {E for x in S: C} needs no braces around its filter.
  const Expr* condition = nullptr;
  if (is_among(expr.kind, {ExprKind::image, ExprKind::listing}) && set->kind == ExprKind::filter &&
      !name.empty() && words_.local_of(*set) == name) {
    condition = set->operands[1].get();
    set = set->operands[0].get();
  }
  const MathFrame inner = bind(name, *set, frame);
  std::string head =
      math_name(inner.names.back()) + " \\in " + text(*set, frame, precedence::range);
  if (condition != nullptr)
    head += " \\br0\\wedge " + text(*condition, inner, precedence::conjunction);
  const auto such_that = [](const std::string& front, const std::string& back) {
    return nested(front) + " :\\br0 " + nested(back);
  };
  switch (expr.kind) {
    case ExprKind::forall:
    case ExprKind::exists:
      return {fmt::format("\\{} {} :\\br1 {}", expr.kind == ExprKind::forall ? "forall" : "exists",
                          nested(head), text(body, inner)),
              precedence::quantifier};
    case ExprKind::sum:
      return {
          fmt::format("\\sum_{{{}}} {}", head,
                      text(body, inner,
                           body.kind == ExprKind::sum ? precedence::range : precedence::factor)),
          precedence::range};
    case ExprKind::filter:
      return {braced(nested(such_that(head, text(body, inner))))};
    case ExprKind::count:
      return {"\\lvert" + braced(nested(such_that(head, text(body, inner)))) + "\\rvert"};
    default:
      break;
  }
  const std::string each = nested(such_that(text(body, inner, precedence::range), head));
  if (expr.kind == ExprKind::listing) {
    note(
        "$\\langle E : x \\in S\\rangle$ is the list with one item for each $x$, in the order of "
        "$S$.");
    return {"\\langle " + each + "\\rangle"};
  }
  const std::string values = braced(each);
  if (expr.kind == ExprKind::image) return {values};
  note_order(type_of(expr, frame));
  return {(expr.kind == ExprKind::minimum ? "\\min" : "\\max") + values};
}

std::string MathWriter::list(const std::vector<ExprPtr>& items, const MathFrame& frame) {
  std::vector<std::string> texts;
  for (const ExprPtr& item : items)
    texts.push_back(text(*item, frame, items.size() > 1 ? precedence::implication : 0));
  return joined(texts, items.size() > 2 ? ",\\br5 " : ", ");
}

std::string MathWriter::atom(const Expr& expr, const MathFrame& frame) {
  const auto operand = [&](std::size_t i, int least = 0) {
    return nested(text(*expr.operands[i], frame, least));
  };
  switch (expr.kind) {
    case ExprKind::integer:
      return std::to_string(expr.number);
    case ExprKind::decimal:
      return std::string(text_of(expr.span));
    case ExprKind::boolean:
      return expr.number != 0 ? "\\mathsf{true}" : "\\mathsf{false}";
    case ExprKind::none:
      return "\\bot";
    case ExprKind::enum_constant:
      return math_name(protocol_.enums[expr.index].constants[expr.number], "\\mathsf");
    case ExprKind::enum_set: {
      std::vector<ExprPtr> constants;
      for (std::size_t i = 0; i < protocol_.enums[expr.index].constants.size(); ++i)
        constants.push_back(make_expr(ExprKind::enum_constant, {}, {}, expr.index, i));
      return braced(list(constants, frame));
    }
    case ExprKind::parameter:
      return math_name(protocol_.parameters[expr.index].name);
    case ExprKind::local:
      return math_name(frame.names[expr.index]);
    case ExprKind::call:
    case ExprKind::legitimate:
      return call(expr, frame);
    case ExprKind::field:
    case ExprKind::global: {
      const Variable& variable = protocol_.variables[expr.index];
      const std::string owner = variable.global ? "" : operand(0, precedence::atom) + ".";
      return owner + math_name(variable.name) +
             (variable.indices ? "[" + operand(expr.operands.size() - 1) + "]" : "");
    }
    case ExprKind::absolute:
    case ExprKind::size:
      return "\\lvert " + operand(0) + "\\rvert";
    case ExprKind::range: {
      const Expr& low = *expr.operands[0];
      const Expr& high = *expr.operands[1];
      const bool is_pair = low.kind == ExprKind::integer && high.kind == ExprKind::integer &&
                           low.number == high.number - 1;
      const std::string first = operand(0, precedence::range) + (is_pair ? ", " : ", \\dots, ");
      return braced(first + operand(1, precedence::range));
    }
    case ExprKind::set:
      return expr.operands.empty() ? "\\emptyset" : braced(nested(list(expr.operands, frame)));
    case ExprKind::sequence:
      if (expr.number == 1) return tuple(expr, frame);
      return "\\langle " + nested(list(expr.operands, frame)) + "\\rangle";
    case ExprKind::item: {
      if (!expr.names.empty()) return operand(0, precedence::atom) + "." + math_name(expr.names[0]);
      note("The items of a tuple or a list count from 0.");
      const std::string whole = operand(0, precedence::atom);
      if (expr.operands.size() == 2) return whole + "[" + operand(1) + "]";
      note("$L[i \\;\\kw{else} d]$ is $d$ if $L$ has no item $i$.");
      return whole + "[" + nested(or_else(expr, 1, frame)) + "]";
    }
    case ExprKind::round_down:
    case ExprKind::round_up:
      return rounded(expr, frame);
    case ExprKind::subsets:
      note(subsets_note);
      return "\\mathcal{P}(" + operand(0) + ")";
    case ExprKind::deliverable:
      note(
          "$\\mathrm{offered}(q.c[p])$ is the set of the messages from $q$ that $p$ can receive "
          "now on $c$.");
      return "\\mathrm{offered}(" + operand(0) + ")";
    case ExprKind::smaller:
    case ExprKind::larger:
    case ExprKind::least:
    case ExprKind::greatest: {
      note_order(type_of(expr, frame));
      const char* sign =
          is_among(expr.kind, {ExprKind::smaller, ExprKind::least}) ? "\\min" : "\\max";
      if (expr.operands.size() == 1 || is_among(expr.kind, {ExprKind::smaller, ExprKind::larger}))
        return sign + parenthesized(list(expr.operands, frame));
      note(fmt::format(R"(${}(S \;\kw{{else}} d)$ is $d$ if $S$ is empty.)", sign));
      return sign + parenthesized(or_else(expr, 0, frame));
    }
    case ExprKind::sorted:
      note_order(type_of(expr, frame).element());
      return built_in(expr, frame);
    default:
      return built_in(expr, frame);
  }
}

std::string MathWriter::tuple(const Expr& expr, const MathFrame& frame) {
  if (expr.names.empty()) return parenthesized(list(expr.operands, frame));
  std::vector<std::string> fields;
  for (const ExprPtr& item : expr.operands) {
    fields.push_back(math_name(expr.names[fields.size()]) + "\\colon " +
                     text(*item, frame, precedence::implication));
  }
  return parenthesized(joined(fields, ",\\br5 "));
}

// That operand, and the default after it.
std::string MathWriter::or_else(const Expr& expr, std::size_t position, const MathFrame& frame) {
  const std::string usual = text(*expr.operands[position], frame, precedence::implication);
  return usual + R"( \;\br1\kw{else} )" + text(*expr.operands[position + 1], frame);
}

std::string MathWriter::rounded(const Expr& expr, const MathFrame& frame) {
  MathFrame inner = frame;
  inner.is_exact = inner.is_rounded = !accepts_rounding(expr);
  const std::string number = nested(text(*expr.operands[0], inner));
  return expr.kind == ExprKind::round_up ? "\\lceil " + number + " \\rceil"
                                         : "\\lfloor " + number + " \\rfloor";
}

bool MathWriter::is_declared(std::string_view name, const MathFrame& frame) const {
  const auto has = [&](const auto& all) { return std::ranges::count(all, name, &Named::name) > 0; };
  return has(protocol_.parameters) || has(protocol_.definitions) || has(protocol_.variables) ||
         std::ranges::count(frame.names, name) > 0;
}

// A built-in is upright, so that it differs from a name of the protocol. A few have the letters of
// the literature, unless the protocol uses those.
std::string MathWriter::built_in(const Expr& expr, const MathFrame& frame) {
  const bool is_graph = expr.kind == ExprKind::graph;
  if (is_graph && static_cast<GraphFunction>(expr.index) == GraphFunction::process_at) {
    const std::string all = text(*make_graph(GraphFunction::processes, expr.span), frame);
    note(fmt::format("${}[i]$ is the process at position $i$, from 0.", all));
    return all + "[" + nested(list(expr.operands, frame)) + "]";
  }
  const std::span<const BuiltIn> all = built_ins();
  const auto entry = std::ranges::find_if(all, [&](const BuiltIn& b) {
    return b.kind == expr.kind && (!is_graph || static_cast<int>(b.function) == expr.index) &&
           (b.arity > 0) == !expr.operands.empty();
  });
  if (entry == all.end()) throw Error("an algorithm box has no notation for this", expr.span);
  const std::string_view letter = entry->name == "max_degree" ? "Δ" : entry->name;
  const bool has_letter = (letter == "Δ" || letter.size() == 1) && !is_declared(letter, frame);
  std::string sign = entry->name == "N" ? "\\mathcal{N}"
                     : has_letter       ? math_name(letter)
                                        : math_name(entry->name, "\\mathrm");
  if (const auto found = built_in_notes.find(entry->name); found != built_in_notes.end())
    note(fmt::format(fmt::runtime(found->second), sign));
  if (expr.operands.empty()) return sign;
  if (expr.kind != ExprKind::enabled || expr.index == any_program_action)
    return sign + parenthesized(list(expr.operands, frame));
  const std::vector<ExprPtr> arguments(expr.operands.begin() + 1, expr.operands.end());
  return fmt::format("{}({}, {}{})", sign, text(*expr.operands[0], frame),
                     math_name(protocol_.actions[expr.index].name, "\\mathsf"),
                     arguments.empty() ? "" : parenthesized(list(arguments, frame)));
}

std::string MathWriter::call(const Expr& expr, const MathFrame& frame) {
  static const Definition legitimacy{{"legitimate"}};
  const bool is_legitimacy = expr.kind == ExprKind::legitimate;
  const Definition& definition = is_legitimacy ? legitimacy : protocol_.definitions[expr.index];
  if (definition.tests_if_full) {
    note("$\\mathrm{full}(p.c[q])$ says that the channel $c$ from $p$ to $q$ has no room.");
    const ExprPtr channel =
        make_expr(ExprKind::field, {}, expr.operands, *definition.tests_if_full);
    return "\\mathrm{full}(" + text(*channel, frame) + ")";
  }
  if (definition.tests_room_for) {
    note("$\\mathrm{room}_A$ says that no full channel blocks the action $A$.");
    const std::string& action = protocol_.procedures[*definition.tests_room_for].name;
    return fmt::format("\\mathrm{{room}}_{{{}}}({})",
                       math_name(action.substr(action.rfind(' ') + 1), "\\mathsf"),
                       list(expr.operands, frame));
  }
  const bool is_predicate = type_of(expr, frame).kind == Type::Kind::boolean;
  return use(is_predicate ? Macro::Kind::predicate : Macro::Kind::value, expr.index, definition,
             expr.operands, frame, [&](const MathFrame& inner) {
               return text(is_legitimacy ? *protocol_.legitimate : *definition.body, inner);
             });
}

// Two macros may have one name, as private ones do. One definition may also read differently in two
// uses, as `a / b` does in a probability. Each further meaning gets a number.
std::string MathWriter::use(Macro::Kind kind, int index, const Named& declared,
                            const std::vector<ExprPtr>& arguments, const MathFrame& frame,
                            const std::function<std::string(const MathFrame&)>& body) {
  const bool is_linkers = declared.name.find(' ') != std::string::npos;
  MathFrame inner{is_linkers ? std::vector<std::string>{"p"} : words_.arguments_of(declared),
                  {},
                  frame.is_exact};
  for (const ExprPtr& argument : arguments) inner.types.push_back(type_of(*argument, frame));
  const auto [entry, is_new] = macro_names_.try_emplace({&declared, inner.types, inner.is_exact});
  std::string& name = entry->second;
  if (is_new) {
    const std::string base = macro_name(declared.name);
    name = base;
    for (int number = 2; !taken_names_.insert(name).second; ++number)
      name = fmt::format("{{{}}}^{{({})}}", base, number);
    std::vector<std::string> names;
    for (const std::string& local : inner.names) names.push_back(math_name(local));
    const Macro made{kind, index, name, names.empty() ? "" : parenthesized(joined(names)),
                     body(inner)};
    const auto same = std::ranges::find_if(macros_, [&](const Macro& other) {
      return other.kind == kind && other.index == index && other.body == made.body;
    });
    if (same == macros_.end()) {
      macros_.push_back(made);
    } else {
      taken_names_.erase(std::exchange(name, same->name));
    }
  }
  return arguments.empty() ? name : name + parenthesized(list(arguments, rounding(frame)));
}

std::string MathWriter::domain(const TypeExpr& type, const MathFrame& frame, int least_level) {
  if (type.kind == TypeExpr::Kind::values) return text(*type.expr, frame, least_level);
  std::vector<std::string> parts;
  for (const TypeExpr& part : type.parts)
    parts.push_back(
        domain(part, frame, type.kind == TypeExpr::Kind::set_of ? 0 : precedence::atom));
  if (type.kind == TypeExpr::Kind::set_of) {
    note(subsets_note);
    return "\\mathcal{P}" + parenthesized(parts[0]);
  }
  if (!type.names.empty()) {
    for (std::size_t i = 0; i < parts.size(); ++i)
      parts[i].insert(0, math_name(type.names[i]) + "\\colon ");
    return parenthesized(joined(parts, ",\\br5 "));
  }
  std::string written;
  if (type.kind == TypeExpr::Kind::list_of) {
    note("$S^{\\leq k}$ is the set of lists of at most $k$ items from $S$.");
    written = fmt::format("{}^{{\\leq {}}}", parts[0], text(*type.expr, frame, precedence::range));
  } else {
    written = type.kind == TypeExpr::Kind::tuple ? joined(parts, " \\times ")
                                                 : parts[0] + " \\cup \\{\\bot\\}";
  }
  return least_level > precedence::term ? parenthesized(written) : written;
}

}  // namespace settle
