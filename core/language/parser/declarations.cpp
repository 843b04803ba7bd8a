// A file and its declarations.
#include <fmt/core.h>

#include <iterator>
#include <limits>
#include <utility>

#include "core/base/suggest.h"
#include "core/language/models.h"
#include "core/language/parser/parser.h"

namespace settle {
namespace {

// Takes one of the words, and returns the enumerator with its position.
template <typename Choice>
Choice choose(Cursor& in, std::string_view what, const std::vector<std::string>& words) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (in.accept(words[i])) return static_cast<Choice>(i);
  }
  in.expected(what, words);
}

int small_number(Cursor& in, std::string_view what, int least) {
  const std::int64_t number = in.peek().number;
  if (!in.at(Token::Kind::integer) || number < least || number > std::numeric_limits<int>::max()) {
    in.expected(what);
  }
  in.advance();
  return static_cast<int>(number);
}

// What follows the word `faults`, which stands at `first`.
Faults faults_of(Cursor& in, std::size_t first) {
  if (in.accept("none")) return {.span = in.since(first)};
  std::optional<FaultKind> kind = parse_fault_kind(in.peek().text);
  if (!kind) {
    in.expected("transient, link, crash, byzantine, byzantine-broadcast or none",
                {"transient", "link", "crash", "byzantine", "none"});
  }
  in.advance();
  if (kind == FaultKind::byzantine && in.accept("-")) {
    in.expect("broadcast");
    kind = FaultKind::byzantine_broadcast;
  }
  if (!in.accept(":")) in.expected("':' and the number of faults, as in transient:1");
  const int count = small_number(in, "a number of faults, 1 or more", 1);
  if (kind == FaultKind::link && count != 1)
    throw Error("only one link can change: write link:1", in.since(first));
  return {*kind, count, in.since(first)};
}

// What a user typed after a flag, by the keyword that settle has put before it.
const char* end_of_typed_text(const Cursor& in) {
  if (in.at("property")) return "the end of the claim";
  if (in.at("measure")) return "the end of the measure";
  if (in.at("faults")) return "the end of the faults";
  return in.at("initial") || in.at("query") ? "the end of the condition" : "a declaration";
}

}  // namespace

ParsedFile Parser::file(bool has_header) {
  ParsedFile made;
  made.source = in_.source();
  try {
    if (has_header) header(made);
  } catch (const Error& error) {
    const bool is_absent = in_.position() == 0 && in_.at_declaration();
    is_absent ? log_.add(error) : recover(error, {}, {}, made);
  }
  const char* typed_end = end_of_typed_text(in_);
  for (Start previous{in_.position()}; !in_.at(Token::Kind::end);) {
    const Start start{in_.position(), made.declarations.size()};
    try {
      const Level level(*this);
      if (setting(made)) {
        std::move(references_.begin(), references_.end(), std::back_inserter(made.references));
      } else {
        declaration(made);
      }
      in_.accept(";");
      if (!has_header && !in_.at(Token::Kind::end) && !in_.at_declaration())
        in_.expected(typed_end);
    } catch (const Error& error) {
      recover(error, start, previous, made);
    }
    references_.clear();
    previous = start;
  }
  return made;
}

void Parser::header(ParsedFile& into) {
  into.is_module = in_.accept("module");
  if (!into.is_module && !in_.accept("protocol")) {
    in_.expected("'protocol NAME' or 'module NAME' first", {"protocol", "module"});
  }
  static_cast<Named&>(into) = in_.expect_name("a name");
  if (in_.at("-")) in_.expected("a declaration", {}, "a name has only letters, digits and '_'");
}

// The declarations that have no name.
bool Parser::setting(ParsedFile& into) {
  const std::size_t first = in_.position();
  if (in_.accept("import")) {
    import_module(into);
  } else if (in_.accept("compose")) {
    composition(into);
  } else if (in_.accept("needs")) {
    do {
      const Level level(*this);
      const std::size_t start = in_.position();
      Need need{in_.expect_name("the name that the importer supplies"), parameters()};
      need.span = in_.since(start);
      into.needs.push_back(std::move(need));
    } while (in_.accept(","));
  } else if (in_.accept("topology")) {
    const auto shape = choose<Topology>(in_, "'ring', 'path' or 'tree'", {"ring", "path", "tree"});
    into.topologies.emplace_back(shape, in_.since(first));
  } else if (in_.accept("daemon")) {
    if (into.daemon) throw Error("the daemon is declared twice", in_.since(first));
    into.daemon = daemon();
  } else if (in_.accept("faults")) {
    if (into.faults) throw Error("the faults are declared twice", in_.since(first));
    into.faults = faults_of(in_, first);
  } else if (in_.accept("require")) {
    const Node condition = expression();
    into.requirements.push_back({in_.since(first), condition});
  } else if (in_.accept("initial")) {
    in_.expect(":");
    into.initial.push_back(expression());
  } else {
    return false;
  }
  return true;
}

