#include "tools/formats/paper/statement_writer.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/language/walk.h"

namespace settle {
namespace {

bool has_local(const ExprPtr& expr, int local) {
  if (!expr) return false;
  return (expr->kind == ExprKind::local && expr->index == local) ||
         std::ranges::any_of(expr->operands,
                             [&](const ExprPtr& part) { return has_local(part, local); });
}

// The guard shows the message that these two statements pick and take.
bool belongs_to_receive(const Statement& statement) {
  return statement.transfer == Transfer::receive ||
         (statement.kind == StatementKind::let && statement.value->kind == ExprKind::filter &&
          statement.value->operands[0]->kind == ExprKind::deliverable);
}

}  // namespace

// Whether it assigns to a variable that the box shows.
bool StatementWriter::is_shown(const Statement& statement) const {
  return any_statement(protocol_, {statement}, [&](const Statement& part) {
    return part.kind == StatementKind::assign && !belongs_to_receive(part) &&
           (shows_ghosts_ || !protocol_.variables[part.target->index].ghost);
  });
}

// Whether what is shown of the block reads that local.
bool StatementWriter::reads_local(std::span<const Statement> block, int local,
                                  int frame_size) const {
  const auto reads = [&](const ExprPtr& expr) { return has_local(expr, local); };
  for (std::size_t i = 0; i < block.size(); ++i) {
    const Statement& statement = block[i];
    if (statement.kind == StatementKind::let) {
      const int own = frame_size++;
      if (reads(statement.value) && reads_local(block.subspan(i + 1), own, frame_size)) return true;
    } else if (is_shown(statement)) {
      const int inner_size = frame_size + (statement.kind == StatementKind::loop ? 1 : 0);
      if (reads(statement.target) || reads(statement.value) ||
          std::ranges::any_of(statement.arguments, reads) ||
          reads_local(statement.body, local, inner_size) ||
          reads_local(statement.otherwise, local, inner_size))
        return true;
    }
  }
  return false;
}

std::string StatementWriter::picked(const Statement& statement, const MathFrame& frame) {
  std::string value = math_.text(*statement.value, frame);
  if (statement.pick == Pick::value) return value;
  if (statement.pick == Pick::random) math_.note("Random choices are uniform and independent.");
  return fmt::format("\\kw{{{} element of}}\\br6 {}",
                     statement.pick == Pick::any ? "any" : "a random", value);
}

StatementWriter::Lines StatementWriter::lines_of(std::span<const Statement> block,
                                                 MathFrame frame) {
  Lines lines;
  const auto append = [&](const Lines& more) {
    if (!lines.empty() && lines.back().depth == 0 && lines.back().is_simple)
      lines.back().text += ';';
    lines.insert(lines.end(), more.begin(), more.end());
  };
  for (std::size_t i = 0; i < block.size(); ++i) {
    const Statement& statement = block[i];
    if (statement.kind != StatementKind::let) {
      if (is_shown(statement)) append(lines_of(statement, frame));
      continue;
    }
    const std::string name = math_.words().second_word(statement.span);
    const auto local = static_cast<int>(frame.names.size());
    if (!belongs_to_receive(statement) && reads_local(block.subspan(i + 1), local, local + 1)) {
      append({{0, fmt::format(R"(\textbf{{let}} ${} \gets {}$)", math_name(name),
                              picked(statement, frame))}});
    }
    const Type type = math_.type_of(*statement.value, frame);
    frame = frame.with(name, statement.pick == Pick::value ? type : type.element());
  }
  if (lines.empty()) lines.push_back({0, "\\textbf{skip}"});
  return lines;
}

// A block of one simple statement stays on the line of its head.
StatementWriter::Lines StatementWriter::headed(const std::string& head, const Block& block,
                                               const MathFrame& frame) {
  Lines lines = lines_of(block, frame);
  if (lines.size() == 1 && lines[0].is_simple) return {{0, head + " " + lines[0].text, false}};
  for (Line& line : lines) ++line.depth;
  lines.insert(lines.begin(), {0, head, false});
  return lines;
}

StatementWriter::Lines StatementWriter::call(const Statement& statement, const MathFrame& frame) {
  const Procedure& procedure = protocol_.procedures[statement.index];
  // A cross-over composition calls the bodies of its two actions. They are written in place, unless
  // a local of the first would seem to reach into the second.
  if (procedure.name.starts_with("the action ") &&
      std::ranges::count(procedure.body, StatementKind::let, &Statement::kind) == 0)
    return lines_of(procedure.body, frame);
  const std::string use =
      math_.use(MathWriter::Macro::Kind::statement, statement.index, procedure, statement.arguments,
                frame, [&](const MathFrame& inner) { return lines(procedure.body, inner); });
  return {{0, "$" + use + "$"}};
}

StatementWriter::Lines StatementWriter::lines_of(const Statement& statement,
                                                 const MathFrame& frame) {
  if (statement.kind == StatementKind::call) return call(statement, frame);
  const Expr& value = *statement.value;
  if (statement.transfer == Transfer::send) {
    const std::string message = math_.text(*value.operands[0], frame);
    return {{0, fmt::format(R"(\textbf{{send}} ${}$ \textbf{{on}} ${}$ \textbf{{to}} ${}$)",
                            message, math_name(protocol_.variables[statement.target->index].name),
                            math_.text(*statement.target->operands[1], frame))}};
  }
  if (statement.kind == StatementKind::assign) {
    const std::string target = math_.text(*statement.target, frame);
    return {{0, fmt::format("${} \\gets {}$", target, picked(statement, frame))}};
  }
  if (statement.kind == StatementKind::loop) {
    const MathFrame inner = math_.bind(math_.words().second_word(statement.span), value, frame);
    math_.note("A loop goes through its set in ascending order.");
    math_.note_order(inner.types.back());
    return headed(
        fmt::format(R"(\textbf{{for each}} ${} \in {}$ \textbf{{do}})",
                    math_name(inner.names.back()), math_.text(value, frame, precedence::range)),
        statement.body, inner);
  }
  MathFrame of_test = frame;
  of_test.is_exact = statement.kind == StatementKind::chance;
  const std::string test = math_.text(value, of_test);
  Lines lines = headed(of_test.is_exact
                           ? fmt::format(R"(\textbf{{with probability}} ${}$ \textbf{{do}})", test)
                           : fmt::format(R"(\textbf{{if}} ${}$ \textbf{{then}})", test),
                       statement.body, frame);
  const Block& otherwise = statement.otherwise;
  if (std::ranges::none_of(otherwise, [&](const Statement& s) { return is_shown(s); }))
    return lines;
  const bool goes_on = otherwise.size() == 1 && otherwise[0].kind == StatementKind::branch;
  Lines rest = goes_on ? lines_of(otherwise[0], frame) : headed("\\textbf{else}", otherwise, frame);
  if (goes_on) rest[0].text.insert(0, "\\textbf{else} ");
  lines.insert(lines.end(), rest.begin(), rest.end());
  return lines;
}

std::string StatementWriter::lines(const Block& block, const MathFrame& frame) {
  std::string text;
  for (const Line& line : lines_of(block, frame))
    text += fmt::format("%\n    \\settleLine{}{{{}}}", line.depth, line.text);
  return text;
}

}  // namespace settle
