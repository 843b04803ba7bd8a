#include "tools/formats/paper/algorithm_box.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <vector>

#include "core/language/conjuncts.h"
#include "core/language/models.h"
#include "tools/formats/paper/math_writer.h"
#include "tools/formats/paper/statement_writer.h"
#include "tools/formats/text/words.h"

namespace settle {
namespace {

// Only TeX knows how wide a formula is. So \settlePart goes through its rows three times: to find
// the width of the names, then that of the guards, and then to set the rows. A rule whose guard and
// statements do not fit side by side has its statements below the guard.
constexpr const char* box_macros =
    R"tex(\providecommand{\settleTop}[1]{\par\addvspace\medskipamount\hrule height .8pt\nobreak\vskip3pt
  \noindent\strut\textbf{Algorithm} #1\par\nobreak\vskip2pt\hrule\nobreak}
\providecommand{\settleBottom}{\par\nobreak\vskip3pt\hrule\medskip}
\begingroup
\def\kw#1{\mathop{\textbf{#1}}\nolimits\,}\def\br#1{\penalty#100\relax}
\def\settleWiden#1#2#3{\sbox0{#3}\ifdim\wd0>#1\relax\ifdim\wd0<\dimexpr#2\relax\edef#1{\the\wd0}\fi\fi}
\def\settleMeasure#1{\def\settleLines{0pt}%
  \def\settleLine##1##2{\settleWiden\settleLines\maxdimen{\hskip##1em ##2}}#1%
  \edef\settleRoom{\the\dimexpr\linewidth-\settleName-\settleLines-4.7em}}
\def\settleStart#1{\par\sbox0{#1}\ifdim\wd0<\settleName\relax\wd0=\settleName\relax\fi
  \setbox2=\box0 \hangindent\dimexpr\settleName+3.5em\relax\noindent\quad\box2\relax}