void Parser::import_module(ParsedFile& into) {
  Import made;
  if (!in_.at(Token::Kind::text) && !in_.at(Token::Kind::word)) {
    in_.expected("the name of a module, or a path in quotes");
  }
  made.span = in_.here();
  made.name = in_.advance().text;
  if (in_.at(".") || in_.at("/")) in_.expected("a declaration", {}, "put a path in quotes");
  if (in_.accept("as")) made.alias = in_.expect_name("a name for the module").name;
  if (in_.accept("if")) made.condition = expression();
  into.imports.push_back(std::move(made));
}

void Parser::composition(ParsedFile& into) {
  const std::size_t first = in_.position() - 1;
  Composition made;
  made.kind = choose<Composition::Kind>(in_, "'fair', 'hierarchical' or 'crossover'",
                                        {"fair", "hierarchical", "crossover"});
  made.first = in_.expect_name("the name of a module");
  in_.expect(",");
  made.second = in_.expect_name("the name of a module");
  made.span = in_.since(first);
  if (in_.accept("if")) made.condition = expression();
  into.compositions.push_back(std::move(made));
}

Daemon Parser::daemon() {
  std::optional<DaemonKind> kind;
  std::optional<Fairness> fairness;
  std::optional<int> bound;
  std::optional<bool> by_action;
  do {
    const std::size_t first = in_.position();
    const auto set_once = [&](auto& field, auto value) {
      if (field) throw Error("this part of the daemon is given twice", in_.since(first));
      field = value;
    };
    if (in_.accept("locally")) {
      in_.accept("-");
      in_.expect("central");
      set_once(kind, DaemonKind::locally_central);
    } else if (in_.accept("bound")) {
      set_once(bound, in_.accept("none") ? 0 : small_number(in_, "a bound of 1 or more", 1));
    } else if (in_.accept("by")) {
      set_once(by_action, choose<bool>(in_, "'action' or 'process'", {"process", "action"}));
      if (*by_action && fairness != Fairness::weak && fairness != Fairness::strong)
        throw Error("'by action' follows 'weak' or 'strong'", in_.since(first));
    } else if (in_.accept("globally")) {
      in_.expect("fair");
      set_once(fairness, Fairness::global);
    } else if (parse_daemon_kind(in_.peek().text)) {
      set_once(kind, *parse_daemon_kind(in_.advance().text));
    } else if (parse_fairness(in_.peek().text) && !in_.at("global")) {
      set_once(fairness, *parse_fairness(in_.advance().text));
    } else {
      std::vector<std::string> words{
          "central", "locally-central", "distributed", "synchronous", "unfair",
          "weak",    "strong",          "globally",    "by",          "bound"};
      words.insert(words.end(), Cursor::declaration_words().begin(),
                   Cursor::declaration_words().end());
      in_.expected(
          "central, locally-central, distributed, synchronous, unfair, weak, strong, 'by action', "
          "'globally fair' or 'bound K'",
          words, in_.at("global") ? "write 'globally fair'" : "");
    }
  } while (in_.at(Token::Kind::word) && !in_.at_declaration());
  return {kind.value_or(DaemonKind::distributed), fairness.value_or(Fairness::unfair),
          bound.value_or(0), by_action.value_or(false)};
}

void Parser::declaration(ParsedFile& into) {
  const std::size_t first = in_.position();
  Declaration made;
  made.overrides = in_.accept("override");
  made.is_private = !made.overrides && in_.accept("private");
  if (in_.at("def") || in_.at("recursive")) {
    made.what = definition();
  } else if (in_.at("hole")) {
    made.what = hole();
  } else if (in_.accept("statement")) {
    made.what =
        Procedure{in_.expect_name("the name of the statement"), parameters(), braced_block()};
  } else if (made.is_private) {
    in_.expected("'def' or 'statement'", {"def", "statement"});
  } else if (in_.at("var") || in_.at("const") || in_.at("global") || in_.at("ghost")) {
    variables(made, into);
    return;
  } else if (in_.accept("channel")) {
    made.what = channel();
  } else if (in_.at("action") || in_.at("environment") || in_.at("fair") || in_.at("interaction")) {
    made.what = action(made);
  } else if (in_.accept("param")) {
    const Named name = in_.expect_name("the name of the parameter");
    in_.expect("=");
    made.what = Parameter{name, expression()};
  } else if (in_.accept("enum")) {
    made.what = enumeration(made);
  } else if (in_.at("property") || in_.at("query") || in_.at("lemma")) {
    made.what = claim(made);
  } else if (in_.accept("measure")) {
    made.what = measure();
  } else if (in_.accept("legitimate")) {
    const Named name{"legitimate", in_.since(first)};
    const bool almost_surely = in_.accept("almost");
    if (almost_surely) in_.expect("surely");
    in_.expect(":");
    made.what = Legitimacy{name, expression(), almost_surely};
  } else if (in_.at("protocol") || in_.at("module")) {
    throw Error("a file has one name, on its first line", in_.here());
  } else if (made.overrides && in_.at_declaration()) {
    throw Error("only a declaration with a name can be overridden", in_.here());
  } else {
    in_.expected("a declaration", Cursor::declaration_words());
  }
  made.references = std::move(references_);
  into.declarations.push_back(std::move(made));
}

// For `var x, y: T`, the text after the names is parsed again for each name.
void Parser::variables(const Declaration& marks, ParsedFile& into) {
  Variable kind;
  kind.global = in_.accept("global");
  kind.ghost = in_.accept("ghost");
  kind.global = kind.global || in_.accept("global");
  kind.constant = !kind.ghost && in_.accept("const");
  if (!kind.constant) in_.expect("var");
  const std::vector<Named> names = in_.expect_names("the name of the variable");
  if (!kind.global) bind("p");

  const std::size_t rest = in_.position();
  for (const Named& name : names) {
    in_.seek(rest);
    Declaration made = marks;
    Variable variable = kind;
    static_cast<Named&>(variable) = name;
    if (names.size() == 1 && in_.accept("[")) {
      variable.indices = expression();
      in_.expect("]");
    }
    in_.expect(":");
    variable.type = type();
    if (in_.at("from")) {
      if (!kind.constant || kind.global || variable.indices) {
        throw Error("only a process's scalar 'const' can come from the graph", in_.here());
      }
      in_.advance();
      in_.expect("graph");
      variable.from_graph = true;
    }
    accept_merges(variable);
    if (in_.at("=")) made.first_value = first_value(variable);
    variable.has_first_value = made.first_value.has_value();
    accept_merges(variable);
    made.what = std::move(variable);
    made.references = std::exchange(references_, {});
    into.declarations.push_back(std::move(made));
  }
}

void Parser::accept_merges(Variable& variable) {
  if (!in_.at("merges")) return;
  if (!variable.global || variable.constant) {
    throw Error("only a global variable can be declared 'merges'", in_.here(),
                "it lets several processes update the variable in one step");
  }
  in_.advance();
  variable.merges = true;
}

// Reads `= E`, for each entry of an array. The merger adds the quantifier over processes.
FirstValue Parser::first_value(const Variable& variable) {
  const Level level(*this);
  const std::size_t first = in_.position();
  if (!variable.ghost) {
    throw Error("only a ghost variable has a first value", in_.here(),
                "a variable starts with any value, unless 'initial: COND' restricts the start");
  }
  in_.advance();
  Node cell = variable.global
                  ? reference(Reference::Use::value, variable, first)
                  : reference(Reference::Use::field, variable, first, {local(0, first)});
  if (variable.indices) {
    cell = subscript(cell, first, local(frame_size(), first));
    bind("");
  }
  const ExprPtr value = expression();
  const auto for_each_entry = [&](ExprKind kind) {
    const Node one = node(kind, first, {cell, value});
    return variable.indices ? node(ExprKind::forall, first, {variable.indices, one}) : one;
  };
  return {for_each_entry(ExprKind::starts_at), for_each_entry(ExprKind::must_fit)};
}