\def\settleBlock#1#2{\def\settleLine##1##2{\par\leftskip##1em\hangindent2em\noindent\strut##2\strut\par}%
  \parbox[t]{\dimexpr\linewidth-#1\relax}{\raggedright#2}\par}
\def\settlePart#1#2{\par\vskip3pt\noindent\textbf{#1}\par\nobreak
  \def\settleName{0pt}\def\settleGuard{0pt}\def\settleProcedure##1##2{}\def\settleText##1{}%
  \def\settleRow##1##2{\settleWiden\settleName{.35\linewidth}{$##1$}}%
  \def\settleRule##1##2##3{\settleWiden\settleName{.25\linewidth}{$##1$}}#2%
  \def\settleRule##1##2##3{\settleMeasure{##3}\settleWiden\settleGuard\settleRoom{$##2$}}#2%
  \def\settleText##1{\par{\leftskip1em\noindent##1\par}}%
  \def\settleRow##1##2{\settleStart{$##1$}##2\par}%
  \def\settleProcedure##1##2{\settleText{$##1$:}\nobreak\noindent\hskip2.5em\settleBlock{2.6em}{##2}}%
  \def\settleRule##1##2##3{\settleMeasure{##3}\def\settleFits{1}%
    \sbox0{$##1$}\ifdim\wd0>\settleName\relax\def\settleFits{0}\fi
    \sbox0{$##2$}\ifdim\wd0>\settleGuard\relax\def\settleFits{0}\fi
    \ifdim\settleGuard>\settleRoom\relax\def\settleFits{0}\fi
    \settleStart{$##1$}\makebox[1.5em]{::}\ifnum\settleFits=1
      \makebox[\settleGuard][l]{$##2$}\makebox[2em]{$\to$}\settleBlock{\settleName-\settleGuard-4.6em}{##3}%
    \else\penalty5000 $##2$\par\nobreak\noindent\hskip\dimexpr\settleName+2em\relax\makebox[2em]{$\to$}%
      \settleBlock{\settleName-4.1em}{##3}\fi}#2}
\small\raggedright\parskip=1pt \binoppenalty=3000 \relpenalty=2000
)tex";

// The kind of a condition inside its `forall`s.
ExprKind innermost_kind(const Expr& expr) {
  return expr.kind == ExprKind::forall ? innermost_kind(*expr.operands[1]) : expr.kind;
}

bool is_receive(const ExprPtr& expr) {
  return expr->kind == ExprKind::exists && expr->operands[0]->kind == ExprKind::deliverable;
}

std::string box_part(const std::string& title, const std::string& rows) {
  return rows.empty() ? "" : fmt::format("\\settlePart{{{}}}{{%\n{}}}\n", title, rows);
}

std::string box_row(const std::string& name, const std::string& rest) {
  return fmt::format("  \\settleRow{{{}}}{{{}}}%\n", name, rest);
}

std::string box_text(const std::string& text) {
  return text.empty() ? "" : fmt::format("  \\settleText{{{}}}%\n", text);
}

class BoxWriter {
 public:
  BoxWriter(const Protocol& protocol, bool shows_ghosts)
      : protocol_(protocol),
        shows_ghosts_(shows_ghosts),
        math_(protocol),
        statements_(protocol, math_, shows_ghosts) {}

  // Each part is written after those that may use its names.
  std::string parts() {
    const std::string model = network();
    const std::string state =
        variables("Inputs of $p$", [](const Variable& v) { return v.constant && !v.global; }) +
        variables("Global inputs", [](const Variable& v) { return v.constant && v.global; }) +
        variables("Variables of $p$", [](const Variable& v) { return v.is_corruptible(); }) +
        variables("Global variables",
                  [](const Variable& v) { return v.global && !v.constant && !v.ghost; }) +
        variables("Ghost variables", [&](const Variable& v) { return v.ghost && shows_ghosts_; }) +
        channels() + initially();
    const std::string program = rules(/*of_program=*/true);
    const std::string application = rules(/*of_program=*/false);
    const std::string given = parameters();
    using enum MathWriter::Macro::Kind;
    return model + given + state + box_part("Macros", macros(value)) +
           box_part("Predicates", macros(predicate)) + box_part("Procedures", macros(statement)) +
           program + application + box_part("Notation", box_text(joined(math_.notes(), "\n    ")));
  }

  bool has_named_a_ghost() const {
    for (int i = 0; i < std::ssize(protocol_.variables); ++i) {
      const Variable& variable = protocol_.variables[i];
      if (variable.ghost &&
          math_.has_written(variable.global ? ExprKind::global : ExprKind::field, i))
        return true;
    }
    return false;
  }

 private:
  std::string network() {
    constexpr std::array shapes{"a ring", "a path", "a tree"};
    std::vector<std::string> facts;
    for (const auto& [shape, span] : protocol_.topologies) {
      if (std::ranges::count(facts, shapes[static_cast<std::size_t>(shape)]) == 0)
        facts.emplace_back(shapes[static_cast<std::size_t>(shape)]);
    }
    for (const Requirement& requirement : protocol_.requirements)
      facts.push_back("$" + math_.text(*requirement.condition, {}) + "$");
    return box_part("Assumes", box_text(joined(facts, "; ")));
  }

  // The value of one may use another.
  std::string parameters() {
    std::map<int, std::string> rows;
    for (int i = 0; i < std::ssize(protocol_.parameters); ++i) {
      if (rows.contains(i) || !math_.has_written(ExprKind::parameter, i)) continue;
      const Parameter& parameter = protocol_.parameters[i];
      rows[i] = box_row(math_name(parameter.name),
                        "${} = " + math_.text(*parameter.value, {}, precedence::range) + "$");
      i = -1;
    }
    return box_part("Parameters", joined(mapped(rows, &decltype(rows)::value_type::second), ""));
  }

  std::string variable_row(const Variable& variable) {
    MathFrame frame = variable.global ? MathFrame() : MathFrame::of_process();
    std::string name = (variable.global ? "" : "p.") + math_name(variable.name);
    const bool is_subset = variable.type.kind == TypeExpr::Kind::set_of;
    std::string rest = fmt::format(
        "${{}} \\{} {}$", is_subset ? "subseteq" : "in",
        math_.domain(is_subset ? variable.type.parts[0] : variable.type, frame, precedence::range));
    if (variable.indices) {
      const bool is_process = math_.type_of(*variable.indices, frame).element().has_process();
      const std::string index = free_letter(is_process ? "q" : "i");
      name += "[" + index + "]";
      rest += fmt::format(", for each ${} \\in {}$", index,
                          math_.text(*variable.indices, frame, precedence::range));
    }
    if (variable.from_graph) rest += ", given with the network";
    if (variable.merges) rest += "; equal updates in one step count as one";
    return box_row(name, rest);
  }

  // The letter, with primes if the protocol has declared it.
  std::string free_letter(std::string name) const {
    while (math_.is_declared(name, {})) name += "'";
    return name;
  }

  template <class Test>
  std::string variables(const std::string& title, const Test& belongs) {
    std::string rows;
    for (const Variable& variable : protocol_.variables) {
      if (variable.purpose == Purpose::state && belongs(variable)) rows += variable_row(variable);
    }
    return box_part(title, rows);
  }

  std::string channels() {
    constexpr std::array overflows{"", "; a message that finds it full is lost",
                                   "; an action that would overfill it is not enabled"};
    const MathFrame frame = MathFrame::of_process();
    std::string rows;
    for (const Variable& channel : protocol_.variables) {
      if (channel.purpose != Purpose::channel) continue;
      const bool to_each = math_.type_of(*channel.indices, frame).kind == Type::Kind::set;
      const std::string whom = math_.text(*channel.indices, frame, precedence::range);
      const std::string messages = math_.domain(channel.type.parts[0], frame);
      rows += box_row(
          math_name(channel.name),
          fmt::format(": to {}${}$, for messages in ${}$; {}{}, of capacity ${}${}",
                      to_each ? "each process in " : "", whom, messages,
                      channel.type.ascending ? "unordered" : "FIFO",
                      channel.lossy ? " and lossy" : "", math_.text(*channel.type.expr, frame),
                      overflows[static_cast<std::size_t>(channel.overflow)]));
    }
    return box_part("Channels from $p$", rows);
  }

  std::string initially() {
    std::string rows;
    for (const ExprPtr& part : conjuncts_of(protocol_.initial)) {
      const ExprKind kind = innermost_kind(*part);
      if (kind != ExprKind::must_fit && (kind != ExprKind::starts_at || shows_ghosts_))
        rows += box_text("$" + math_.text(*part, {}) + "$");
    }
    return box_part("Initially", rows);
  }

  std::string macros(MathWriter::Macro::Kind kind) const {
    std::vector<MathWriter::Macro> all = math_.macros();
    std::ranges::stable_sort(all, {}, &MathWriter::Macro::index);
    std::string rows;
    for (const auto& [own_kind, index, name, arguments, body] : all) {
      if (own_kind != kind) continue;
      using enum MathWriter::Macro::Kind;
      rows += kind == statement
                  ? fmt::format("  \\settleProcedure{{{}{}}}{{{}}}%\n", name, arguments, body)
                  : box_row(name + arguments,
                            fmt::format("${{}} {} {}$", kind == value ? "=" : "\\equiv", body));
    }
    return rows;
  }

  // A `receive` binds its message for the rest of the guard, and for the statements.
  std::string guard(const Action& action, const MathFrame& frame) {
    if (!action.receives_from) return math_.text(*action.guard, frame);
    std::vector<std::string> parts;
    for (const ExprPtr& part : conjuncts_of(action.guard)) {
      if (!is_receive(part)) {
        parts.push_back(math_.text(*part, frame, precedence::conjunction));
        continue;
      }
      const MathFrame inner = math_.bind(math_.words().local_of(*part), *part->operands[0], frame);
      parts.push_back(fmt::format(
          R"(\kw{{receive}} {} \;\kw{{on}} {} \;\kw{{from}} {})", math_name(inner.names.back()),
          math_name(protocol_.variables[action.receives_from->index].name),
          math_.text(*action.receives_from->operands[0], frame, precedence::atom)));
      const Expr& condition = *part->operands[1];
      if (condition.kind != ExprKind::boolean || condition.number == 0)
        parts.push_back(math_.text(condition, inner, precedence::conjunction));
      math_.note("A message leaves its channel only when an action that receives it is taken.");
    }
    return joined(parts, " \\br0\\wedge ");
  }

  std::string rule(const Action& action, bool shows_priority) {
    std::vector<std::string> arguments;
    MathFrame frame = MathFrame::of_process();
    if (action.interaction) {
      frame.names = math_.words().arguments_of(action);
      frame.types.push_back(frame.types[0]);
      for (const std::string& end : frame.names) arguments.push_back(math_name(end));
    } else {
      for (const Binder& binder : action.binders) {
        const std::string set = math_.text(*binder.set, frame, precedence::range);
        frame = math_.bind(binder.name, *binder.set, frame);
        arguments.push_back(math_name(frame.names.back()) + " \\in " + set);
      }
    }
    std::string name = math_name(action.name, "\\mathsf");
    if (shows_priority) name = fmt::format("({})\\ {}", action.priority, name);
    if (!arguments.empty()) name += "(" + joined(arguments) + ")";
    if (action.role == Role::fair_environment) {
      name += "^\\dagger";
      math_.note("An action with $\\dagger$ cannot stay enabled for ever without being taken.");
    }
    const std::string condition = guard(action, frame);
    return fmt::format("  \\settleRule{{{}}}{{{}}}{{{}}}%\n", name, condition,
                       statements_.lines(action.body, frame));
  }

  std::string rules(bool of_program) {
    std::vector<const Action*> actions;
    std::set<int> priorities;
    for (const Action& action : protocol_.actions) {
      if ((action.role == Role::program) != of_program) continue;
      actions.push_back(&action);
      priorities.insert(action.priority);
    }
    std::string rows;
    for (const Action* action : actions) rows += rule(*action, priorities.size() > 1);
    const std::string title = !of_program                ? "Actions of the application at $p$"
                              : is_population(protocol_) ? "Interactions of two neighbours"
                                                         : "Actions of $p$";
    return box_part(title + (priorities.size() > 1
                                 ? " \\textmd{(of those whose guards hold, the least number wins)}"
                                 : ""),
                    rows);
  }

  const Protocol& protocol_;
  bool shows_ghosts_;
  MathWriter math_;
  StatementWriter statements_;
};

}  // namespace

std::string algorithm_box(const Protocol& protocol) {
  // The box must define each name that it has, so `initial` can bring the ghosts in.
  BoxWriter plain(protocol, /*shows_ghosts=*/false);
  std::string parts = plain.parts();
  if (plain.has_named_a_ghost()) parts = BoxWriter(protocol, /*shows_ghosts=*/true).parts();
  return latex_comment("The protocol " + protocol.name + ". Needs \\usepackage{amsmath,amssymb}.") +
         latex_comment("Its daemon: " + describe(protocol.daemon)) + box_macros +
         fmt::format("\\settleTop{{${}$}}\n{}\\settleBottom\n\\endgroup\n",
                     math_name(protocol.name, "\\mathsf"), parts);
}

}  // namespace settle