TypeExpr Parser::type() {
  const Level level(*this);
  const std::size_t first = in_.position();
  TypeExpr made;
  if ((in_.at("set") || in_.at("list")) && in_.at("of", 1)) {
    made.kind = in_.at("set") ? TypeExpr::Kind::set_of : TypeExpr::Kind::list_of;
    in_.seek(first + 2);
    made.parts.push_back(type());
    if (made.kind == TypeExpr::Kind::list_of) {
      if (!in_.accept("up")) in_.expected("'up to K', the greatest length of the list");
      in_.expect("to");
      made.expr = expression();
    }
  } else if (in_.at("(") &&
             (in_.find_inside(",") || in_.find_inside("?") || in_.at("of", 2) || at_label(1))) {
    made.kind = TypeExpr::Kind::tuple;
    made.names = tuple_items([&] { made.parts.push_back(type()); });
    if (made.parts.size() == 1) made = TypeExpr(made.parts.front());
  } else {
    made.expr = expression();
  }
  made.span = in_.since(first);
  if (!in_.accept("?")) return made;
  return {TypeExpr::Kind::optional, in_.since(first), nullptr, {std::move(made)}};
}

Enum Parser::enumeration(Declaration& into) {
  Enum made{in_.expect_name("the name of the enum")};
  in_.expect("{");
  do {
    into.constants.push_back(in_.expect_name("the name of a constant"));
    made.constants.push_back(into.constants.back().name);
  } while (in_.accept(",") && !in_.at("}"));
  if (!in_.accept("}")) in_.expected("',' or '}'");
  return made;
}

Definition Parser::definition() {
  ExprPtr depth_limit;
  if (in_.accept("recursive")) {
    in_.expect("(", "give a depth limit: recursive(n) def F(p) = ...");
    depth_limit = expression();
    in_.expect(")");
  }
  in_.expect("def");
  const Named name = in_.expect_name("the name of the definition");
  const int arity = parameters();
  in_.expect("=");
  return {name, arity, expression(), depth_limit};
}

Definition Parser::hole() {
  const std::size_t first = in_.position();
  in_.advance();
  Definition made{in_.expect_name("the name of the hole")};
  made.hole = std::make_shared<Hole>();
  std::vector<Hole::Argument>& arguments = made.hole->arguments;
  std::vector<ExprPtr> locals;
  for (const bool has_list = in_.accept("("); has_list && !in_.accept(")");) {
    const Named name = in_.expect_name("the name of an argument");
    if (std::ranges::count(arguments, name.name, &Named::name) > 0)
      throw Error(fmt::format("the argument '{}' is named twice", name.name), name.span);
    in_.expect(":", "each argument of a hole has a type, as in own: 0..2");
    arguments.push_back({name, type()});
    locals.push_back(local(made.arity++, first));
    if (!in_.accept(",") && !in_.at(")")) in_.expected("',' or ')'");
  }
  in_.expect(":", "a hole has a type, as in hole Next(own: 0..2): 0..2");
  made.hole->result = type();
  made.hole->declaration = in_.since(first);
  made.body = node(ExprKind::sequence, first, locals);
  return made;
}

// Binds the names in parentheses, if there are any, and returns their number.
int Parser::parameters() {
  if (!in_.accept("(")) return 0;
  while (!in_.accept(")")) {
    const Named name = in_.expect_name("the name of an argument");
    if (find_local(locals_, name.name)) {
      throw Error(fmt::format("the argument '{}' is named twice", name.name), name.span);
    }
    bind(name.name);
    if (in_.at(":")) in_.expected("',' or ')'", {}, "arguments have no declared type");
    if (!in_.accept(",") && !in_.at(")")) in_.expected("',' or ')'");
  }
  return frame_size();
}

Action Parser::action(Declaration& into) {
  Action made;
  made.interaction = in_.accept("interaction");
  if (!made.interaction && !in_.accept("action")) {
    made.role = in_.accept("fair") ? Role::fair_environment : Role::environment;
    in_.expect("environment");
  }
  if (in_.accept("(")) {
    into.numbered = true;
    made.priority = small_number(in_, "a priority such as 1", 0);
    in_.expect(")");
  }
  static_cast<Named&>(made) = in_.expect_name("the name of the action");
  if (made.interaction) {
    interaction_ends(made);
  } else {
    bind("p");
    if (in_.at("(") && !in_.find_inside("in")) {
      in_.expected("':'", {},
                   "an action's process is always p. For an action for each neighbour, write " +
                       made.name + "(q in N(p))");
    }
    if (in_.accept("(")) {
      made.binders = binders();
      in_.expect(")");
    }
  }
  in_.expect(":");
  if (const std::optional<std::size_t> ahead = find_receive()) {
    receive(made, *ahead);
  } else {
    made.guard = expression();
  }
  in_.expect("->");
  for (Statement& statement : statements()) made.body.push_back(std::move(statement));
  return made;
}

}  // namespace settle
